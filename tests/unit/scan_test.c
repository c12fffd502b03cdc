/* A scan reads no memory that it has not written. */
#include "check.h"
#include "engine/search/search.h"

/* The scan's first block, which holds the text's letters, is filled beforehand. Ignoring case, the scan
 * encodes all of that block, and any of the filling that it read would be there still. */
static void a_scan_overwrites_the_spare_bytes_after_its_text(void) {
    enum { FILLING = '#', LENGTH = 4, ROOM = 256 };
    wfagpu_search_options options = WFAGPU_SEARCH_OPTIONS_DEFAULT;
    options.ignore_case = true;
    PatternTables tables;
    Matcher matcher;
    Scan scan = {.matcher = &matcher, .queue = test_queue(), .starts = {0, LENGTH}};
    char filled[ROOM];
    CHECK(pattern_tables_build(&tables, &options, &(wfagpu_pattern){"cg", 2}, 1, &(size_t){0}, &test_error) &&
          matcher_open(&matcher, test_device(), &tables, &test_error));
    const DeviceMemory letters = queue_borrow(scan.queue, letter_words_for(LENGTH) * sizeof(uint64_t));
    CHECK(letters.size <= ROOM);
    upload(letters, memset(filled, FILLING, ROOM));
    CHECK(queue_wait(scan.queue, &test_error));
    queue_recycle(scan.queue);
    HostBuffer text;
    CHECK(queue_borrow_host(scan.queue, LENGTH, &text, &test_error));
    memcpy(text.data, "ACGT", LENGTH);
    scan.text = upload_search_text(scan.queue, text);
    CHECK(scan_for_marks(&scan, &test_error));
    CHECK(!memchr(download(letters), FILLING, letters.size));
    matcher_close(&matcher);
    pattern_tables_free(&tables);
}

static const Test TESTS[] = {TEST(a_scan_overwrites_the_spare_bytes_after_its_text), {0}};
REGISTER_TESTS(TESTS)
