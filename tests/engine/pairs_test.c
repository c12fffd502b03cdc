/* Pair alignment in every mode and tier, against full dynamic programming. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "engine/pairs/pairs.h"
#include "engine/pairs/tiers.h"
#include "tests/unit/check.h"

static const int64_t NEVER = INT32_MAX;

/* A cost is a penalty minus any reward, so that every mode minimises. */
static int64_t pair_cost(const wfagpu_pair_options *o, char a, char b) {
    return toupper(a) != toupper(b) ? o->mismatch : o->mode >= WFAGPU_OVERLAP ? -o->match_reward : 0;
}

static int64_t piece_cost(const wfagpu_pair_options *o, int piece, int64_t length) {
    return piece == 0           ? o->gap_open + length * o->gap_extend
           : o->gap_extend2 > 0 ? o->gap_open2 + length * o->gap_extend2
                                : NEVER;
}

static bool may_start(wfagpu_mode mode, size_t i, size_t j) {
    return mode == WFAGPU_OVERLAP ? i == 0 || j == 0 : i == 0 && (j == 0 || mode == WFAGPU_INFIX);
}

static bool may_end(wfagpu_mode mode, const wfagpu_pair *pair, size_t i, size_t j) {
    const bool query_ends = i == pair->query_length, target_ends = j == pair->target_length;
    return mode == WFAGPU_GLOBAL  ? query_ends && target_ends
           : mode == WFAGPU_INFIX ? query_ends
                                  : mode == WFAGPU_EXTEND || query_ends || target_ends;
}

typedef struct {
    int64_t any, inserting[2];
} Column;

static int64_t least_cost(const wfagpu_pair_options *o, const wfagpu_pair *pair) {
    Column *row = malloc((pair->target_length + 1) * sizeof *row);
    int64_t best = NEVER;
    for (size_t j = 0; j <= pair->target_length; j++) row[j] = (Column){NEVER, {NEVER, NEVER}};
    for (size_t i = 0; i <= pair->query_length; i++) {
        int64_t deleting[2] = {NEVER, NEVER}, left = NEVER, corner = NEVER;
        for (size_t j = 0; j <= pair->target_length; j++) {
            int64_t any = i > 0 && j > 0 ? corner + pair_cost(o, pair->query[i - 1], pair->target[j - 1])
                          : may_start(o->mode, i, j) ? 0
                                                     : NEVER;
            for (int piece = 0; piece < (o->gap_extend2 > 0 ? 2 : 1); piece++) {
                const int64_t first = piece_cost(o, piece, 1), next = piece ? o->gap_extend2 : o->gap_extend;
                row[j].inserting[piece] = min64(row[j].any + first, row[j].inserting[piece] + next);
                deleting[piece] = min64(left + first, deleting[piece] + next);
                any = min64(any, min64(row[j].inserting[piece], deleting[piece]));
            }
            corner = row[j].any;
            left = row[j].any = any;
            if (may_end(o->mode, pair, i, j)) best = min64(best, any);
        }
    }
    free(row);
    return best;
}

/* Checks the CIGAR against the letters, the ends and the penalty, and returns its cost. */
static int64_t rescore(const wfagpu_pair_options *o, const wfagpu_pair *pair, const wfagpu_alignment *a) {
    size_t i = (size_t)a->query_start, j = (size_t)a->target_start;
    int64_t penalty = 0, cost = 0;
    CHECK(may_start(o->mode, i, j));
    for (size_t r = 0; r < a->cigar_length; r++) {
        const uint32_t op = a->cigar[r];
        CHECK(op_length(op) > 0 && i + (size_t)query_bases_in(op) <= pair->query_length &&
              j + (size_t)target_bases_in(op) <= pair->target_length);
        const int64_t gap =
            is_gap(op) ? min64(piece_cost(o, 0, op_length(op)), piece_cost(o, 1, op_length(op))) : 0;
        penalty += gap;
        cost += gap;
        for (size_t n = 0; !is_gap(op) && n < (size_t)op_length(op); n++) {
            const int64_t step = pair_cost(o, pair->query[i + n], pair->target[j + n]);
            CHECK_EQUAL(op_kind(op), step > 0 ? CIGAR_MISMATCH : CIGAR_EQUAL);
            penalty += max64(step, 0);
            cost += step;
        }
        i += (size_t)query_bases_in(op);
        j += (size_t)target_bases_in(op);
    }
    CHECK(i == (size_t)a->query_end && j == (size_t)a->target_end && may_end(o->mode, pair, i, j));
    CHECK_EQUAL(a->penalty, penalty);
    return cost;
}

/* The query is an edited part of the target, perhaps with random letters before or after. */
static wfagpu_pair draw_pair(size_t target_length, size_t query_length, const char *alphabet,
                             uint32_t errors_per_mille) {
    char *target = malloc(target_length + query_length + 1), *query = target + target_length;
    const uint32_t size = (uint32_t)strlen(alphabet);
    for (size_t j = 0; j < target_length; j++) target[j] = alphabet[random_below(size)];
    size_t j = random_below(3) ? 0 : random_below((uint32_t)target_length % 300 + 1),
           inserting = random_below(3) ? 0 : random_below(100);
    for (size_t i = 0; i < query_length; i++) {
        const uint32_t edit = random_below(1000) < errors_per_mille ? 1 + random_below(4) : 0,
                       gap = random_below(8) ? 1 : random_below(60);
        if (edit == 1) inserting = gap;
        if (edit == 2) j += gap;
        query[i] =
            (char)(inserting || edit > 2 || j >= target_length ? alphabet[random_below(size)] : target[j]);
        if (inserting) inserting--;
        else j++;
    }
    return (wfagpu_pair){target, target_length, query, query_length};
}

static wfagpu_pair draw_any_pair(uint32_t longest) {
    static const char *const ALPHABETS[] = {"ACGT",    "ACGT", "ACGTacgtN", "AC",
                                            "AAAAAAC", "A",    "N",         "ACDEFGHIKLMNPQRSTVWY*`{@[z"};
    static const uint32_t ERRORS[] = {0, 20, 50, 100, 250, 1000};
    const size_t target = random_below(random_below(6) ? longest : 3),
                 query = random_below(2) ? target : random_below(random_below(4) ? longest : 3);
    const char *alphabet = ALPHABETS[random_below(8)];
    return draw_pair(target, query, alphabet, ERRORS[random_below(6)]);
}

static wfagpu_pair_options draw_options(int round) {
    static const int32_t PENALTIES[][5] = {{4, 6, 2},        {1, 0, 1},          {4, 4, 2, 24, 1},
                                           {6, 26, 1, 2, 4}, {19, 39, 3, 81, 1}, {7, 150, 3}};
    const int kind = round / 4 % 8;
    wfagpu_pair_options o = WFAGPU_PAIR_OPTIONS_DEFAULT;
    int32_t p[5] = {0};
    for (int i = 0; i < 5; i++)
        p[i] = kind < 6 ? PENALTIES[kind][i] : (int32_t)random_below(i % 2 ? 12 : 5) + (i % 2 == 0);
    o.mode = (wfagpu_mode)(round % 4);
    o.mismatch = p[0], o.gap_open = p[1], o.gap_extend = p[2], o.gap_open2 = p[3], o.gap_extend2 = p[4];
    o.match_reward = 1 + (int32_t)random_below(3);
    o.launch = (wfagpu_launch)random_below(3);
    return o;
}

/* These tiers are so small that short pairs reach each of them, with several tiles and few checkpoints. Each
 * has its width, tile width, checkpoints and matrix rows. BOUNDED leaves the narrow tier just room for the
 * banded upper bound. */
static const TierShapes ONLY_NARROW = {{4096, 100, 3, 70}, {8192, 1024, 15, 0}, {INT32_MAX, 512, 127, 0}};
static const TierShapes MOSTLY_WIDE = {{1, 96, 3, 0}, {4096, 130, 5, 0}, {INT32_MAX, 512, 127, 0}};
static const TierShapes MOSTLY_HUGE = {{1, 96, 3, 0}, {1, 96, 3, 0}, {INT32_MAX, 96, 3, 0}};
static const TierShapes BOUNDED = {{100, 96, 3, 0}, {1, 96, 3, 0}, {INT32_MAX, 96, 3, 0}};

static wfagpu_results *align_with(const TierShapes *shapes, const wfagpu_pair_options *o,
                                  const wfagpu_pair *pairs, size_t count) {
    wfagpu_results *results = calloc(1, sizeof *results);
    CHECK(results && align_pairs_with_shapes(test_queue(), shapes, o, pairs, count, results, &test_error));
    return results;
}

static void check_same(const wfagpu_alignment *a, const wfagpu_alignment *b) {
    CHECK(a->penalty == b->penalty && a->query_start == b->query_start && a->query_end == b->query_end &&
          a->target_start == b->target_start && a->target_end == b->target_end);
    CHECK(!b->cigar || (a->cigar_length == b->cigar_length &&
                        memcmp(a->cigar, b->cigar, a->cigar_length * sizeof *a->cigar) == 0));
}

enum { PAIRS = 8 };

static void free_pairs(const wfagpu_pair *pairs) {
    for (int i = 0; i < PAIRS; i++) free((char *)pairs[i].target);
}

/* Checks that every tier gives the same alignments, and returns them. */
static wfagpu_results *align_in_every_tier(const wfagpu_pair_options *o, const wfagpu_pair *pairs,
                                           wfagpu_work *work) {
    const TierShapes *const others[] = {&ONLY_NARROW, &MOSTLY_WIDE, &MOSTLY_HUGE, &BOUNDED};
    wfagpu_results *usual = align_with(&TIER_SHAPES, o, pairs, PAIRS);
    for (int tier = 0; tier < 4; tier++) {
        wfagpu_results *other = align_with(others[tier], o, pairs, PAIRS);
        for (size_t i = 0; i < PAIRS; i++)
            check_same(wfagpu_results_at(usual, i), wfagpu_results_at(other, i));
        CHECK_EQUAL(other->work.narrow + other->work.wide + other->work.huge, PAIRS);
        *work = (wfagpu_work){.narrow = work->narrow + other->work.narrow,
                              .wide = work->wide + other->work.wide,
                              .huge = work->huge + other->work.huge};
        wfagpu_results_free(other);
    }
    return usual;
}

/* Slow checkers get fewer and shorter pairs, which still span tiles and epochs. */
static void check_rounds(int usually, bool banded) {
    const bool brief = case_count(usually) < usually;
    wfagpu_work work = {0};
    for (int round = 0; round < (brief ? 4 : usually); round++) {
        wfagpu_pair_options o = draw_options(brief ? round % 2 * 8 + round : round);
        wfagpu_pair pairs[PAIRS];
        o.band = banded ? 1 + (int32_t)random_below(40) : 0;
        for (int i = 0; i < PAIRS; i++)
            pairs[i] = draw_any_pair(brief ? (i < 2 ? 120 : 8) : i == 0 ? 400 : 120);
        wfagpu_results *results = align_in_every_tier(&o, pairs, &work);
        for (size_t i = 0; i < PAIRS; i++) {
            const int64_t cost = rescore(&o, &pairs[i], wfagpu_results_at(results, i)),
                          least = least_cost(&o, &pairs[i]);
            CHECK_EQUAL(banded ? min64(cost, least) : cost, least);
        }
        wfagpu_results_free(results);
        free_pairs(pairs);
    }
    CHECK(work.narrow > 0 && work.wide > 0 && work.huge > 0);
}

static void every_tier_equals_full_dp(void) { check_rounds(160, false); }
static void banded_alignments_are_true_and_alike_in_every_tier(void) { check_rounds(96, true); }

static void score_only_and_max_penalty_change_no_result(void) {
    for (int round = 0; round < case_count(64); round++) {
        const wfagpu_pair_options o = draw_options(round);
        wfagpu_pair pairs[PAIRS];
        for (int i = 0; i < PAIRS; i++) pairs[i] = draw_any_pair(100);
        wfagpu_results *whole = align_with(&TIER_SHAPES, &o, pairs, PAIRS);
        wfagpu_pair_options limited = o;
        limited.score_only = (int32_t)random_below(2);
        limited.max_penalty = (int32_t)max64(wfagpu_results_at(whole, 0)->penalty - random_below(2), 0);
        wfagpu_results *results =
            align_with(random_below(2) ? &MOSTLY_HUGE : &TIER_SHAPES, &limited, pairs, PAIRS);
        for (size_t i = 0; i < PAIRS; i++) {
            if (wfagpu_results_at(whole, i)->penalty > limited.max_penalty)
                CHECK_EQUAL(wfagpu_results_at(results, i)->penalty, -1);
            else check_same(wfagpu_results_at(whole, i), wfagpu_results_at(results, i));
            CHECK(!limited.score_only || !wfagpu_results_at(results, i)->cigar);
        }
        wfagpu_results_free(whole);
        wfagpu_results_free(results);
        free_pairs(pairs);
    }
}

/* The first part of these pairs suggests a penalty that their last part exceeds. */
static void pairs_that_diverge_late_equal_full_dp(void) {
    enum { LENGTH = 400 };
    for (int round = 0; round < case_count(24); round++) {
        const wfagpu_pair_options o = draw_options(4 * round);
        wfagpu_pair pairs[PAIRS];
        wfagpu_work work = {0};
        for (int i = 0; i < PAIRS; i++) {
            pairs[i] = draw_pair(LENGTH, LENGTH, "ACGT", 0);
            char *query = memcpy((char *)pairs[i].query, pairs[i].target, LENGTH);
            for (int at = 0; at < LENGTH; at++)
                if (at >= LENGTH - 10 * i || random_below(25) == 0) query[at] = 'N';
        }
        wfagpu_results *results = align_in_every_tier(&o, pairs, &work);
        CHECK(o.mode == WFAGPU_GLOBAL);
        for (size_t i = 0; i < PAIRS; i++)
            CHECK_EQUAL(rescore(&o, &pairs[i], wfagpu_results_at(results, i)), least_cost(&o, &pairs[i]));
        wfagpu_results_free(results);
        free_pairs(pairs);
    }
}

/* Aligns sequences of the lengths at which 16 bits run out against a short one, in every mode and tier. */
static void long_pairs_equal_full_dp(void) {
    static const size_t LENGTHS[] = {32767, 32768, 65535, 65536};
    const TierShapes *const shapes[] = {&TIER_SHAPES, &MOSTLY_WIDE, &MOSTLY_HUGE};
    for (int round = 0; round < case_count(16); round++) {
        const wfagpu_pair_options o = draw_options(round % 4 + round / 8 * 8);
        const size_t length = case_count(16) == 1 ? 300 : LENGTHS[(round + round / 4) % 4];
        const wfagpu_pair pair =
            round / 4 % 2 ? draw_pair(12, length, "ACGT", 50) : draw_pair(length, 12, "ACGT", 50);
        wfagpu_results *results = align_with(shapes[round % 3], &o, &pair, 1);
        CHECK_EQUAL(rescore(&o, &pair, wfagpu_results_at(results, 0)), least_cost(&o, &pair));
        wfagpu_results_free(results);
        free((char *)pair.target);
    }
}

/* These pairs are too large for the full matrix. Their edits are planted so far apart that the best penalty
 * is simply their sum. */
static void offsets_pass_16_bits_in_every_mode_and_tier(void) {
    const TierShapes *const shapes[] = {&ONLY_NARROW, &MOSTLY_WIDE, &MOSTLY_HUGE};
    for (int round = 0; round < case_count(24); round++) {
        const size_t length = (round < 12 ? 32766 : 65534) + (size_t)round % 5;
        const wfagpu_pair_options o = draw_options(round % 4);
        wfagpu_pair pair = draw_pair(length, length, "ACGT", 0);
        char *query = memcpy((char *)pair.query, pair.target, length);
        query[100] = query[length - 100] = 'N';
        memmove(query + 20000, query + 20005, length - 20005);
        pair.query_length -= 5;
        wfagpu_results *results = align_with(shapes[round % 3], &o, &pair, 1);
        rescore(&o, &pair, wfagpu_results_at(results, 0));
        CHECK_EQUAL(wfagpu_results_at(results, 0)->penalty, 2 * 4 + 6 + 5 * 2);
        CHECK_EQUAL(wfagpu_results_at(results, 0)->target_end, length);
        wfagpu_results_free(results);
        free((char *)pair.target);
    }
}

static void the_library_returns_errors_as_values(void) {
    wfagpu_device *device = NULL;
    wfagpu_results *results = NULL;
    wfagpu_error error;
    wfagpu_pair_options o = WFAGPU_PAIR_OPTIONS_DEFAULT;
    const wfagpu_pair pairs[] = {
        {"ACGT", 4, "acct", 4}, {NULL, 0, NULL, 0}, {"", (size_t)WFAGPU_MAX_LENGTH + 1, "", 0}};
    CHECK(wfagpu_device_open(999, &device, NULL) == WFAGPU_SYSTEM_ERROR && !device);
    CHECK(wfagpu_device_open(WFAGPU_DEVICE_AUTO, &device, &error) == WFAGPU_OK);
    CHECK(wfagpu_pairs_align(device, &o, pairs, 3, &results, &error) == WFAGPU_BAD_INPUT && !results &&
          strstr(error.message, "letters"));
    CHECK(wfagpu_pairs_align(device, &o, pairs, 2, &results, &error) == WFAGPU_OK);
    wfagpu_device_close(device);
    CHECK(wfagpu_results_at(results, 0)->penalty == 4 && wfagpu_results_at(results, 1)->penalty == 0 &&
          !wfagpu_results_at(results, 2));
    wfagpu_results_free(results);
    o.gap_extend = 0;
    CHECK(wfagpu_pair_options_check(&o, &error) == WFAGPU_BAD_INPUT &&
          strstr(error.message, "gap extension"));
}

static const Test TESTS[] = {
    TEST(every_tier_equals_full_dp),
    TEST(banded_alignments_are_true_and_alike_in_every_tier),
    TEST(score_only_and_max_penalty_change_no_result),
    TEST(pairs_that_diverge_late_equal_full_dp),
    TEST(long_pairs_equal_full_dp),
    TEST(offsets_pass_16_bits_in_every_mode_and_tier),
    TEST(the_library_returns_errors_as_values),
    {0},
};
REGISTER_TESTS(TESTS)
