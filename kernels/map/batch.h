/* What the mapping kernels hand to each other. A read passes through them in this order:
 *
 *     pack_reads     letters -> packed bases on both strands      pack.h
 *     find_anchors   seeds -> ungapped anchors                    seed.h
 *     find_places    chains of anchors -> scored places           place.h
 *     rescue_mates   more places, found beside the mate's         rescue.h
 *     choose_places  one place, with its MAPQ                     choose.h
 *     trace_reads    its CIGAR                                    trace.h
 *     report_reads   position, AS, NM and MD, for the host        report.h
 *
 * Positions in a read count along the strand that matches the reference, as in SAM. */
#ifndef KERNELS_MAP_BATCH_H
#define KERNELS_MAP_BATCH_H

#include "kernels/map/index.h"
#include "kernels/map/reference.h"
#include "kernels/wfa/extension.h"

enum {
    MAX_ANCHORS = 48,
    MAX_PLACES = MAX_ANCHORS + 16, /* the rest is room for rescued ones */
};

typedef struct {
    uint32_t first_letter, first_word;
    int32_t length;
    int32_t mate;  /* where its mate is: the next read (1), the previous (-1), or none (0) */
    uint32_t hash; /* of its name; breaks ties between equal places */
} Read;
DEFINE_SPAN(Read, Read);

/* An ungapped alignment of part of a read. */
typedef struct {
    int64_t diagonal; /* the reference position that the read's first base would have */
    int32_t start, end;
    int32_t core; /* the middle of its longest exact match, from where WFA sets out */
    int16_t score;
    bool reverse;
} Anchor;
DEFINE_SPAN(Anchor, Anchor);

/* Somewhere a read aligns. */
typedef struct {
    Anchor anchor;
    Interval span;
    int32_t start, end; /* in the read */
    int32_t score;
    int32_t contig;
} Place;
DEFINE_SPAN(Place, Place);

/* How a read's search stands. */
typedef struct {
    int32_t anchors, places;
    int32_t unread; /* the share of its seeds too frequent to follow up, in 256ths */
} Search;
DEFINE_SPAN(Search, Search);

/* A read's result. */
typedef struct {
    int32_t place; /* negative if unmapped; then nothing else is set */
    int32_t mapq, runner_up_score;
    bool proper_pair, reverse;
    int32_t contig, start, end;
    int32_t score, edit_distance;
    int32_t cigar_runs, md_length;
    uint32_t details; /* where its CIGAR, then its MD text, lie in the batch's details */
} Mapping;
DEFINE_SPAN(Mapping, Mapping);

/* Inserts are measured from the forward mate's 5' end to the reverse mate's. */
typedef struct {
    int32_t mean, deviation;
    int32_t low, high; /* of a proper pair */
} InsertSize;

typedef struct {
    Reference reference;
    Index index;
    Scoring scoring;
    int32_t min_score, min_paired_score; /* of a mapped read, and of one in a proper pair */
    int32_t unpaired_penalty;
    InsertSize insert_size;
} Mapper;

typedef struct {
    Mapper mapper;
    int32_t longest_read;
    ReadSpan reads;
    ByteSpan letters;
    U64Span bases;
    SearchSpan searches;
    AnchorSpan anchors;
    PlaceSpan places;
    MappingSpan mappings;
    U32Span cigars;
} Batch;

/* Both strands' words. Each read's share of `cigars` is in step with it, a run to a base. */
KERNEL_FUNCTION int32_t words_of_read(int32_t length) { return 2 * words_for(length); }

KERNEL_FUNCTION Sequence strand_of(const Batch *batch, const Read *read, bool reverse) {
    const int32_t words = words_for(read->length);
    return (Sequence){VIEW(U64, batch->bases, read->first_word + (reverse ? words : 0), words), read->length};
}

KERNEL_FUNCTION U32View cigar_room_of(const Batch *batch, const Read *read) {
    return VIEW(U32, batch->cigars, (size_t)read->first_word * BASES_PER_WORD,
                words_of_read(read->length) * BASES_PER_WORD);
}

KERNEL_FUNCTION AnchorView anchors_of(const Batch *batch, uint32_t read, int32_t count) {
    return VIEW(Anchor, batch->anchors, (size_t)read * MAX_ANCHORS, count);
}

KERNEL_FUNCTION PlaceView places_of(const Batch *batch, uint32_t read, int32_t count) {
    return VIEW(Place, batch->places, (size_t)read * MAX_PLACES, count);
}

KERNEL_FUNCTION PlaceView found_places(const Batch *batch, uint32_t read) {
    return places_of(batch, read, AT(batch->searches, read).places);
}

/* A key that orders items by score, then at random but alike on every run, then by index. */
KERNEL_FUNCTION int64_t ranking_key(int32_t score, const Read *read, int64_t position, int32_t index) {
    const int64_t luck = (int64_t)(mix64((uint64_t)position << 20 ^ read->hash) >> 40);
    return (int64_t)score * ((int64_t)1 << 32) + (luck << 8 | index);
}

KERNEL_FUNCTION int32_t ranked_index(int64_t key) { return (int32_t)(key & 255); }
KERNEL_FUNCTION int32_t ranked_score(int64_t key) { return (int32_t)(key >> 32); }

#endif
