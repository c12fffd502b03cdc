/* Finds the exons at a position. Each contig is cut into bins, and a bin lists every exon that overlaps it.
 */
#ifndef RNA_EXON_INDEX_H
#define RNA_EXON_INDEX_H

#include "io/annotation/annotation.h"

/* A bin of 2,048 bases holds few exons of one transcript, and a human genome's bins take 12 MB. */
enum { EXON_BIN_BITS = 11 };

typedef struct {
    BaseRange bases;
    uint32_t transcript;
    uint32_t exon; /* among all of the annotation's */
} BinnedExon;

/* All zero until it is built. */
typedef struct {
    const Annotation *annotation;
    size_t *first_bins; /* of each contig */
    size_t *bin_starts; /* in `exons`, and last their end */
    BinnedExon *exons;  /* within a bin, in the order of their transcripts */
} ExonIndex;

/* The annotation must be placed on this genome, and outlast the index. Free the index even if this fails. */
MUST_CHECK bool exon_index_build(ExonIndex *index, const Annotation *annotation, const Genome *genome,
                                 Error *error);
void exon_index_free(ExonIndex *index);

typedef struct {
    const BinnedExon *first, *end;
} NearbyExons;

/* Gives the exons that overlap these bases, among others. Unless there is just one base, an exon may come
 * more than once. */
static inline NearbyExons exons_near(const ExonIndex *index, int32_t contig, BaseRange bases) {
    const size_t *starts = index->bin_starts + index->first_bins[contig];
    return (NearbyExons){index->exons + starts[bases.start >> EXON_BIN_BITS],
                         index->exons + starts[((bases.end - 1) >> EXON_BIN_BITS) + 1]};
}

static inline bool overlap(BaseRange a, BaseRange b) { return a.start < b.end && b.start < a.end; }

#endif
