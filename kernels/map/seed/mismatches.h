/* Further seeding for reads that are aligned end to end, which may be too short to have an exact seed.
 *
 * A bucket's prefix is looked up as it is, and with each mismatch that it could have. The tails stored in the
 * bucket then show how many more mismatches each sample has, without a look at the reference. */
#ifndef KERNELS_MAP_SEED_MISMATCHES_H
#define KERNELS_MAP_SEED_MISMATCHES_H

#include "kernels/map/seed/seed.h"

enum {
    MOST_VARIED_POSITIONS = 16, /* of each strand; a longer read has exact seeds beyond */
    /* A larger range of entries is narrowed to those that match for some more bases. */
    MOST_SCANNED = 32,
    NARROWING_BASES = 3,
    EXACT_SCAN_RATIO = 4, /* times the cap on hits: the entries that are scanned for a key without mismatch */
    CHANCE_SLACK = 5,     /* bases; a sample that is so much less telling than a seed is still followed */
};

/* The entries that one look-up has found. */
typedef struct {
    uint32_t first;  /* less the entries of the look-ups before it */
    int32_t end;     /* the running total of entries */
    TailRange tails; /* that match the read for all of its known bases */
    int32_t position;
    int16_t spare_mismatches; /* that the tail may have */
    bool reverse;
} Scan;
DEFINE_SPAN(Scan, Scan);

KERNEL_FUNCTION size_t mismatch_scratch_size(const Batch *batch) {
    return SCRATCH_SIZE(Scan, TEAM_WARP) + shortlist_scratch_size(&batch->mapper);
}

KERNEL_FUNCTION int32_t prefix_length(const Index *index) { return (index->prefix_bits + 1) / 2; }

/* For any length, also one that several buckets share. */
KERNEL_FUNCTION EntryRange entries_sharing(const Index *index, uint64_t key, int32_t length) {
    const uint32_t free_bits = (1U << max32(index->prefix_bits - 2 * length, 0)) - 1;
    const EntryRange buckets = {AT(index->bucket_starts, prefix_of(key) & ~free_bits),
                                AT(index->bucket_starts, (prefix_of(key) | free_bits) + 1)};
    if (2 * length <= index->prefix_bits) return buckets;
    const TailRange tails = tails_sharing(index, key, length);
    return search_bucket(index, buckets, tails, tails).narrow;
}

/* The mismatches with which a match of so many bases is still rare. Each makes it as common as 2.5 bases
 * fewer would. */
KERNEL_FUNCTION int32_t affordable_mismatches(const Index *index, int32_t known) {
    return 2 * max32(known + CHANCE_SLACK - index->seed_length, 0) / 5;
}

/* Variant 0 is the key as it is; the others each change one base of its prefix. `end` gets the number of
 * entries. */
KERNEL_FUNCTION Scan look_up_variant(const Mapper *mapper, Sequence strand, int32_t position, int32_t variant,
                                     bool *sampled) {
    const Index *index = &mapper->index;
    const int32_t known = min32(strand.length - position, key_length(index)),
                  spare = affordable_mismatches(index, known) - (variant > 0);
    if (spare < 0 || (variant - 1) / 3 >= known) return (Scan){.end = 0};
    const uint64_t second = known > BASES_PER_WORD
                                ? bases_at(strand.words, (uint32_t)(position + BASES_PER_WORD))
                                : 0,
                   bases = (uint64_t)two_bit_bases(bases_at(strand.words, (uint32_t)position)) << 32 |
                           two_bit_bases(second),
                   change =
                       variant == 0 ? 0 : (uint64_t)((variant - 1) % 3 + 1) << (62 - (variant - 1) / 3 * 2),
                   key = key_of(index, bases ^ change);
    int32_t shared = min32(index->prefix_bits / 2, known);
    EntryRange found = shared < known ? bucket_of(index, key) : entries_sharing(index, key, known);
    while (found.end - found.first > MOST_SCANNED && shared < known)
        found = entries_sharing(index, key, shared = min32(shared + NARROWING_BASES, known));
    const int64_t most = variant == 0 ? EXACT_SCAN_RATIO * mapper->caps.hits : (int32_t)MOST_SCANNED;
    *sampled |= variant == 0 && found.end - found.first > most;
    return (Scan){.first = found.first,
                  .end = (int32_t)min64(found.end - found.first, most),
                  .tails = tails_sharing(index, key, max32(known, index->prefix_bits / 2)),
                  .position = position,
                  .spare_mismatches = (int16_t)spare};
}

KERNEL_FUNCTION int32_t mismatches_in_tail(const Index *index, uint32_t tail, TailRange tails) {
    const uint64_t differ = (uint64_t)((tail ^ tails.lowest) & ~(tails.lowest ^ tails.highest))
                            << index->prefix_bits % 2;
    return count_ones((differ | differ >> 1) & EVEN_BITS);
}

KERNEL_FUNCTION int32_t mismatches_along(const Mapper *mapper, Sequence strand, int64_t diagonal) {
    int32_t count = 0;
    NOT_UNROLLED
    for (int32_t at = 0; at < strand.length; at += BASES_PER_WORD)
        count += count_ones(mismatches_at(mapper, strand, diagonal, at, strand.length));
    return count;
}

/* The locus of one of the scans' entries, or -1 if the read has too many mismatches there. */
KERNEL_FUNCTION int64_t locus_if_near(const Shortlist *list, ScanView scans, int32_t hit) {
    const Mapper *mapper = &list->batch->mapper;
    int32_t low = 0;
    NOT_UNROLLED
    for (int32_t left = (int32_t)scans.length; left > 1; left -= left / 2)
        low += AT(scans, low + left / 2 - 1).end <= hit ? left / 2 : 0;
    const Scan scan = AT(scans, low);
    const uint32_t entry = scan.first + (uint32_t)hit;
    if (mismatches_in_tail(&mapper->index, entry_tail(&mapper->index, entry), scan.tails) >
        scan.spare_mismatches)
        return -1;
    const int64_t diagonal = entry_position(&mapper->index, entry) - scan.position;
    return mismatches_along(mapper, strand_of(list->batch, list->read, scan.reverse), diagonal) <=
                   most_mismatches_with_damage(mapper, list->read->length)
               ? locus_of(diagonal, scan.reverse)
               : -1;
}

/* Offers the list the loci of some variants, at each of the first so many positions of both strands. Returns
 * whether it had to sample those of an exact key. */
KERNEL_FUNCTION bool follow_variants(Team team, Shortlist *list, int32_t positions, int32_t first,
                                     int32_t variants) {
    const int32_t count = 2 * positions * variants;
    const ScanView scans = SCRATCH(Scan, &team, team_size(team));
    bool sampled = false;
    FOR_ROUNDS (team, i, count) {
        Scan scan = {.end = 0};
        if (i < count)
            scan = look_up_variant(&list->batch->mapper, strand_of(list->batch, list->read, i % 2),
                                   i / 2 % positions, first + i / 2 / positions, &sampled);
        const int32_t end = team_prefix_sum(team, scan.end),
                      total = (int32_t)team_broadcast(team, end, team_size(team) - 1);
        scan.first -= (uint32_t)(end - scan.end);
        scan.end = end;
        scan.reverse = i % 2;
        team_sync(team);
        AT(scans, team_lane(team)) = scan;
        team_sync(team);
        FOR_ROUNDS (team, hit, total)
            shortlist_offer(team, list, hit < total ? locus_if_near(list, scans, hit) : -1, false);
    }
    shortlist_offer(team, list, -1, true);
    return team_any(team, sampled);
}

/* Whether an alignment that exact prefixes have missed could be as good as the best. It has a mismatch in
 * each prefix that is in phase with the index, and one mismatch spoils only those that overlap it. */
KERNEL_FUNCTION bool needs_variants(const Shortlist *list, int32_t positions) {
    const Mapper *mapper = &list->batch->mapper;
    const int32_t stride = mapper->index.stride,
                  spoiled = (prefix_length(&mapper->index) + stride - 1) / stride,
                  hidden = (positions / stride + spoiled - 1) / spoiled;
    if (hidden > most_mismatches_with_damage(mapper, list->read->length)) return false;
    if (list->count == 0) return true;
    const int64_t best = AT(list->loci, 0);
    return hidden <= mismatches_along(mapper, strand_of(list->batch, list->read, best & 1), best >> 1);
}

/* Both rounds share one copy of the code, for a GPU's instruction cache. */
KERNEL_FUNCTION void seed_with_mismatches(Team team, const Batch *batch, uint32_t item) {
    const Mapper *mapper = &batch->mapper;
    const Read read = AT(batch->reads, item);
    if (read.is_long || read.length < mapper->end_to_end.shortest_read) return;
    const int32_t positions = read.length - mapper->index.least_known + 1;
    ReadState state = AT(batch->states, item);
    Shortlist list = shortlist_start(&team, batch, &read, 1);
    shortlist_resume(team, &list, found_ungapped(batch, item));
    NOT_UNROLLED
    for (int32_t first = 0; first == 0 || (first == 1 && needs_variants(&list, positions)); first++)
        if (follow_variants(team, &list, first ? min32(positions, MOST_VARIED_POSITIONS) : positions, first,
                            first ? 3 * prefix_length(&mapper->index) : 1))
            state.repetitive_fraction = max32(state.repetitive_fraction, FRACTION_ONE / 2);
    finish_seeding(team, &list, item, state, state.unseen_loss);
}

#endif
