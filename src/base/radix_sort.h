/* The host's radix sort. The CPU back end uses it in place of CUB's, and --sort for its keys. */
#ifndef BASE_RADIX_SORT_H
#define BASE_RADIX_SORT_H

#include <stddef.h>
#include <stdint.h>

/* Two parallel arrays. */
typedef struct {
    uint64_t *keys;
    uint32_t *values; /* or NULL */
} KeysAndValues;

/* Sorts fewer than 2^32 keys by their low `key_bits`, and moves each value with its key. Equal keys keep
 * their order. The spare arrays must be as long as the others, and are overwritten. */
void radix_sort(KeysAndValues arrays, KeysAndValues spare, size_t count, int key_bits);

#endif
