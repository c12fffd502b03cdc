/* The reference on the host: read from FASTA and packed as kernels/map/reference.h lays it out. */
#ifndef ALIGN_GENOME_H
#define ALIGN_GENOME_H

#include "base/buffer.h"
#include "kernels/map/reference.h"

typedef struct {
    Buffer names;   /* each ends in NUL */
    Buffer contigs; /* of Interval */
    Buffer alts;    /* a byte for each contig, which the caller sets */
    Buffer words;
    int64_t length; /* with the spacing */
    bool respelled; /* U as T, or X as N */
} Genome;

static inline size_t contig_count(const Genome *genome) { return genome->contigs.size / sizeof(Interval); }
static inline Interval contig_interval(const Genome *genome, size_t i) {
    return ((const Interval *)genome->contigs.data)[i];
}

/* Free the genome even if this fails. */
MUST_CHECK bool genome_load(Genome *genome, const char *path, int threads, Notify *notify, Error *error);
void genome_free(Genome *genome);

#endif
