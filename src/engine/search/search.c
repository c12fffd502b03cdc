#include "engine/search/search.h"

#include <string.h>

enum {
    STAGE_SIZE = 4 << 20,        /* pinning memory costs more than several copies through it */
    LEAST_BATCH_PATTERNS = 8,    /* in lengths of the longest */
    SCAN_MEMORY_PER_LETTER = 12, /* leaves room for the largest batch that a user can ask for */
};

static DeviceMemory upload_table(Queue *queue, Buffer table, Error *error) {
    const DeviceMemory memory = queue_borrow(queue, table.size);
    const QueueMark mark = queue_mark(queue);
    HostBuffer stage;
    if (!queue_borrow_host(queue, smaller(table.size, STAGE_SIZE), &stage, error)) return memory;
    for (size_t done = 0; done < table.size; done += stage.size) {
        const size_t size = smaller(table.size - done, STAGE_SIZE);
        memcpy(stage.data, table.data + done, size);
        queue_upload(queue, (DeviceMemory){(char *)memory.address + done, size}, stage);
        if (!queue_wait(queue, error)) break;
    }
    queue_recycle_since(queue, mark);
    return memory;
}

#define UPLOAD(Name, table) \
    ((Name##Span){upload_table(matcher->keeper, table, error).address, (table).size / sizeof(Name##Item)})

bool matcher_open(Matcher *matcher, Device *device, const PatternTables *tables, Error *error) {
    *matcher = (Matcher){
        .facts = tables->facts, .traits = device_traits(device), .keeper = queue_open(device, error)};
    if (!matcher->keeper) return false;
    const Buffer codes = {.data = (char *)matcher->facts.codes, .size = sizeof matcher->facts.codes};
    SearchTables *own = &matcher->tables;
    own->rules = tables->facts.rules;
    own->shifts = UPLOAD(Byte, tables->shifts);
    own->keys = UPLOAD(Key, tables->keys);
    own->letters = UPLOAD(U64, tables->letters);
    own->buckets = UPLOAD(U32, tables->buckets);
    own->strands = UPLOAD(Strand, tables->strands);
    own->prefixes = UPLOAD(U32, tables->prefixes);
    own->groups = UPLOAD(Group, tables->groups);
    matcher->codes = UPLOAD(Byte, codes);
    return queue_wait(matcher->keeper, error);
}

void matcher_close(Matcher *matcher) {
    queue_close(matcher->keeper);
    matcher->keeper = NULL;
}

size_t matcher_batch_size(const Matcher *matcher) {
    return larger(fit_batch(matcher->traits, matcher->traits->batch_bytes, SCAN_MEMORY_PER_LETTER),
                  LEAST_BATCH_PATTERNS * (size_t)matcher->facts.longest);
}
