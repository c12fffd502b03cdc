/* Encodes each pattern, with its PAM, as one or two strands of the codes in kernels/search/text.h. */
#ifndef ENGINE_SEARCH_STRANDS_H
#define ENGINE_SEARCH_STRANDS_H

#include "engine/search/pattern_tables.h"

/* Checks options and patterns, and fills in the tables' params, codes, strands and letters. */
MUST_CHECK bool make_strands(PatternTables *tables, const wfagpu_search_options *options,
                             const wfagpu_pattern *patterns, size_t count, size_t *bad_pattern, Error *error);

static inline size_t strand_count(const PatternTables *tables) {
    return tables->strands.size / sizeof(Strand);
}

static inline uint32_t strand_length(const PatternTables *tables, size_t strand) {
    return ((const Strand *)tables->strands.data)[strand].length;
}

static inline U64View strand_words(const PatternTables *tables, size_t strand) {
    const Strand own = ((const Strand *)tables->strands.data)[strand];
    return (U64View){(uint64_t *)tables->letters.data + own.first_word,
                     (size_t)words_for_letters((int32_t)own.length)};
}

static inline const uint8_t *strand_codes(const PatternTables *tables, size_t strand) {
    return (const uint8_t *)strand_words(tables, strand).items;
}

#endif
