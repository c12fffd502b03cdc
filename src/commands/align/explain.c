#include "commands/align/explain.h"

#include <inttypes.h>
#include <stdio.h>

#include "kernels/map/select/pairing.h"
#include "kernels/records/reported.h"

/* One read's explanation, as it is printed. */
typedef struct {
    const Explainer *explainer;
    const Query *query;
    Text name;
    FILE *out;
} Printer;

static const char *const CAPPED_THINGS[CAPS] = {
    [CAP_SEED_HITS] = "seed hits followed",
    [CAP_UNGAPPED] = "ungapped extensions kept",
    [CAP_GAPPED] = "gapped extensions",
    [CAP_RESCUES] = "regions searched in mate rescue",
    [CAP_CANDIDATES] = "candidates kept",
    [CAP_LONG_CHAINS] = "chains kept",
    [CAP_SUBOPTIMAL_CHAINS] = "suboptimal chains kept for one chain",
    [CAP_SECONDARIES] = "secondary alignments reported",
    [CAP_PIECES] = "primary and supplementary alignments reported",
    [CAP_WEAK_PAIR_MAPQ] = "MAPQ of a pair of two short alignments",
};

static int percent(int32_t fraction) { return (100 * fraction + FRACTION_ONE / 2) / FRACTION_ONE; }
static double points(int32_t score) { return (double)score / POINT; }
static char strand_sign(bool reverse) { return reverse ? '-' : '+'; }

/* Prints a range of the packed reference as samtools takes a region, on the contig that holds its middle. */
static void print_region(const Printer *p, Interval span, bool reverse) {
    const Genome *genome = p->explainer->genome;
    const Reference reference = {.contigs = {(Interval *)genome->contigs.data, contig_count(genome)}};
    const int32_t contig = contig_at(&reference, span.start + (span.end - span.start) / 2);
    const int64_t offset = contig_interval(genome, (size_t)contig).start;
    fprintf(p->out, "%s:%" PRId64 "-%" PRId64 " %c", name_of_contig(p->explainer->header, (size_t)contig),
            span.start - offset + 1, span.end - offset, strand_sign(reverse));
}

/* Prints a range of one strand of the read as positions in the read as it was given. */
static void print_bases(const Printer *p, int32_t start, int32_t end, bool reverse) {
    const int32_t length = (int32_t)p->query->length;
    fprintf(p->out, "read %d-%d", reverse ? length - end + 1 : start + 1, reverse ? length - start : end);
}

static void print_alignment(const Printer *p, Interval span, int32_t start, int32_t end, bool reverse,
                            int32_t score) {
    print_region(p, span, reverse);
    fputs(", ", p->out);
    print_bases(p, start, end, reverse);
    fprintf(p->out, ", score %d", score);
}

static void print_candidate(const Printer *p, const Candidate *c) {
    print_alignment(p, c->span, c->start, c->end, c->reverse, c->score);
}

static void print_seed(const Printer *p, const SeedNote *seed) {
    fputs("seed: ", p->out);
    print_bases(p, seed->position, seed->position + p->explainer->engine->mapper.index.seed_length,
                seed->reverse);
    fprintf(p->out, " %c, full hits %u, partial hits %u, followed %u", strand_sign(seed->reverse),
            seed->full_hits, seed->partial_hits, seed->followed);
}

static void print_ungapped(const Printer *p, const Ungapped *u) {
    fputs("ungapped extension: ", p->out);
    print_alignment(p, (Interval){u->diagonal + u->start, u->diagonal + u->end}, u->start, u->end, u->reverse,
                    u->score);
}

static void print_long_chain(const Printer *p, const LongChainNote *chain) {
    fputs(chain->suboptimal ? "suboptimal chain: " : "chain: ", p->out);
    print_region(p, chain->span, chain->reverse);
    fputs(", ", p->out);
    print_bases(p, chain->start, chain->end, false);
    fprintf(p->out, ", chain score %d, of which rare %d, ungapped extensions %d", chain->score,
            chain->rare_score, chain->nodes);
    if (chain->best_dropped > 0) fprintf(p->out, ", best dropped chain %d", chain->best_dropped);
}

static void print_competitor(const Printer *p, const CandidateNote *note) {
    fprintf(p->out, "candidate %d: ", note->number + 1);
    print_candidate(p, &note->candidate);
    fprintf(p->out,
            note->candidate.is_long ? ", with the read's other pieces %d" : ", with clip penalties %d",
            note->whole_read_score);
    if (note->candidate.redundant_alt) fputs(", on an ALT contig, so it does not compete", p->out);
    else if (p->query->mate && p->explainer->engine->mapper.pairs_mates)
        fprintf(p->out, ", pair score %.1f", points(note->pair_score));
}

static void print_mapq(const Printer *p, const MapqNote *terms) {
    static const char *const ROLES[] = {[ROLE_PRIMARY] = "primary",
                                        [ROLE_SUPPLEMENTARY] = "supplementary",
                                        [ROLE_BETTER_ALT] = "supplementary on ALT"};
    fprintf(p->out, "chosen as %s: candidate %d, MAPQ %d, ", ROLES[terms->role], terms->candidate + 1,
            terms->mapq);
    if (terms->lead < REDUNDANT_ALT_SCORE) fputs("no lead", p->out);
    else fprintf(p->out, "lead %.1f", points(terms->lead));
    fprintf(p->out, ", suboptimal alignments %d", terms->suboptimal);
    if (is_long_read(&p->explainer->engine->mapper, p->query))
        fprintf(p->out, ", limit from chaining and divergence %d", terms->limit);
    else
        fprintf(p->out, ", excess loss %d, repetitive seeds %d%%", terms->excess_loss,
                percent(terms->repetitive_fraction));
}

static int32_t least_candidate_score(const Printer *p) {
    const Mapper *mapper = &p->explainer->engine->mapper;
    if (is_long_read(mapper, p->query)) return mapper->min_long_score;
    return is_end_to_end(mapper) ? least_end_to_end_score(mapper, (int32_t)p->query->length)
                                 : mapper->min_paired_score;
}

static void print_note(const Printer *p, const Note *note) {
    FILE *out = p->out;
    fputs("  ", out);
    switch (note->kind) {
    case NOTE_SEED:
        print_seed(p, &note->seed);
        break;
    case NOTE_FILTER:
        fprintf(out, "pigeonhole filter: the best alignment loses %d, an unseen one at least %d, so %s",
                note->filter.best_loss, note->filter.unseen_loss,
                note->filter.settled ? "seeding ends" : "every seed is looked up");
        break;
    case NOTE_SEEDING:
        fprintf(out, "seeding: occurrence cap %d, hits followed %d, repetitive seeds %d%%",
                note->seeding.occurrence_cap, note->seeding.hits, percent(note->seeding.repetitive_fraction));
        break;
    case NOTE_UNGAPPED:
        print_ungapped(p, &note->ungapped);
        break;
    case NOTE_EXTENSION:
        fprintf(out, "chain: chain score %d, %s: ", note->extension.chain_score,
                note->extension.ran_wfa ? "extended with gaps" : "left ungapped");
        print_candidate(p, &note->extension.result);
        if (note->extension.result.score < least_candidate_score(p)) fputs(", too low for a candidate", out);
        break;
    case NOTE_RESCUE:
        fputs("mate rescue: ", out);
        print_region(p, note->rescue.region, note->rescue.reverse);
        fprintf(out, ", ungapped extensions %d", note->rescue.found);
        break;
    case NOTE_SUBSEQUENCE:
        fputs("subsequence: ", out);
        print_bases(p, note->subsequence.start, note->subsequence.end, false);
        fprintf(out, ", ungapped extensions %d, repetitive seeds %d%%", note->subsequence.ungapped,
                percent(note->subsequence.repetitive_fraction));
        break;
    case NOTE_LONG_CHAIN:
        print_long_chain(p, &note->long_chain);
        break;
    case NOTE_CANDIDATE:
        print_competitor(p, &note->candidate);
        break;
    case NOTE_MAPQ:
        print_mapq(p, &note->mapq);
        break;
    case NOTE_TOO_WEAK:
        fprintf(out, "unmapped: the primary's score is under %d", note->min_score);
        break;
    case NOTE_CAP:
        fprintf(out, "cap reached: %s, at most %d", CAPPED_THINGS[note->cap.cap], note->cap.limit);
        break;
    }
    fputc('\n', out);
}

/* A cap is named only the first time that it is reached. */
static void print_read(const Printer *p, Explanation explanation) {
    const Query *query = p->query;
    const Mapper *mapper = &p->explainer->engine->mapper;
    bool cap_named[CAPS] = {false}, has_candidate = false;
    fprintf(p->out, "%.*s%s: %u bases, mapped as a %s read, seed length %d\n", (int)p->name.size,
            p->name.data,
            query->mate > 0   ? "/1"
            : query->mate < 0 ? "/2"
                              : "",
            query->length, is_long_read(mapper, query) ? "long" : "short", mapper->index.seed_length);
    for (const Note *note = explanation.notes; note < explanation.notes + explanation.count; note++) {
        if (note->of_second_mate != (query->mate < 0) || (note->kind == NOTE_CAP && cap_named[note->cap.cap]))
            continue;
        if (note->kind == NOTE_CAP) cap_named[note->cap.cap] = true;
        has_candidate |= note->kind == NOTE_CANDIDATE;
        print_note(p, note);
    }
    if (!has_candidate)
        fprintf(p->out, "  unmapped: no alignment has the score of %d that a candidate needs\n",
                least_candidate_score(p));
}

/* The outcome, after everything that the notes leave out: traceback, the caps on MAPQ, and -5. */
static void print_records(const Printer *p, const Reported *read) {
    const char *mate = p->query->mate > 0 ? " for /1" : p->query->mate < 0 ? " for /2" : "";
    if (!read->primary)
        fprintf(p->out, "reported%s: unmapped%s\n", mate,
                has_thresholds(&p->explainer->engine->mapper)
                    ? "; any alignment chosen above is under --min-aligned or --min-identity"
                    : "");
    for (const Mapping *m = read->primary; m; m = next_record(read, m)) {
        const char *role = m == read->primary          ? "primary"
                           : m->role == ROLE_SECONDARY ? "secondary"
                                                       : "supplementary";
        fprintf(p->out, "reported%s: %s, %s:%d-%d %c, AS %d, NM %d, MAPQ %d%s\n", mate, role,
                name_of_contig(p->explainer->header, (size_t)m->contig), m->start + 1, m->end,
                strand_sign(m->reverse), m->score, m->edit_distance, mapq_of(read, m, p->explainer->style),
                m->proper_pair && m == read->primary ? ", in a proper pair" : "");
    }
}

static void print_insert_size(FILE *out, const InsertSize *size) {
    if (size->mean > 0)
        fprintf(out, "insert size: -I %d,%d,%d,%d\n", size->mean, size->std_dev, size->high, size->low);
    else
        fprintf(out, "insert size: mean %d, standard deviation %d, facing outwards\n", -size->mean,
                size->std_dev);
}

/* `alone` is one read or one pair. */
static bool explain_one(FILE *out, const Explainer *explainer, QueryBatch alone, Text name, Error *error) {
    Explanation explanation;
    MappedBatch mapped;
    if (!explain_mapping(explainer->engine, alone, &explanation, error)) return false;
    for (size_t i = 0; i < alone.count; i++)
        print_read(&(Printer){explainer, alone.queries + i, name, out}, explanation);
    if (alone.count > 1) print_insert_size(out, &explainer->engine->mapper.insert_size);
    if (!map_batch(explainer->engine, alone, &mapped, error)) return false;
    for (size_t i = 0; i < alone.count; i++) {
        const Reported read = reported((MappingView){(Mapping *)mapped.mappings, mapped.mapping_count},
                                       (U32View){(uint32_t *)mapped.details, mapped.detail_count},
                                       (uint32_t)i, (int32_t)alone.queries[i].length, explainer->style);
        print_records(&(Printer){explainer, alone.queries + i, name, out}, &read);
    }
    return true;
}

/* A pair also answers to its name with /1 or /2, as FASTQ files and PAF have it. */
static bool answers_to(const Query *query, Text own, Text name) {
    const Text ending = text_after(name, smaller(name.size, own.size));
    return same_text((Text){name.data, name.size - ending.size}, own) &&
           (ending.size == 0 ||
            (query->mate && (same_text(ending, text_of("/1")) || same_text(ending, text_of("/2")))));
}

static bool explain_into(FILE *out, const Explainer *explainer, QueryBatch batch, Text name, uint64_t *count,
                         Error *error) {
    ReadBatch *reads = explainer->reads;
    if (!range_text_fetch(&reads->text, error)) return false;
    const QueueMark mark = queue_mark(explainer->engine->queue);
    for (size_t i = 0; i < batch.count; i++) {
        const Query *first = &batch.queries[i];
        const Text own = name_of_read(reads, &reads->reads[i]);
        if (first->mate < 0 || !answers_to(first, own, name)) continue;
        const QueryBatch alone = {first, first->mate ? 2 : 1, batch.letters, batch.qualities};
        if (!explain_one(out, explainer, alone, own, error)) return false;
        queue_recycle_since(explainer->engine->queue, mark);
        *count += alone.count;
    }
    return true;
}

bool explain_reads(const Explainer *explainer, QueryBatch batch, const char *name, Buffer *text,
                   uint64_t *count, Error *error) {
    buffer_free(text);
    FILE *out = open_memstream(&text->data, &text->size);
    if (!out) return fail_out_of_memory(error);
    const bool explained = explain_into(out, explainer, batch, text_of(name), count, error),
               printed = !ferror(out);
    const bool closed = fclose(out) == 0;
    text->capacity = text->size;
    return explained && ((printed && closed && text->data) || fail_out_of_memory(error));
}
