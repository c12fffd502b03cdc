/* The reference in host memory, packed as kernels/index/reference.h lays it out. */
#ifndef ENGINE_MAP_GENOME_H
#define ENGINE_MAP_GENOME_H

#include "base/buffer.h"
#include "kernels/index/reference.h"

typedef struct {
    Buffer contigs;  /* of Interval */
    Buffer alts;     /* a byte for each contig: whether it is an ALT contig. Zero until the caller sets it. */
    Buffer overlaps; /* as in Reference; empty until genome_close_circles() */
    Buffer words;    /* the packed bases */
    Buffer introns;  /* of Intron; in any order until genome_sort_introns() */
    Buffer introns_by_end; /* empty until then */
    int64_t length;        /* in bases, counting the N between contigs */
    int64_t open_start;    /* of the contig that is being added */
} Genome;

static inline size_t contig_count(const Genome *genome) { return genome->contigs.size / sizeof(Interval); }
static inline Interval contig_interval(const Genome *genome, size_t i) {
    return ((const Interval *)genome->contigs.data)[i];
}

/* Fails if a contig, or the whole, is longer than can be mapped to. */
MUST_CHECK bool check_genome_size(int64_t contig_bases, int64_t all_bases, Error *error);

/* Build a genome by starting it, adding each contig, and finishing it. Free it even if a step fails. */
MUST_CHECK bool genome_start(Genome *genome, Error *error);

/* Adds a whole contig from the letters that pack_bases.h takes. Any other byte, even white space, is an
 * error, and so is a contig with no bases. */
MUST_CHECK bool genome_add_contig(Genome *genome, Text letters, Error *error);

/* A contig can also be added piece by piece, from the words that pack_bases() makes, and then ended. It
 * must have bases by then. */
MUST_CHECK bool genome_add_bases(Genome *genome, const uint64_t *words, size_t length, Error *error);
MUST_CHECK bool genome_end_contig(Genome *genome, Error *error);

MUST_CHECK bool genome_finish(Genome *genome, Error *error);

/* Gives the circular contigs of a finished genome their overlaps. `circular` has a flag for each contig. It
 * moves the contigs after those, so call it before adding introns. */
MUST_CHECK bool genome_close_circles(Genome *genome, const bool *circular, Error *error);

/* Annotates a contig of a finished genome with an intron, given by its first base from 0 and the base after
 * its last. It must lie inside the contig. Repeats do no harm, and one of a length that cannot be aligned is
 * left out. */
MUST_CHECK bool genome_add_intron(Genome *genome, size_t contig, Interval intron, bool reverse, Error *error);

/* Drops repeated introns, and puts the rest in both orders. index_genome() does this. */
MUST_CHECK bool genome_sort_introns(Genome *genome, Error *error);

void genome_free(Genome *genome);

#endif
