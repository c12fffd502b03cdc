/* The pipeline, and the insert size. */
#include <sched.h>
#include <string.h>

#include "check.h"
#include "engine/map/insert_size.h"
#include "pipeline/pipeline.h"

enum { WORKERS = 7, BATCHES = 2000, NEVER = -1 };

typedef struct {
    int slots[2 * WORKERS], read, written;
    int failing_read, failing_work, failing_write;
    int last_ordered;
    PipelineState *pipeline;
} Counting;

static bool read_number(void *job, int slot, bool *ended, Error *error) {
    Counting *counting = job;
    *ended = counting->read == BATCHES;
    counting->slots[slot] = counting->read++;
    return counting->slots[slot] != counting->failing_read || fail(error, STATUS_BAD_INPUT, "read");
}

/* Two batches in three enter the ordered section, and one in five waits for its turn to write. */
static bool take_turns(Counting *counting, int slot, Error *error) {
    const int number = counting->slots[slot];
    if (number % 3 > 0) {
        if (!pipeline_enter_ordered(counting->pipeline, slot, error)) return false;
        CHECK_EQUAL(counting->last_ordered + 1 + (number % 3 == 1 && number > 1), number);
        counting->last_ordered = number;
        pipeline_leave_ordered(counting->pipeline, slot);
    }
    if (number % 5 > 0) return true;
    if (!pipeline_await_writing(counting->pipeline, slot, error)) return false;
    CHECK_EQUAL(counting->written, number);
    return true;
}

static bool work_unevenly(void *job, int slot, int worker, Error *error) {
    Counting *counting = job;
    CHECK(worker >= 0 && worker < WORKERS);
    for (uint64_t turns = mix64((uint64_t)counting->slots[slot]) % 4; turns > 0; turns--) sched_yield();
    return take_turns(counting, slot, error) &&
           (counting->slots[slot] != counting->failing_work || fail(error, STATUS_BAD_INPUT, "work"));
}

static bool write_number(void *job, int slot, Error *error) {
    Counting *counting = job;
    CHECK_EQUAL(counting->slots[slot], counting->written);
    if (counting->written == counting->failing_write) return fail(error, STATUS_SYSTEM, "write");
    counting->written++;
    return true;
}

static void check_pipeline(int failing_read, int failing_work, int failing_write, int written,
                           const char *message) {
    Counting counting = {
        .failing_read = failing_read, .failing_work = failing_work, .failing_write = failing_write};
    Error error = {0};
    CHECK_EQUAL(pipeline_run(&(Pipeline){.job = &counting,
                                         .workers = WORKERS,
                                         .read = read_number,
                                         .work = work_unevenly,
                                         .write = write_number,
                                         .running = &counting.pipeline},
                             &error),
                message[0] == '\0');
    CHECK_EQUAL(counting.written, written);
    CHECK(strcmp(error.message, message) == 0);
}

static void pipeline_writes_in_order(void) { check_pipeline(NEVER, NEVER, NEVER, BATCHES, ""); }

static void pipeline_reports_the_earliest_failure(void) {
    check_pipeline(100, NEVER, NEVER, 100, "read");
    check_pipeline(103, 101, 102, 101, "work");
    check_pipeline(103, 102, 101, 101, "write");
    check_pipeline(0, NEVER, NEVER, 0, "read");
}

enum { INSERTS = 1000 };

/* The sum of three uniform numbers: mean 300, standard deviation 50. */
static int32_t draw_insert(void) {
    return 150 + (int32_t)(random_below(101) + random_below(101) + random_below(101));
}

static MeasuredPair anywhere(int32_t insert) { return (MeasuredPair){random_below(1000000), insert}; }

static void insert_size_ignores_outliers(void) {
    MeasuredPair pairs[INSERTS];
    InsertSize size;
    for (int i = 0; i < INSERTS; i++)
        pairs[i] = anywhere(i % 20 == 0   ? 9000
                            : i % 20 == 1 ? NO_INSERT
                            : i % 20 == 2 ? -300
                                          : draw_insert());
    CHECK(estimate_insert_size(pairs, INSERTS, &size));
    CHECK(size.mean >= 295 && size.mean <= 305 && size.std_dev >= 46 && size.std_dev <= 54);
    CHECK(size.low == 1 && size.high >= 500 && size.high <= 600);
}

static void insert_window_covers_a_second_amplicon(void) {
    MeasuredPair pairs[INSERTS];
    InsertSize size;
    for (int i = 0; i < INSERTS; i++)
        pairs[i] = i % 10 ? (MeasuredPair){1000, 200} : (MeasuredPair){5000, 900};
    CHECK(estimate_insert_size(pairs, INSERTS, &size));
    CHECK(size.mean == 200 && size.std_dev > 0 && size.high > 900);
}

static void mate_pair_libraries_face_outwards(void) {
    MeasuredPair pairs[INSERTS];
    InsertSize size;
    for (int i = 0; i < INSERTS; i++) pairs[i] = anywhere(-2700 - draw_insert());
    CHECK(estimate_insert_size(pairs, INSERTS, &size));
    CHECK(size.low < -3150 && size.high <= 0 && size.mean > -3010 && size.mean < -2990);
    CHECK(!estimate_insert_size(pairs, 5, &size));
}

static const Test TESTS[] = {
    TEST(pipeline_writes_in_order),          TEST(pipeline_reports_the_earliest_failure),
    TEST(insert_size_ignores_outliers),      TEST(insert_window_covers_a_second_amplicon),
    TEST(mate_pair_libraries_face_outwards), {0},
};
REGISTER_TESTS(TESTS)
