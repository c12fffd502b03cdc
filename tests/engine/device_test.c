#include <stdlib.h>
#include <string.h>

#include "device/device_set.h"
#include "device/state.h"
#include "test_kernels.h"
#include "tests/unit/check.h"

static void scan_sums_what_comes_before(void) {
    enum { COUNT = 5000 };
    uint32_t numbers[COUNT], sum = 0;
    for (int i = 0; i < COUNT; i++) numbers[i] = random_below(1000);
    const U32Span span = BORROW(U32, test_queue(), COUNT);
    upload(MEMORY_OF(span), numbers);
    queue_scan(test_queue(), span);
    const uint32_t *sums = download(MEMORY_OF(span));
    for (int i = 0; i < COUNT; sum += numbers[i++]) CHECK_EQUAL(sums[i], sum);
}

static void check_sort(uint32_t count, int bits) {
    static uint64_t keys[20000];
    static uint32_t values[20000];
    const uint64_t mask = ((uint64_t)1 << bits) - 1;
    for (uint32_t i = 0; i < count; i++) keys[values[i] = i] = mix64(random_below(count));
    const U64Span key_span = BORROW(U64, test_queue(), count);
    const U32Span value_span = BORROW(U32, test_queue(), count);
    upload(MEMORY_OF(key_span), keys);
    upload(MEMORY_OF(value_span), values);
    queue_sort(test_queue(), key_span, value_span, bits);
    const uint64_t *sorted = download(MEMORY_OF(key_span));
    const uint32_t *moved = download(MEMORY_OF(value_span));
    for (uint32_t i = 0; i < count; i++) CHECK(sorted[i] == keys[moved[i]]);
    for (uint32_t i = 1; i < count; i++)
        CHECK((sorted[i - 1] & mask) < (sorted[i] & mask) ||
              ((sorted[i - 1] & mask) == (sorted[i] & mask) && moved[i - 1] < moved[i]));
    upload(MEMORY_OF(key_span), keys);
    queue_sort_keys(test_queue(), key_span, bits);
    const uint64_t *sorted_alone = download(MEMORY_OF(key_span));
    for (uint32_t i = 0; i < count; i++) CHECK(sorted_alone[i] == sorted[i]);
    queue_recycle(test_queue());
}

static void sort_is_stable_on_the_low_bits(void) {
    for (int bits = 3; bits < 60; bits += 8) {
        check_sort(0, bits);
        check_sort(1 + random_below(20000), bits);
    }
}

static void min_and_max_keep_a_minus(void) {
    const int32_t numbers[] = {30, -7, -5};
    const NumberArgs args = {BORROW(I32, test_queue(), 3), BORROW(I64, test_queue(), 2)};
    upload(MEMORY_OF(args.numbers), numbers);
    launch_compare_negated(test_queue(), (Grid){1, 0}, &args);
    const int64_t *results = download(MEMORY_OF(args.results));
    CHECK_EQUAL(results[0], -5);
    CHECK_EQUAL(results[1], 5);
}

static void a_small_device_does_not_hold_back_the_others(void) {
    DeviceSet set;
    int workers[3] = {0};
    CHECK(device_set_open(&set, &(DeviceChoice){{DEVICE_CPU, DEVICE_CPU, DEVICE_CPU}, 3}, &test_error));
    set.devices[1]->room = 150 << 20;
    device_set_share_memory(&set, 17, 0);
    CHECK_EQUAL(set.traits.workers, 17);
    for (int worker = 0; worker < 17; worker++) workers[device_of_worker(&set, worker)]++;
    CHECK(workers[0] == 8 && workers[1] == 2 && workers[2] == 7);
    device_set_close(&set);
}

static bool borrow_part_of_a_slab(void *queue, Error *error) {
    queue_borrow(queue, 100000);
    return queue_wait(queue, error);
}

/* The CPU's memory is dealt out as a GPU's is, here in slabs of 256 KiB. The last block needs most of one. */
static void a_full_device_reuses_what_a_finished_attempt_borrowed(void) {
    Device *device = device_open(DEVICE_CPU, &test_error);
    CHECK(device);
    device->traits.is_host = device->shuns_slabs = false;
    device->room = 32 << 20;
    Queue *busy = queue_open(device, &test_error), *resting = queue_open(device, &test_error);
    CHECK(busy && resting && queue_borrow(busy, 1000).address);
    CHECK(queue_attempt(resting, borrow_part_of_a_slab, resting, &test_error));
    CHECK(queue_allocate(busy, device->room - device->memory).address);
    CHECK(queue_borrow(busy, 180000).address && queue_wait(busy, &test_error));
    queue_close(busy);
    queue_close(resting);
    device_close(device);
}

static void an_error_stays_with_its_queue(void) {
    Error error;
    HostBuffer small;
    const U32Span span = BORROW(U32, test_queue(), 100);
    CHECK(queue_borrow_host(test_queue(), 10, &small, &test_error));
    queue_upload(test_queue(), MEMORY_OF(span), small);
    queue_clear(test_queue(), MEMORY_OF(span));
    CHECK(!queue_wait(test_queue(), &error));
    CHECK(error.status == STATUS_SYSTEM && strstr(error.message, "overruns"));
    CHECK(!queue_fetch(test_queue(), MEMORY_OF(span), &error));
}

static void reverse_with(Fault fault) {
    enum { COUNT = 100 };
    uint32_t numbers[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) numbers[i] = i;
    const ReverseArgs args = {BORROW(U32, test_queue(), COUNT), fault};
    upload(MEMORY_OF(args.numbers), numbers);
    launch_reverse_numbers(test_queue(), (Grid){1, SCRATCH_SIZE(U32, COUNT)}, &args);
    const uint32_t *reversed = download(MEMORY_OF(args.numbers));
    for (int i = 0; i < COUNT; i++) CHECK_EQUAL(reversed[i], COUNT - 1 - i);
}

static void lanes_share_scratch_memory(void) { reverse_with(NO_FAULT); }
static void out_of_range(void) { reverse_with(OUT_OF_RANGE); }
static void misaligned(void) { reverse_with(MISALIGNED); }
static void missing_sync(void) { reverse_with(MISSING_SYNC); }

static const Test TESTS[] = {
    TEST(scan_sums_what_comes_before),
    TEST(sort_is_stable_on_the_low_bits),
    TEST(min_and_max_keep_a_minus),
    TEST(a_small_device_does_not_hold_back_the_others),
    TEST(a_full_device_reuses_what_a_finished_attempt_borrowed),
    TEST(an_error_stays_with_its_queue),
    TEST(lanes_share_scratch_memory),
    {0},
};
REGISTER_TESTS(TESTS)

/* tests/cli/safety.sh expects these to be caught. */
static const Test PLANTED_FAULTS[] = {TEST(out_of_range), TEST(misaligned), TEST(missing_sync), {0}};
REGISTER_PLANTED_FAULTS(PLANTED_FAULTS)
