#include "engine/deflate/deflate.h"

#include "engine/deflate/deflate_kernels.h"

enum {
    MOST_BLOCKS_AT_ONCE = 256, /* two for each multiprocessor of a large GPU; they take 100 MB */
    /* Deflating takes six times a block's size, and may have an eighth of a worker's memory. */
    MEMORY_FOR_A_BLOCK = 8 * 6 * BGZF_LARGEST_BLOCK,
};

static bool deflate_part(Queue *queue, DeviceText text, Buffer *out, Error *error) {
    const uint32_t blocks = (uint32_t)((text.size + BGZF_TEXT_SIZE - 1) / BGZF_TEXT_SIZE);
    DeflateBatch batch = {.text = text.words, .size = (int32_t)text.size};
    batch.links = BORROW(U16, queue, batch.size);
    batch.tokens = BORROW(U16, queue, blocks * BGZF_TEXT_SIZE);
    batch.blocks = BORROW(U32, queue, blocks * BLOCK_WORDS);
    batch.offsets = BORROW(U32, queue, blocks + 1);
    batch.joined = BORROW(Byte, queue, blocks * BGZF_LARGEST_BLOCK);
    queue_clear(queue, MEMORY_OF(batch.offsets));
    launch_link_positions(queue, (Grid){blocks, LINK_SCRATCH}, &batch);
    launch_deflate_blocks(queue, (Grid){blocks, DEFLATE_SCRATCH}, &batch);
    queue_scan(queue, batch.offsets);
    launch_join_blocks(queue, (Grid){blocks, 0}, &batch);
    const uint32_t *offsets = queue_fetch(queue, MEMORY_OF(batch.offsets), error);
    return offsets &&
           queue_append(queue, MEMORY_OF(SUBSPAN(Byte, batch.joined, 0, offsets[blocks])), out, error);
}

bool deflate_bgzf(Queue *queue, DeviceText text, Buffer *out, Error *error) {
    const size_t most =
        fit_batch(queue_traits(queue), MOST_BLOCKS_AT_ONCE, MEMORY_FOR_A_BLOCK) * BGZF_TEXT_SIZE;
    const QueueMark mark = queue_mark(queue);
    for (size_t at = 0; at < text.size; at += most, queue_recycle_since(queue, mark))
        if (!deflate_part(queue, part_of(text, at, most), out, error)) return false;
    return true;
}

/* Returns how many blocks there are, and lists them if `list` is not NULL. Returns SIZE_MAX if their sizes do
 * not add up. */
static size_t list_blocks(Text bytes, size_t text_size, BgzfBlock *list) {
    enum { FRAME = BGZF_HEADER_SIZE + GZIP_TRAILER_SIZE };
    size_t count = 0, text_start = 0;
    for (size_t at = 0, size = 0; at < bytes.size; at += size, count++) {
        uint32_t trailer[2];
        size = bytes.size - at < FRAME ? 0 : bgzf_block_size(bytes.data + at);
        if (size < FRAME || size > bytes.size - at) return SIZE_MAX;
        memcpy(trailer, bytes.data + at + size - sizeof trailer, sizeof trailer);
        if (trailer[1] > BGZF_LARGEST_BLOCK) return SIZE_MAX;
        if (list)
            list[count] = (BgzfBlock){.start = at + BGZF_HEADER_SIZE,
                                      .text_start = text_start,
                                      .size = (uint32_t)(size - FRAME),
                                      .text_size = trailer[1],
                                      .crc = trailer[0]};
        text_start += trailer[1];
    }
    return text_start == text_size ? count : SIZE_MAX;
}

bool inflate_bgzf(Queue *queue, HostBuffer blocks, ByteSpan to, bool *intact, Error *error) {
    const Text bytes = {blocks.data, blocks.size};
    const size_t count = list_blocks(bytes, to.length, NULL);
    const QueueMark mark = queue_mark(queue);
    HostBuffer list;
    *intact = count != SIZE_MAX;
    if (!*intact) return queue_wait(queue, error);
    if (!queue_borrow_host(queue, count * sizeof(BgzfBlock), &list, error)) return false;
    list_blocks(bytes, to.length, list.data);

    InflateBatch batch = {.text = to};
    batch.input = BORROW(U64, queue, (blocks.size + INPUT_OVERRUN) / 8 + 1);
    batch.blocks = BORROW(BgzfBlock, queue, count);
    batch.symbols = BORROW(U16, queue, to.length);
    batch.corrupt = BORROW(U32, queue, 1);
    queue_upload(queue, (DeviceMemory){batch.input.items, blocks.size}, blocks);
    queue_upload(queue, MEMORY_OF(batch.blocks), list);
    queue_clear(queue, MEMORY_OF(batch.corrupt));
    launch_inflate_bgzf_blocks(queue, (Grid){(uint32_t)count, INFLATER_SCRATCH}, &batch);
    const uint32_t *corrupt = queue_fetch(queue, MEMORY_OF(batch.corrupt), error);
    if (!corrupt) return false;
    *intact = *corrupt == 0;
    queue_recycle_since(queue, mark);
    return true;
}
