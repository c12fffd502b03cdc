/* Letters of any alphabet, a byte each, in order, in words that leave room to read past the end. */
#ifndef KERNELS_CORE_LETTERS_H
#define KERNELS_CORE_LETTERS_H

#include "kernels/core/span.h"

KERNEL_FUNCTION int32_t words_for_letters(int32_t length) { return length / 8 + 3; }

/* A probe is as many letters as the machine compares cheapest, the first in the low bits. Most
 * diagonals differ at once, so on a GPU a 32-bit funnel shift beats longer words. */
#ifdef __CUDACC__

typedef uint32_t Probe;

KERNEL_FUNCTION Probe probe_at(U64View words, uint32_t position) {
    const U32View halves = {(uint32_t *)words.items, 2 * words.length};
    const U32View two = VIEW(U32, halves, position / 4, 2);
    return __funnelshift_r(AT(two, 0), AT(two, 1), position * 8);
}

KERNEL_FUNCTION uint32_t equal_letters(Probe differ) { return (uint32_t)__clz((int)__brev(differ)) / 8; }

#else

#include <endian.h>
#include <string.h>

typedef uint64_t Probe;

KERNEL_FUNCTION Probe probe_at(U64View words, uint32_t position) {
    const ByteView bytes = {(uint8_t *)words.items, 8 * words.length};
    Probe probe = 0;
    memcpy(&probe, VIEW(Byte, bytes, position, sizeof probe).items, sizeof probe);
    return le64toh(probe);
}

KERNEL_FUNCTION uint32_t equal_letters(Probe differ) { return (uint32_t)trailing_zeros(differ) / 8; }

#endif

/* How many letters agree from the two positions on, up to `limit`. */
KERNEL_FUNCTION int32_t count_equal_letters(U64View a, uint32_t in_a, U64View b, uint32_t in_b,
                                            int32_t limit) {
    for (uint32_t count = 0;; count += sizeof(Probe)) {
        const Probe differ = probe_at(a, in_a + count) ^ probe_at(b, in_b + count);
        if (differ || count >= (uint32_t)limit) return min32((int32_t)(count + equal_letters(differ)), limit);
    }
}

/* The same, where a match that is longer than one probe is likely to be long. Several probes' loads then
 * overlap. */
KERNEL_FUNCTION int32_t count_many_equal_letters(U64View a, uint32_t in_a, U64View b, uint32_t in_b,
                                                 int32_t limit) {
    enum { AT_ONCE = 16 }; /* letters; as many as words_for_letters() leaves room for */
    const Probe first = probe_at(a, in_a) ^ probe_at(b, in_b);
    if (first) return min32((int32_t)equal_letters(first), limit);
    NOT_UNROLLED
    for (uint32_t count = sizeof(Probe); count < (uint32_t)limit; count += AT_ONCE) {
        uint32_t equal = 0;
        for (uint32_t end = AT_ONCE; end > 0; end -= (uint32_t)sizeof(Probe)) {
            const uint32_t at = count + end - (uint32_t)sizeof(Probe);
            const Probe differ = probe_at(a, in_a + at) ^ probe_at(b, in_b + at);
            equal = differ ? equal_letters(differ) : equal + (uint32_t)sizeof(Probe);
        }
        if (equal < AT_ONCE) return min32((int32_t)(count + equal), limit);
    }
    return limit;
}

#endif
