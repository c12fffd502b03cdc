/* The collectives of kernels/core/team.h, for every team size, against plain loops. */
#include <stdlib.h>

#include "test_kernels.h"
#include "tests/unit/check.h"

enum { ITEMS = 3, COUNT = 2 * TEAM_BLOCK };

static void check_item(const int32_t *numbers, const NumberFacts *facts, const NumberSummary *summary) {
    int32_t most = INT32_MIN, least = INT32_MAX, sum = 0, odd = 0, negative_hash = 0;
    bool has_zero = false;
    for (int i = 0; i < COUNT; i++) {
        bool repeats = false;
        for (int earlier = 0; earlier < i; earlier++) repeats |= numbers[earlier] == numbers[i];
        sum += numbers[i];
        CHECK_EQUAL(facts[i].sum_so_far, sum);
        CHECK_EQUAL(facts[i].odd_before, odd);
        CHECK_EQUAL(facts[i].repeats, repeats);
        most = max32(most, numbers[i]);
        CHECK_EQUAL(facts[i].most_so_far, most);
        least = min32(least, numbers[i]);
        odd += numbers[i] & 1;
        has_zero |= numbers[i] == 0;
        if (numbers[i] < 0) negative_hash = hash_in_order(negative_hash, i);
    }
    CHECK_EQUAL(summary->most, most);
    CHECK_EQUAL(summary->sum, sum);
    CHECK_EQUAL(summary->odd, odd);
    CHECK_EQUAL(summary->first, numbers[0]);
    CHECK_EQUAL(summary->has_zero, has_zero);
    CHECK_EQUAL(summary->negative_hash, negative_hash);
    CHECK_EQUAL(summary->least_wide, widened_number(least));
    CHECK_EQUAL(summary->most_wide, widened_number(most));
}

/* Only the second item has a zero, in its last warp. */
static void check_collectives(void launch(Queue *, Grid, const CollectiveArgs *)) {
    int32_t numbers[ITEMS * COUNT];
    for (int i = 0; i < ITEMS * COUNT; i++)
        numbers[i] = (1 + (int32_t)random_below(300)) * (random_below(3) ? 1 : -1);
    numbers[2 * COUNT - 5] = 0;
    const CollectiveArgs args = {BORROW(I32, test_queue(), ITEMS * COUNT),
                                 BORROW(NumberFacts, test_queue(), ITEMS * COUNT),
                                 BORROW(NumberSummary, test_queue(), ITEMS), COUNT};
    upload(MEMORY_OF(args.numbers), numbers);
    launch(test_queue(), (Grid){ITEMS, 0}, &args);
    const NumberFacts *facts = download(MEMORY_OF(args.facts));
    const NumberSummary *summaries = download(MEMORY_OF(args.summaries));
    for (int item = 0; item < ITEMS; item++)
        check_item(numbers + item * COUNT, facts + item * COUNT, &summaries[item]);
}

static void collectives_work_in_a_thread(void) { check_collectives(launch_collectives_in_thread); }
static void collectives_work_in_a_warp(void) { check_collectives(launch_collectives_in_warp); }
static void collectives_work_in_a_small_block(void) { check_collectives(launch_collectives_in_small_block); }
static void collectives_work_in_a_block(void) { check_collectives(launch_collectives_in_block); }

static int subwarp_lanes;
static void launch_in_subwarps(Queue *queue, Grid grid, const CollectiveArgs *args) {
    launch_collectives_in_subwarp(queue, grid, subwarp_lanes, args);
}

/* The items' numbers differ, so subwarps of one warp go different ways. */
static void collectives_work_in_every_subwarp(void) {
    for (subwarp_lanes = 1; subwarp_lanes <= TEAM_WARP; subwarp_lanes *= 2)
        check_collectives(launch_in_subwarps);
}

static int32_t count_lanes_with(Misuse misuse) {
    const MisuseArgs args = {BORROW(I32, test_queue(), 1), misuse};
    launch_count_block_lanes(test_queue(), (Grid){1, SCRATCH_SIZE(I32, TEAM_BLOCK)}, &args);
    return *(const int32_t *)download(MEMORY_OF(args.result));
}

static void a_block_has_its_real_number_of_lanes(void) {
    CHECK_EQUAL(count_lanes_with(MISUSE_NONE),
                testing_on_gpu() || getenv("WFAGPU_LANES_SEED") ? TEAM_BLOCK : 1);
}

static const Test TESTS[] = {TEST(collectives_work_in_a_thread),
                             TEST(collectives_work_in_every_subwarp),
                             TEST(collectives_work_in_a_warp),
                             TEST(collectives_work_in_a_small_block),
                             TEST(collectives_work_in_a_block),
                             TEST(a_block_has_its_real_number_of_lanes),
                             {0}};
REGISTER_TESTS(TESTS)

/* tests/cli/safety.sh expects the checker to catch these. */
static void scratch_for_a_warp(void) { count_lanes_with(MISUSE_SCRATCH_FOR_A_WARP); }
static void first_warp_alone(void) { count_lanes_with(MISUSE_FIRST_WARP_ALONE); }
static void different_collectives(void) { count_lanes_with(MISUSE_DIFFERENT_COLLECTIVES); }
static void different_senders(void) { count_lanes_with(MISUSE_DIFFERENT_SENDERS); }

static const Test MISUSES[] = {TEST(scratch_for_a_warp),
                               TEST(first_warp_alone),
                               TEST(different_collectives),
                               TEST(different_senders),
                               {0}};
REGISTER_PLANTED_FAULTS(MISUSES)
