/* Chaining of a short read's ungapped extensions across gaps, so that a read with an indel ranks by all its
 * pieces. */
#ifndef KERNELS_MAP_EXTEND_CHAIN_H
#define KERNELS_MAP_EXTEND_CHAIN_H

#include "kernels/map/batch.h"

/* The best chain that ends in one ungapped extension. */
typedef struct {
    int16_t score;
    int16_t previous; /* or -1 */
    bool taken;
} Link;
DEFINE_SPAN(Link, Link);

typedef struct {
    int32_t score;
    int32_t start, end; /* in the read */
    int32_t strongest;  /* of its ungapped extensions */
} Chain;

KERNEL_FUNCTION size_t chaining_scratch_size(const Mapper *mapper) {
    const int32_t most = mapper->caps.ungapped;
    return SCRATCH_SIZE(Link, most) + SCRATCH_SIZE(Byte, most) + SCRATCH_SIZE(I64, most);
}

/* What `next` adds to a chain that ends in `last`; not positive if it cannot follow. */
KERNEL_FUNCTION int32_t link_gain(const Scoring *s, const Ungapped *last, const Ungapped *next) {
    const int64_t shift = next->diagonal - last->diagonal;
    if (next->reverse != last->reverse || abs64(shift) > s->band || next->start <= last->start ||
        next->end <= last->end)
        return 0;
    const int32_t overlap = max32(last->end - next->start - min32((int32_t)shift, 0), 0);
    return next->score - s->match * overlap -
           cost_of(shift < 0 ? s->insertion : s->deletion, (int32_t)abs64(shift));
}

/* The best link from extension `i` back to another within the band. */
KERNEL_FUNCTION Link best_link(const Scoring *s, UngappedView ungapped, LinkView links, int32_t i) {
    const Ungapped own = AT(ungapped, i);
    Link best = {own.score, -1, false};
    int32_t j = i;
    while (j > 0 && own.diagonal - AT(ungapped, j - 1).diagonal <= s->band) j--;
    for (; j < (int32_t)ungapped.length && AT(ungapped, j).diagonal - own.diagonal <= s->band; j++) {
        const int32_t gain = link_gain(s, &AT(ungapped, j), &own), score = AT(links, j).score + gain;
        if (gain > 0 && score > best.score) best = (Link){(int16_t)score, (int16_t)j, false};
    }
    return best;
}

/* The extensions come sorted by diagonal. Each round lets every chain grow by one of them; most reads need
 * one round, to learn that nothing links. */
KERNEL_FUNCTION LinkView link_ungapped(Team *team, const Scoring *s, UngappedView ungapped) {
    const int32_t count = (int32_t)ungapped.length;
    const LinkView links = SCRATCH(Link, team, count);
    FOR_LANES (*team, i, 0, count) AT(links, i) = (Link){AT(ungapped, i).score, -1, false};
    for (bool grew = true; team_any(*team, grew);) {
        grew = false;
        FOR_ROUNDS (*team, i, count) {
            const Link link = best_link(s, ungapped, links, min32(i, count - 1));
            team_sync(*team);
            if (i < count) {
                grew |= link.score > AT(links, i).score;
                AT(links, i) = link;
            }
            team_sync(*team);
        }
    }
    return links;
}

/* Lists the extensions by the chains that end in them, the best first. High clip penalties can give one a
 * negative score, and it is then left out. */
KERNEL_FUNCTION ByteView rank_chains(Team *team, const Read *read, UngappedView ungapped, LinkView links) {
    const int32_t count = (int32_t)links.length;
    const ByteView order = SCRATCH(Byte, team, count);
    Team brief = *team;
    const I64View keys = SCRATCH(I64, &brief, count);
    FOR_LANES (*team, i, 0, count)
        AT(keys, i) = ranking_key(AT(links, i).score, read, AT(ungapped, i).diagonal, i);
    team_sync(*team);
    int32_t listed = 0;
    FOR_LANES (*team, i, 0, count) {
        int32_t better = 0;
        NOT_UNROLLED
        for (int32_t j = 0; j < count; j++) better += AT(keys, j) > AT(keys, i);
        AT(order, better) = (uint8_t)i;
        listed += AT(links, i).score >= 0;
    }
    return VIEW(Byte, order, 0, team_sum(*team, listed));
}

/* Takes out the chain that ends in an extension which is not yet taken. A chain that runs into one already
 * taken ends there. */
KERNEL_FUNCTION Chain take_chain(Team team, UngappedView ungapped, LinkView links, int32_t last) {
    Chain chain = {.score = AT(links, last).score, .end = AT(ungapped, last).end, .strongest = last};
    int32_t stop = last;
    for (; stop >= 0 && !AT(links, stop).taken; stop = AT(links, stop).previous) {
        chain.start = AT(ungapped, stop).start;
        if (AT(ungapped, stop).score > AT(ungapped, chain.strongest).score) chain.strongest = stop;
    }
    if (stop >= 0)
        chain.score = max32(chain.score - AT(links, stop).score, AT(ungapped, chain.strongest).score);
    team_sync(team);
    if (team_leads(team))
        for (int32_t i = last; i != stop; i = AT(links, i).previous) AT(links, i).taken = true;
    team_sync(team);
    return chain;
}

#endif
