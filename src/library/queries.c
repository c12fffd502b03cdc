#include "library/queries.h"

#include "kernels/reads/letters.h"
#include "kernels/reads/names.h"
#include "library/handle.h"

enum { LEAST_COUNTED_LENGTH = 100 }; /* a shorter read takes as much device memory */

static const wfagpu_read *read_at(const wfagpu_batch *batch, size_t query) {
    return !batch->mates ? &batch->reads[query] : &(query % 2 ? batch->mates : batch->reads)[query / 2];
}

static bool fail_in_read(const wfagpu_batch *batch, size_t first, size_t query, Error *error) {
    return fail_in(error, "%s[%zu]", batch->mates && query % 2 ? "mates" : "reads",
                   first + query / reads_in_fragment(batch));
}

static bool check_read(const wfagpu_read *read, const Mapper *mapper, Error *error) {
    return is_array_given(read->name, read->name_length, "name", error) &&
           is_array_given(read->bases, read->length, "bases", error) &&
           (read->length <= longest_query(mapper) ||
            fail(error, STATUS_BAD_INPUT, "it has over %u bases, the most for this preset",
                 longest_query(mapper)));
}

bool check_batch(const wfagpu_batch *batch, const Mapper *mapper, Error *error) {
    if (!is_given(batch, "batch", error) || !is_array_given(batch->reads, batch->count, "reads", error))
        return false;
    if (batch->mates && mapper->maps_contigs)
        return fail(error, STATUS_BAD_INPUT, "a preset for assemblies takes no mates");
    for (size_t i = 0; i < batch->count * reads_in_fragment(batch); i++)
        if (!check_read(read_at(batch, i), mapper, error)) return fail_in_read(batch, 0, i, error);
    return true;
}

wfagpu_batch part_of_batch(const wfagpu_batch *batch, size_t first, size_t bases) {
    wfagpu_batch part = {batch->reads + first, batch->mates ? batch->mates + first : NULL, 0};
    for (size_t taken = 0; taken < bases && first + part.count < batch->count; part.count++)
        taken += larger(part.reads[part.count].length, LEAST_COUNTED_LENGTH) +
                 (part.mates ? larger(part.mates[part.count].length, LEAST_COUNTED_LENGTH) : 0);
    return part;
}

static ByteView name_of(const wfagpu_read *read) { return view_of((Text){read->name, read->name_length}); }

/* Mates share the name that SAM would give them. If theirs have nothing in common, the first one's counts. */
static uint32_t hash_of_fragment(const wfagpu_batch *batch, size_t fragment) {
    ByteView name = name_of(&batch->reads[fragment]);
    const size_t shared = batch->mates ? mates_name_size(name, name_of(&batch->mates[fragment])) : 0;
    if (shared > 0) name.length = shared;
    return (uint32_t)hash_bytes(name);
}

static inline bool convert(Transcoding how, Text from, uint8_t *restrict to, Error *error) {
    uint8_t unusual = 0;
    for (size_t i = 0; i < from.size; i++) {
        unusual |= !is_usual(how, (uint8_t)from.data[i]);
        to[i] = converted_usual(how, (uint8_t)from.data[i]);
    }
    for (size_t i = 0; unusual && i < from.size; i++) {
        const int32_t letter = converted(how, (uint8_t)from.data[i]);
        if (letter == BAD_LETTER)
            return fail_on_byte(error, "it", from.data[i],
                                how == TO_BASES ? ", which is no base" : ", which is no quality");
        to[i] = (uint8_t)letter;
    }
    return true;
}

static ByteSpan uploaded(Queue *queue, HostBuffer bytes) {
    const ByteSpan span = BORROW(Byte, queue, bytes.size);
    queue_upload(queue, MEMORY_OF(span), bytes);
    return span;
}

/* Returns the number of letters. A short read's qualities are left out, as the mapper does not use them. */
static size_t describe_reads(const wfagpu_batch *part, const Mapper *mapper, Query *queries, size_t count,
                             bool *any_qualities) {
    size_t letters = 0;
    for (size_t i = 0; i < count; letters += queries[i++].length) {
        const bool second = part->mates && i % 2;
        queries[i] = (Query){.hash = second ? queries[i - 1].hash
                                            : hash_of_fragment(part, i / reads_in_fragment(part)),
                             .first_letter = (uint32_t)letters,
                             .length = (uint32_t)read_at(part, i)->length,
                             .mate = (int8_t)(second ? -1 : part->mates != NULL)};
        queries[i].has_qualities = read_at(part, i)->qualities && is_long_read(mapper, &queries[i]);
        *any_qualities |= queries[i].has_qualities;
    }
    return letters;
}

bool queries_from(const wfagpu_batch *part, size_t first, const MapWorker *worker, QueryBatch *queries,
                  Error *error) {
    Queue *queue = worker->queue;
    const size_t count = part->count * reads_in_fragment(part);
    HostBuffer list, letters, qualities;
    bool any_qualities = false;
    if (!queue_borrow_host(queue, count * sizeof(Query), &list, error)) return false;
    const Query *items = list.data;
    const size_t size = describe_reads(part, &worker->mapper, list.data, count, &any_qualities);
    if (!queue_borrow_host(queue, size, &letters, error) ||
        !queue_borrow_host(queue, any_qualities ? size : 0, &qualities, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        const wfagpu_read *read = read_at(part, i);
        const size_t at = items[i].first_letter;
        if (!convert(TO_BASES, (Text){read->bases, read->length}, (uint8_t *)letters.data + at, error) ||
            (items[i].has_qualities && !convert(TO_QUALITIES, (Text){read->qualities, read->length},
                                                (uint8_t *)qualities.data + at, error)))
            return fail_in_read(part, first, i, error);
    }
    *queries = (QueryBatch){.queries = items, .count = count, .letters = uploaded(queue, letters)};
    queries->qualities = uploaded(queue, qualities);
    return true;
}
