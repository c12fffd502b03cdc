/* Builds the tables of kernels/search/filter.h, for a search with gaps. */
#ifndef ENGINE_SEARCH_FILTERS_H
#define ENGINE_SEARCH_FILTERS_H

#include "engine/search/pattern_tables.h"

MUST_CHECK bool make_filters(PatternTables *tables, Error *error);

#endif
