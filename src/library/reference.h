/* What lies behind wfagpu.h's reference. */
#ifndef LIBRARY_REFERENCE_H
#define LIBRARY_REFERENCE_H

#include "engine/map/map.h"
#include "library/handle.h"

struct wfagpu_reference {
    wfagpu_device *device;
    MapOptions options;
    IndexedGenome indexed;
    TracePool trace_pool;
    size_t batch_bases; /* that are mapped at once */
    Buffer names;       /* of the contigs; each ends in NUL */
    Buffer contigs;     /* of wfagpu_contig */
};

/* Builds a finished genome from `source`, and lists its contigs' names. The caller frees both. */
typedef bool LoadGenome(const void *source, Device *device, int threads, Genome *genome, Buffer *names,
                        Error *error);

wfagpu_status open_reference(wfagpu_device *device, const wfagpu_map_options *options, LoadGenome *load,
                             const void *source, wfagpu_reference **reference, wfagpu_error *error);

#endif
