#include "engine/search/windows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/search/strands.h"

enum {
    ALPHABET_SAMPLE = 1 << 20,   /* letters: ample for the frequencies of 256 byte values */
    EXPANSIONS_BUDGET_BITS = 24, /* log2 of the keys that IUPAC codes may add; they take 330 MB */
    SELECTIVE = 1000,   /* if only one random window in so many is a key, longer windows would gain little */
    CROWDED = 16,       /* if one random window in so many is a key, filtering there costs more than a pass */
    LONG_PIECE = 128,   /* a piece this long is too slow to compare at every position of a repeat */
    MAX_LOAD_BITS = 26, /* limits the table of loads to 64 MiB */
};

typedef struct {
    const PatternTables *tables;
    SearchParams params;
    uint32_t expansion_bits; /* log2 of the expansions that a window may have */
    uint8_t *loads;          /* how many pieces have chosen a window, by the fingerprint of its end */
    uint32_t load_bits, usual_load;
} Planner;

static Window *window_at(const WindowPlan *plan, size_t i) { return (Window *)plan->windows.data + i; }
static size_t window_count(const WindowPlan *plan) { return plan->windows.size / sizeof(Window); }

static double alphabet_of(const PatternTables *tables) {
    double counts[256] = {0}, total = 0, agreeing = 0;
    if (tables->facts.params.nucleotides) return 4;
    for (size_t strand = 0; strand < strand_count(tables) && total < ALPHABET_SAMPLE; strand++) {
        for (uint32_t i = 0; i < strand_length(tables, strand); i++)
            counts[strand_codes(tables, strand)[i]]++;
        total += strand_length(tables, strand);
    }
    for (int code = 0; code < 256; code++) agreeing += counts[code] * counts[code];
    return fmax(2, total * total / agreeing);
}

/* The bits that it takes to say which of its bases a code is. */
static uint32_t ambiguity_bits(const Planner *planner, uint8_t code) {
    static const uint8_t BITS[] = {0, 0, 0, 1, 0, 1, 1, 2, 0, 1, 1, 2, 1, 2, 2, 2};
    return planner->params.nucleotides ? BITS[code & CODE_BASES] : 0;
}

static Range letters_of_piece(const Planner *planner, const Window *window) {
    const uint32_t length = strand_length(planner->tables, window->strand);
    return share_of(pieced_region(planner->params, window->strand, length), (uint32_t)window->piece,
                    pieces_each(planner->params));
}

/* The length of the piece's longest window that has few enough expansions. */
static uint32_t longest_window(const Planner *planner, const Window *window) {
    const uint8_t *codes = strand_codes(planner->tables, window->strand);
    const Range piece = letters_of_piece(planner, window);
    const uint32_t most = planner->params.nucleotides ? MAX_WINDOW : MAX_FINGERPRINT_BITS / LITERAL_BITS;
    uint32_t reach = 0, ambiguity = 0;
    if (!planner->tables->facts.ambiguous) return (uint32_t)min64(most, piece.end - piece.first);
    for (uint32_t first = piece.first, end = first; end < piece.end && reach < most;) {
        ambiguity += ambiguity_bits(planner, codes[end++]);
        while (ambiguity > planner->expansion_bits) ambiguity -= ambiguity_bits(planner, codes[first++]);
        if (end - first > reach) reach = end - first;
    }
    return reach;
}

/* For each letter of the text, in steps of the filter. */
static double sweep_cost(SearchParams params) {
    static const double EACH_BULGE_LENGTH = 0.015; /* so little, as only the PAMs are visited */
    return has_bulges(params) ? EACH_BULGE_LENGTH * (1 + params.dna_bulge + params.rna_bulge)
                              : filter_words(params);
}

/* In a search with gaps, each occurrence of a piece costs a stretch of the filter. Beyond one letter of it
 * for each of the text, it is cheaper to filter all the text once. With many edits the filter at a piece
 * rules out little, and the piece costs a confirmation too. */
static bool is_better_swept(const WindowPlan *plan, const Planner *planner, uint32_t strand) {
    enum {
        PAM_SAVING = 3,           /* about one piece in so many has a PAM in reach */
        MOST_FILTERED_EDITS = 12, /* with more, much random DNA passes for any 32 letters */
        CONFIRMATION_STEPS = 16,  /* times the square of the edits */
    };
    const uint8_t *codes = strand_codes(planner->tables, strand);
    double occurrences = 0;
    for (uint32_t piece = 0; piece < pieces_each(planner->params); piece++) {
        const Window window = {strand, (int32_t)piece, 0, 0};
        const Range letters = letters_of_piece(planner, &window);
        double chance = 1;
        for (uint32_t at = letters.first; at < letters.end && at < letters.first + MAX_WINDOW; at++)
            chance *= (1 << ambiguity_bits(planner, codes[at])) / plan->alphabet;
        occurrences += fmax(chance, pow(plan->alphabet, -(double)longest_window(planner, &window)));
    }
    const double letters =
        fmin(strand_length(planner->tables, strand), FILTERED_LETTERS) + 2.0 * most_drift(planner->params);
    const uint32_t edits = planner->params.edits;
    const double confirmation = edits > MOST_FILTERED_EDITS ? CONFIRMATION_STEPS * edits * edits : 0;
    return occurrences * (letters + confirmation) >
           sweep_cost(planner->params) * (planner->params.pam_length > 0 ? PAM_SAVING : 1);
}

/* Where some piece would match at every position anyway, the strand gets one empty window instead, and so is
 * verified at every position. */
static bool add_pieces(WindowPlan *plan, const Planner *planner, uint32_t strand, Error *error) {
    if (allows_gaps(planner->params) && is_better_swept(plan, planner, strand))
        return buffer_append(&plan->swept, &strand, sizeof strand, error);
    const uint32_t pieces = pieces_each(planner->params);
    const Range region = pieced_region(planner->params, strand, strand_length(planner->tables, strand));
    const uint32_t shortest = (region.end - region.first) / pieces;
    if (pieces > 1 && !allows_gaps(planner->params) && pieces > pow(plan->alphabet, shortest))
        return buffer_append(&plan->windows, &(Window){strand, NO_PIECE, 0, 0}, sizeof(Window), error);
    for (uint32_t piece = 0; piece < pieces; piece++) {
        Window window = {strand, (int32_t)piece, 0, 0};
        window.length = longest_window(planner, &window);
        if (!buffer_append(&plan->windows, &window, sizeof window, error)) return false;
    }
    return true;
}

/* Each group costs a pass over the text, and its shortest piece caps its shifts. So a group takes pieces up
 * to 1.5 times as long as its window; all longer pieces if that window is SELECTIVE; and in a search with
 * gaps, none if it is CROWDED. */
static uint32_t longest_in_group(const WindowPlan *plan, SearchParams params, uint32_t window,
                                 size_t pieces) {
    const double windows_per_key = pow(plan->alphabet, window) / (double)pieces;
    if (windows_per_key >= SELECTIVE) return MAX_WINDOW;
    return allows_gaps(params) && windows_per_key <= CROWDED ? window : window + window / 2;
}

static void group_by_length(const WindowPlan *plan, SearchParams params) {
    size_t reaching[MAX_WINDOW + 1] = {0}, left = window_count(plan);
    uint32_t length_for[MAX_WINDOW + 1] = {0}, next_group = 0, length = 0;
    for (size_t i = 0; i < window_count(plan); i++) reaching[window_at(plan, i)->length]++;
    for (uint32_t reach = 0; reach <= MAX_WINDOW; left -= reaching[reach++]) {
        if (reaching[reach] > 0 && reach >= next_group) {
            length = reach;
            next_group = longest_in_group(plan, params, reach, left) + 1;
        }
        length_for[reach] = length;
    }
    for (size_t i = 0; i < window_count(plan); i++)
        window_at(plan, i)->length = length_for[window_at(plan, i)->length];
}

static bool may_agree(const Planner *planner, uint8_t a, uint8_t b) {
    return planner->params.nucleotides ? (a & b & CODE_BASES) != 0 : a == b;
}

/* The letters to take the window from. If a long piece starts with a tandem repeat, only the letter that
 * breaks the repeat tells the piece from a repeat in the text, so the window must contain that letter. */
static Range distinctive_letters(const Planner *planner, const Window *window) {
    const Range piece = letters_of_piece(planner, window);
    const uint8_t *codes = strand_codes(planner->tables, window->strand), *first = codes + piece.first;
    const uint32_t length = piece.end - piece.first;
    const uint8_t *again = length >= LONG_PIECE ? memmem(first + 1, length - 1, first, window->length) : NULL;
    if (!again) return piece;
    const uint32_t period = (uint32_t)(again - first);
    uint32_t at = piece.first + period, ambiguity = 0;
    while (at < piece.end && may_agree(planner, codes[at], first[(at - piece.first) % period])) at++;
    if (at == piece.end) return piece;
    const Range around = {at + 1 - window->length, (uint32_t)min64(at + window->length, piece.end)};
    for (at = around.first; at < around.end; at++) ambiguity += ambiguity_bits(planner, codes[at]);
    return ambiguity <= planner->expansion_bits ? around : piece;
}

static uint8_t *load_at(const Planner *planner, const Window *window, uint32_t offset) {
    const uint32_t bits = (uint32_t)min64(8 * window->length, MAX_FINGERPRINT_BITS);
    const uint32_t hash = fingerprint(strand_words(planner->tables, window->strand),
                                      8 * (offset + window->length) - bits, bits);
    return &planner->loads[hash >> (32 - planner->load_bits)];
}

/* Chooses the window with the fewest expansions, and on a tie the window that the fewest other pieces
 * have. */
static void choose_offset(const Planner *planner, Window *window) {
    const uint8_t *codes = strand_codes(planner->tables, window->strand);
    const Range letters = distinctive_letters(planner, window);
    uint32_t ambiguity = 0, least = UINT32_MAX;
    window->offset = letters.first;
    if (letters.end - letters.first == window->length) return;
    for (uint32_t at = letters.first; at + 1 < letters.first + window->length; at++)
        ambiguity += ambiguity_bits(planner, codes[at]);
    for (uint32_t at = letters.first; at + window->length <= letters.end && least > planner->usual_load;
         at++) {
        ambiguity += ambiguity_bits(planner, codes[at + window->length - 1]);
        const uint32_t cost = ambiguity << 8 | *load_at(planner, window, at);
        if (cost < least) least = cost, window->offset = at;
        ambiguity -= ambiguity_bits(planner, codes[at]);
    }
    uint8_t *load = load_at(planner, window, window->offset);
    *load += *load < UINT8_MAX;
}

static bool choose_offsets(const WindowPlan *plan, Planner *planner, Error *error) {
    planner->load_bits = (uint32_t)min64(bits_for(window_count(plan)) + 4, MAX_LOAD_BITS);
    planner->usual_load = (uint32_t)(window_count(plan) >> planner->load_bits);
    planner->loads = calloc((size_t)1 << planner->load_bits, 1);
    if (!planner->loads) return fail_out_of_memory(error);
    for (size_t i = 0; i < window_count(plan); i++)
        if (window_at(plan, i)->length > 0) choose_offset(planner, window_at(plan, i));
    free(planner->loads);
    return true;
}

bool plan_windows(WindowPlan *plan, const PatternTables *tables, Error *error) {
    Planner planner = {.tables = tables, .params = tables->facts.params};
    const uint64_t pieces = strand_count(tables) * (uint64_t)pieces_each(planner.params);
    if (pieces > INT32_MAX)
        return fail(error, STATUS_BAD_INPUT,
                    "the patterns' strands times their mismatches or edits are over 2 billion");
    planner.expansion_bits =
        (uint32_t)min32(MAX_EXPANSION_BITS, max32(0, EXPANSIONS_BUDGET_BITS - (int32_t)bits_for(pieces)));
    *plan = (WindowPlan){.alphabet = alphabet_of(tables)};
    for (uint32_t strand = 0; strand < strand_count(tables); strand++)
        if (strand_length(tables, strand) > 0 && !add_pieces(plan, &planner, strand, error)) return false;
    group_by_length(plan, planner.params);
    return choose_offsets(plan, &planner, error);
}
