/* A batch of reads, and what the kernels have found for each so far. A read passes through them in this
 * order:
 *
 *     pack_reads         letters -> packed bases on both strands              seed/pack.h
 *     seed_reads         seeds -> ungapped extensions                         seed/seed.h
 *     extend_reads       chains of those -> scored candidates                 extend/candidates.h
 *     rescue_mates       more candidates, found near the mate's               select/rescue.h
 *     choose_alignments  primary, supplementary and secondary; MAPQ           select/primary.h
 *     trace_alignments   their CIGARs                                         select/trace.h
 *     compute_tags       AS, NM and MD                                        select/tags.h
 *
 * The last three write to results.h. A long read gets its candidates from long/long_batch.h instead. */
#ifndef KERNELS_MAP_BATCH_H
#define KERNELS_MAP_BATCH_H

#include "kernels/map/notes.h"

enum {
    /* The copies of a repeat that a read can be aligned to. Each takes 88 bytes of device memory for every
     * read in the batch, with its candidate, and pairing compares all of one mate's with all of the other's.
     * Further copies score no better without gaps, and would lower MAPQ by only 3 for each doubling of their
     * number. */
    MAX_UNGAPPED = 48,
    /* Leaves room for one from each mate rescue, and fills two rounds of a warp. */
    MAX_CANDIDATES = MAX_UNGAPPED + 16,
};

typedef struct {
    int32_t ungapped, candidates; /* how many the read has */
    int32_t repetitive_fraction;  /* of its seeds: those with too many hits to follow all */
    /* The least by which an alignment that seeding missed falls short of a perfect score. */
    int32_t unseen_loss;
} ReadState;
DEFINE_SPAN(ReadState, ReadState);

typedef struct {
    Mapper mapper;
    int32_t longest_short_read; /* sizes the scratch memory */
    ReadSpan reads;
    ByteSpan letters;
    U64Span bases;
    ReadStateSpan states;
    UngappedSpan ungapped;    /* MAX_UNGAPPED for each read */
    CandidateSpan candidates; /* MAX_CANDIDATES for each read */
    LongAlignmentSpan long_alignments;
    U32Span long_cigars;
    Notebook notebook;
} Batch;

/* For both strands. */
KERNEL_FUNCTION int32_t words_of_read(int32_t length) { return 2 * words_for(length); }

KERNEL_FUNCTION Sequence strand_of(const Batch *batch, const Read *read, bool reverse) {
    const int32_t words = words_for(read->length);
    return (Sequence){VIEW(U64, batch->bases, read->first_word + (reverse ? words : 0), words), read->length};
}

/* The first `count` of a read's slots. */
KERNEL_FUNCTION UngappedView ungapped_of(const Batch *batch, uint32_t read, int32_t count) {
    return VIEW(Ungapped, batch->ungapped, (size_t)read * MAX_UNGAPPED, count);
}

KERNEL_FUNCTION CandidateView candidates_of(const Batch *batch, uint32_t read, int32_t count) {
    return VIEW(Candidate, batch->candidates, (size_t)read * MAX_CANDIDATES, count);
}

KERNEL_FUNCTION UngappedView found_ungapped(const Batch *batch, uint32_t read) {
    return ungapped_of(batch, read, AT(batch->states, read).ungapped);
}

KERNEL_FUNCTION CandidateView found_candidates(const Batch *batch, uint32_t read) {
    return candidates_of(batch, read, AT(batch->states, read).candidates);
}

#endif
