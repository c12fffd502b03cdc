/* Random searches, and their hits by the slow, obvious method. */
#ifndef TESTS_BRUTE_FORCE_H
#define TESTS_BRUTE_FORCE_H

#include "tests/unit/check.h"
#include "wfagpu.h"

enum { MOST_PATTERNS = 40, LONGEST_PATTERN = 300, LONGEST_TEXT = 1500 };

typedef struct {
    wfagpu_search_options options;
    char text[LONGEST_TEXT];
    size_t length;
    char letters[MOST_PATTERNS][LONGEST_PATTERN];
    wfagpu_pattern patterns[MOST_PATTERNS];
    size_t count;
} SearchCase;

/* Draws a text from `letters`, and then patterns that nearly match parts of it. The options must be set. */
void draw_search(SearchCase *search, const char *letters);

/* Options for nucleotides, with mismatches, a PAM and one strand now and then. */
wfagpu_search_options draw_nucleotide_options(void);

/* Returns every hit in order, as a buffer of wfagpu_hit. */
Buffer brute_force(const wfagpu_search_options *options, const wfagpu_pattern *patterns, size_t count,
                   Text text);

#endif
