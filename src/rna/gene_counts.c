#include "rna/gene_counts.h"

#include <stdlib.h>

#include "rna/table_row.h"

enum { ROW_UNMAPPED, ROW_MULTIMAPPING, ROW_NO_FEATURE, ROW_AMBIGUOUS, FIRST_GENE_ROW };
static const char *const ROW_NAMES[] = {"N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"};

static size_t row_count(const GeneCounts *counts) {
    return FIRST_GENE_ROW + name_count(&counts->index->annotation->genes);
}

bool gene_counts_start(GeneCounts *counts, const ExonIndex *index, Error *error) {
    counts->index = index;
    counts->rows = calloc(row_count(counts), sizeof *counts->rows);
    return counts->rows || fail_out_of_memory(error);
}

void gene_counts_free(GeneCounts *counts) { free(counts->rows); }

static void note_gene(int32_t *row, int32_t gene) {
    *row = *row == ROW_NO_FEATURE || *row == FIRST_GENE_ROW + gene ? FIRST_GENE_ROW + gene : ROW_AMBIGUOUS;
}

/* `strand` is the one that the fragment's first read has, going by this alignment. A transcript of unknown
 * strand counts in every column. */
static void note_genes(const ExonIndex *index, int32_t contig, BaseRange block, int strand,
                       int32_t rows[STRANDEDNESSES]) {
    const NearbyExons nearby = exons_near(index, contig, block);
    for (const BinnedExon *exon = nearby.first; exon < nearby.end; exon++) {
        if (!overlap(exon->bases, block)) continue;
        const Transcript *transcript = transcript_at(index->annotation, exon->transcript);
        note_gene(&rows[UNSTRANDED], transcript->gene);
        if (transcript->strand != -strand) note_gene(&rows[FIRST_READ_IS_SENSE], transcript->gene);
        if (transcript->strand != strand) note_gene(&rows[FIRST_READ_IS_ANTISENSE], transcript->gene);
    }
}

static int32_t row_before_genes(const Fragment *fragment) {
    if (!fragment->reads[0].primary && !fragment->reads[fragment->read_count - 1].primary)
        return ROW_UNMAPPED;
    return is_multimapping(fragment) ? ROW_MULTIMAPPING : ROW_NO_FEATURE;
}

void gene_counts_add(GeneCounts *counts, const Fragment *fragment) {
    const int32_t row = row_before_genes(fragment);
    int32_t rows[STRANDEDNESSES] = {row, row, row};
    for (int i = 0; row == ROW_NO_FEATURE && i < fragment->read_count; i++) {
        const Mapping *primary = fragment->reads[i].primary;
        if (!primary) continue;
        const int strand = primary->reverse == (i == 0) ? -1 : 1;
        for (Blocks blocks = blocks_of(fragment, primary); has_blocks(&blocks);)
            note_genes(counts->index, primary->contig, take_block(&blocks), strand, rows);
    }
    for (int column = 0; column < STRANDEDNESSES; column++) counts->rows[rows[column]][column]++;
}

void gene_counts_merge(GeneCounts *total, const GeneCounts *part) {
    for (size_t row = 0; row < row_count(total); row++)
        for (int column = 0; column < STRANDEDNESSES; column++)
            total->rows[row][column] += part->rows[row][column];
}

bool append_gene_counts(const GeneCounts *counts, Buffer *table, Error *error) {
    const NameTable *genes = &counts->index->annotation->genes;
    for (size_t row = 0; row < row_count(counts); row++) {
        const char *name =
            row < FIRST_GENE_ROW ? ROW_NAMES[row] : name_at(genes, (int32_t)row - FIRST_GENE_ROW);
        if (!append_row(table, text_of(name), counts->rows[row], STRANDEDNESSES, error)) return false;
    }
    return true;
}
