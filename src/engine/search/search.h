/* A set of patterns on a device, and the scans of a text that it can make. */
#ifndef ENGINE_SEARCH_SEARCH_H
#define ENGINE_SEARCH_SEARCH_H

#include "device/device.h"
#include "engine/search/pattern_tables.h"

typedef struct {
    PatternFacts facts;
    const DeviceTraits *traits;
    Queue *keeper; /* of the tables' memory */
    SearchTables tables;
    ByteSpan codes;
} Matcher;

/* The tables may be freed afterwards. Close the matcher even if this fails. */
MUST_CHECK bool matcher_open(Matcher *matcher, Device *device, const PatternTables *tables, Error *error);
void matcher_close(Matcher *matcher);

/* Letters enough for a batch, most of which no other batch needs to see again. */
size_t matcher_batch_size(const Matcher *matcher);

/* Any number of threads may scan at once, each on its own queue. A scan waits for its queue; the
 * caller recycles it. */
typedef struct {
    const Matcher *matcher;
    Queue *queue;
    HostBuffer text;         /* under 2 GiB */
    size_t owned;            /* only hits that start before here count */
    uint32_t child_launches; /* is added to */
} Scan;

/* Adds to each pattern's count. Queues may share the counts. */
MUST_CHECK bool scan_for_counts(Scan *scan, U64Span counts, Error *error);

/* A bit for each letter, from the low ones up. Every marked letter is in a hit, and every line with
 * a hit has one; every text, if hits may cross lines. NULL on an error. */
MUST_CHECK const uint32_t *scan_for_marks(Scan *scan, Error *error);

/* Returns false, with or without an error of its own, to end the scan. */
typedef bool HitSink(void *context, const wfagpu_hit *hit, Error *error);

/* Gives the hits in order, in bounded memory. Their `end` is left for the sink to add. */
MUST_CHECK bool scan_for_hits(Scan *scan, HitSink *sink, void *context, Error *error);

#endif
