#include "sort/run.h"

bool cut_into_blocks(Items sorted, size_t block_size, Buffer *blocks, Error *error) {
    for (size_t i = 0; i < sorted.count;) {
        Block block = {.first = sorted.items[i].key, .start = i};
        do {
            block.footprint += (uint32_t)footprint_of(sorted.items[i++].bytes.size);
            block.length++;
        } while (i < sorted.count &&
                 block.footprint + footprint_of(sorted.items[i].bytes.size) <= block_size);
        if (!buffer_append(blocks, &block, sizeof block, error)) return false;
    }
    return true;
}

size_t blocks_before(const Run *run, const SortKey *key) {
    size_t low = 0, high = block_count(run);
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (key_before(&blocks_of(run)[middle].first, key)) low = middle + 1;
        else high = middle;
    }
    return low;
}
