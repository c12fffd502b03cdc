/* Puts reads on the device as a Batch, and borrows the memory that the kernels need for them. */
#ifndef ENGINE_MAP_UPLOAD_H
#define ENGINE_MAP_UPLOAD_H

#include "engine/map/map.h"

/* The reads of a batch, described in a buffer for upload. */
typedef struct {
    HostBuffer buffer; /* of Read */
    uint32_t count, words, candidate_slots;
    int32_t longest_short_read, most_candidate_slots;
} ReadLayout;

MUST_CHECK bool layout_start(ReadLayout *layout, Queue *queue, size_t reads, Error *error);

/* Gives the read its share of the packed bases and of the candidates. */
void layout_add(ReadLayout *layout, Read read);

/* The batch is ready to be packed and seeded, but has no room for candidates. */
Batch layout_upload(const ReadLayout *layout, const MapWorker *worker, ByteSpan letters);

/* The query as the kernels see it, but for its packed bases. */
Read read_of_query(const Mapper *mapper, const Query *query);

MUST_CHECK bool upload_queries(const MapWorker *worker, QueryBatch queries, Batch *batch, Error *error);

#endif
