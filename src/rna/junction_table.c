#include "rna/junction_table.h"

#include <stdlib.h>

#include "rna/motif.h"
#include "rna/table_row.h"

/* A copy of 16 MB takes far longer than starting one, and holds several of the longest introns. */
enum { FETCHED_WORDS = 2 << 20 };

/* The support that STAR asks of an unannotated junction by default. */
enum { LEAST_OVERHANG = 12, LEAST_OVERHANG_WITHOUT_MOTIF = 30, LEAST_FRAGMENTS_WITHOUT_MOTIF = 3 };
static const int32_t LONGEST_INTRON_BY_FRAGMENTS[] = {0, 50000, 100000, 200000};

typedef struct {
    Motif motif;
    bool annotated;
} Traits;

/* The junctions in their order, and the traits of each. */
typedef struct {
    const JunctionContext *context;
    const SpliceJunction *junctions;
    Traits *traits;
    size_t count;
} Rows;

static void mark_annotated(const Rows *rows) {
    const Annotation *annotation = rows->context->annotation;
    for (size_t i = 0; i < intron_count(annotation); i++) {
        const AnnotatedIntron *intron = intron_at(annotation, i);
        const SpliceJunction *found =
            bsearch(&(SpliceJunction){.contig = intron->contig, .intron = intron->bases}, rows->junctions,
                    rows->count, sizeof *found, compare_junctions);
        if (found) rows->traits[found - rows->junctions].annotated = true;
    }
}

/* The junction's intron in the packed reference, counted from one of its words. */
static Interval intron_from(const Rows *rows, size_t junction, size_t word) {
    const SpliceJunction *own = &rows->junctions[junction];
    const int64_t offset =
        contig_interval(rows->context->genome, (size_t)own->contig).start - (int64_t)word * BASES_PER_WORD;
    return (Interval){offset + own->intron.start, offset + own->intron.end};
}

/* Fetches the bases from one junction on, and moves on past all the junctions that lie within them. */
static bool find_next_motifs(const Rows *rows, size_t *next, Error *error) {
    const JunctionContext *context = rows->context;
    const Interval intron = intron_from(rows, *next, 0);
    const size_t first = (size_t)intron.start / BASES_PER_WORD,
                 words = within(FETCHED_WORDS, (size_t)intron.end / BASES_PER_WORD + 1 - first,
                                context->bases.length - first);
    const U64View bases = {
        (uint64_t *)queue_fetch(context->queue, MEMORY_OF(SUBSPAN(U64, context->bases, first, words)), error),
        words};
    if (!bases.items) return false;
    for (; *next < rows->count && (size_t)intron_from(rows, *next, first).end <= words * BASES_PER_WORD;
         ++*next)
        rows->traits[*next].motif = motif_of(bases, intron_from(rows, *next, first));
    return true;
}

static bool find_motifs(const Rows *rows, Error *error) {
    Queue *queue = rows->context->queue;
    size_t next = 0;
    for (const QueueMark mark = queue_mark(queue); next < rows->count; queue_recycle_since(queue, mark))
        if (!find_next_motifs(rows, &next, error)) return false;
    return true;
}

static bool is_supported(const SpliceJunction *junction, Motif motif) {
    const uint64_t fragments = junction->unique + junction->multimapping;
    if (fragments < sizeof LONGEST_INTRON_BY_FRAGMENTS / sizeof *LONGEST_INTRON_BY_FRAGMENTS &&
        junction->intron.end - junction->intron.start > LONGEST_INTRON_BY_FRAGMENTS[fragments])
        return false;
    if (motif != MOTIF_OTHER) return junction->overhang >= LEAST_OVERHANG;
    return junction->overhang >= LEAST_OVERHANG_WITHOUT_MOTIF && fragments >= LEAST_FRAGMENTS_WITHOUT_MOTIF;
}

static bool append_junction(const JunctionContext *context, const SpliceJunction *junction, Traits traits,
                            Buffer *table, Error *error) {
    const TextRange name = context->contigs[junction->contig].name;
    const int strand = strand_of_motif(traits.motif);
    const uint64_t columns[] = {(uint64_t)junction->intron.start + 1,
                                (uint64_t)junction->intron.end,
                                strand < 0 ? 2 : (uint64_t)strand,
                                traits.motif,
                                traits.annotated,
                                junction->unique,
                                junction->multimapping,
                                (uint64_t)junction->overhang};
    return append_row(table, (Text){context->contig_names + name.start, name.size}, columns,
                      sizeof columns / sizeof *columns, error);
}

static bool append_rows(const Rows *rows, Buffer *table, Error *error) {
    mark_annotated(rows);
    if (!find_motifs(rows, error)) return false;
    for (size_t i = 0; i < rows->count; i++)
        if ((rows->traits[i].annotated || is_supported(&rows->junctions[i], rows->traits[i].motif)) &&
            !append_junction(rows->context, &rows->junctions[i], rows->traits[i], table, error))
            return false;
    return true;
}

bool append_junction_table(const JunctionCounts *counts, const JunctionContext *context, Buffer *table,
                           Error *error) {
    Buffer list = {0};
    const bool listed = list_junctions(counts, &list, error);
    const size_t count = list.size / sizeof(SpliceJunction);
    const Rows rows = {context, (const SpliceJunction *)list.data, calloc(count + 1, sizeof(Traits)), count};
    const bool appended =
        listed && (rows.traits ? append_rows(&rows, table, error) : fail_out_of_memory(error));
    free(rows.traits);
    buffer_free(&list);
    return appended;
}
