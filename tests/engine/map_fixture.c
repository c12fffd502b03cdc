#include "map_fixture.h"

#include <stdlib.h>

#include "kernels/map/seed/look_up.h"

enum {
    SPARED_END = 20,  /* enough matches to pay for a mismatch beside them */
    REPEAT_UNIT = 20, /* a multiple of the index's stride, so that every copy is sampled alike */
    GAP_SLACK = 16,   /* random flanks let a gap slide this far once in 4^16 times */
};

Fixture *draw_fixture(void) {
    static Fixture fixture;
    for (int c = 0; c < CONTIGS; c++) draw_bases(fixture.contigs[c], CONTIG_LENGTH);
    return &fixture;
}

void annotate_intron(Fixture *fixture, int contig, Interval bases, bool reverse) {
    CHECK(fixture->annotated_count < MOST_INTRONS);
    fixture->annotated[fixture->annotated_count++] = (PlantedIntron){contig, bases, reverse};
}

void index_fixture(Fixture *fixture) {
    Genome genome;
    IndexedGenome indexed;
    CHECK(genome_start(&genome, &test_error));
    for (size_t c = 0; c < CONTIGS; c++) {
        CHECK(genome_add_contig(&genome, (Text){fixture->contigs[c], CONTIG_LENGTH}, &test_error));
        genome.alts.data[c] = (char)fixture->alts[c];
        fixture->starts[c] = contig_interval(&genome, c).start;
    }
    CHECK(genome_finish(&genome, &test_error));
    for (const PlantedIntron *own = fixture->annotated; own < fixture->annotated + fixture->annotated_count;
         own++)
        CHECK(genome_add_intron(&genome, (size_t)own->contig, own->bases, own->reverse, &test_error));
    device_share_memory(test_device(), 1, 0);
    const DeviceSet set = {.devices = {test_device()}, .count = 1, .traits = *device_traits(test_device())};
    CHECK(index_genome(&set, set.traits.workers, &genome, SAMPLING_USUAL, &indexed, &test_error));
    genome_free(&genome);
    fixture->worker = map_worker(mapper_for(&(MapOptions){0}), &indexed, (TracePool){0}, test_queue());
}

void use_options(Fixture *fixture, MapOptions options) {
    const IndexedGenome indexed = {fixture->worker.mapper.reference, fixture->worker.mapper.index};
    fixture->worker = map_worker(mapper_for(&options), &indexed, fixture->worker.trace_pool, test_queue());
}

int32_t random_between(int32_t least, int32_t most) {
    return least + (int32_t)random_below((uint32_t)(most - least + 1));
}

void draw_bases(char *letters, int32_t length) {
    for (int32_t i = 0; i < length; i++) letters[i] = "ACGT"[random_below(4)];
}

static size_t number_of_base(char base) { return (size_t)(base > 'A') + (base > 'C') + (base > 'G'); }

static char strand_letter(const char *letters, int32_t length, bool reverse, int32_t i) {
    if (reverse && letters[length - 1 - i] == 'N') return 'N';
    return (char)(reverse ? "TGCA"[number_of_base(letters[length - 1 - i])] : letters[i]);
}

void copy_strand(char *to, const char *from, int32_t length, bool reverse) {
    for (int32_t i = 0; i < length; i++) to[i] = strand_letter(from, length, reverse, i);
}

char another_base(char base) { return "ACGT"[(number_of_base(base) + 1 + random_below(3)) % 4]; }

void plant_mismatches(char *letters, int32_t length, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        const int32_t share = (length - 2 * SPARED_END) / count;
        char *letter = letters + SPARED_END + i * share + random_between(0, share - 1);
        *letter = another_base(*letter);
    }
}

int32_t plant_high_copy_repeat(char *letters) {
    const int32_t length = REPEAT_UNIT * (usual_caps().hits + usual_caps().hits / 8);
    CHECK(length < CONTIG_LENGTH - 2 * MAX_SHORT_READ);
    for (int32_t i = REPEAT_UNIT; i < length; i++) letters[i] = letters[i - REPEAT_UNIT];
    return length;
}

void add_read(Reads *reads, const char *letters, int32_t length, bool reverse) {
    CHECK(reads->count < MOST_READS && reads->size + (size_t)length <= MOST_LETTERS);
    copy_strand(reads->letters + reads->size, letters, length, reverse);
    reads->queries[reads->count++] =
        (Query){.hash = (uint32_t)hash_text((Text){reads->letters + reads->size, (size_t)length}),
                .first_letter = (uint32_t)reads->size,
                .length = (uint32_t)length};
    reads->size += (size_t)length;
}

void pair_last_reads(Reads *reads) {
    reads->queries[reads->count - 2].mate = 1;
    reads->queries[reads->count - 1].mate = -1;
    reads->queries[reads->count - 1].hash = reads->queries[reads->count - 2].hash;
}

static int32_t penalty_of_gap(const Scoring *s, uint32_t op) {
    const Gap gap = op_kind(op) == CIGAR_INSERTION ? s->insertion : s->deletion;
    const int32_t penalty = gap.open + gap.extend * op_length(op);
    return s->long_gap.extend > 0 ? min32(penalty, s->long_gap.open + s->long_gap.extend * op_length(op))
                                  : penalty;
}

static void check_alignment(const Fixture *fixture, const char *letters, const Query *query,
                            const Mapping *mapping, const uint32_t *ops) {
    const Mapper *mapper = &fixture->worker.mapper;
    const Scoring *s = is_long_read(mapper, query) ? &mapper->long_scoring : &mapper->scoring;
    const int32_t length = (int32_t)query->length;
    int32_t in_read = 0, in_contig = mapping->start, score = 0, edit_distance = 0;
    CHECK(mapping->contig >= 0 && mapping->contig < CONTIGS && mapping->start >= 0);
    for (int32_t i = 0; i < mapping->cigar_ops; i++) {
        const uint32_t op = ops[i];
        const bool at_an_end = i == 0 || i == mapping->cigar_ops - 1;
        const bool is_intron =
            op_kind(op) == CIGAR_SKIP && op_length(op) >= LEAST_INTRON && op_length(op) <= mapper->max_intron;
        CHECK(op_length(op) > 0 && (i == 0 || op_kind(op) != op_kind(ops[i - 1])));
        CHECK(op_kind(op) == CIGAR_MATCH ||
              (at_an_end ? op_kind(op) == CIGAR_SOFT_CLIP : is_gap(op) || is_intron));
        CHECK(in_read + query_bases_in(op) <= length && in_contig + target_bases_in(op) <= CONTIG_LENGTH);
        for (int32_t j = 0; op_kind(op) == CIGAR_MATCH && j < op_length(op); j++) {
            const bool equal = strand_letter(letters + query->first_letter, length, mapping->reverse,
                                             in_read + j) == fixture->contigs[mapping->contig][in_contig + j];
            score += equal ? s->match : -s->mismatch;
            edit_distance += !equal;
        }
        if (is_gap(op)) {
            score -= penalty_of_gap(s, op);
            edit_distance += op_length(op);
        }
        in_read += query_bases_in(op);
        in_contig += target_bases_in(op);
    }
    CHECK_EQUAL(in_read, length);
    CHECK_EQUAL(mapping->end, in_contig);
    CHECK_EQUAL(mapping->score, score);
    CHECK_EQUAL(mapping->edit_distance, edit_distance);
}

/* This ends the results of earlier batches. */
static QueryBatch upload_reads(const Reads *reads, size_t first, size_t count) {
    Queue *queue = test_queue();
    queue_recycle(queue);
    const ByteSpan letters = BORROW(Byte, queue, reads->size);
    upload(MEMORY_OF(letters), reads->letters);
    return (QueryBatch){.queries = reads->queries + first, .count = count, .letters = letters};
}

MappedBatch map_reads(Fixture *fixture, const Reads *reads) {
    MappedBatch mapped;
    CHECK(map_batch(&fixture->worker, upload_reads(reads, 0, reads->count), &mapped, &test_error));
    for (size_t i = 0; i < reads->count; i++)
        for (const Mapping *m = &mapped.mappings[i]; m && is_mapped(m); m = next_mapping(mapped, m))
            check_alignment(fixture, reads->letters, &reads->queries[i], m, mapped.details + m->first_op);
    return mapped;
}

Explanation explain_read(Fixture *fixture, const Reads *reads, size_t read) {
    Explanation explanation;
    CHECK(explain_mapping(&fixture->worker, upload_reads(reads, read, 1), &explanation, &test_error));
    return explanation;
}

size_t count_notes(Explanation explanation, NoteKind kind) {
    size_t count = 0;
    for (size_t i = 0; i < explanation.count; i++) count += explanation.notes[i].kind == kind;
    return count;
}

const Note *note_of(Explanation explanation, NoteKind kind, size_t earlier) {
    CHECK(earlier < count_notes(explanation, kind));
    for (const Note *note = explanation.notes;; note++)
        if (note->kind == kind && earlier-- == 0) return note;
}

const Mapping *next_mapping(MappedBatch mapped, const Mapping *mapping) {
    return mapping->next ? &mapped.mappings[mapping->next] : NULL;
}

void check_only_gap(MappedBatch mapped, const Mapping *mapping, int32_t least, uint32_t op,
                    int32_t position) {
    int32_t gaps = 0, in_contig = mapping->start;
    for (int32_t i = 0; i < mapping->cigar_ops; i++) {
        const uint32_t found = mapped.details[mapping->first_op + (uint32_t)i];
        if (is_gap(found) && op_length(found) >= least) {
            CHECK_EQUAL(op_kind(found), op_kind(op));
            CHECK_EQUAL(op_length(found), op_length(op));
            CHECK(abs(in_contig - position) <= GAP_SLACK);
            gaps++;
        }
        in_contig += target_bases_in(found);
    }
    CHECK_EQUAL(gaps, 1);
}

Team one_lane_team(void) {
    static uint64_t scratch[1024];
    return (Team){.scratch = {(uint8_t *)scratch, sizeof scratch}, .lane = 0, .size = 1};
}
