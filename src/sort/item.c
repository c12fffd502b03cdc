/* Sorts items by the first word of their keys, then each group of ties by the next word, and so on. The radix
 * sort moves only a word and an index for each item; the items themselves are gathered afterwards. */
#include "sort/item.h"

#include "base/radix_sort.h"

enum { FEW_ITEMS = 64 }; /* insertion sorts these sooner than a radix sort clears and sums its counters */

typedef struct {
    KeysAndValues arrays, spare;
    Item *gathered; /* shares its memory with all arrays but the sorted values */
} Scratch;

_Static_assert(2 * sizeof(uint64_t) + sizeof(uint32_t) <= sizeof(Item),
               "three arrays must fit in `gathered`");

static void sort_by_insertion(Item *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const Item item = items[i];
        size_t to = i;
        for (; to > 0 && key_before(&item.key, &items[to - 1].key); to--) items[to] = items[to - 1];
        items[to] = item;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than a key has words */
static void sort_from_word(Item *items, size_t count, int word, const Scratch *scratch) {
    if (count <= FEW_ITEMS) {
        sort_by_insertion(items, count);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        scratch->arrays.keys[i] = items[i].key.words[word];
        scratch->arrays.values[i] = i;
    }
    radix_sort(scratch->arrays, scratch->spare, count, 64);
    for (size_t i = 0; i < count; i++) scratch->gathered[i] = items[scratch->arrays.values[i]];
    memcpy(items, scratch->gathered, count * sizeof *items);
    for (size_t start = 0, end = 0; word + 1 < KEY_WORDS && start < count; start = end) {
        while (end < count && items[end].key.words[word] == items[start].key.words[word]) end++;
        if (end - start > 1) sort_from_word(items + start, end - start, word + 1, scratch);
    }
}

bool sort_items(Item *items, size_t count, Buffer *workspace, Error *error) {
    if (!buffer_reserve(workspace, count * (sizeof(Item) + sizeof(uint32_t)), error)) return false;
    Item *gathered = (Item *)workspace->data;
    uint64_t *keys = (uint64_t *)workspace->data;
    const Scratch scratch = {.arrays = {keys, (uint32_t *)(gathered + count)},
                             .spare = {keys + count, (uint32_t *)(keys + 2 * count)},
                             .gathered = gathered};
    sort_from_word(items, count, 0, &scratch);
    return true;
}
