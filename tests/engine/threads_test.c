/* The library's promise that any number of threads may share a device, or a matcher. */
#include <pthread.h>

#include "tests/unit/check.h"
#include "wfagpu.h"

enum { THREADS = 4, ROUNDS = 5, PAIRS = 40, PAIR_LENGTH = 200, PATTERNS = 20, PATTERN_LENGTH = 7 };

typedef struct {
    wfagpu_device *device;
    wfagpu_matcher *matcher;
    char text[PAIRS * PAIR_LENGTH];
} Shared;

/* What one round of calls returns, in a form that memcmp() can compare. */
typedef struct {
    int64_t penalties[PAIRS];
    uint64_t counts[PATTERNS], sum_of_hit_starts;
} Answers;

typedef struct {
    const Shared *shared;
    const Answers *expected;
} Job;

static int add_start(const wfagpu_hit *hit, void *context) {
    *(uint64_t *)context += hit->start;
    return 0;
}

static Answers ask_the_library(const Shared *shared) {
    const wfagpu_pair_options options = WFAGPU_PAIR_OPTIONS_DEFAULT;
    wfagpu_pair pairs[PAIRS];
    wfagpu_results *results = NULL;
    Answers answers = {0};
    for (size_t i = 0; i < PAIRS; i++) {
        const char *target = shared->text + i * PAIR_LENGTH;
        pairs[i] = (wfagpu_pair){target, PAIR_LENGTH, target + i, PAIR_LENGTH - i};
    }
    CHECK(wfagpu_pairs_align(shared->device, &options, pairs, PAIRS, &results, NULL) == WFAGPU_OK);
    for (size_t i = 0; i < PAIRS; i++) answers.penalties[i] = wfagpu_results_at(results, i)->penalty;
    wfagpu_results_free(results);
    CHECK(wfagpu_search(shared->matcher, shared->text, sizeof shared->text, add_start,
                        &answers.sum_of_hit_starts, NULL) == WFAGPU_OK);
    CHECK(wfagpu_search_count(shared->matcher, shared->text, sizeof shared->text, answers.counts, NULL) ==
          WFAGPU_OK);
    return answers;
}

static void *ask_repeatedly(void *argument) {
    const Job *job = argument;
    for (int round = 0; round < case_count(ROUNDS); round++) {
        const Answers answers = ask_the_library(job->shared);
        CHECK(memcmp(&answers, job->expected, sizeof answers) == 0);
    }
    return NULL;
}

static void run_on_threads(void *(*function)(void *), void *argument) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) CHECK(pthread_create(&threads[i], NULL, function, argument) == 0);
    for (int i = 0; i < THREADS; i++) CHECK(pthread_join(threads[i], NULL) == 0);
}

static void threads_share_a_device_and_a_matcher(void) {
    static Shared shared;
    wfagpu_search_options options = WFAGPU_SEARCH_OPTIONS_DEFAULT;
    wfagpu_pattern patterns[PATTERNS];
    options.alphabet = WFAGPU_NUCLEOTIDES;
    for (size_t i = 0; i < sizeof shared.text; i++) shared.text[i] = "ACGT"[random_below(4)];
    for (size_t i = 0; i < PATTERNS; i++)
        patterns[i] = (wfagpu_pattern){shared.text + i * PAIR_LENGTH, PATTERN_LENGTH};
    CHECK(wfagpu_device_open(testing_on_gpu() ? 0 : WFAGPU_DEVICE_CPU, &shared.device, NULL) == WFAGPU_OK);
    CHECK(wfagpu_matcher_open(shared.device, &options, patterns, PATTERNS, &shared.matcher, NULL) ==
          WFAGPU_OK);

    const Answers expected = ask_the_library(&shared);
    CHECK(expected.penalties[1] > 0 && expected.counts[0] > 0 && expected.sum_of_hit_starts > 0);
    run_on_threads(ask_repeatedly, &(Job){&shared, &expected});
    wfagpu_matcher_close(shared.matcher);
    wfagpu_device_close(shared.device);
}

static void *count_without_a_lock(void *count) {
    ++*(int *)count;
    return NULL;
}

static void data_race(void) {
    int count = 0;
    run_on_threads(count_without_a_lock, &count);
}

static const Test TESTS[] = {TEST(threads_share_a_device_and_a_matcher), {0}};
REGISTER_TESTS(TESTS)

/* tests/cli/threads.sh expects ThreadSanitizer to catch this. */
static const Test PLANTED_FAULTS[] = {TEST(data_race), {0}};
REGISTER_PLANTED_FAULTS(PLANTED_FAULTS)
