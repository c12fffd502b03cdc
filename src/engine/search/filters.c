#include "engine/search/filters.h"

#include "engine/search/strands.h"

/* The bits below a short pattern's match everything, so that they add no edits. */
static StrandFilter filter_of(const PatternTables *tables, uint32_t strand, uint32_t word) {
    const SearchParams params = tables->facts.params;
    const Range pattern = pattern_region(params, strand, strand_length(tables, strand));
    StrandFilter filter = {{0}};
    for (uint32_t bit = 0; bit < FILTERED_LETTERS; bit++) {
        const uint32_t back = (word + 1) * FILTERED_LETTERS - bit;
        const bool is_before = back > pattern.end - pattern.first;
        const uint8_t code = is_before ? 0 : strand_codes(tables, strand)[pattern.end - back];
        const uint32_t classes = is_before            ? CODE_BASES
                                 : params.nucleotides ? code
                                                      : 1U << class_of_literal(code);
        for (int i = 0; i < LETTER_CLASSES; i++) filter.matches[i] |= (classes >> i & 1) << bit;
    }
    return filter;
}

bool make_filters(PatternTables *tables, Error *error) {
    for (uint32_t strand = 0; strand < strand_count(tables); strand++)
        for (uint32_t word = 0; word < filter_words(tables->facts.params); word++) {
            const StrandFilter filter =
                strand_length(tables, strand) > 0 ? filter_of(tables, strand, word) : (StrandFilter){{0}};
            if (!buffer_append(&tables->filters, &filter, sizeof filter, error)) return false;
        }
    return true;
}
