/* Kernels that only the tests launch. */
#ifndef TESTS_TEST_KERNELS_H
#define TESTS_TEST_KERNELS_H

#include "device/launch.h"
#include "kernels/wfa/extension.h"

enum {
    MAX_CASE_LENGTH = 160,
    CASE_WORDS = MAX_CASE_LENGTH / BASES_PER_WORD + 2,
    CASE_OPS = 2 * MAX_CASE_LENGTH + 2
};

typedef struct {
    uint64_t query[CASE_WORDS], target[CASE_WORDS];
    int32_t query_length, target_length;
    Scoring scoring;
    Goal goal;
    Extension extension;
    int32_t op_count;
    uint32_t ops[CASE_OPS], edits[CASE_OPS];
} ExtensionCase;
DEFINE_SPAN(ExtensionCase, ExtensionCase);

typedef struct {
    ExtensionCaseSpan cases;
    ByteSpan matrix;
} ExtensionArgs;

KERNEL_FUNCTION void extend_cases(Team team, const ExtensionArgs *args, uint32_t item) {
    ExtensionCase *c = &AT(args->cases, item);
    const size_t share = args->matrix.length / args->cases.length;
    const Texts texts = stage_texts(&team, (Flank){{c->query, CASE_WORDS}, 0, c->query_length, false},
                                    (Flank){{c->target, CASE_WORDS}, 0, c->target_length, false});
    const ByteView matrix = VIEW(Byte, args->matrix, item * share, share);
    const Extension extension = extend_to_best_point(team, &c->scoring, texts, c->goal, matrix, INT32_MAX);
    if (!team_leads(team)) return;
    Cigar cigar = {{c->ops, CASE_OPS}, 0};
    trace_extension(&c->scoring, &texts, matrix, extension,
                    (U32View){c->edits, (size_t)most_edits(c->query_length)}, false, &cigar);
    c->extension = extension;
    c->op_count = cigar.count;
}

typedef struct {
    I32Span numbers;
    I64Span results;
} NumberArgs;

/* What the collectives say of one number. */
typedef struct {
    int32_t sum_so_far, most_so_far, odd_before;
    int32_t repeats; /* whether an earlier number is equal */
} NumberFacts;
DEFINE_SPAN(NumberFacts, NumberFacts);

/* What they say of all the numbers. */
typedef struct {
    int32_t most, sum, odd, first, has_zero;
    int32_t negative_hash; /* of the negative numbers' indices, in order */
    int64_t least_wide, most_wide;
} NumberSummary;
DEFINE_SPAN(NumberSummary, NumberSummary);

/* Each item has `count` numbers, a multiple of every team size. */
typedef struct {
    I32Span numbers;
    NumberFactsSpan facts;
    NumberSummarySpan summaries;
    int32_t count;
} CollectiveArgs;

KERNEL_FUNCTION int64_t widened_number(int32_t number) { return (int64_t)number * INT32_MAX; }
KERNEL_FUNCTION int32_t hash_in_order(int32_t hash, int32_t index) { return (hash * 31 + index) % 1000003; }

/* Uses every collective, and gives the same answers with any number of lanes. */
KERNEL_FUNCTION void use_collectives(Team team, const CollectiveArgs *args, uint32_t item) {
    const I32View numbers = VIEW(I32, args->numbers, item * args->count, args->count);
    NumberSummary all = {.most = INT32_MIN, .least_wide = INT64_MAX, .most_wide = INT64_MIN};
    int32_t carried = 0;
    FOR_ROUNDS (team, i, args->count) {
        const int32_t number = AT(numbers, i), round_start = i - team_lane(team);
        const LaneSet odd = team_ballot(team, number & 1), equal = team_match(team, (uint32_t)number);
        NumberFacts facts = {.sum_so_far = carried + team_prefix_sum(team, number),
                             .odd_before = all.odd + count_lanes_before(team, odd),
                             .repeats = count_lanes_before(team, equal) > 0};
        facts.most_so_far = max32(all.most, team_prefix_max(team, number));
        for (int32_t earlier = 0; earlier < round_start; earlier++)
            facts.repeats |= AT(numbers, earlier) == number;
        AT(args->facts, item * args->count + i) = facts;
        carried = (int32_t)team_broadcast(team, facts.sum_so_far, team_size(team) - 1);
        all.most = max32(all.most, team_max(team, number));
        all.sum += team_sum(team, number);
        all.odd += count_lanes(team, odd);
        if (round_start == 0) all.first = team_from_leader(team, number);
        all.has_zero |= team_any(team, number == 0);
        all.least_wide = min64(all.least_wide, team_min64(team, widened_number(number)));
        all.most_wide = max64(all.most_wide, team_max64(team, widened_number(number)));
        LaneSet negative = team_ballot(team, number < 0);
        for (int lane; (lane = take_first_lane(team, &negative)) >= 0;)
            all.negative_hash = hash_in_order(all.negative_hash, round_start + lane);
    }
    if (team_lane(team) == team_size(team) - 1) AT(args->summaries, item) = all;
}

#define DEFINE_COLLECTIVE_KERNEL(name) \
    KERNEL_FUNCTION void name(Team team, const CollectiveArgs *args, uint32_t item) { \
        use_collectives(team, args, item); \
    }
DEFINE_COLLECTIVE_KERNEL(collectives_in_thread)
DEFINE_COLLECTIVE_KERNEL(collectives_in_subwarp)
DEFINE_COLLECTIVE_KERNEL(collectives_in_warp)
DEFINE_COLLECTIVE_KERNEL(collectives_in_small_block)
DEFINE_COLLECTIVE_KERNEL(collectives_in_block)

/* Each of these would go unnoticed if the checker ran a block as one warp. */
typedef enum {
    MISUSE_NONE,
    MISUSE_SCRATCH_FOR_A_WARP,
    MISUSE_FIRST_WARP_ALONE,
    MISUSE_DIFFERENT_COLLECTIVES,
    MISUSE_DIFFERENT_SENDERS,
} Misuse;

typedef struct {
    I32Span result;
    Misuse misuse;
} MisuseArgs;

/* Counts the team's lanes, with the misuse that is asked for. */
KERNEL_FUNCTION void count_block_lanes(Team team, const MisuseArgs *args, uint32_t item) {
    const bool first_warp = team_lane(team) < TEAM_WARP;
    const I32View ones =
        SCRATCH(I32, &team, args->misuse == MISUSE_SCRATCH_FOR_A_WARP ? TEAM_WARP : TEAM_BLOCK);
    AT(ones, team_lane(team)) = 1;
    if (args->misuse == MISUSE_FIRST_WARP_ALONE && !first_warp) return;
    const int32_t one = (int32_t)team_broadcast(team, AT(ones, team_lane(team)),
                                                args->misuse == MISUSE_DIFFERENT_SENDERS && !first_warp);
    const int32_t count = args->misuse == MISUSE_DIFFERENT_COLLECTIVES && !first_warp ? team_max(team, one)
                                                                                      : team_sum(team, one);
    if (team_leads(team)) AT(args->result, item) = count;
}

/* The form that an assembler has got wrong: see unfused(). */
KERNEL_FUNCTION void compare_negated(Team team, const NumberArgs *args, uint32_t item) {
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

#define TEST_KERNELS(KERNEL, SUBWARP_KERNEL) \
    KERNEL(extend_cases, ExtensionArgs, TEAM_WARP) \
    KERNEL(collectives_in_thread, CollectiveArgs, TEAM_THREAD) \
    SUBWARP_KERNEL(collectives_in_subwarp, CollectiveArgs) \
    KERNEL(collectives_in_warp, CollectiveArgs, TEAM_WARP) \
    KERNEL(collectives_in_small_block, CollectiveArgs, TEAM_SMALL_BLOCK) \
    KERNEL(collectives_in_block, CollectiveArgs, TEAM_BLOCK) \
    KERNEL(count_block_lanes, MisuseArgs, TEAM_BLOCK) \
    KERNEL(compare_negated, NumberArgs, TEAM_THREAD) \
    KERNEL(reverse_numbers, ReverseArgs, TEAM_WARP)

TEST_KERNELS(DECLARE_KERNEL, DECLARE_SUBWARP_KERNEL)

#endif
