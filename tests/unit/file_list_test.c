/* The check that no output has the name of an input. */
#include "check.h"
#include "io/file/file_list.h"

/* Listing writes nothing, so a folder can stand for the file. */
static void an_input_in_the_root_folder_is_no_output(void) {
    FileList list = {0};
    Error error;
    CHECK(file_list_add_input(&list, "/dev", &test_error));
    CHECK(file_list_add_output(&list, "/dev", &test_error));
    CHECK(!file_list_check(&list, &error));
    CHECK(strcmp(error.message, "/dev: this is both an input and an output") == 0);
    file_list_free(&list);
}

static const Test TESTS[] = {TEST(an_input_in_the_root_folder_is_no_output), {0}};
REGISTER_TESTS(TESTS)
