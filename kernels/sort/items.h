/* Sorts items of any size. They lie one after another in a text: each is the words of its key, a size of four
 * bytes, and that many bytes of payload.
 *
 *     list_items       finds the items whose keys are in a range
 *     fetch_key_word   for each word of the keys, the last first, before a stable sort by that word
 *     measure_items    their sizes in sorted order, to be scanned
 *     gather_items     copies them into that order
 *     find_pages       for a sorted run: the keys and offsets at which reading can start */
#ifndef KERNELS_SORT_ITEMS_H
#define KERNELS_SORT_ITEMS_H

#include "kernels/core/bytes.h"
#include "kernels/deflate/format.h"

enum { MOST_KEY_WORDS = 5 };

/* No two items of a sort have the same key, so their order never depends on which worker added them first. */
typedef struct {
    /* The first is the most significant. Those that a sort does not use are 0. */
    uint64_t words[MOST_KEY_WORDS];
} SortKey;

KERNEL_FUNCTION bool key_before(const SortKey *a, const SortKey *b) {
    for (int i = 0; i < MOST_KEY_WORDS; i++)
        if (a->words[i] != b->words[i]) return a->words[i] < b->words[i];
    return false;
}

typedef struct {
    SortKey low, high; /* the range includes `low`, but not `high` */
} KeyRange;

/* Whole items of a text, few enough for one lane to step through. */
typedef struct {
    uint32_t start, end;
} ItemGroup;
DEFINE_SPAN(ItemGroup, ItemGroup);

typedef struct {
    ByteSpan text;
    int32_t key_words;
    U32Span starts; /* of the listed items in the text */
} ItemList;

KERNEL_FUNCTION uint32_t head_size(int32_t key_words) {
    return (uint32_t)key_words * sizeof(uint64_t) + sizeof(uint32_t);
}

KERNEL_FUNCTION uint64_t key_word_at(const ItemList *list, uint32_t start, int32_t word) {
    return number_at(VIEW_ALL(Byte, list->text), start + (size_t)word * sizeof(uint64_t), sizeof(uint64_t));
}

KERNEL_FUNCTION SortKey key_at(const ItemList *list, uint32_t start) {
    SortKey key;
    for (int i = 0; i < MOST_KEY_WORDS; i++)
        key.words[i] = i < list->key_words ? key_word_at(list, start, i) : 0;
    return key;
}

KERNEL_FUNCTION uint32_t payload_size_at(const ItemList *list, uint32_t start) {
    return (uint32_t)number_at(VIEW_ALL(Byte, list->text), start + (size_t)list->key_words * sizeof(uint64_t),
                               sizeof(uint32_t));
}

typedef struct {
    ItemList list;
    ItemGroupSpan groups;
    KeyRange range;
    U32Span totals; /* of the listed items: their number, and the size of their payloads */
} ListArgs;

KERNEL_FUNCTION void list_items(Team team, const ListArgs *args, uint32_t item) {
    (void)team;
    const ItemGroup group = AT(args->groups, item);
    uint32_t payloads = 0;
    for (uint32_t start = group.start; start < group.end;) {
        const SortKey key = key_at(&args->list, start);
        const uint32_t size = payload_size_at(&args->list, start);
        if (!key_before(&key, &args->range.low) && key_before(&key, &args->range.high)) {
            AT(args->list.starts, atomic_add(&AT(args->totals, 0), 1)) = start;
            payloads += size;
        }
        start += head_size(args->list.key_words) + size;
    }
    atomic_add(&AT(args->totals, 1), payloads);
}

typedef struct {
    ItemList list;
    int32_t word;
    U64Span words;
} KeyWordArgs;

KERNEL_FUNCTION void fetch_key_word(Team team, const KeyWordArgs *args, uint32_t item) {
    (void)team;
    AT(args->words, item) = key_word_at(&args->list, AT(args->list.starts, item), args->word);
}

typedef struct {
    ItemList list;
    uint32_t skipped; /* bytes at each item's start: none, or its head */
    U32Span offsets;  /* in `out` */
    ByteSpan out;
} GatherArgs;

KERNEL_FUNCTION ByteView gathered_part(const GatherArgs *args, uint32_t item) {
    const uint32_t start = AT(args->list.starts, item);
    return VIEW(Byte, args->list.text, start + args->skipped,
                head_size(args->list.key_words) + payload_size_at(&args->list, start) - args->skipped);
}

KERNEL_FUNCTION void measure_items(Team team, const GatherArgs *args, uint32_t item) {
    (void)team;
    AT(args->offsets, item) = (uint32_t)gathered_part(args, item).length;
}

KERNEL_FUNCTION void gather_items(Team team, const GatherArgs *args, uint32_t item) {
    const ByteView from = gathered_part(args, item);
    team_copy(team, VIEW(Byte, args->out, AT(args->offsets, item), from.length), from);
}

/* A run is compressed as BGZF. A page of it is the items that start in one block, except that an item larger
 * than a block is a page by itself. So a block starts at most two. */
typedef struct {
    SortKey key;
    uint32_t offset;
    bool exists;
} PageStart;
DEFINE_SPAN(PageStart, PageStart);

typedef struct {
    GatherArgs gathered;
    PageStartSpan pages; /* two for each block, cleared */
} PageArgs;

KERNEL_FUNCTION void find_pages(Team team, const PageArgs *args, uint32_t item) {
    (void)team;
    const GatherArgs *gathered = &args->gathered;
    const uint32_t offset = AT(gathered->offsets, item), block = offset / BGZF_TEXT_SIZE;
    const bool is_first = item == 0 || AT(gathered->offsets, item - 1) / BGZF_TEXT_SIZE < block;
    if (is_first || gathered_part(gathered, item).length > BGZF_TEXT_SIZE)
        AT(args->pages, 2 * block + !is_first) =
            (PageStart){key_at(&gathered->list, AT(gathered->list.starts, item)), offset, true};
}

#endif
