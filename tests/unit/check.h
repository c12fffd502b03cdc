/* The helpers of the tests in tests/unit and tests/engine. A test is a function, and a failed CHECK ends the
 * process. A file of tests ends with its list, and the build finds the file by itself:
 *
 *     static const Test TESTS[] = {TEST(one_thing_holds), TEST(another_holds), {0}};
 *     REGISTER_TESTS(TESTS)
 */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include "base/buffer.h"
#include "base/text.h"
#include "device/device.h"

typedef struct {
    const char *name;
    void (*run)(void);
} Test;

#define TEST(function) \
    { #function, function }

typedef struct Suite {
    const Test *tests; /* ends with an empty entry */
    bool listed;
    struct Suite *next;
} Suite;

void register_suite(Suite *suite);

#define REGISTER_SUITE(tests, listed) \
    __attribute__((constructor)) static void register_##tests(void) { \
        static Suite suite = {tests, listed, NULL}; \
        register_suite(&suite); \
    }
#define REGISTER_TESTS(tests) REGISTER_SUITE(tests, true)

/* A planted fault is meant to fail, so it is left out of the list and runs only when it is named. */
#define REGISTER_PLANTED_FAULTS(faults) REGISTER_SUITE(faults, false)

void check(bool holds, const char *what, const char *file, int line);
void check_equal(int64_t got, int64_t expected, const char *what, const char *file, int line);

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define CHECK_EQUAL(got, expected) check_equal((int64_t)(got), (int64_t)(expected), #got, __FILE__, __LINE__)

/* The Error to pass to calls that should not fail. A failed CHECK prints its message. */
extern Error test_error;

/* The tests run on GPU 0 if the environment has DEVICE=gpu, and else on the CPU. */
bool testing_on_gpu(void);
Device *test_device(void);
Queue *test_queue(void);

/* How many cases a property test should draw: fewer under a sanitizer, and far fewer when every lane is a
 * fiber or FEW_CASES is set. */
int case_count(int usually);

/* Every test draws the same sequence of numbers. */
uint32_t random_below(uint32_t limit);

/* These copy between ordinary memory and the device. */
void upload(DeviceMemory to, const void *from);
const void *download(DeviceMemory from);

/* Packs letters as kernels/core/bases.h describes, into words_for(length) words. */
void pack_letters(const char *letters, int32_t length, uint32_t unknown_code, uint64_t *words);

/* Returns the path of a new file in memory, which lasts until the process ends. */
const char *temporary_file(Text contents);

#endif
