/* A user's program for release 0.1.0. It uses every function, field and constant of that release's wfagpu.h,
 * which is frozen beside it. program.txt holds what it printed with that release's library.
 *
 * A later version may reword a message, raise a limit, move a pair to another tier, or add to the end of a
 * struct where the header says so. Nothing that is printed here depends on those. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wfagpu.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define SHOW(value) printf("%s = %d\n", #value, (int)(value))
#define SHOW_FIELD(type, field) \
    printf("%s.%s: %zu bytes at %zu\n", #type, #field, sizeof((type *)0)->field, offsetof(type, field))

static wfagpu_error error;

static void must_succeed(wfagpu_status status) {
    if (status == WFAGPU_OK) return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

static void show_refusal(const char *what, wfagpu_status status, const void *result) {
    printf("%s: status %d, %s, %s\n", what, (int)status, error.message[0] ? "a message" : "no message",
           result ? "a result" : "no result");
    error.message[0] = '\0';
}

static void show_constants(void) {
    SHOW(WFAGPU_OK), SHOW(WFAGPU_BAD_INPUT), SHOW(WFAGPU_SYSTEM_ERROR);
    SHOW(WFAGPU_DEVICE_CPU), SHOW(WFAGPU_DEVICE_AUTO);
    SHOW(WFAGPU_GLOBAL), SHOW(WFAGPU_INFIX), SHOW(WFAGPU_OVERLAP), SHOW(WFAGPU_EXTEND);
    SHOW(WFAGPU_CHILD_GRIDS), SHOW(WFAGPU_HOST_LAUNCHES), SHOW(WFAGPU_COOPERATIVE_GRID);
    SHOW(WFAGPU_BYTES), SHOW(WFAGPU_NUCLEOTIDES);
    SHOW(WFAGPU_MAX_LENGTH >= 268435455), SHOW(WFAGPU_MAX_PATTERN_LENGTH >= 1048576);
    SHOW(WFAGPU_MAX_PATTERNS >= 100000000), SHOW(strlen(WFAGPU_VERSION) > 0);
}

/* NOLINTBEGIN(bugprone-sizeof-expression): the size of a pointer field is wanted too */
static void show_layouts(void) {
    SHOW(sizeof(wfagpu_error)), SHOW(sizeof(wfagpu_pair)), SHOW(sizeof(wfagpu_pattern));
    SHOW(sizeof(wfagpu_mode)), SHOW(sizeof(wfagpu_launch)), SHOW(sizeof(wfagpu_alphabet));
    SHOW_FIELD(wfagpu_error, message);
    SHOW_FIELD(wfagpu_pair_options, size);
    SHOW_FIELD(wfagpu_pair_options, mode);
    SHOW_FIELD(wfagpu_pair_options, mismatch);
    SHOW_FIELD(wfagpu_pair_options, gap_open);
    SHOW_FIELD(wfagpu_pair_options, gap_extend);
    SHOW_FIELD(wfagpu_pair_options, gap_open2);
    SHOW_FIELD(wfagpu_pair_options, gap_extend2);
    SHOW_FIELD(wfagpu_pair_options, match_reward);
    SHOW_FIELD(wfagpu_pair_options, max_penalty);
    SHOW_FIELD(wfagpu_pair_options, band);
    SHOW_FIELD(wfagpu_pair_options, score_only);
    SHOW_FIELD(wfagpu_pair_options, launch);
    SHOW_FIELD(wfagpu_pair, target);
    SHOW_FIELD(wfagpu_pair, target_length);
    SHOW_FIELD(wfagpu_pair, query);
    SHOW_FIELD(wfagpu_pair, query_length);
    SHOW_FIELD(wfagpu_alignment, penalty);
    SHOW_FIELD(wfagpu_alignment, query_start);
    SHOW_FIELD(wfagpu_alignment, query_end);
    SHOW_FIELD(wfagpu_alignment, target_start);
    SHOW_FIELD(wfagpu_alignment, target_end);
    SHOW_FIELD(wfagpu_alignment, cigar);
    SHOW_FIELD(wfagpu_alignment, cigar_length);
    SHOW_FIELD(wfagpu_work, narrow);
    SHOW_FIELD(wfagpu_work, wide);
    SHOW_FIELD(wfagpu_work, huge);
    SHOW_FIELD(wfagpu_work, child_launches);
    SHOW_FIELD(wfagpu_search_options, size);
    SHOW_FIELD(wfagpu_search_options, alphabet);
    SHOW_FIELD(wfagpu_search_options, mismatches);
    SHOW_FIELD(wfagpu_search_options, ignore_case);
    SHOW_FIELD(wfagpu_search_options, forward_only);
    SHOW_FIELD(wfagpu_search_options, within_lines);
    SHOW_FIELD(wfagpu_search_options, launch);
    SHOW_FIELD(wfagpu_search_options, pam);
    SHOW_FIELD(wfagpu_pattern, letters);
    SHOW_FIELD(wfagpu_pattern, length);
    SHOW_FIELD(wfagpu_hit, start);
    SHOW_FIELD(wfagpu_hit, end);
    SHOW_FIELD(wfagpu_hit, pattern);
    SHOW_FIELD(wfagpu_hit, mismatches);
    SHOW_FIELD(wfagpu_hit, strand);
}
/* NOLINTEND(bugprone-sizeof-expression) */

static wfagpu_pair pair_of(const char *target, const char *query) {
    const wfagpu_pair pair = {
        .target = target, .target_length = strlen(target), .query = query, .query_length = strlen(query)};
    return pair;
}

static void align(wfagpu_device *device, const char *what, const wfagpu_pair_options *options) {
    const wfagpu_pair pairs[] = {
        pair_of("GATTACAGGCTTCA", "gattacTggcttca"),
        pair_of("ACGTCATGCATTTTTTTTTTTTTTTTTTTTTTTTGGACTCAGCA", "ACGTCATGCAGGACTCAGCA"),
        pair_of("CCCCCGATTACAGGCT", "GATTACAGGCTAAAAA"), pair_of("ACGT", "")};
    wfagpu_results *results = NULL;
    must_succeed(wfagpu_pair_options_check(options, &error));
    must_succeed(wfagpu_pairs_align(device, options, pairs, COUNT(pairs), &results, &error));
    const wfagpu_work *work = wfagpu_results_work(results);
    printf("%s: %" PRIu64 " pairs, %" PRIu64 " child launches\n", what,
           work->narrow + work->wide + work->huge, work->child_launches);
    for (size_t i = 0; wfagpu_results_at(results, i); i++) {
        const wfagpu_alignment *a = wfagpu_results_at(results, i);
        printf("  penalty %" PRId64 ", query %" PRId64 "-%" PRId64 ", target %" PRId64 "-%" PRId64
               ", CIGAR [",
               a->penalty, a->query_start, a->query_end, a->target_start, a->target_end);
        for (size_t op = 0; op < a->cigar_length; op++)
            printf("%" PRIu32 "%c", a->cigar[op] >> 4, "MIDNSHP=X"[a->cigar[op] & 15]);
        puts("]");
    }
    wfagpu_results_free(results);
}

static void use_pairs(wfagpu_device *device) {
    const wfagpu_pair_options usual = WFAGPU_PAIR_OPTIONS_DEFAULT;
    const wfagpu_mode modes[] = {WFAGPU_INFIX, WFAGPU_OVERLAP, WFAGPU_EXTEND};
    const char *const mode_names[] = {"infix", "overlap", "extend"};
    SHOW(usual.size == sizeof usual), SHOW(usual.match_reward), SHOW(usual.band), SHOW(usual.launch);
    align(device, "the defaults", &usual);

    wfagpu_pair_options options = usual;
    options.match_reward = 2;
    for (size_t i = 0; i < COUNT(modes); i++) {
        options.mode = modes[i];
        align(device, mode_names[i], &options);
    }

    options = usual;
    options.mismatch = 5, options.gap_open = 4, options.gap_extend = 3, options.gap_open2 = 24,
    options.gap_extend2 = 1;
    options.launch = WFAGPU_HOST_LAUNCHES;
    align(device, "two gap pieces", &options);

    options = usual;
    options.max_penalty = 20, options.score_only = 1;
    align(device, "scores up to 20", &options);

    options = usual;
    options.band = 50, options.launch = WFAGPU_COOPERATIVE_GRID;
    align(device, "banded", &options);

    const wfagpu_pair pair = pair_of("A", "C");
    wfagpu_results *results = (wfagpu_results *)&options; /* a failed call must overwrite it */
    options.gap_extend = 0;
    show_refusal("checking a free gap", wfagpu_pair_options_check(&options, &error), NULL);
    const wfagpu_status status = wfagpu_pairs_align(device, &options, &pair, 1, &results, &error);
    show_refusal("aligning with a free gap", status, results);
    SHOW(wfagpu_pair_options_check(&options, NULL));
}

/* Prints a hit. The context is the number of hits after which the search is to stop. */
static int show_hit(const wfagpu_hit *hit, void *context) {
    printf("  pattern %zu at %" PRIu64 "-%" PRIu64 ", strand %c, %" PRId32 " mismatches\n", hit->pattern,
           hit->start, hit->end, hit->strand, hit->mismatches);
    return --*(int *)context == 0;
}

static const wfagpu_pattern PATTERNS[] = {{.letters = "GATTAC", .length = 6},
                                          {.letters = "CCRTA", .length = 5}};

static void search(wfagpu_device *device, const char *what, const wfagpu_search_options *options,
                   int most_hits) {
    static const char TEXT[] = "GATTACAGGgattacTTGTAATCCCATAGATCACTGGCCRTAGAT\nAC";
    wfagpu_hit_handler *const handler = show_hit;
    wfagpu_matcher *matcher = NULL;
    uint64_t counts[COUNT(PATTERNS)] = {100, 0};
    printf("%s:\n", what);
    must_succeed(wfagpu_matcher_open(device, options, PATTERNS, COUNT(PATTERNS), &matcher, &error));
    must_succeed(wfagpu_search(matcher, TEXT, strlen(TEXT), handler, &most_hits, &error));
    must_succeed(wfagpu_search_count(matcher, TEXT, strlen(TEXT), counts, &error));
    printf("  counts from 100 and 0: %" PRIu64 " and %" PRIu64 "\n", counts[0], counts[1]);
    wfagpu_matcher_close(matcher);
}

static void use_search(wfagpu_device *device) {
    enum { ALL = 100 };
    wfagpu_search_options options = WFAGPU_SEARCH_OPTIONS_DEFAULT;
    SHOW(options.size == sizeof options), SHOW(options.within_lines), SHOW(options.launch);
    search(device, "the defaults", &options, ALL);
    options.ignore_case = 1, options.mismatches = 1;
    search(device, "either case, one mismatch", &options, ALL);
    options.within_lines = 1, options.launch = WFAGPU_HOST_LAUNCHES;
    search(device, "within lines", &options, ALL);
    options.alphabet = WFAGPU_NUCLEOTIDES;
    search(device, "nucleotides", &options, ALL);
    search(device, "stopped after two hits", &options, 2);
    options.forward_only = 1;
    strcpy(options.pam, "NGG");
    search(device, "one strand, with a PAM", &options, ALL);

    wfagpu_matcher *matcher = (wfagpu_matcher *)&options; /* a failed call must overwrite it */
    options.mismatches = 5;
    const wfagpu_status status =
        wfagpu_matcher_open(device, &options, PATTERNS, COUNT(PATTERNS), &matcher, &error);
    show_refusal("as many mismatches as letters", status, matcher);
}

int main(void) {
    wfagpu_device *device = NULL;
    show_constants();
    show_layouts();

    must_succeed(wfagpu_device_open(WFAGPU_DEVICE_AUTO, &device, NULL));
    SHOW(strlen(wfagpu_device_name(device)) > 0);
    wfagpu_device_close(device);
    const wfagpu_status status = wfagpu_device_open(999, &device, &error);
    show_refusal("GPU 999", status, device);

    must_succeed(wfagpu_device_open(WFAGPU_DEVICE_CPU, &device, &error));
    use_pairs(device);
    use_search(device);
    wfagpu_device_close(device);
    return 0;
}
