/* Decides whether gaps could lift a chain to a threshold, and so whether it is worth a gapped extension by
 * WFA. Thresholds are scores with clip penalties.
 *
 * Most long clips are an adapter, or what lies beside another copy of a repeat. WFA is at its slowest on
 * those, and finds nothing. Comparing them along the nearby diagonals is far less work. That may miss a match
 * of under 15 bases that does not touch the ungapped extension, since estimate_diagonal() does not see inside
 * a word. */
#ifndef KERNELS_MAP_EXTEND_GAP_FILTER_H
#define KERNELS_MAP_EXTEND_GAP_FILTER_H

#include "kernels/map/extend/chain.h"
#include "kernels/map/extend/junction.h"
#include "kernels/map/seed/ungapped.h"

enum {
    LONG_CLIP = 24,   /* bases. In a shorter clip, as few as match by chance could pay for a gap. */
    CHANCE_PIECE = 8, /* in matches; what a clip often scores on some nearby diagonal */
    MOST_PIECES = 4,  /* that gaps are taken to cut a clip into; more would let more clips through to WFA */
    /* Mismatches within 16 bases that make a cluster. The copies of a repeat often have fewer by chance. */
    LEAST_CLUSTER = 6,
    /* In matches; a hit that extends less far beyond the seed length is mostly chance. */
    CHANCE_HIT = 6,
    /* The longest gap that is looked for beside such a hit; gives each lane of a warp one diagonal. */
    CHANCE_HIT_GAP = 16,
};

typedef struct {
    bool at_end;
    int32_t bases;
    int32_t bonus;     /* for reaching the read's end */
    int32_t most_gain; /* the bonus, and a match for every base */
} Clip;

KERNEL_FUNCTION Clip clip_of(const Scoring *s, const Ungapped *ungapped, int32_t read_length, bool at_end) {
    const int32_t bases = at_end ? read_length - ungapped->end : ungapped->start;
    const int32_t bonus = bases == 0 ? 0 : at_end != ungapped->reverse ? s->end_bonus : s->start_bonus;
    return (Clip){.at_end = at_end, .bases = bases, .bonus = bonus, .most_gain = s->match * bases + bonus};
}

KERNEL_FUNCTION int32_t longest_gap_within(const Scoring *s, int32_t cost) {
    return min32(max32((cost - s->insertion.open) / s->insertion.extend,
                       (cost - s->deletion.open) / s->deletion.extend),
                 s->band);
}

/* The score of the exact match along a diagonal from a position of the read on, up to one word. */
KERNEL_FUNCTION int32_t piece_from(const Mapper *mapper, Sequence read, int32_t position, int64_t diagonal,
                                   bool rightwards) {
    const U64View reference = reference_bases(&mapper->reference);
    if (position < 0 || position > read.length) return 0;
    const uint64_t differ =
        rightwards ? differing_bases(bases_at(read.words, position), bases_at(reference, diagonal + position))
                   : differing_bases(bases_before(read.words, position),
                                     bases_before(reference, diagonal + position));
    return mapper->scoring.match * leading_matches(differ);
}

/* Whether 8 bases match along a diagonal, from some fourth position of the read on. Few diagonals pass, and
 * this takes a third of estimate_diagonal()'s work. */
KERNEL_FUNCTION bool has_short_match(const Mapper *mapper, Sequence read, int64_t diagonal) {
    const DiagonalWords reference = words_along(mapper, read, diagonal);
    uint64_t last = AT(reference.words, 0), differ = UINT64_MAX;
    bool found = false;
    NOT_UNROLLED
    for (int32_t w = 0; w * BASES_PER_WORD < read.length; w++) {
        const uint64_t next = AT(reference.words, w + 1), before = differ;
        differ = differing_bases(AT(read.words, w), join_words(last, next, reference.skipped_bits));
        found |= ((uint32_t)(before << 16 | differ >> 48) == 0) | ((uint32_t)(differ >> 32) == 0) |
                 ((uint32_t)(differ >> 16) == 0) | ((uint32_t)differ == 0);
        last = next;
    }
    return found;
}

/* An estimate of what gaps that cost up to `most_cost` could gain in a clip. It finds the best piece on
 * any diagonal within reach, and supposes that the clip has MOST_PIECES as good. */
KERNEL_FUNCTION int32_t estimate_clip_gain(Team team, const Mapper *mapper, Sequence read, int64_t diagonal,
                                           Clip clip, int32_t most_cost) {
    const Scoring *s = &mapper->scoring;
    const int32_t first_word = clip.at_end ? (read.length - clip.bases) / BASES_PER_WORD : 0,
                  skipped = first_word * BASES_PER_WORD;
    const Sequence words = {VIEW(U64, read.words, first_word, read.words.length - (size_t)first_word),
                            clip.at_end ? read.length - skipped : clip.bases};
    const int32_t within_margin = MAX_SHORT_READ - clip.bases; /* see REFERENCE_MARGIN */
    const int32_t longest = min32(longest_gap_within(s, min32(most_cost, clip.most_gain)), within_margin);
    const int32_t outwards = clip.at_end ? 1 : -1, read_end = clip.at_end ? read.length : 0;
    const bool gaps_cancel =
        piece_from(mapper, read, read_end, diagonal, !clip.at_end) > s->match * CHANCE_PIECE;
    int32_t best = gaps_cancel ? clip.most_gain - 2 * cheapest_gap(s) : 0;
    FOR_LANES (team, i, 0, 2 * longest) {
        const bool deletes = i % 2;
        const int32_t gap = i / 2 + 1, after_gap = read_end - outwards * (clip.bases - (deletes ? 0 : gap));
        const int64_t shifted = diagonal + outwards * (deletes ? gap : -gap);
        int32_t piece = piece_from(mapper, read, after_gap, shifted, clip.at_end);
        if (has_short_match(mapper, words, shifted + skipped))
            piece = max32(piece, estimate_diagonal(mapper, words, shifted + skipped));
        const int32_t gain = piece - cost_of(deletes ? s->deletion : s->insertion, gap);
        if (piece > s->match * CHANCE_PIECE)
            best = max32(best, (gain > 0 ? MOST_PIECES * gain : gain) + clip.bonus);
    }
    return team_max(team, best);
}

/* For a clipped extension, which must lie inside a contig. A read's first chain, whose threshold is 0, passes
 * whenever its clips could pay for a gap, unless it may be chance: it is likely to win, and must be rated as
 * it will be printed. */
KERNEL_FUNCTION bool clips_may_hide_a_gap(Team team, const Mapper *mapper, Sequence read,
                                          const Ungapped *ungapped, bool by_chance, int32_t threshold) {
    const Scoring *s = &mapper->scoring;
    const Clip first = clip_of(s, ungapped, read.length, false),
               last = clip_of(s, ungapped, read.length, true);
    const int32_t lacking = threshold - (ungapped->score - first.bonus - last.bonus),
                  to_spare = first.most_gain + last.most_gain - lacking;
    if (max32(first.bonus, last.bonus) > cheapest_gap(s)) return to_spare >= 0; /* see ungapped_scoring() */
    if (to_spare < cheapest_gap(s)) return false;
    if (threshold == 0 && !by_chance) return true;
    const int32_t most_cost =
        by_chance ? min32(to_spare, gap_cost(s, CIGAR_DELETION, CHANCE_HIT_GAP)) : to_spare;
    int32_t gain = 0;
    for (int side = 0; side < 2; side++) {
        const Clip clip = side ? last : first;
        gain += clip.bases < LONG_CLIP && !(by_chance && clip.bases > 0)
                    ? max32(clip.most_gain - cheapest_gap(s), 0)
                    : estimate_clip_gain(team, mapper, read, ungapped->diagonal, clip, most_cost);
    }
    return gain >= max32(lacking, 1);
}

/* The most mismatches in two neighbouring words of the read, which no cluster can exceed. */
KERNEL_FUNCTION int32_t most_in_two_words(Team team, const Mapper *mapper, Sequence read, int64_t diagonal) {
    int32_t most = 0;
    FOR_LANES (team, word, 0, read.length / BASES_PER_WORD) {
        int32_t mismatches = 0;
        NOT_UNROLLED
        for (int32_t at = word * BASES_PER_WORD; at < (word + 2) * BASES_PER_WORD; at += BASES_PER_WORD)
            mismatches += count_ones(mismatches_at(mapper, read, diagonal, at, read.length));
        most = max32(most, mismatches);
    }
    return team_max(team, most);
}

/* An extension that spans the read can hide only an insertion and a deletion that cancel. The bases between
 * those show as a mismatch cluster. */
KERNEL_FUNCTION bool cluster_may_hide_gaps(Team team, const Mapper *mapper, Sequence read,
                                           const Ungapped *ungapped, int32_t threshold) {
    const Scoring *s = &mapper->scoring;
    const int32_t each = s->match + s->mismatch;
    const int32_t lacking = threshold + 2 * cheapest_gap(s) - ungapped->score;
    if (s->match * read.length - ungapped->score < each * LEAST_CLUSTER) return false;
    int32_t cluster = most_in_two_words(team, mapper, read, ungapped->diagonal);
    if (cluster < LEAST_CLUSTER || each * cluster < lacking) return false;
    cluster = 0;
    FOR_LANES (team, i, 0, read.length - BASES_PER_WORD + 1) {
        const uint64_t reference = bases_at(reference_bases(&mapper->reference), ungapped->diagonal + i);
        cluster =
            max32(cluster, count_ones(one_bit_each(differing_bases(bases_at(read.words, i), reference))));
    }
    cluster = team_max(team, cluster);
    return cluster >= LEAST_CLUSTER && each * cluster >= lacking;
}

/* For a chain of the read's ungapped extensions. One with under half of the threshold is not looked at. */
KERNEL_FUNCTION bool gaps_could_matter(Team team, const Mapper *mapper, Sequence read, UngappedView ungapped,
                                       const Chain *chain, bool isolated, bool near_mate, int32_t threshold) {
    const Ungapped *strongest = &AT(ungapped, chain->strongest);
    if (2 * chain->score < threshold) return false;
    const Scoring along_strand = oriented(mapper->scoring, strongest->reverse);
    const int32_t to_beat =
        strongest->score - clip_penalty(&along_strand, strongest->start, strongest->end, read.length);
    if (!isolated &&
        any_junction_reaches(team, mapper, read, ungapped, strongest, max32(threshold, to_beat + 1)))
        return true;
    if (strongest->end - strongest->start == read.length)
        return cluster_may_hide_gaps(team, mapper, read, strongest, threshold);
    const bool stands_alone = chain->score == strongest->score;
    const bool by_chance =
        !near_mate && strongest->score < mapper->scoring.match * (mapper->index.seed_length + CHANCE_HIT);
    if (stands_alone) return clips_may_hide_a_gap(team, mapper, read, strongest, by_chance, threshold);
    return chain->score + mapper->scoring.match * (read.length - (chain->end - chain->start)) >= threshold;
}

#endif
