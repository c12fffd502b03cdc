/* What is sorted: some bytes under a key. */
#ifndef SORT_ITEM_H
#define SORT_ITEM_H

#include "base/buffer.h"

enum { KEY_WORDS = 3 };

/* No two items of a sort have the same, so their order never depends on who brought them first. */
typedef struct {
    uint64_t words[KEY_WORDS]; /* the first counts most */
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

/* The memory that it takes. */
static inline size_t weight_of(size_t item_size) { return sizeof(Item) + item_size; }

/* Sorted items point all over memory. Whoever goes through them in order should take their bytes by this. */
static inline Text bytes_in_turn(Items sorted, size_t i) {
    enum { AHEAD = 4, CACHE_LINE = 64, MOST_FETCHED = 8 * CACHE_LINE };
    const Text later = sorted.items[i + AHEAD < sorted.count ? i + AHEAD : i].bytes;
    for (size_t at = 0; at < later.size && at < MOST_FETCHED; at += CACHE_LINE)
        __builtin_prefetch(later.data + at);
    return sorted.items[i].bytes;
}

/* Sorts in linear time, with 44 bytes of workspace for each item. */
MUST_CHECK bool sort_items(Item *items, size_t count, Buffer *workspace, Error *error);

#endif
