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

SpelledStrand spell_strand(const wfagpu_search_options *options, wfagpu_pattern pattern, char strand) {
    const size_t pam = strlen(options->pam);
    SpelledStrand own = {.options = options, .length = pattern.length + pam};
    char plus[sizeof own.letters];
    memcpy(plus + (options->pam_before ? pam : 0), pattern.letters, pattern.length);
    memcpy(plus + (options->pam_before ? 0 : pattern.length), options->pam, pam);
    for (size_t i = 0; i < own.length; i++)
        own.letters[i] = (char)(strand == '-' ? COMPLEMENTS[index_of(plus[own.length - 1 - i])] : plus[i]);
    own.first = (strand == '-') != (options->pam_before != 0) ? pam : 0;
    own.end = own.first + pattern.length;
    return own;
}

bool strand_matches(const SpelledStrand *strand, size_t at, char text) {
    return letters_match(strand->options, strand->letters[at], text);
}

static bool is_separator(const wfagpu_search_options *options, char letter) {
    return letter == '\n' && (options->within_lines || options->alphabet == WFAGPU_NUCLEOTIDES);
}

/* Whether the strand's letters from `first` to `end` are at `text`. */
static bool is_there(const SpelledStrand *strand, size_t first, size_t end, const char *text) {
    for (size_t i = first; i < end; i++)
        if (!strand_matches(strand, i, text[i - first])) return false;
    return true;
}

static bool has_pam(const SpelledStrand *strand, Text span) {
    const size_t after = strand->length - strand->end;
    return span.size >= strand->first + after && is_there(strand, 0, strand->first, span.data) &&
           is_there(strand, strand->end, strand->length, span.data + span.size - after);
}

/* With the span's one bulge, if it has one, before the strand's letter `at`. */
static int mismatches_with_bulge(const SpelledStrand *strand, Text span, size_t at) {
    const size_t skipped = left_of(strand->length, span.size);
    int mismatches = 0;
    for (size_t i = strand->first; i < strand->end && mismatches <= strand->options->mismatches; i++)
        if (i < at || i >= at + skipped)
            mismatches += !strand_matches(strand, i, span.data[i < at ? i : i + span.size - strand->length]);
    return mismatches;
}

static int least_mismatches(const SpelledStrand *strand, Text span) {
    if (span.size == strand->length) return mismatches_with_bulge(strand, span, 0);
    int least = INT32_MAX;
    for (size_t at = strand->first + 1; at + left_of(strand->length, span.size) < strand->end; at++)
        least = min32(least, mismatches_with_bulge(strand, span, at));
    return least;
}

/* `hit` has its pattern and its strand, and the record's position as its start. */
static void add_hit(Buffer *hits, wfagpu_hit hit, size_t start, size_t end, int differences) {
    hit.end = hit.start + end;
    hit.start += start;
    hit.mismatches = differences;
    CHECK(buffer_append(hits, &hit, sizeof hit, &test_error));
}

static void find_with_mismatches(const SpelledStrand *strand, Text record, wfagpu_hit hit, Buffer *hits) {
    const wfagpu_search_options *options = strand->options;
    for (size_t start = 0; start < record.size; start++)
        for (size_t size = strand->length - (size_t)options->rna_bulge;
             size <= strand->length + (size_t)options->dna_bulge && start + size <= record.size; size++) {
            const Text span = {record.data + start, size};
            const int mismatches = has_pam(strand, span) ? least_mismatches(strand, span) : INT32_MAX;
            if (mismatches <= options->mismatches) add_hit(hits, hit, start, start + size, mismatches);
        }
}

/* Of the alignments that reach a cell, the least distance and the latest start with it. */
typedef struct {
    int distance;
    size_t start;
} Reach;

enum { UNREACHED = 1 << 20 };

static Reach better(Reach a, Reach b, int cost) {
    b.distance += cost;
    return b.distance < a.distance || (b.distance == a.distance && b.start > a.start) ? b : a;
}

/* Gives each end of the record's letters its best alignment, with any PAM. */
static void align_to_each_end(const SpelledStrand *strand, Text record, Reach *ends) {
    const size_t rows = strand->end - strand->first, after = strand->length - strand->end;
    Reach column[LONGEST_PATTERN + 1];
    for (size_t i = 0; i <= rows; i++) column[i] = (Reach){UNREACHED, 0};
    for (size_t at = 0; at <= record.size; at++) ends[at] = (Reach){UNREACHED, 0};
    for (size_t at = strand->first; at + after <= record.size; at++) {
        Reach diagonal = column[0];
        const bool may_start = is_there(strand, 0, strand->first, record.data + at - strand->first);
        column[0] = better((Reach){may_start ? 0 : UNREACHED, at - strand->first}, column[0], 1);
        for (size_t i = 1; i <= rows; i++) {
            const Reach left = column[i];
            column[i] = better(better((Reach){UNREACHED, 0}, left, 1), column[i - 1], 1);
            if (at > 0)
                column[i] = better(column[i], diagonal,
                                   !strand_matches(strand, strand->first + i - 1, record.data[at - 1]));
            diagonal = left;
        }
        if (is_there(strand, strand->end, strand->length, record.data + at)) ends[at + after] = column[rows];
    }
}

static void find_with_edits(const SpelledStrand *strand, Text record, wfagpu_hit hit, Buffer *hits) {
    const size_t edits = (size_t)strand->options->edits;
    Reach *ends = calloc(record.size + 1, sizeof *ends);
    if (!ends) abort();
    align_to_each_end(strand, record, ends);
    for (size_t end = 0; end <= record.size; end++) {
        bool is_hit = ends[end].distance <= (int)edits;
        for (size_t other = left_of(end, edits); is_hit && other <= smaller(end + edits, record.size);
             other++)
            is_hit = ends[other].distance >= ends[end].distance;
        if (is_hit) add_hit(hits, hit, ends[end].start, end, ends[end].distance);
    }
    free(ends);
}

static int in_order(const void *first, const void *second) {
    const wfagpu_hit *a = first, *b = second;
    if (a->start != b->start) return a->start < b->start ? -1 : 1;
    if (a->pattern != b->pattern) return a->pattern < b->pattern ? -1 : 1;
    return a->strand != b->strand ? a->strand - b->strand : (int)a->end - (int)b->end;
}

Buffer brute_force(const wfagpu_search_options *options, const wfagpu_pattern *patterns, size_t count,
                   Text text) {
    const char *strands = options->alphabet == WFAGPU_BYTES ? "." : options->forward_only ? "+" : "+-";
    Buffer hits = {0};
    for (size_t first = 0, end = 0; first < text.size; first = ++end) {
        while (end < text.size && !is_separator(options, text.data[end])) end++;
        for (size_t p = 0; p < count; p++)
            for (const char *strand = strands; *strand; strand++) {
                const SpelledStrand own = spell_strand(options, patterns[p], *strand);
                (options->edits > 0 ? find_with_edits : find_with_mismatches)(
                    &own, (Text){text.data + first, end - first},
                    (wfagpu_hit){.start = first, .pattern = p, .strand = *strand}, &hits);
            }
    }
    if (hits.size > 0) qsort(hits.data, hits.size / sizeof(wfagpu_hit), sizeof(wfagpu_hit), in_order);
    return hits;
}

wfagpu_search_options draw_nucleotide_options(void) {
    static const char *const PAMS[] = {"", "", "", "NGG", "r", "NNGRRT"};
    wfagpu_search_options options = WFAGPU_SEARCH_OPTIONS_DEFAULT;
    options.alphabet = WFAGPU_NUCLEOTIDES;
    options.mismatches = random_below(2) ? 0 : (int32_t)random_below(6);
    options.forward_only = random_below(4) == 0;
    snprintf(options.pam, sizeof options.pam, "%s", PAMS[random_below(sizeof PAMS / sizeof *PAMS)]);
    options.pam_before = random_below(3) == 0;
    return options;
}

void allow_gaps(wfagpu_search_options *options) {
    if (options->pam[0] && random_below(2)) {
        options->dna_bulge = (int32_t)random_below(3);
        options->rna_bulge = (int32_t)random_below(3) + !options->dna_bulge;
        return;
    }
    options->mismatches = 0;
    options->edits = 1 + (int32_t)random_below(random_below(8) ? 5 : 40);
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
    const uint32_t gaps = (uint32_t)(options->edits + max32(options->dna_bulge, options->rna_bulge)),
                   differences = (uint32_t)options->mismatches + gaps;
    const size_t length = smaller(differences + 1 + random_below(longest), LONGEST_PATTERN);
    const uint32_t changes = random_below(3) ? 2 * (uint32_t)length / (1 + differences) + 1 : 3;
    for (size_t i = 0, from = random_below((uint32_t)search->length + 1); i < length; i++) {
        if (gaps > 0 && i > 0 && random_below(2 * changes) == 0) from += random_below(2) ? 1 : SIZE_MAX;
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
