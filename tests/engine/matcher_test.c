/* The search of wfagpu.h against brute force, and the shapes of its tables. */
#include <stdio.h>
#include <stdlib.h>

#include "brute_force.h"
#include "engine/search/search.h"
#include "kernels/core/cigar.h"

static wfagpu_device *handle;

static void close_handle(void) { wfagpu_device_close(handle); }

/* The library's handle on the device under test. */
static wfagpu_device *test_handle(void) {
    if (handle) return handle;
    CHECK(wfagpu_device_open(device_traits(test_device())->memory > 0 ? 0 : WFAGPU_DEVICE_CPU, &handle,
                             NULL) == WFAGPU_OK);
    CHECK(atexit(close_handle) == 0);
    return handle;
}

typedef struct {
    const wfagpu_hit *next, *end;
    const wfagpu_search_options *options;
    const wfagpu_pattern *patterns;
    const char *text;
} Expected;

/* It must spell out the hit's letters truly, with its differences, and none in the PAM. */
static void check_cigar(const Expected *expected, const wfagpu_hit *hit) {
    const SpelledStrand strand =
        spell_strand(expected->options, expected->patterns[hit->pattern], hit->strand);
    size_t in_strand = 0, in_text = hit->start;
    int32_t mismatches = 0, gaps = 0, gap_letters = 0;
    for (size_t i = 0; i < hit->cigar_length; i++) {
        const uint32_t op = hit->cigar[i];
        for (int32_t j = 0; !is_gap(op) && j < op_length(op); j++)
            CHECK_EQUAL(op_kind(op),
                        strand_matches(&strand, in_strand + (size_t)j, expected->text[in_text + (size_t)j])
                            ? CIGAR_EQUAL
                            : CIGAR_MISMATCH);
        CHECK(op_kind(op) == CIGAR_EQUAL ||
              (in_strand >= strand.first && in_strand + (size_t)query_bases_in(op) <= strand.end));
        in_strand += (size_t)query_bases_in(op);
        in_text += (size_t)target_bases_in(op);
        mismatches += op_kind(op) == CIGAR_MISMATCH ? op_length(op) : 0;
        gaps += is_gap(op);
        gap_letters += is_gap(op) ? op_length(op) : 0;
    }
    CHECK(in_strand == strand.length && in_text == hit->end && (gaps <= 1 || expected->options->edits > 0));
    CHECK_EQUAL(mismatches + (expected->options->edits > 0 ? gap_letters : 0), hit->mismatches);
}

static int expect_hit(const wfagpu_hit *hit, void *context) {
    Expected *expected = context;
    CHECK(expected->next < expected->end);
    CHECK_EQUAL(hit->start, expected->next->start);
    CHECK_EQUAL(hit->pattern, expected->next->pattern);
    CHECK_EQUAL(hit->strand, expected->next->strand);
    CHECK_EQUAL(hit->end, expected->next->end);
    CHECK_EQUAL(hit->mismatches, expected->next->mismatches);
    if (expected->options->with_cigars) check_cigar(expected, hit);
    else CHECK(!hit->cigar);
    expected->next++;
    return 0;
}

/* Returns how many hits there are. */
static size_t check_search(const wfagpu_search_options *options, const wfagpu_pattern *patterns, size_t count,
                           Text text) {
    wfagpu_matcher *matcher = NULL;
    Buffer hits = brute_force(options, patterns, count, text);
    const size_t total = hits.size / sizeof(wfagpu_hit);
    const wfagpu_hit none = {0}, *first = total > 0 ? (const wfagpu_hit *)hits.data : &none;
    Expected expected = {first, first + total, options, patterns, text.data};
    uint64_t *counts = calloc(count + 1, sizeof *counts);
    CHECK(wfagpu_matcher_open(test_handle(), options, patterns, count, &matcher, NULL) == WFAGPU_OK);
    CHECK(wfagpu_search(matcher, text.data, text.size, expect_hit, &expected, NULL) == WFAGPU_OK);
    CHECK(expected.next == expected.end);
    CHECK(wfagpu_search_count(matcher, text.data, text.size, counts, NULL) == WFAGPU_OK);
    for (size_t i = 0; i < total; i++) counts[first[i].pattern]--;
    for (size_t p = 0; p < count; p++) CHECK_EQUAL(counts[p], 0);
    wfagpu_matcher_close(matcher);
    buffer_free(&hits);
    free(counts);
    return total;
}

static void bytes_equal_brute_force(void) {
    static const char *const ALPHABETS[] = {"ab", "aAbB\n", "the quick\nbrown FOX\t\xe9\xc9\xff\x01[{@`"};
    static SearchCase c;
    size_t hits = 0;
    for (int i = 0; i < case_count(300); i++) {
        c.options = (wfagpu_search_options)WFAGPU_SEARCH_OPTIONS_DEFAULT;
        c.options.mismatches = random_below(2) ? 0 : (int32_t)random_below(5);
        c.options.ignore_case = (int32_t)random_below(2);
        c.options.within_lines = (int32_t)random_below(2);
        draw_search(&c, ALPHABETS[i % 3]);
        hits += check_search(&c.options, c.patterns, c.count, (Text){c.text, c.length});
    }
    CHECK(hits > 0);
}

static void nucleotides_equal_brute_force(void) {
    static const char *const ALPHABETS[] = {"ACGT", "AGG", "ACGTACGTACGTACGTacgtuUNRYSWKMBDHVn-\n"};
    static SearchCase c;
    size_t hits = 0;
    for (int i = 0; i < case_count(200); i++) {
        c.options = draw_nucleotide_options();
        c.options.with_cigars = i % 4 == 0;
        draw_search(&c, ALPHABETS[i % 3]);
        hits += check_search(&c.options, c.patterns, c.count, (Text){c.text, c.length});
    }
    CHECK(hits > 0);
}

static void edits_and_bulges_equal_the_oracle(void) {
    static const char *const ALPHABETS[] = {
        "ACGT", "AGG", "A", "ACGTACGTACGTACGTacgtuUNRYSWKMBDHVn-\n", "aAbB\n", "the quick\nbrown FOX"};
    static SearchCase c;
    size_t hits[2] = {0};
    for (int i = 0; i < case_count(300); i++) {
        c.options =
            i % 6 < 4 ? draw_nucleotide_options() : (wfagpu_search_options)WFAGPU_SEARCH_OPTIONS_DEFAULT;
        c.options.ignore_case = (int32_t)random_below(2);
        c.options.within_lines = (int32_t)random_below(2);
        c.options.with_cigars = (int32_t)random_below(2);
        allow_gaps(&c.options);
        draw_search(&c, ALPHABETS[i % 6]);
        if (case_count(300) < 300) c.count = smaller(c.count, 4);
        hits[c.options.edits > 0] += check_search(&c.options, c.patterns, c.count, (Text){c.text, c.length});
    }
    CHECK(hits[1] > 0 && (hits[0] > 0 || case_count(300) < 30));
}

/* A copy of the pattern with about as many edits as are allowed, so that a filter that counts too many loses
 * it. */
static void many_edits_equal_the_oracle(void) {
    enum { FLANK = 100 };
    static char pattern[LONGEST_PATTERN], text[LONGEST_TEXT];
    wfagpu_search_options options = WFAGPU_SEARCH_OPTIONS_DEFAULT;
    options.alphabet = WFAGPU_NUCLEOTIDES;
    options.with_cigars = 1;
    for (int i = 0; i < case_count(30); i++) {
        options.edits = 11 + (int32_t)random_below(70);
        const size_t length = (size_t)options.edits * 5 / 2 + random_below((uint32_t)options.edits);
        size_t size = 0, left = (size_t)options.edits;
        while (size < FLANK) text[size++] = "ACGT"[random_below(4)];
        for (size_t at = 0; at < length; at++) {
            pattern[at] = "ACGT"[random_below(4)];
            const bool edited = random_below((uint32_t)(length - at)) < left;
            left -= edited;
            const uint32_t kind = edited ? random_below(3) : 0; /* a deletion, a mismatch, or an insertion */
            if (kind > 0) text[size++] = pattern[at] == 'A' ? 'C' : 'A';
            if (!edited || kind == 2) text[size++] = pattern[at];
        }
        CHECK(check_search(&options, &(wfagpu_pattern){pattern, length}, 1, (Text){text, size}) > 0);
    }
}

static void every_code_matches_what_it_should(void) {
    static const char CODES[] = "ACGTURYSWKMBDHVN";
    wfagpu_search_options options = WFAGPU_SEARCH_OPTIONS_DEFAULT;
    wfagpu_pattern patterns[sizeof CODES - 1];
    options.alphabet = WFAGPU_NUCLEOTIDES;
    options.forward_only = 1;
    for (size_t i = 0; i < strlen(CODES); i++) patterns[i] = (wfagpu_pattern){CODES + i, 1};
    /* Five plain letters are each in seven wider codes. Ten ambiguous ones match themselves and N. */
    const size_t plain = 3 + 2 * 2, by_bases = 5 * 7, ambiguous = 10 * 2 + 1;
    CHECK_EQUAL(check_search(&options, patterns, strlen(CODES), (Text){CODES, strlen(CODES)}),
                plain + by_bases + ambiguous);
}

static PatternTables tables_of(const wfagpu_search_options *options, const wfagpu_pattern *patterns,
                               size_t count) {
    PatternTables tables;
    size_t bad_pattern = 0;
    CHECK(pattern_tables_build(&tables, options, patterns, count, &bad_pattern, &test_error));
    return tables;
}

/* Thousands of patterns share one window. If the text has that window rarely, the child grid verifies them
 * all. If it has it often, the list of heavy buckets overflows, and so does the list of hits. */
static void heavy_buckets_equal_brute_force(void) {
    enum { COUNT = 4500, LENGTH = 3, TEXT = 400 };
    static char letters[COUNT][LENGTH], text[TEXT];
    static wfagpu_pattern patterns[COUNT];
    wfagpu_search_options options = WFAGPU_SEARCH_OPTIONS_DEFAULT;
    for (size_t p = 0; p < COUNT; p++) {
        for (size_t i = 0; i < LENGTH; i++) letters[p][i] = (char)(i == 0 ? 'x' : 'a' + random_below(3));
        patterns[p] = (wfagpu_pattern){letters[p], p % 10 ? 1 : LENGTH};
    }
    PatternTables tables = tables_of(&options, patterns, COUNT);
    CHECK(tables.facts.has_heavy_buckets);
    pattern_tables_free(&tables);
    for (int round = 0; round < case_count(6); round++) {
        for (size_t i = 0; i < TEXT; i++)
            text[i] = (char)(random_below(round % 2 ? 4 : 100) ? 'a' + random_below(3) : 'x');
        text[TEXT / 2] = 'x';
        options.launch = (wfagpu_launch)(round % 3);
        CHECK(check_search(&options, patterns, COUNT, (Text){text, TEXT}) > 0);
    }
}

/* Hundreds of patterns share their first piece. In the repeat, the lists of blocks and of hits overflow. */
static void heavy_buckets_with_edits_equal_the_oracle(void) {
    enum { COUNT = 300, LENGTH = 12, TEXT = 2500 };
    static char letters[COUNT][LENGTH], text[TEXT];
    static wfagpu_pattern patterns[COUNT];
    wfagpu_search_options options = WFAGPU_SEARCH_OPTIONS_DEFAULT;
    options.alphabet = WFAGPU_NUCLEOTIDES;
    options.edits = options.forward_only = 1;
    for (size_t p = 0; p < COUNT; p++) {
        memset(letters[p], 'A', LENGTH);
        for (size_t changes = 1 + p % 3; changes > 0; changes--)
            letters[p][LENGTH - 1 - random_below(LENGTH / 2)] = "CGT"[random_below(3)];
        patterns[p] = (wfagpu_pattern){letters[p], LENGTH};
    }
    PatternTables tables = tables_of(&options, patterns, COUNT);
    CHECK(tables.facts.has_heavy_buckets);
    pattern_tables_free(&tables);
    for (size_t i = 0; i < TEXT; i++) text[i] = (char)(random_below(30) ? 'A' : "CGT"[random_below(3)]);
    CHECK(check_search(&options, patterns, COUNT, (Text){text, case_count(100) < 10 ? TEXT / 50 : TEXT}) > 0);
}

static void one_start_may_have_more_hits_than_the_list_holds(void) {
    const size_t count = device_traits(test_device())->batch_bytes / 16 + 20000;
    const wfagpu_search_options options = WFAGPU_SEARCH_OPTIONS_DEFAULT;
    wfagpu_pattern *patterns = calloc(count, sizeof *patterns);
    for (size_t p = 0; p < count; p++) patterns[p] = (wfagpu_pattern){"\0\0", 1 + p % 2};
    CHECK_EQUAL(check_search(&options, patterns, count, (Text){"a\0\0a", 4}), count + count / 2);
    free(patterns);
}

static void hits_cross_the_batches_of_a_long_text(void) {
    const size_t batch = device_traits(test_device())->batch_bytes, length = 2 * batch + 100;
    wfagpu_search_options options = WFAGPU_SEARCH_OPTIONS_DEFAULT;
    char *text = calloc(length, 1);
    for (size_t i = 0; i < 100; i++) text[batch - 50 + i] = text[length - 1 - i] = text[2 * batch - i] = 'a';
    CHECK_EQUAL(
        check_search(&options, (wfagpu_pattern[]){{"aaaaaaaaaaa", 11}, {"a", 1}}, 2, (Text){text, length}),
        90 + 100 + 189 + 199);
    for (size_t i = 0; i < 100; i++) text[batch - 50 + i] = text[2 * batch - 50 + i] = "aab"[random_below(3)];
    options.edits = 2;
    CHECK(check_search(&options, &(wfagpu_pattern){"aabaaab", 7}, 1, (Text){text, length}) > 20);
    free(text);
}

static const Group *group_at(const PatternTables *tables, size_t i) {
    return (const Group *)tables->groups.data + i;
}

static void blocks_and_groups_follow_the_patterns(void) {
    enum { MANY = 20000, LENGTH = 20 };
    static char letters[MANY + LENGTH];
    static wfagpu_pattern patterns[MANY];
    wfagpu_search_options options = WFAGPU_SEARCH_OPTIONS_DEFAULT;
    options.alphabet = WFAGPU_NUCLEOTIDES;
    options.forward_only = 1;
    for (size_t i = 0; i < sizeof letters; i++) letters[i] = "ACGT"[random_below(4)];
    for (size_t p = 0; p < MANY; p++) patterns[p] = (wfagpu_pattern){letters + p, LENGTH};
    PatternTables few = tables_of(&options, patterns, 1000);
    patterns[0].length = 2;
    PatternTables many = tables_of(&options, patterns, MANY);
    CHECK_EQUAL(few.groups.size, sizeof(Group));
    CHECK_EQUAL(group_at(&few, 0)->block, 8);
    CHECK_EQUAL(many.groups.size, 2 * sizeof(Group));
    CHECK_EQUAL(group_at(&many, 0)->window, 2);
    CHECK_EQUAL(group_at(&many, 1)->window, LENGTH);
    CHECK_EQUAL(group_at(&many, 1)->block, 10);
    pattern_tables_free(&few);
    pattern_tables_free(&many);
}

static void windows_avoid_shared_ends_and_repeats(void) {
    enum { COUNT = 1000, LENGTH = 64, REPEAT = 2001 };
    static char letters[COUNT][LENGTH], repeat[REPEAT];
    static wfagpu_pattern patterns[COUNT];
    wfagpu_search_options options = WFAGPU_SEARCH_OPTIONS_DEFAULT;
    for (int p = 0; p < COUNT; p++)
        patterns[p] = (wfagpu_pattern){
            letters[p],
            (size_t)snprintf(letters[p], LENGTH, "the same long start %04d and the same long end", p)};
    PatternTables tables = tables_of(&options, patterns, COUNT);
    CHECK(!tables.facts.has_heavy_buckets);
    pattern_tables_free(&tables);
    memset(repeat, 'a', REPEAT);
    repeat[REPEAT / 2 - 1] = 'n';
    repeat[REPEAT / 2] = 'c';
    options.alphabet = WFAGPU_NUCLEOTIDES;
    tables = tables_of(&options, &(wfagpu_pattern){repeat, REPEAT}, 1);
    CHECK(memchr(repeat + ((const Key *)tables.keys.data)->offset, 'c', group_at(&tables, 0)->window) !=
          NULL);
    pattern_tables_free(&tables);
}

static int stop_at_once(const wfagpu_hit *hit, void *context) {
    (void)hit;
    return ++*(int *)context;
}

static void check_refusal(wfagpu_search_options options, const char *second, const char *message) {
    const wfagpu_pattern patterns[] = {{"ACGT", 4}, {second, strlen(second)}};
    wfagpu_matcher *matcher = NULL;
    wfagpu_error error;
    CHECK(wfagpu_matcher_open(test_handle(), &options, patterns, 2, &matcher, &error) == WFAGPU_BAD_INPUT);
    CHECK(!matcher && strstr(error.message, message));
}

static void the_library_stops_and_refuses(void) {
    wfagpu_search_options options = WFAGPU_SEARCH_OPTIONS_DEFAULT;
    wfagpu_matcher *matcher = NULL;
    int calls = 0;
    CHECK(wfagpu_matcher_open(test_handle(), &options, &(wfagpu_pattern){"a", 1}, 1, &matcher, NULL) ==
          WFAGPU_OK);
    CHECK(wfagpu_search(matcher, "aaa", 3, stop_at_once, &calls, NULL) == WFAGPU_OK);
    CHECK_EQUAL(calls, 1);
    CHECK(wfagpu_search_count(matcher, "aaa", 3, NULL, NULL) == WFAGPU_BAD_INPUT);
    wfagpu_matcher_close(matcher);
    CHECK(wfagpu_matcher_open(test_handle(), &options, NULL, 0, &matcher, NULL) == WFAGPU_BAD_INPUT);
    check_refusal(options, "", "index 1: the pattern is empty");
    check_refusal((wfagpu_search_options){0}, "A", "WFAGPU_SEARCH_OPTIONS_DEFAULT");
    options.mismatches = 2;
    check_refusal(options, "AC", "index 1: with 2 mismatches");
    options.pam[0] = 'N';
    check_refusal(options, "ACG", "nucleotides only");
    options.alphabet = WFAGPU_NUCLEOTIDES;
    check_refusal(options, "ACE", "index 1: the pattern has 'E'");
    options.edits = 3;
    check_refusal(options, "ACG", "go with neither");
    options.mismatches = 0;
    check_refusal(options, "ACG", "index 1: with 3 edits");
    options.edits = WFAGPU_MAX_EDITS + 1;
    check_refusal(options, "ACG", "255 edits at most");
}

static const Test TESTS[] = {
    TEST(bytes_equal_brute_force),
    TEST(nucleotides_equal_brute_force),
    TEST(edits_and_bulges_equal_the_oracle),
    TEST(many_edits_equal_the_oracle),
    TEST(heavy_buckets_with_edits_equal_the_oracle),
    TEST(every_code_matches_what_it_should),
    TEST(heavy_buckets_equal_brute_force),
    TEST(one_start_may_have_more_hits_than_the_list_holds),
    TEST(hits_cross_the_batches_of_a_long_text),
    TEST(blocks_and_groups_follow_the_patterns),
    TEST(windows_avoid_shared_ends_and_repeats),
    TEST(the_library_stops_and_refuses),
    {0},
};
REGISTER_TESTS(TESTS)
