/* The unit tests' few helpers. A test is a function; a failed CHECK ends the process. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include "base/buffer.h"
#include "device/device.h"
#include "io/sam/names.h"

typedef struct {
    const char *name;
    void (*run)(void);
} Test;

#define TEST(function) \
    { #function, function }

/* Each ends with an empty entry. */
extern const Test DEVICE_TESTS[], WFA_TESTS[], PAIRS_TESTS[], INDEX_TESTS[], HOST_TESTS[], READER_TESTS[],
    GZIP_TESTS[], MATCHER_TESTS[], SEARCH_TESTS[], SORT_TESTS[], PLANTED_FAULTS[];

void check(bool holds, const char *what, const char *file, int line);
void check_equal(int64_t got, int64_t expected, const char *what, const char *file, int line);

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define CHECK_EQUAL(got, expected) check_equal((int64_t)(got), (int64_t)(expected), #got, __FILE__, __LINE__)

/* For calls that should not fail. A failed CHECK prints it. */
extern Error test_error;

/* The device that DEVICE names, "gpu" or else the CPU, and a queue on it. */
Device *test_device(void);
Queue *test_queue(void);

/* How many cases a property test should draw: fewer under ASan, and far fewer when every lane is a
 * fiber or FEW_CASES is set. */
int case_count(int usually);

/* Seeded alike for every test. */
uint32_t random_below(uint32_t limit);

/* Copies between ordinary memory and the device. */
void upload(DeviceMemory to, const void *from);
const void *download(DeviceMemory from);

/* Packs as kernels/core/bases.h describes, into words_for(length) words. */
void pack_letters(const char *letters, int32_t length, uint32_t unknown_code, uint64_t *words);

/* Returns the path of a new file, which goes at exit. */
const char *temporary_file(Text contents);

#endif
