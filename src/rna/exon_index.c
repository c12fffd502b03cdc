#include "rna/exon_index.h"

#include <stdlib.h>

/* Returns how many bins there are. */
static size_t number_bins(const ExonIndex *index, const Genome *genome) {
    size_t bins = 0;
    for (size_t i = 0; i < contig_count(genome); i++) {
        const Interval contig = contig_interval(genome, i);
        index->first_bins[i] = bins;
        bins += (size_t)((contig.end - contig.start) >> EXON_BIN_BITS) + 1;
    }
    return bins;
}

static void count_exons(const ExonIndex *index, const Transcript *transcript) {
    const BaseRange *exons = exons_of(index->annotation, transcript);
    size_t *counts = index->bin_starts + index->first_bins[transcript->contig];
    for (uint32_t i = 0; i < transcript->exon_count; i++)
        for (int32_t bin = exons[i].start >> EXON_BIN_BITS; bin <= (exons[i].end - 1) >> EXON_BIN_BITS; bin++)
            counts[bin]++;
}

/* Each bin is filled from its end, which so becomes its start. */
static void list_exons(const ExonIndex *index, uint32_t number) {
    const Transcript *transcript = transcript_at(index->annotation, number);
    const BaseRange *exons = exons_of(index->annotation, transcript);
    size_t *ends = index->bin_starts + index->first_bins[transcript->contig];
    for (uint32_t i = 0; i < transcript->exon_count; i++)
        for (int32_t bin = exons[i].start >> EXON_BIN_BITS; bin <= (exons[i].end - 1) >> EXON_BIN_BITS; bin++)
            index->exons[--ends[bin]] = (BinnedExon){exons[i], number, transcript->first_exon + i};
}

bool exon_index_build(ExonIndex *index, const Annotation *annotation, const Genome *genome, Error *error) {
    *index =
        (ExonIndex){.annotation = annotation, .first_bins = calloc(contig_count(genome), sizeof(size_t))};
    if (!index->first_bins) return fail_out_of_memory(error);
    const size_t bins = number_bins(index, genome);
    index->bin_starts = calloc(bins + 1, sizeof *index->bin_starts);
    if (!index->bin_starts) return fail_out_of_memory(error);
    for (size_t i = 0; i < transcript_count(annotation); i++)
        count_exons(index, transcript_at(annotation, i));
    for (size_t bin = 1; bin <= bins; bin++) index->bin_starts[bin] += index->bin_starts[bin - 1];
    index->exons = calloc(index->bin_starts[bins] + 1, sizeof *index->exons);
    if (!index->exons) return fail_out_of_memory(error);
    for (size_t i = transcript_count(annotation); i > 0; i--) list_exons(index, (uint32_t)i - 1);
    return true;
}

void exon_index_free(ExonIndex *index) {
    free(index->first_bins);
    free(index->bin_starts);
    free(index->exons);
}
