/* The search engine: finds many patterns in a text that is in memory. This header is all that a caller needs.
 * Build the tables with pattern_tables_build(), open a Matcher with them on each device, and then scan the
 * text a batch at a time. */
#ifndef ENGINE_SEARCH_SEARCH_H
#define ENGINE_SEARCH_SEARCH_H

#include "device/device_text.h"
#include "engine/search/pattern_tables.h"

/* A set of patterns on one device. */
typedef struct {
    PatternFacts facts;
    const DeviceTraits *traits;
    Queue *table_queue; /* owns the tables' device memory */
    SearchTables tables;
    ByteSpan codes;
    PatternTables on_host; /* the facts and strands, and for CIGARs the letters */
} Matcher;

/* The tables may be freed afterwards. Close the matcher even if this fails. */
MUST_CHECK bool matcher_open(Matcher *matcher, Device *device, const PatternTables *tables, Error *error);
void matcher_close(Matcher *matcher);

/* The letters in a batch that suits the device. Batches overlap by batch_overlap(), a small part of
 * this. */
size_t matcher_batch_size(const Matcher *matcher);

/* These give a text for one scan, which changes it. It must be under 2 GiB. */
DeviceText borrow_search_text(Queue *queue, size_t size);
DeviceText upload_search_text(Queue *queue, HostBuffer letters);

/* Any number of threads may scan at once, each on its own queue. A scan ends by waiting for its queue, which
 * the caller then recycles. */
typedef struct {
    const Matcher *matcher;
    Queue *queue;
    DeviceText text;
    /* Only hits that start in here count. The text must have what letters_before_start() and
     * letters_after_start() ask for on either side, or else end there. */
    Range starts;
    const char *letters;     /* a scan for hits with CIGARs sets this to a copy of the text */
    uint32_t child_launches; /* each scan adds its own */
} Scan;

/* Adds to each pattern's count. Queues may share the counts. */
MUST_CHECK bool scan_for_counts(Scan *scan, U64Span counts, Error *error);

/* Returns a bit for each letter, lowest bit first, or NULL on an error. Every marked letter is in a hit, and
 * every line with a hit has a mark. If hits may cross lines, only a text with a hit is sure to have a
 * mark. */
MUST_CHECK const uint32_t *scan_for_marks(Scan *scan, Error *error);

/* A sink takes several hits at once, so that it can overlap its cache misses on their patterns. It returns
 * false, with or without setting an error, to end the scan. */
enum { MOST_HITS_AT_ONCE = 64 };
typedef bool HitSink(void *context, const wfagpu_hit *hits, size_t count, Error *error);

/* Passes the hits to the sink in order, using bounded memory. Host memory that the
 * sink borrows from the queue keeps its contents, as long as it does so only once. */
MUST_CHECK bool scan_for_hits(Scan *scan, HitSink *sink, void *context, Error *error);

#endif
