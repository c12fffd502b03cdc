/* A read on several threads gives what one thread's would, and announces its parts in order. */
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "io/file/shared_read.h"

enum { FILE_SIZE = (9 << 20) + 123 };

static void follow_part(void *next, const char *part, size_t size) {
    CHECK(part == *(const char **)next);
    *(const char **)next = part + size;
}

static void threads_read_a_file_in_steps_of_any_size(void) {
    char *bytes = malloc(FILE_SIZE), *copy = malloc((size_t)2 * FILE_SIZE);
    CHECK(bytes && copy);
    for (size_t i = 0; i < FILE_SIZE; i++) bytes[i] = (char)mix64(i);
    const char *path = temporary_file((Text){bytes, FILE_SIZE});
    for (int threads = 1; threads < 40; threads *= 3) {
        StoredFile file;
        const char *next = copy;
        CHECK(stored_open(&file, path, &test_error));
        file.threads = threads;
        for (size_t done = 0, asked = 0, got = 0; got == asked; done += got) {
            asked = random_below(2) ? random_below(1000) : random_below(FILE_SIZE / 2);
            CHECK(
                shared_read(&file, (SharedRead){copy + done, asked, follow_part, &next}, &got, &test_error));
            CHECK(next == copy + done + got);
        }
        CHECK(next == copy + FILE_SIZE && memcmp(bytes, copy, FILE_SIZE) == 0);
        hclose_abruptly(file.file);
    }
    free(bytes);
    free(copy);
}

static const Test TESTS[] = {TEST(threads_read_a_file_in_steps_of_any_size), {0}};
REGISTER_TESTS(TESTS)
