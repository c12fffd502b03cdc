/* An item is what the sorter sorts: a key, and some bytes that go with it. */
#ifndef SORT_ITEM_H
#define SORT_ITEM_H

#include "base/buffer.h"

enum { KEY_WORDS = 3 };

/* No two items of a sort have the same key, so their order never depends on which thread added them first. */
typedef struct {
    uint64_t words[KEY_WORDS]; /* the first word is the most significant */
} SortKey;

typedef struct {
    SortKey key;
    Text bytes;
} Item;

typedef struct {
    const Item *items;
    size_t count;
} Items;

static inline bool key_before(const SortKey *a, const SortKey *b) {
    for (int i = 0; i < KEY_WORDS; i++)
        if (a->words[i] != b->words[i]) return a->words[i] < b->words[i];
    return false;
}

/* An item's footprint is the memory that it takes, with its bytes. */
static inline size_t footprint_of(size_t item_size) { return sizeof(Item) + item_size; }

/* Returns an item's bytes, and prefetches those of a later item, since sorted items point all over memory. */
static inline Text bytes_with_prefetch(Items sorted, size_t i) {
    enum {
        AHEAD = 4, /* copying this many records hides a cache miss */
        CACHE_LINE = 64,
        /* A short read's whole record; hardware prefetches the rest of a long one. */
        MOST_FETCHED = 8 * CACHE_LINE,
    };
    const Text later = sorted.items[i + AHEAD < sorted.count ? i + AHEAD : i].bytes;
    for (size_t at = 0; at < later.size && at < MOST_FETCHED; at += CACHE_LINE)
        __builtin_prefetch(later.data + at);
    return sorted.items[i].bytes;
}

/* Sorts in linear time, with 44 bytes of workspace for each item. */
MUST_CHECK bool sort_items(Item *items, size_t count, Buffer *workspace, Error *error);

#endif
