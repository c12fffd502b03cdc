/* A hit's alignment, worked out on the host by the functions that found it. */
#ifndef ENGINE_SEARCH_HIT_CIGAR_H
#define ENGINE_SEARCH_HIT_CIGAR_H

#include "base/text.h"
#include "engine/search/pattern_tables.h"

/* All zero to begin with. */
typedef struct {
    Buffer codes, scratch, ops;
} CigarWork;

/* `tables` needs only its facts, strands and letters, and `letters` is the hit's part of the text. The CIGAR
 * lasts until the next call. */
MUST_CHECK bool find_hit_cigar(CigarWork *work, const PatternTables *tables, uint32_t strand, Text letters,
                               wfagpu_hit *hit, Error *error);
void cigar_work_free(CigarWork *work);

#endif
