#include "brute_force.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static const char CODES[] = "ACGTRYSWKMBDHVN", COMPLEMENTS[] = "TGCAYRSWMKVHDBN";
static const char *const BASES_OF[] = {"A",  "C",  "G",   "T",   "AG",  "CT",  "CG",  "AT",
                                       "GT", "AC", "CGT", "AGT", "ACT", "ACG", "ACGT"};

static char normal(char letter) { return (char)(toupper(letter) == 'U' ? 'T' : toupper(letter)); }
static size_t index_of(char code) { return (size_t)(strchr(CODES, normal(code)) - CODES); }

static bool letters_match(const wfagpu_search_options *options, char pattern, char text) {
    if (options->alphabet == WFAGPU_BYTES)
        return options->ignore_case ? tolower((unsigned char)pattern) == tolower((unsigned char)text)
                                    : pattern == text;
    if (!strchr(CODES, normal(text))) return false;
    return normal(pattern) == 'N' || normal(pattern) == normal(text) ||
           strchr(BASES_OF[index_of(pattern)], normal(text));
}

/* Returns -1 if the pattern has no hit there. */
static int mismatches_at(const wfagpu_search_options *options, wfagpu_pattern pattern, bool minus,
                         Text there) {
    int mismatches = 0;
    for (size_t i = 0; i < there.size && mismatches <= options->mismatches; i++) {
        const char letter =
            (char)(i < pattern.length ? pattern.letters[i] : options->pam[i - pattern.length]);
        const char text = there.data[minus ? there.size - 1 - i : i];
        if (text == '\n' && (options->within_lines || options->alphabet == WFAGPU_NUCLEOTIDES)) return -1;
        if (letters_match(options, (char)(minus ? COMPLEMENTS[index_of(letter)] : letter), text)) continue;
        if (i >= pattern.length) return -1;
        mismatches++;
    }
    return mismatches <= options->mismatches ? mismatches : -1;
}

Buffer brute_force(const wfagpu_search_options *options, const wfagpu_pattern *patterns, size_t count,
                   Text text) {
    const char *strands = options->alphabet == WFAGPU_BYTES ? "." : options->forward_only ? "+" : "+-";
    Buffer hits = {0};
    for (size_t start = 0; start < text.size; start++) {
        for (size_t p = 0; p < count; p++) {
            const size_t length = patterns[p].length + strlen(options->pam);
            for (const char *strand = strands; *strand && start + length <= text.size; strand++) {
                const wfagpu_hit hit = {.start = start,
                                        .end = start + length,
                                        .pattern = p,
                                        .mismatches = mismatches_at(options, patterns[p], *strand == '-',
                                                                    (Text){text.data + start, length}),
                                        .strand = *strand};
                CHECK(hit.mismatches < 0 || buffer_append(&hits, &hit, sizeof hit, &test_error));
            }
        }
    }
    return hits;
}

wfagpu_search_options draw_nucleotide_options(void) {
    static const char *const PAMS[] = {"", "", "", "NGG", "r", "NNGRRT"};
    wfagpu_search_options options = WFAGPU_SEARCH_OPTIONS_DEFAULT;
    options.alphabet = WFAGPU_NUCLEOTIDES;
    options.mismatches = random_below(2) ? 0 : (int32_t)random_below(6);
    options.forward_only = random_below(4) == 0;
    snprintf(options.pam, sizeof options.pam, "%s", PAMS[random_below(sizeof PAMS / sizeof *PAMS)]);
    return options;
}

static char draw_letter(const char *letters) { return letters[random_below((uint32_t)strlen(letters))]; }

/* The text is made of segments of fresh letters, and copies of earlier segments, which may overlap into
 * tandem repeats. */
static void draw_text(SearchCase *search, const char *letters) {
    search->length = random_below(8) ? random_below(LONGEST_TEXT) : random_below(20);
    for (size_t at = 0; at < search->length;) {
        const size_t back =
            at > 0 && random_below(2)
                ? 1 + random_below(random_below(2) ? (uint32_t)at : (uint32_t)min64(3, (int64_t)at))
                : 0;
        for (uint32_t left = 1 + random_below(200); left > 0 && at < search->length; left--, at++)
            search->text[at] = (char)(back ? search->text[at - back] : draw_letter(letters));
    }
}

static void draw_pattern(SearchCase *search, size_t p, const char *letters, uint32_t longest) {
    const wfagpu_search_options *options = &search->options;
    const bool nucleotides = options->alphabet == WFAGPU_NUCLEOTIDES, minus = nucleotides && random_below(2);
    const size_t length = (size_t)options->mismatches + 1 + random_below(longest),
                 from = random_below((uint32_t)search->length + 1);
    const uint32_t changes = random_below(3) ? 2 * (uint32_t)length / (1 + options->mismatches) + 1 : 3;
    for (size_t i = 0; i < length; i++) {
        char letter = (char)(from + i < search->length ? search->text[from + i] : '\n');
        if (random_below(changes) == 0) letter = draw_letter(nucleotides ? "ACGTRYSWKMBDHVNNNnu" : letters);
        while (letter == '\n' || (nucleotides && !strchr(CODES, normal(letter))))
            letter = draw_letter(letters);
        search->letters[p][minus ? length - 1 - i : i] =
            (char)(minus ? COMPLEMENTS[index_of(letter)] : letter);
    }
    search->patterns[p] = (wfagpu_pattern){search->letters[p], length};
}

void draw_search(SearchCase *search, const char *letters) {
    static const uint32_t LONGEST[] = {4, 20, 50, LONGEST_PATTERN - 10};
    draw_text(search, letters);
    search->count = 1 + random_below(random_below(2) ? MOST_PATTERNS : 4);
    for (size_t p = 0; p < search->count; p++) draw_pattern(search, p, letters, LONGEST[random_below(4)]);
}
