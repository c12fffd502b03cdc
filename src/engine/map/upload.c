#include "engine/map/upload.h"

bool layout_start(ReadLayout *layout, Queue *queue, size_t reads, Error *error) {
    *layout = (ReadLayout){0};
    return queue_borrow_host(queue, reads * sizeof(Read), &layout->buffer, error);
}

void layout_add(ReadLayout *layout, Read read) {
    read.first_word = layout->words;
    read.first_candidate = layout->candidate_slots;
    layout->candidate_slots += (uint32_t)read.candidate_slots;
    layout->most_candidate_slots = max32(layout->most_candidate_slots, read.candidate_slots);
    ((Read *)layout->buffer.data)[layout->count++] = read;
    layout->words += (uint32_t)words_of_read(read.length);
    if (!read.is_long) layout->longest_short_read = max32(layout->longest_short_read, read.length);
}

Batch layout_upload(const ReadLayout *layout, const MapWorker *worker, ByteSpan letters) {
    Queue *queue = worker->queue;
    Batch batch = {.mapper = worker->mapper,
                   .longest_short_read = layout->longest_short_read,
                   .most_candidate_slots = layout->most_candidate_slots,
                   .letters = letters};
    batch.reads = BORROW(Read, queue, layout->count);
    batch.bases = BORROW(U64, queue, layout->words);
    batch.states = BORROW(ReadState, queue, layout->count);
    batch.ungapped = BORROW(Ungapped, queue, (size_t)layout->count * (size_t)batch.mapper.caps.ungapped);
    queue_upload(queue, MEMORY_OF(batch.reads), layout->buffer);
    return batch;
}

Read read_of_query(const Mapper *mapper, const Query *query) {
    const bool is_long = is_long_read(mapper, query);
    const int32_t length = (int32_t)query->length, slots = mapper->caps.ungapped + RESCUED_CANDIDATES +
                                                           (is_long ? length / BASES_PER_CANDIDATE : 0);
    return (Read){.first_letter = query->first_letter,
                  .candidate_slots = min32(slots, MAX_CANDIDATES),
                  .length = length,
                  .mate = query->mate,
                  .hash = query->hash + (query->mate < 0),
                  .is_long = is_long,
                  .has_qualities = query->has_qualities};
}

bool upload_queries(const MapWorker *worker, QueryBatch queries, Batch *batch, Error *error) {
    Queue *queue = worker->queue;
    ReadLayout layout;
    if (!layout_start(&layout, queue, queries.count, error)) return false;
    for (size_t i = 0; i < queries.count; i++)
        layout_add(&layout, read_of_query(&worker->mapper, &queries.queries[i]));
    *batch = layout_upload(&layout, worker, queries.letters);
    batch->qualities = queries.qualities;
    batch->candidates = BORROW(Candidate, queue, layout.candidate_slots);
    return true;
}
