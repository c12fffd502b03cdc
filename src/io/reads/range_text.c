#include "io/reads/range_text.h"

/* Consecutive records of one chunk. */
typedef struct {
    const Chunk *chunk;
    size_t first, end;
    Extent bytes;
} ChunkPart;

/* Takes up to `most` records, and steps over them. */
static ChunkPart take_part(ReadCursor *cursor, size_t most) {
    if (cursor->index == records_in(cursor->chunk)) *cursor = (ReadCursor){cursor->chunk->next, 0};
    const Chunk *chunk = cursor->chunk;
    const size_t first = cursor->index, end = cursor->index = smaller(first + most, records_in(chunk));
    return (ChunkPart){chunk, first, end, {extent_at(chunk, first).start, extent_at(chunk, end - 1).end}};
}

static size_t text_size(const ReadRange *range) {
    size_t size = 0;
    for (int file = 0; file < range->files; file++) {
        ReadCursor cursor = range->start[file];
        for (size_t left = range->records; left > 0;) {
            const ChunkPart part = take_part(&cursor, left);
            size += extent_size(part.bytes);
            left -= part.end - part.first;
        }
    }
    return size;
}

static bool starts_pair(const Chunk *chunk, size_t i) { return start_at(chunk, i).starts_pair; }

static int32_t mate_of(const Chunk *chunk, size_t i) {
    return starts_pair(chunk, i) ? 1 : i > 0 && starts_pair(chunk, i - 1) ? -1 : 0;
}

/* Puts the file's text at `*size` in the list's, and adds to that. */
static void load_file(const RangeText *text, const ReadRange *range, int file, ListedRecord *records,
                      uint32_t *size) {
    ReadCursor cursor = range->start[file];
    for (size_t done = 0; done < range->records;) {
        const ChunkPart part = take_part(&cursor, range->records - done);
        const uint32_t shift = *size - part.bytes.start, part_size = extent_size(part.bytes);
        queue_copy(text->queue, MEMORY_OF(SUBSPAN(Byte, text->list.text, *size, part_size)),
                   MEMORY_OF(SUBSPAN(Byte, part.chunk->memory, part.bytes.start, part_size)));
        *size += part_size;
        for (size_t i = part.first; i < part.end; i++, done++) {
            const Extent extent = extent_at(part.chunk, i);
            records[done * (size_t)range->files + (size_t)file] =
                (ListedRecord){{extent.start + shift, extent.end + shift},
                               part.chunk->format,
                               range->files == 1 ? mate_of(part.chunk, i) : 1 - 2 * file};
        }
    }
}

bool range_text_load(RangeText *text, Queue *queue, const ReadRange *range, Error *error) {
    HostBuffer records;
    uint32_t size = 0;
    *text = (RangeText){.queue = queue, .list.text = BORROW(Byte, queue, text_size(range))};
    text->list.records = BORROW(ListedRecord, queue, range->records * (size_t)range->files);
    if (!queue_borrow_host(queue, MEMORY_OF(text->list.records).size, &records, error)) return false;
    for (int file = 0; file < range->files; file++) load_file(text, range, file, records.data, &size);
    queue_upload(queue, MEMORY_OF(text->list.records), records);
    text->records = records.data;
    return true;
}

bool range_text_fetch(RangeText *text, Error *error) {
    if (!text->fetched.data)
        text->fetched =
            (Text){queue_fetch(text->queue, MEMORY_OF(text->list.text), error), text->list.text.length};
    return text->fetched.data != NULL;
}
