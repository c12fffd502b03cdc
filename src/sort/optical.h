/* Counts the optical duplicates among pairs that are duplicates of each other, as Picard does. Two pairs are
 * close if they have one read group, tile and first mate's strand, and neither x nor y differs by more than
 * the distance. All but one of each chain of close pairs are optical. */
#ifndef SORT_OPTICAL_H
#define SORT_OPTICAL_H

#include "base/buffer.h"
#include "kernels/sort/duplicates.h"

enum { LARGEST_OPTICAL_SET = 300000 }; /* Picard counts none in a larger one */

MUST_CHECK bool count_optical(SignatureView set, int distance, Buffer *scratch, uint64_t *count,
                              Error *error);

#endif
