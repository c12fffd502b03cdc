/* Kernels that only the tests launch. */
#ifndef TESTS_TEST_KERNELS_H
#define TESTS_TEST_KERNELS_H

#include "device/launch.h"
#include "kernels/wfa/extension.h"

enum {
    MAX_CASE_LENGTH = 160,
    CASE_WORDS = MAX_CASE_LENGTH / BASES_PER_WORD + 2,
    CASE_RUNS = 2 * MAX_CASE_LENGTH + 2
};

typedef struct {
    uint64_t query[CASE_WORDS], target[CASE_WORDS];
    int32_t query_length, target_length;
    Scoring scoring;
    Goal goal;
    Extension extension;
    int32_t run_count;
    uint32_t runs[CASE_RUNS], edits[CASE_RUNS];
} ExtensionCase;
DEFINE_SPAN(ExtensionCase, ExtensionCase);

typedef struct {
    ExtensionCaseSpan cases;
    ByteSpan matrix;
} ExtensionArgs;

KERNEL_FUNCTION void extend_cases(Team team, const ExtensionArgs *args, uint32_t item) {
    ExtensionCase *c = &AT(args->cases, item);
    const size_t share = args->matrix.length / args->cases.length;
    const Sequence query = {{c->query, CASE_WORDS}, c->query_length},
                   target = {{c->target, CASE_WORDS}, c->target_length};
    const Texts texts = {query, target, PACKED_BASES};
    const ByteView matrix = VIEW(Byte, args->matrix, item * share, share);
    const Extension extension = extend_to_best_point(team, &c->scoring, texts, c->goal, matrix, INT32_MAX);
    if (!team_leads(team)) return;
    Cigar cigar = {{c->runs, CASE_RUNS}, 0};
    trace_extension(&c->scoring, &texts, matrix, extension,
                    (U32View){c->edits, (size_t)most_edits(c->query_length)}, false, &cigar);
    c->extension = extension;
    c->run_count = cigar.count;
}

typedef struct {
    I32Span numbers;
    I64Span results;
} CollectiveArgs;

enum { COLLECTIVE_RESULTS = 4 };

/* The maximum, the minimum when widened, the sum, and the sum of all prefix sums. */
KERNEL_FUNCTION void reduce_numbers(Team team, const CollectiveArgs *args, uint32_t item) {
    (void)item;
    int32_t most = INT32_MIN, sum = 0, sum_of_sums = 0;
    int64_t least = INT64_MAX;
    FOR_ROUNDS (team, i, (int32_t)args->numbers.length) {
        const int32_t number = AT(args->numbers, i), sum_so_far = sum + team_prefix_sum(team, number);
        most = max32(most, number);
        least = min64(least, (int64_t)number * INT32_MAX);
        sum_of_sums += sum_so_far;
        sum = (int32_t)team_broadcast(team, sum_so_far, team_size(team) - 1);
    }
    most = team_max(team, most);
    least = team_min64(team, least);
    sum_of_sums = team_sum(team, sum_of_sums);
    if (!team_leads(team)) return;
    AT(args->results, 0) = most;
    AT(args->results, 1) = least;
    AT(args->results, 2) = sum;
    AT(args->results, 3) = sum_of_sums;
}

/* The form that an assembler has got wrong: see unfused(). */
KERNEL_FUNCTION void compare_negated(Team team, const CollectiveArgs *args, uint32_t item) {
    (void)team, (void)item;
    const int32_t a = AT(args->numbers, 0), b = AT(args->numbers, 1), c = AT(args->numbers, 2);
    AT(args->results, 0) = max32(max32(-a, b), c);
    AT(args->results, 1) = min32(min32(a, -b), -c);
}

typedef enum { NO_FAULT, OUT_OF_RANGE, MISALIGNED, MISSING_SYNC } Fault;

typedef struct {
    U32Span numbers;
    Fault fault;
} ReverseArgs;

/* Reverses the numbers by way of scratch memory, with the fault that is asked for. */
KERNEL_FUNCTION void reverse_numbers(Team team, const ReverseArgs *args, uint32_t item) {
    (void)item;
    const int32_t count = (int32_t)args->numbers.length;
    const U32View copy = SCRATCH(U32, &team, count);
    U32View numbers = VIEW_ALL(U32, args->numbers);
    if (args->fault == MISALIGNED) numbers.items = (uint32_t *)((uint8_t *)numbers.items + 1);
    FOR_LANES (team, i, 0, count) AT(copy, i) = AT(numbers, i + (args->fault == OUT_OF_RANGE));
    if (args->fault != MISSING_SYNC) team_sync(team);
    FOR_LANES (team, i, 0, count) AT(numbers, i) = AT(copy, count - 1 - i);
}

#define TEST_KERNELS(KERNEL) \
    KERNEL(extend_cases, ExtensionArgs, TEAM_WARP) \
    KERNEL(reduce_numbers, CollectiveArgs, TEAM_WARP) \
    KERNEL(compare_negated, CollectiveArgs, TEAM_THREAD) \
    KERNEL(reverse_numbers, ReverseArgs, TEAM_WARP)

TEST_KERNELS(DECLARE_KERNEL)

#endif
