/* Each pattern's count of hits, kept on the device until it is printed. */
#ifndef SEARCH_TALLY_H
#define SEARCH_TALLY_H

#include "io/output.h"
#include "search/pattern_set.h"

/* Workers share copies, as many as are cheap, so that cores seldom contend for a count. */
typedef struct {
    Queue *queue;
    size_t patterns, copies;
    U64Span counts;
} Tally;

/* Close it even if this fails. */
MUST_CHECK bool tally_open(Tally *tally, Device *device, size_t patterns, int workers, Error *error);
void tally_close(Tally *tally);

U64Span tally_of_worker(const Tally *tally, int worker);

/* Writes a line for each of the set's patterns, and starts again from zero. `file` is a last column, or NULL.
 */
MUST_CHECK bool tally_write(const Tally *tally, const PatternSet *set, const char *file, Output *output,
                            Error *error);

#endif
