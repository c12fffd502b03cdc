/* A least-significant-digit radix sort. It skips the bits in which all keys agree. */
#include "base/radix_sort.h"

#include <string.h>

#include "kernels/core/portable.h"

enum {
    DIGIT_BITS = 11, /* wider digits take fewer passes, but these counters (8 KiB) stay in the L1 cache */
    DIGITS = 1 << DIGIT_BITS,
};

static uint64_t differing_bits(const uint64_t *keys, size_t count) {
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++) differing |= keys[i] ^ keys[0];
    return differing;
}

static void sort_by_digit(KeysAndValues from, KeysAndValues to, size_t count, int shift, uint64_t mask) {
    uint32_t next[DIGITS] = {0};
    for (size_t i = 0; i < count; i++) next[from.keys[i] >> shift & mask]++;
    for (uint32_t digit = 0, start = 0; digit <= mask; digit++) {
        const uint32_t keys_with_digit = next[digit];
        next[digit] = start;
        start += keys_with_digit;
    }
    for (size_t i = 0; i < count; i++) {
        const uint64_t key = from.keys[i];
        const uint32_t at = next[key >> shift & mask]++;
        to.keys[at] = key;
        if (from.values) to.values[at] = from.values[i];
    }
}

void radix_sort(KeysAndValues arrays, KeysAndValues spare, size_t count, int key_bits) {
    uint64_t unsorted_bits = differing_bits(arrays.keys, count);
    if (key_bits < 64) unsorted_bits &= ((uint64_t)1 << key_bits) - 1;
    KeysAndValues from = arrays, to = {spare.keys, arrays.values ? spare.values : NULL};
    while (unsorted_bits) {
        const int shift = trailing_zeros(unsorted_bits);
        const uint64_t mask = unsorted_bits >> shift & (DIGITS - 1);
        sort_by_digit(from, to, count, shift, mask);
        unsorted_bits ^= mask << shift;
        const KeysAndValues sorted = to;
        to = from;
        from = sorted;
    }
    if (from.keys == arrays.keys) return;
    memcpy(arrays.keys, from.keys, count * sizeof *arrays.keys);
    if (arrays.values) memcpy(arrays.values, from.values, count * sizeof *arrays.values);
}
