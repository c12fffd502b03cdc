/* The mapper's parameters, from the user's options. */
#ifndef ALIGN_PRESETS_H
#define ALIGN_PRESETS_H

#include "align/options.h"
#include "kernels/map/batch.h"

/* All but its reference, index and insert size. */
Mapper mapper_for(const AlignOptions *options);

#endif
