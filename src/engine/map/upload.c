#include "engine/map/upload.h"

#include <string.h>

enum { MAX_TRACE_MEMORY = 128 << 20, TRACE_SHARE = 8 }; /* and at most one part in so many of a worker's */

typedef struct {
    Read *reads;
    LongRead *long_reads;
    uint32_t count, long_count; /* the reads include the windows so far */
    uint32_t words;
    int32_t longest;
} Layout;

static void add_read(Layout *layout, Read read) {
    read.first_word = layout->words;
    layout->reads[layout->count++] = read;
    layout->words += (uint32_t)words_of_read(read.length);
    if (!read.is_long) layout->longest = max32(layout->longest, read.length);
}

static void add_windows(Layout *layout, uint32_t number) {
    const Read read = layout->reads[number];
    layout->long_reads[layout->long_count++] = (LongRead){.read = number, .first_window = layout->count};
    for (int32_t first = 0; first < read.length; first += WINDOW_LENGTH)
        add_read(layout, (Read){.first_letter = read.first_letter + (uint32_t)first,
                                .length = min32(WINDOW_LENGTH, read.length - first),
                                .hash = read.hash + (uint32_t)first});
}

static void lay_out(Layout *layout, const Mapper *mapper, const ReadBatch *reads) {
    for (size_t i = 0; i < read_count(reads); i++) {
        const ParsedRead *read = read_at(reads, i);
        const uint32_t hash =
            read->mate < 0 ? layout->reads[i - 1].hash + 1 : (uint32_t)hash_text(read->name);
        add_read(layout, (Read){read->first_letter, 0, (int32_t)read->length, read->mate, hash,
                                is_long_read(mapper, read)});
    }
    for (uint32_t i = 0; i < read_count(reads); i++)
        if (layout->reads[i].is_long) add_windows(layout, i);
}

bool upload_batch(const MapJob *job, const ReadBatch *reads, LongBatch *uploaded, Error *error) {
    Queue *queue = job->queue;
    size_t count = read_count(reads), long_count = 0;
    for (size_t i = 0; i < read_count(reads); i++) {
        if (!is_long_read(&job->mapper, read_at(reads, i))) continue;
        count += (size_t)windows_in((int32_t)read_at(reads, i)->length);
        long_count++;
    }
    HostBuffer described, long_reads, letters;

    if (!queue_borrow_host(queue, count * sizeof(Read), &described, error) ||
        !queue_borrow_host(queue, long_count * sizeof(LongRead), &long_reads, error) ||
        !queue_borrow_host(queue, reads->letters.size, &letters, error))
        return false;
    Layout layout = {.reads = described.data, .long_reads = long_reads.data};
    lay_out(&layout, &job->mapper, reads);
    memcpy(letters.data, reads->letters.data, letters.size);

    *uploaded = (LongBatch){.batch = {.mapper = job->mapper,
                                      .read_count = (uint32_t)read_count(reads),
                                      .longest_read = layout.longest}};
    Batch *batch = &uploaded->batch;
    batch->reads = BORROW(Read, queue, count);
    batch->letters = BORROW(Byte, queue, letters.size);
    batch->bases = BORROW(U64, queue, layout.words);
    batch->searches = BORROW(Search, queue, count);
    batch->anchors = BORROW(Anchor, queue, count * MAX_ANCHORS);
    batch->places = BORROW(Place, queue, read_count(reads) * MAX_PLACES);
    uploaded->long_reads = BORROW(LongRead, queue, long_count);
    queue_upload(queue, MEMORY_OF(batch->reads), described);
    queue_upload(queue, MEMORY_OF(batch->letters), letters);
    queue_upload(queue, MEMORY_OF(uploaded->long_reads), long_reads);
    return true;
}

/* A CIGAR has a run before each edit and after the last, for each side, and two clips. */
TraceRoom borrow_trace_room(const MapJob *job, size_t pieces_of_work, const Scoring *scoring,
                            int32_t length) {
    const size_t matrix = matrix_size(scoring, length), edits = (size_t)most_edits(length);
    const DeviceTraits *traits = queue_traits(job->queue);
    const size_t affordable = fit_batch(traits, MAX_TRACE_MEMORY, TRACE_SHARE) / matrix + 1;
    TraceRoom room = {
        .teams = (uint32_t)min64(min64(traits->teams, (int64_t)pieces_of_work), (int64_t)affordable)};
    room.matrix = BORROW(Byte, job->queue, room.teams * matrix);
    room.edits = BORROW(U32, job->queue, room.teams * edits);
    room.runs = BORROW(U32, job->queue, room.teams * (2 * edits + 6));
    return room;
}
