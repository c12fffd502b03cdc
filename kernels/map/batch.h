/* A batch of reads, and what the kernels have found for each so far. A read passes through them in this
 * order:
 *
 *     pack_reads         letters -> packed bases on both strands              seed/pack.h
 *     choose_conversions for a bisulfite library, before they are packed again  bisulfite.h
 *     filter_reads       a few seeds -> ungapped extensions                   seed/seed.h
 *     seed_reads         the same with every seed, if those do not settle it
 *     seed_with_mismatches  more of those, for reads that are aligned end to end  seed/mismatches.h
 *     extend_reads       chains of those -> scored candidates                 extend/candidates.h
 *     rescue_mates       more candidates, found near the mate's               select/rescue.h
 *     splice_reads       under a spliced preset, candidates across introns    intron/short_reads.h
 *     choose_alignments  primary, supplementary and secondary; MAPQ           select/primary.h
 *     trace_alignments   their CIGARs                                         select/trace.h
 *     split_at_origins   on circular contigs                                  select/origin.h
 *     compute_tags       AS, NM and MD                                        select/tags.h
 *
 * The last four write to results.h. A long read gets its candidates from long/long_batch.h instead. */
#ifndef KERNELS_MAP_BATCH_H
#define KERNELS_MAP_BATCH_H

#include "kernels/map/notes.h"

enum {
    LONGEST_AUTO_SHORT_READ = 320, /* Illumina's longest are 301 */
    /* A read has a slot for a candidate from each mate rescue, and from each ungapped extension. */
    RESCUED_CANDIDATES = 16,
    /* Primary and supplementary alignments of a read; each one's SA tag lists all the others. */
    MAX_PIECES = 1000,
    /* A long read has a slot for each so many bases. That holds the shortest pieces that can be reported, or
     * pieces of a few hundred bases with their suboptimal alignments. */
    BASES_PER_CANDIDATE = 32,
    /* For MAX_PIECES with their suboptimal alignments, in 30 KiB of scratch memory. */
    MAX_CANDIDATES = 6 * 1024,
};

typedef struct {
    int32_t ungapped, candidates; /* how many the read has */
    int32_t repetitive_fraction;  /* of its seeds: those with too many hits to follow all */
    /* The least by which an alignment that seeding missed falls short of a perfect score. */
    int32_t unseen_loss;
    bool lost_pieces; /* a long read had more chains or alignments than slots */

} ReadState;
DEFINE_SPAN(ReadState, ReadState);

typedef struct {
    Mapper mapper;
    int32_t longest_short_read;   /* sizes the scratch memory */
    int32_t most_candidate_slots; /* of any read; sizes it too */
    ReadSpan reads;
    ByteSpan letters, qualities;
    U64Span bases;
    ReadStateSpan states;
    UngappedSpan ungapped; /* as many for each read as its cap allows */
    CandidateSpan candidates;
    LongAlignmentSpan long_alignments;
    U32Span long_cigars, spliced_cigars;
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
    return VIEW(Ungapped, batch->ungapped, (size_t)read * batch->mapper.caps.ungapped, count);
}

KERNEL_FUNCTION CandidateView candidates_of(const Batch *batch, uint32_t read, int32_t count) {
    return VIEW(Candidate, batch->candidates, AT(batch->reads, read).first_candidate, count);
}

KERNEL_FUNCTION UngappedView ungapped_slots(const Batch *batch, uint32_t read) {
    return ungapped_of(batch, read, batch->mapper.caps.ungapped);
}

KERNEL_FUNCTION CandidateView candidate_slots(const Batch *batch, uint32_t read) {
    return candidates_of(batch, read, AT(batch->reads, read).candidate_slots);
}

KERNEL_FUNCTION UngappedView found_ungapped(const Batch *batch, uint32_t read) {
    return ungapped_of(batch, read, AT(batch->states, read).ungapped);
}

KERNEL_FUNCTION CandidateView found_candidates(const Batch *batch, uint32_t read) {
    return candidates_of(batch, read, AT(batch->states, read).candidates);
}

#endif
