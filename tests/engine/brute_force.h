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

/* Adds edits, or with a PAM now and then bulges. */
void allow_gaps(wfagpu_search_options *options);

/* A pattern with its PAM, as it lies along the text. */
typedef struct {
    const wfagpu_search_options *options;
    char letters[LONGEST_PATTERN + sizeof((wfagpu_search_options *)0)->pam];
    size_t length, first, end; /* the last two bound the pattern */
} SpelledStrand;

SpelledStrand spell_strand(const wfagpu_search_options *options, wfagpu_pattern pattern, char strand);
bool strand_matches(const SpelledStrand *strand, size_t at, char text);

/* Returns every hit in order, as a buffer of wfagpu_hit. */
Buffer brute_force(const wfagpu_search_options *options, const wfagpu_pattern *patterns, size_t count,
                   Text text);

#endif
