/* Uploads the pattern tables to a device. */
#include "engine/search/search.h"

#include <string.h>

enum {
    STAGING_SIZE = 4 << 20,      /* pinning a whole table costs more than several copies through this much */
    LEAST_OVERLAPS = 8,          /* times the batches' overlap, so that this is a small part */
    SCAN_MEMORY_PER_LETTER = 20, /* bytes; leaves room for a batch of four times the suited size */
};

static DeviceMemory upload_table(Queue *queue, Buffer table, Error *error) {
    const DeviceMemory memory = queue_borrow(queue, table.size);
    const QueueMark mark = queue_mark(queue);
    HostBuffer staging;
    if (!queue_borrow_host(queue, smaller(table.size, STAGING_SIZE), &staging, error)) return memory;
    for (size_t done = 0; done < table.size; done += staging.size) {
        const size_t size = smaller(table.size - done, STAGING_SIZE);
        memcpy(staging.data, table.data + done, size);
        queue_upload(queue, (DeviceMemory){(char *)memory.address + done, size}, staging);
        if (!queue_wait(queue, error)) break;
    }
    queue_recycle_since(queue, mark);
    return memory;
}

#define UPLOAD(Name, table) \
    ((Name##Span){upload_table(matcher->table_queue, table, error).address, \
                  (table).size / sizeof(Name##Item)})

static bool keep_strands(PatternTables *kept, const PatternTables *tables, Error *error) {
    kept->facts = tables->facts;
    return buffer_append(&kept->strands, tables->strands.data, tables->strands.size, error) &&
           (!tables->facts.with_cigars ||
            buffer_append(&kept->letters, tables->letters.data, tables->letters.size, error));
}

bool matcher_open(Matcher *matcher, Device *device, const PatternTables *tables, Error *error) {
    *matcher = (Matcher){
        .facts = tables->facts, .traits = device_traits(device), .table_queue = queue_open(device, error)};
    if (!matcher->table_queue) return false;
    const Buffer codes = {.data = (char *)matcher->facts.codes, .size = sizeof matcher->facts.codes};
    SearchTables *own = &matcher->tables;
    own->params = tables->facts.params;
    own->shifts = UPLOAD(Byte, tables->shifts);
    own->keys = UPLOAD(Key, tables->keys);
    own->letters = UPLOAD(U64, tables->letters);
    own->buckets = UPLOAD(U32, tables->buckets);
    own->strands = UPLOAD(Strand, tables->strands);
    own->prefixes = UPLOAD(U32, tables->prefixes);
    own->groups = UPLOAD(Group, tables->groups);
    own->filters = UPLOAD(StrandFilter, tables->filters);
    own->swept = UPLOAD(U32, tables->swept);
    own->first_strand = tables->facts.first_strand;
    matcher->codes = UPLOAD(Byte, codes);
    return queue_wait(matcher->table_queue, error) && keep_strands(&matcher->on_host, tables, error);
}

void matcher_close(Matcher *matcher) {
    queue_close(matcher->table_queue);
    matcher->table_queue = NULL;
    pattern_tables_free(&matcher->on_host);
}

size_t matcher_batch_size(const Matcher *matcher) {
    return larger(fit_batch(matcher->traits, matcher->traits->batch_bytes, SCAN_MEMORY_PER_LETTER),
                  LEAST_OVERLAPS * (batch_overlap(&matcher->facts) + 1));
}
