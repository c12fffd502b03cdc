/* Arithmetic on sizes, which cannot go below zero. */
#ifndef BASE_SIZES_H
#define BASE_SIZES_H

#include <stddef.h>
#include <stdint.h>

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t larger(size_t a, size_t b) { return a > b ? a : b; }
static inline size_t within(size_t size, size_t least, size_t most) {
    return smaller(larger(size, least), most);
}
static inline size_t left_of(size_t size, size_t taken) { return size - smaller(taken, size); }

/* For qsort(): negative, zero or positive. */
static inline int order_of(int64_t a, int64_t b) { return (a > b) - (a < b); }

#endif
