#include "sort/spill.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zstd_errors.h>

#include "io/file/descriptor.h"
#include "io/file/temporary.h"

/* This is the quickest level that still gives qualities a Huffman code. */
enum { ZSTD_LEVEL = 1 };

/* In a block, each item's bytes follow one of these. */
typedef struct {
    SortKey key;
    uint64_t size;
} ItemHead;

_Static_assert(sizeof(ItemHead) <= sizeof(Item), "a block must unpack within its footprint");

bool spill_open(SpillFile *file, const char *folder, Error *error) {
    *file = (SpillFile){folder, temporary_create_nameless(folder), 0};
    return file->descriptor >= 0 || fail_on_temporary(folder, error);
}

void spill_close(SpillFile *file) {
    if (file->descriptor >= 0) close(file->descriptor);
}

void spill_codec_free(SpillCodec *codec) {
    ZSTD_freeCCtx(codec->packer);
    ZSTD_freeDCtx(codec->unpacker);
    buffer_free(&codec->block);
}

static bool start_packer(SpillCodec *codec) {
    if (!codec->packer) codec->packer = ZSTD_createCCtx();
    return codec->packer &&
           !ZSTD_isError(ZSTD_CCtx_setParameter(codec->packer, ZSTD_c_compressionLevel, ZSTD_LEVEL)) &&
           !ZSTD_isError(ZSTD_CCtx_setParameter(codec->packer, ZSTD_c_checksumFlag, true));
}

/* Compresses a block onto `out`, and changes its start and length from counts of items to bytes of `out`. */
static bool pack_block(SpillCodec *codec, Items sorted, Block *block, Buffer *out, Error *error) {
    const size_t most = ZSTD_compressBound(block->footprint);
    if (!buffer_reserve(&codec->block, block->footprint, error) || !buffer_reserve(out, most, error))
        return false;
    char *to = codec->block.data;
    for (size_t i = block->start; i < block->start + block->length; i++) {
        const Text bytes = bytes_with_prefetch(sorted, i);
        to = mempcpy(to, &(ItemHead){sorted.items[i].key, bytes.size}, sizeof(ItemHead));
        to = mempcpy(to, bytes.data, bytes.size);
    }
    const size_t size = ZSTD_compress2(codec->packer, out->data + out->size, most, codec->block.data,
                                       (size_t)(to - codec->block.data));
    if (ZSTD_isError(size)) return fail_out_of_memory(error);
    block->start = out->size;
    block->length = (uint32_t)size;
    out->size += size;
    return true;
}

bool spill_pack(SpillCodec *codec, Items sorted, size_t block_size, PackedBlocks *packed, Error *error) {
    packed->bytes.size = packed->blocks.size = 0;
    if (!start_packer(codec)) return fail_out_of_memory(error);
    if (!cut_into_blocks(sorted, block_size, &packed->blocks, error)) return false;
    for (size_t i = 0; i < packed->blocks.size / sizeof(Block); i++)
        if (!pack_block(codec, sorted, (Block *)packed->blocks.data + i, &packed->bytes, error)) return false;
    return true;
}

bool spill_append(SpillFile *file, PackedBlocks *packed, Run *run, Error *error) {
    if (!write_all(file->descriptor, text_in_buffer(&packed->bytes), (off_t)file->size))
        return fail_on_temporary(file->folder, error);
    for (size_t i = 0; i < packed->blocks.size / sizeof(Block); i++)
        ((Block *)packed->blocks.data)[i].start += file->size;
    file->size += packed->bytes.size;
    return buffer_append(&run->blocks, packed->blocks.data, packed->blocks.size, error);
}

static bool unpack_block(const SpillFile *file, SpillCodec *codec, const Block *block, char *room,
                         size_t *size, Error *error) {
    if (!codec->unpacker) codec->unpacker = ZSTD_createDCtx();
    if (!codec->unpacker) return fail_out_of_memory(error);
    if (!buffer_reserve(&codec->block, block->length, error)) return false;
    if (!read_range(file->descriptor, (off_t)block->start, codec->block.data, block->length, error))
        return fail_on_temporary(file->folder, error);
    *size = ZSTD_decompressDCtx(codec->unpacker, room, block->footprint, codec->block.data, block->length);
    if (!ZSTD_isError(*size)) return true;
    errno = ZSTD_getErrorCode(*size) == ZSTD_error_memory_allocation ? ENOMEM : EIO;
    return fail_on_temporary(file->folder, error);
}

bool spill_load(const SpillFile *file, SpillCodec *codec, const Block *block, char *room, Buffer *items,
                Error *error) {
    Text rest = {room, 0};
    if (!unpack_block(file, codec, block, room, &rest.size, error)) return false;
    for (ItemHead head; rest.size > 0; rest = text_after(rest, sizeof head + head.size)) {
        memcpy(&head, rest.data, sizeof head);
        if (!buffer_append(items, &(Item){head.key, {rest.data + sizeof head, head.size}}, sizeof(Item),
                           error))
            return false;
    }
    return true;
}

void spill_discard(const SpillFile *file, const Run *run) {
    const Block *first = blocks_of(run), *last = first + block_count(run) - 1;
    fallocate(file->descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)first->start,
              (off_t)(last->start + last->length - first->start));
}
