/* WFA against full dynamic programming (Gotoh, 1982). */
#include <stdlib.h>
#include <string.h>

#include "kernels/map/extend/normalise.h"
#include "test_kernels.h"
#include "tests/unit/check.h"

enum { IMPOSSIBLE = -1000000, CASES_AT_ONCE = 200 };

typedef struct {
    char query[MAX_CASE_LENGTH + 1], target[MAX_CASE_LENGTH + 1];
} Letters;

static int32_t pair_value(const Scoring *s, char a, char b) {
    return a == 'N' || b == 'N' ? -1 : a == b ? s->match : -s->mismatch;
}

/* Ties go to the fewest query bases, then to the point without the end bonus, then to the shortest net gap,
 * then to an insertion. */
static Extension extend_by_dp(const ExtensionCase *c, const Letters *letters) {
    static int32_t any[MAX_CASE_LENGTH + 1][MAX_CASE_LENGTH + 1], inserting[MAX_CASE_LENGTH + 1][2];
    const Scoring *s = &c->scoring;
    Extension best = {0};
    int32_t best_with_bonus = IMPOSSIBLE;
    for (int32_t i = 0; i <= c->query_length; i++) {
        int32_t deleting[2] = {IMPOSSIBLE, IMPOSSIBLE};
        for (int32_t j = 0; j <= c->target_length; j++) {
            const bool in_band = abs(j - i) <= s->band;
            any[i][j] = i + j == 0 ? 0 : IMPOSSIBLE;
            if (in_band && i > 0 && j > 0)
                any[i][j] = any[i - 1][j - 1] + pair_value(s, letters->query[i - 1], letters->target[j - 1]);
            for (int piece = 0; piece < (s->long_gap.extend > 0 ? 2 : 1); piece++) {
                const Gap down = piece ? s->long_gap : s->insertion,
                          across = piece ? s->long_gap : s->deletion;
                inserting[j][piece] =
                    in_band && i > 0 ? max32(inserting[j][piece], any[i - 1][j] - down.open) - down.extend
                                     : IMPOSSIBLE;
                deleting[piece] = in_band && j > 0
                                      ? max32(deleting[piece], any[i][j - 1] - across.open) - across.extend
                                      : IMPOSSIBLE;
                any[i][j] = max32(any[i][j], max32(inserting[j][piece], deleting[piece]));
            }
            const bool at_goal = i == c->query_length && (c->goal == GOAL_QUERY_END || j == c->target_length);
            const int32_t with_bonus = any[i][j] + (at_goal ? s->end_bonus : 0);
            const bool wins_tie =
                i == best.end.offset &&
                (any[i][j] != best.score ? any[i][j] > best.score : abs(j - i) < abs(best.end.diagonal));
            if (with_bonus + wins_tie <= best_with_bonus) continue;
            best = (Extension){.end = {i, j - i}, .score = any[i][j]};
            best_with_bonus = with_bonus;
        }
    }
    return best;
}

static Extension rescore_cigar(const ExtensionCase *c, const Letters *letters) {
    int32_t i = 0, j = 0, score = 0;
    for (int32_t r = 0; r < c->op_count; r++) {
        const int32_t length = op_length(c->ops[r]);
        if (is_gap(c->ops[r])) score -= gap_cost(&c->scoring, op_kind(c->ops[r]), length);
        for (int32_t n = 0; !is_gap(c->ops[r]) && n < length; n++)
            score += pair_value(&c->scoring, letters->query[i + n], letters->target[j + n]);
        i += query_bases_in(c->ops[r]);
        j += target_bases_in(c->ops[r]);
    }
    return (Extension){.end = {i, j - i}, .score = score};
}

/* Few letters make many ties; a high error rate makes unrelated sequences. */
static void draw_letters(Letters *letters) {
    static const char *const ALPHABETS[] = {"ACGT", "ACGT", "ACGTACGTACGTN", "AC", "AAAAAAC",
                                            "A",    "N",    "ACNN"};
    static const uint32_t ERROR_PERCENT[] = {0, 2, 5, 10, 25, 100};
    const char *alphabet = ALPHABETS[random_below(8)];
    const uint32_t size = (uint32_t)strlen(alphabet), errors = ERROR_PERCENT[random_below(6)];
    const uint32_t longest = random_below(8) ? MAX_CASE_LENGTH : 3, target_length = random_below(longest + 1),
                   query_length = random_below(longest + 1);
    memset(letters, 0, sizeof *letters);
    for (uint32_t j = 0; j < target_length; j++) letters->target[j] = alphabet[random_below(size)];
    for (uint32_t i = 0, j = 0, inserting = 0; i < query_length; i++) {
        const uint32_t edit = random_below(100) < errors ? 1 + random_below(4) : 0,
                       gap = random_below(4) ? 1 : random_below(30);
        if (edit == 1) inserting = gap;
        if (edit == 2) j += gap;
        letters->query[i] = (char)(inserting || edit > 2 || j >= target_length ? alphabet[random_below(size)]
                                                                               : letters->target[j]);
        if (inserting) inserting--;
        else j++;
    }
    for (int text = 0; text < 2; text++) { /* a run of N that the other text lacks */
        const uint32_t length = text ? query_length : target_length, start = random_below(length + 1);
        if (random_below(6) == 0)
            memset((text ? letters->query : letters->target) + start, 'N',
                   random_below(length - start + 1) / 2);
    }
}

static Gap draw_gap(void) {
    const int32_t open = (int32_t)random_below(10);
    return (Gap){open, 1 + (int32_t)random_below(3)};
}

/* With the whole band as its core, an extension is exact. */
static Scoring exact_scoring(int32_t band) {
    return (Scoring){.match = 1,
                     .mismatch = 4,
                     .insertion = {6, 1},
                     .deletion = {6, 1},
                     .start_bonus = 5,
                     .end_bonus = 5,
                     .z_drop = -IMPOSSIBLE,
                     .band = band,
                     .core_band = band};
}

static void pack_case(ExtensionCase *c, const Letters *letters) {
    c->query_length = (int32_t)strlen(letters->query);
    c->target_length = (int32_t)strlen(letters->target);
    pack_letters(letters->query, c->query_length, 0, c->query);
    pack_letters(letters->target, c->target_length, CODE_N, c->target);
}

static void draw_case(ExtensionCase *c, Letters *letters, int32_t band) {
    *c = (ExtensionCase){.scoring = exact_scoring(band), .goal = (Goal)random_below(2)};
    if (random_below(2)) {
        c->scoring.match += (int32_t)random_below(2);
        c->scoring.mismatch = 1 + (int32_t)random_below(8);
        c->scoring.deletion = draw_gap();
        c->scoring.insertion = random_below(2) ? c->scoring.deletion : draw_gap();
        c->scoring.end_bonus = (int32_t)random_below(20);
    }
    if (random_below(8) == 0) { /* even costs, as noisy reads have */
        c->scoring.match = 2;
        c->scoring.mismatch = 4;
        c->scoring.insertion = c->scoring.deletion = (Gap){4, 2};
    }
    if (c->scoring.deletion.extend > 1 && random_below(2))
        c->scoring.long_gap = (Gap){c->scoring.deletion.open + 1 + (int32_t)random_below(8), 1};
    draw_letters(letters);
    pack_case(c, letters);
}

static Scoring looking_ahead(void) {
    Scoring s = exact_scoring(MAX_CASE_LENGTH);
    s.core_band = 12;
    s.unmatched_z_drop = 20;
    return s;
}

static void append_random(char *text, uint32_t count) {
    for (text += strlen(text); count > 0; count--) *text++ = "ACGT"[random_below(4)];
}

/* Two common flanks, and between them unrelated bases in either text or in both. Returns the score of
 * the alignment that has those as gaps. */
static int32_t draw_interrupted_case(ExtensionCase *c, Letters *letters) {
    const uint32_t where = random_below(3), before = random_below(20), after = 13 + random_below(60);
    const uint32_t inserted = where != 0 ? 1 + random_below(60) : 0,
                   deleted = where != 1 ? 1 + random_below(60) : 0;
    *c = (ExtensionCase){.scoring = looking_ahead()};
    c->scoring.end_bonus = 0;
    memset(letters, 0, sizeof *letters);
    append_random(letters->query, before + inserted + after + random_below(8));
    append_random(letters->target, before + deleted + after + random_below(8));
    memcpy(letters->target, letters->query, before);
    memcpy(letters->target + before + deleted, letters->query + before + inserted, after);
    pack_case(c, letters);
    return (int32_t)(before + after - inserted - deleted) - (where == 2 ? 12 : 6);
}

static const ExtensionCase *run_cases(const ExtensionCase *cases, int count) {
    size_t matrix = 0, scratch = 0;
    for (int i = 0; i < count; i++) {
        matrix =
            (size_t)max64((int64_t)matrix, (int64_t)matrix_size(&cases[i].scoring, cases[i].query_length));
        scratch = (size_t)max64((int64_t)scratch, (int64_t)extension_scratch_size(&cases[i].scoring));
    }
    queue_recycle(test_queue());
    ExtensionArgs args = {.cases = BORROW(ExtensionCase, test_queue(), count)};
    args.matrix = BORROW(Byte, test_queue(), matrix * (size_t)count);
    upload(MEMORY_OF(args.cases), cases);
    launch_extend_cases(
        test_queue(), (Grid){(uint32_t)count, scratch + texts_scratch_size(MAX_CASE_LENGTH, MAX_CASE_LENGTH)},
        &args);
    return download(MEMORY_OF(args.cases));
}

static void check_same(Extension got, Extension expected, const Letters *letters) {
    fail(&test_error, STATUS_OK, "query %s, target %s", letters->query, letters->target);
    CHECK(got.score == expected.score && got.end.offset == expected.end.offset &&
          got.end.diagonal == expected.end.diagonal);
}

static void compare_with_dp(int total, int32_t band) {
    static ExtensionCase cases[CASES_AT_ONCE];
    static Letters letters[CASES_AT_ONCE];
    for (int left = case_count(total); left > 0; left -= CASES_AT_ONCE) {
        const int count = min32(left, CASES_AT_ONCE);
        for (int i = 0; i < count; i++) draw_case(&cases[i], &letters[i], band);
        const ExtensionCase *results = run_cases(cases, count);
        for (int i = 0; i < count; i++) {
            check_same(results[i].extension, extend_by_dp(&cases[i], &letters[i]), &letters[i]);
            check_same(rescore_cigar(&results[i], &letters[i]), results[i].extension, &letters[i]);
        }
    }
}

static void extension_equals_full_dp(void) { compare_with_dp(10000, MAX_CASE_LENGTH); }
static void banded_extension_equals_banded_dp(void) { compare_with_dp(2000, 7); }

static void looking_ahead_crosses_long_gaps(void) {
    static ExtensionCase cases[CASES_AT_ONCE];
    static Letters letters;
    int32_t planted[CASES_AT_ONCE];
    for (int left = case_count(2000); left > 0; left -= CASES_AT_ONCE) {
        const int count = min32(left, CASES_AT_ONCE);
        for (int i = 0; i < count; i++) planted[i] = draw_interrupted_case(&cases[i], &letters);
        const ExtensionCase *results = run_cases(cases, count);
        for (int i = 0; i < count; i++) CHECK(results[i].extension.score >= planted[i]);
    }
}

/* Paths may be poorer than the best, but they must be what their scores say. */
static void looking_ahead_gives_true_paths(void) {
    static ExtensionCase cases[CASES_AT_ONCE];
    static Letters letters[CASES_AT_ONCE];
    const int count = case_count(CASES_AT_ONCE);
    for (int i = 0; i < count; i++) {
        draw_case(&cases[i], &letters[i], 40);
        cases[i].scoring.core_band = (int32_t)random_below(13);
        cases[i].scoring.unmatched_z_drop = (int32_t)random_below(40);
    }
    const ExtensionCase *results = run_cases(cases, count);
    for (int i = 0; i < count; i++)
        check_same(rescore_cigar(&results[i], &letters[i]), results[i].extension, &letters[i]);
}

/* 20 matches and 40 unknown bases, then a mismatch in every 11 bases or in every 14. Both repay the dip. */
static void deep_dip_is_crossed_only_towards_an_exact_match(void) {
    ExtensionCase cases[2];
    for (int i = 0; i < 2; i++) {
        Letters letters = {{0}, {0}};
        append_random(letters.target, MAX_CASE_LENGTH);
        memcpy(letters.query, letters.target, sizeof letters.query);
        memset(letters.query + 20, 'N', 40);
        for (int at = 70; at < MAX_CASE_LENGTH; at += i ? 14 : 11)
            letters.query[at] = letters.query[at] == 'A' ? 'C' : 'A';
        cases[i] = (ExtensionCase){.scoring = looking_ahead()};
        pack_case(&cases[i], &letters);
        CHECK(extend_by_dp(&cases[i], &letters).end.offset > 150);
    }
    const ExtensionCase *results = run_cases(cases, 2);
    CHECK_EQUAL(results[0].extension.end.offset, 20);
    CHECK(results[1].extension.end.offset > 150);
}

/* 20 matches, 48 unknown bases, 64 matches: the score dips by 48 on the way to 36. */
static void z_drop_stops_at_a_deep_dip(void) {
    ExtensionCase cases[2] = {{.scoring = exact_scoring(50), .query_length = 132, .target_length = 132}};
    char letters[132];
    for (int i = 0; i < 132; i++) letters[i] = (char)(i >= 20 && i < 68 ? 'N' : "ACGT"[random_below(4)]);
    pack_letters(letters, 132, 0, cases[0].query);
    pack_letters(letters, 132, CODE_N, cases[0].target);
    cases[1] = cases[0];
    cases[1].scoring.z_drop = 10;
    const ExtensionCase *results = run_cases(cases, 2);
    CHECK_EQUAL(results[0].extension.end.offset, 132);
    CHECK_EQUAL(results[1].extension.end.offset, 20);
}

static void gaps_of_both_kinds_never_touch(void) {
    uint32_t ops[8];
    Cigar cigar = {{ops, 8}, 0};
    append_normalised(&cigar, cigar_op(CIGAR_MATCH, 9));
    append_normalised(&cigar, cigar_op(CIGAR_INSERTION, 4));
    append_normalised(&cigar, cigar_op(CIGAR_DELETION, 1));
    append_normalised(&cigar, cigar_op(CIGAR_EQUAL, 7));
    CHECK_EQUAL(cigar.count, 3);
    CHECK(ops[0] == cigar_op(CIGAR_MATCH, 9) && ops[1] == cigar_op(CIGAR_INSERTION, 3) &&
          ops[2] == cigar_op(CIGAR_MATCH, 8));
}

static const Test TESTS[] = {
    TEST(extension_equals_full_dp),
    TEST(banded_extension_equals_banded_dp),
    TEST(looking_ahead_crosses_long_gaps),
    TEST(looking_ahead_gives_true_paths),
    TEST(deep_dip_is_crossed_only_towards_an_exact_match),
    TEST(z_drop_stops_at_a_deep_dip),
    TEST(gaps_of_both_kinds_never_touch),
    {0},
};
REGISTER_TESTS(TESTS)
