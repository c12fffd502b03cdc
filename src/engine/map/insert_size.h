/* The insert size of a library, from the inserts of pairs that map uniquely. */
#ifndef ENGINE_MAP_INSERT_SIZE_H
#define ENGINE_MAP_INSERT_SIZE_H

#include "kernels/map/select/inserts.h"

enum { LONGEST_INSERT = 100000 }; /* over a fosmid library's; mate rescue searches the whole range */

/* The leading reads that are measured. With a fixed number, batch size and threads cannot change the
 * estimate. */
enum { SAMPLE_READS = 16384 };

/* Wide enough for nearly any paired-end library. */
static const InsertSize DEFAULT_INSERT_SIZE = {.mean = 400, .std_dev = 200, .low = 1, .high = 1200};

/* Reorders and overwrites the pairs. Returns false, and leaves `size` alone, if they are too few. */
bool estimate_insert_size(MeasuredPair *pairs, size_t count, InsertSize *size);

#endif
