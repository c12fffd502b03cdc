/* The chaining of a short read's ungapped extensions, against exhaustive search and planted indels. */
#include "kernels/map/extend/chain.h"

#include <string.h>

#include "map_fixture.h"

enum { MOST_EXTENSIONS = 9 }; /* exhaustive search tries every subset */

/* The extensions come in the order of their diagonals, some within a band of each other and some not. */
static UngappedView draw_extensions(const Scoring *s, Ungapped *extensions) {
    const int32_t count = random_between(1, MOST_EXTENSIONS);
    for (int32_t i = 0, diagonal = 0; i < count; i++) {
        const int32_t length = random_between(10, 70), start = random_between(0, READ_LENGTH - length);
        diagonal += random_between(1, random_below(6) ? 5 : s->band + 1);
        extensions[i] = (Ungapped){.diagonal = diagonal,
                                   .start = start,
                                   .end = start + length,
                                   .score = (int16_t)(s->match * random_between(length / 2, length)),
                                   .reverse = random_below(5) == 0};
    }
    return (UngappedView){extensions, (size_t)count};
}

static Scoring draw_scoring(void) {
    Scoring s = {0};
    s.match = random_between(1, 3);
    s.band = random_between(LEAST_BAND, 30);
    s.insertion.open = random_between(0, 8);
    s.insertion.extend = random_between(1, 3);
    s.deletion.open = random_between(0, 8);
    s.deletion.extend = random_between(1, 3);
    return s;
}

/* The next extension pays for the gap, and for the bases of either sequence that the last one has used. */
static int32_t gain_of(const Scoring *s, Ungapped last, Ungapped next) {
    const int32_t in_read = next.start - last.end,
                  in_reference = (int32_t)(next.diagonal + next.start - (last.diagonal + last.end));
    const int32_t used = max32(0, max32(-in_read, -in_reference)),
                  bases = (int32_t)abs64(in_read - in_reference);
    const Gap gap = in_read > in_reference ? s->insertion : s->deletion;
    const bool follows =
        next.reverse == last.reverse && next.start > last.start && next.end > last.end && bases <= s->band;
    return follows ? next.score - s->match * used - gap.open - gap.extend * bases : 0;
}

/* The score of a set of extensions, a bit for each, in the read's order. It is 0 unless each adds to it. */
static int32_t score_of_set(const Scoring *s, UngappedView extensions, uint32_t set) {
    int32_t score = 0;
    for (int last = -1; set;) {
        int next = 0;
        while (!(set >> next & 1)) next++;
        for (int i = next; i < (int)extensions.length; i++)
            if (set >> i & 1 && AT(extensions, i).start < AT(extensions, next).start) next = i;
        const int32_t gain =
            last < 0 ? AT(extensions, next).score : gain_of(s, AT(extensions, last), AT(extensions, next));
        if (gain <= 0) return 0;
        score += gain;
        set &= ~(1U << next);
        last = next;
    }
    return score;
}

static uint32_t taken_set(LinkView links) {
    uint32_t set = 0;
    for (size_t i = 0; i < links.length; i++) set |= (uint32_t)AT(links, i).taken << i;
    return set;
}

static void best_short_chain_equals_exhaustive_search(void) {
    for (int i = 0; i < case_count(3000); i++) {
        Ungapped room[MOST_EXTENSIONS] = {0};
        Team team = one_lane_team();
        const Scoring s = draw_scoring();
        const UngappedView extensions = draw_extensions(&s, room);
        int32_t best = 0;
        for (uint32_t set = 1; set < 1U << extensions.length; set++)
            best = max32(best, score_of_set(&s, extensions, set));
        const LinkView links = link_ungapped(&team, &s, extensions);
        const ByteView order = rank_chains(&team, &(Read){.hash = (uint32_t)i}, extensions, links);
        CHECK_EQUAL(take_chain(team, extensions, links, AT(order, 0)).score, best);
        CHECK_EQUAL(score_of_set(&s, extensions, taken_set(links)), best);
    }
}

static void short_chains_take_each_extension_once(void) {
    for (int i = 0; i < case_count(3000); i++) {
        Ungapped room[MOST_EXTENSIONS] = {0};
        Team team = one_lane_team();
        const Scoring s = draw_scoring();
        const UngappedView extensions = draw_extensions(&s, room);
        const LinkView links = link_ungapped(&team, &s, extensions);
        const ByteView order = rank_chains(&team, &(Read){.hash = (uint32_t)i}, extensions, links);
        for (size_t rank = 0; rank < order.length; rank++) {
            const uint32_t taken = taken_set(links);
            CHECK(rank == 0 || AT(links, AT(order, rank)).score <= AT(links, AT(order, rank - 1)).score);
            if (taken >> AT(order, rank) & 1) continue;
            const Chain chain = take_chain(team, extensions, links, AT(order, rank));
            const uint32_t members = taken_set(links) & ~taken;
            CHECK(chain.strongest >= 0 && members >> chain.strongest & 1);
            int32_t start = READ_LENGTH, end = 0;
            for (size_t j = 0; j < extensions.length; j++) {
                if (!(members >> j & 1)) continue;
                CHECK(room[j].score <= room[chain.strongest].score && room[j].score <= chain.score);
                start = min32(start, room[j].start);
                end = max32(end, room[j].end);
            }
            CHECK(chain.start == start && chain.end == end);
            CHECK(chain.score <= max32(score_of_set(&s, extensions, members), room[chain.strongest].score));
        }
        CHECK_EQUAL(taken_set(links) + 1, 1U << extensions.length);
    }
}

static void a_chain_with_a_negative_score_is_not_ranked(void) {
    Link links[] = {{-1, -1, false}, {0, -1, false}, {7, -1, false}};
    Ungapped extensions[3] = {0};
    Team team = one_lane_team();
    const ByteView order =
        rank_chains(&team, &(Read){0}, (UngappedView){extensions, 3}, (LinkView){links, 3});
    CHECK(order.length == 2 && AT(order, 0) == 2 && AT(order, 1) == 1);
}

/* Either flank is long enough to pay for the gap, and to be kept on the shortlist. */
static void a_short_read_with_an_indel_becomes_one_candidate(void) {
    enum { LEAST_FLANK = 50, LONGEST_GAP = 25 };
    static Reads reads;
    Fixture *fixture = draw_fixture();
    index_fixture(fixture);
    for (int i = 0; i < case_count(200); i++) {
        char read[READ_LENGTH];
        const bool reverse = i / 2 % 2;
        const uint32_t op =
            cigar_op(i % 2 ? CIGAR_INSERTION : CIGAR_DELETION, random_between(1, LONGEST_GAP));
        const int32_t start = random_between(0, CONTIG_LENGTH - 2 * READ_LENGTH),
                      left = random_between(LEAST_FLANK, READ_LENGTH - LEAST_FLANK - query_bases_in(op)),
                      right = READ_LENGTH - left - query_bases_in(op);
        draw_bases(read, READ_LENGTH);
        memcpy(read, fixture->contigs[1] + start, (size_t)left);
        memcpy(read + READ_LENGTH - right, fixture->contigs[1] + start + left + target_bases_in(op),
               (size_t)right);
        reads.count = reads.size = 0;
        add_read(&reads, read, READ_LENGTH, reverse);

        const Explanation explanation = explain_read(fixture, &reads, 0);
        CHECK_EQUAL(count_notes(explanation, NOTE_CANDIDATE), 1);
        const int32_t chain_score = note_of(explanation, NOTE_EXTENSION, 0)->extension.chain_score;
        for (size_t j = 0, count = count_notes(explanation, NOTE_UNGAPPED); count > 1 && j < count; j++)
            CHECK(chain_score > note_of(explanation, NOTE_UNGAPPED, j)->ungapped.score);

        const MappedBatch mapped = map_reads(fixture, &reads);
        const Mapping *primary = mapped.mappings;
        CHECK(is_mapped(primary) && primary->contig == 1 && primary->reverse == reverse && !primary->next);
        CHECK_EQUAL(primary->start, start);
        CHECK_EQUAL(primary->end, start + left + target_bases_in(op) + right);
        CHECK_EQUAL(primary->edit_distance, op_length(op));
        check_only_gap(mapped, primary, 1, op, start + left);
    }
}

static const Test TESTS[] = {TEST(best_short_chain_equals_exhaustive_search),
                             TEST(short_chains_take_each_extension_once),
                             TEST(a_chain_with_a_negative_score_is_not_ranked),
                             TEST(a_short_read_with_an_indel_becomes_one_candidate),
                             {0}};
REGISTER_TESTS(TESTS)
