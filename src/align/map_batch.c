#include "align/map_batch.h"

#include <string.h>

#include "device/launch.h"

enum {
    /* A first guess at the words of CIGAR and MD, which nearly all batches stay under. */
    DETAILS_PER_READ = 4,
    BASES_PER_DETAIL = 64,
    MAX_TRACE_MEMORY = 128 << 20,
};

static uint32_t hash_name(Text name) {
    uint64_t hash = 0, word = 0;
    size_t i = 0;
    for (; i + sizeof word <= name.size; i += sizeof word) {
        memcpy(&word, name.data + i, sizeof word);
        hash = mix64(hash ^ word);
    }
    for (word = 0; i < name.size; i++) word = word << 8 | (uint8_t)name.data[i];
    return (uint32_t)mix64(hash ^ word);
}

/* Returns the number of words that the reads pack into. */
static uint32_t describe_reads(const ReadBatch *reads, Read *described, int32_t *longest) {
    uint32_t words = 0;
    for (size_t i = 0; i < read_count(reads); i++) {
        const ParsedRead *read = read_at(reads, i);
        const uint32_t hash = read->mate < 0 ? described[i - 1].hash + 1 : hash_name(read->name);
        described[i] = (Read){read->first_letter, words, (int32_t)read->length, read->mate, hash};
        words += (uint32_t)words_of_read(described[i].length);
        *longest = max32(*longest, described[i].length);
    }
    return words;
}

static bool upload_batch(Queue *queue, const ReadBatch *reads, Batch *batch, Error *error) {
    const size_t count = read_count(reads);
    HostBuffer described, letters;
    queue_recycle(queue);
    if (!queue_borrow_host(queue, count * sizeof(Read), &described, error) ||
        !queue_borrow_host(queue, reads->letters.size, &letters, error))
        return false;
    const size_t words = describe_reads(reads, described.data, &batch->longest_read);
    memcpy(letters.data, reads->letters.data, letters.size);

    batch->reads = BORROW(Read, queue, count);
    batch->letters = BORROW(Byte, queue, letters.size);
    batch->bases = BORROW(U64, queue, words);
    batch->searches = BORROW(Search, queue, count);
    batch->anchors = BORROW(Anchor, queue, count * MAX_ANCHORS);
    batch->places = BORROW(Place, queue, count * MAX_PLACES);
    batch->mappings = BORROW(Mapping, queue, count);
    batch->cigars = BORROW(U32, queue, words * BASES_PER_WORD);
    queue_upload(queue, MEMORY_OF(batch->reads), described);
    queue_upload(queue, MEMORY_OF(batch->letters), letters);
    return true;
}

static Grid each_read(const Batch *batch, size_t scratch_size) {
    return (Grid){(uint32_t)batch->reads.length, scratch_size};
}

static void search(Queue *queue, const Batch *batch) {
    launch_pack_reads(queue, each_read(batch, 0), batch);
    launch_find_anchors(queue, each_read(batch, seeding_scratch_size(batch)), batch);
    launch_find_places(queue, each_read(batch, placing_scratch_size(batch)), batch);
}

static void trace(Queue *queue, uint32_t teams, const Batch *batch) {
    const size_t origins = origins_size(&batch->mapper.scoring, batch->longest_read);
    TraceArgs args = {.batch = *batch,
                      .teams = (uint32_t)min64(min64(teams, (int64_t)batch->reads.length),
                                               MAX_TRACE_MEMORY / (int64_t)origins + 1)};
    args.origins = BORROW(Byte, queue, args.teams * origins);
    args.edits = BORROW(U32, queue, args.teams * (size_t)most_edits(batch->longest_read));
    launch_trace_reads(queue, (Grid){args.teams, alignment_scratch_size(batch)}, &args);
}

/* Sets `*room` to the words that the details need. They are whole if that is no more than it was. */
static bool report(Queue *queue, const Batch *batch, size_t *room, MappedBatch *mapped, Error *error) {
    ReportArgs args = {.batch = *batch};
    args.details = BORROW(U32, queue, *room);
    args.details_used = BORROW(U32, queue, 1);
    HostBuffer mappings, details;
    if (!queue_borrow_host(queue, MEMORY_OF(batch->mappings).size, &mappings, error) ||
        !queue_borrow_host(queue, MEMORY_OF(args.details).size, &details, error))
        return false;
    queue_clear(queue, MEMORY_OF(args.details));
    queue_clear(queue, MEMORY_OF(args.details_used));
    launch_report_reads(queue, each_read(batch, 0), &args);
    queue_download(queue, mappings, MEMORY_OF(batch->mappings));
    queue_download(queue, details, MEMORY_OF(args.details));
    const uint32_t *used = queue_fetch(queue, MEMORY_OF(args.details_used), error);
    if (!used) return false;
    *room = *used;
    *mapped = (MappedBatch){mappings.data, details.data};
    return true;
}

bool map_batch(Queue *queue, uint32_t teams, const Mapper *mapper, const ReadBatch *reads,
               MappedBatch *mapped, Error *error) {
    Batch batch = {.mapper = *mapper};
    if (!upload_batch(queue, reads, &batch, error)) return false;
    search(queue, &batch);
    launch_rescue_mates(queue, each_read(&batch, rescue_scratch_size(&batch)), &batch);
    launch_choose_places(queue, each_read(&batch, choosing_scratch_size()), &batch);
    trace(queue, teams, &batch);

    const size_t guess = DETAILS_PER_READ * batch.reads.length + batch.letters.length / BASES_PER_DETAIL;
    size_t room = guess;
    return report(queue, &batch, &room, mapped, error) &&
           (room <= guess || report(queue, &batch, &room, mapped, error));
}

const int32_t *measure_batch(Queue *queue, const Mapper *mapper, const ReadBatch *reads, Error *error) {
    MeasureArgs args = {.batch.mapper = *mapper};
    if (!upload_batch(queue, reads, &args.batch, error)) return NULL;
    search(queue, &args.batch);
    args.inserts = BORROW(I32, queue, read_count(reads));
    launch_measure_inserts(queue, each_read(&args.batch, 0), &args);
    return queue_fetch(queue, MEMORY_OF(args.inserts), error);
}
