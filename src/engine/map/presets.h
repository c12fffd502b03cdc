/* The mapper's parameters, from the user's options. */
#ifndef ENGINE_MAP_PRESETS_H
#define ENGINE_MAP_PRESETS_H

#include "commands/align/options.h"

/* Fails on scores that it cannot work with. */
MUST_CHECK bool check_scores(const AlignOptions *options, Error *error);

/* All but its reference, index and insert size. */
Mapper mapper_for(const AlignOptions *options);

/* Warns if the scores leave room only for shorter gaps than usual. */
void warn_of_narrow_band(const AlignOptions *options);

#endif
