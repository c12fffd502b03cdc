/* Bytes at any alignment: copies, little-endian numbers, and hashes. */
#ifndef KERNELS_CORE_BYTES_H
#define KERNELS_CORE_BYTES_H

#include <string.h>

#include "kernels/core/team.h"

/* Fills `to` from the start of `from`. */
KERNEL_FUNCTION void team_copy(Team team, ByteView to, ByteView from) {
    if (team_size(team) > 1)
        for (size_t i = (size_t)team_lane(team); i < to.length; i += (size_t)team_size(team))
            AT(to, i) = AT(from, i);
    else if (to.length > 0) memcpy(to.items, VIEW(Byte, from, 0, to.length).items, to.length);
}

/* The size is at most 8. */
KERNEL_FUNCTION uint64_t number_at(ByteView bytes, size_t at, size_t size) {
    uint64_t number = 0;
    memcpy(&number, VIEW(Byte, bytes, at, size).items, size);
    return number;
}

KERNEL_FUNCTION void set_number_at(ByteView bytes, size_t at, size_t size, uint64_t number) {
    memcpy(VIEW(Byte, bytes, at, size).items, &number, size);
}

KERNEL_FUNCTION int32_t digits_of(uint32_t number) {
    int32_t digits = 1;
    NOT_UNROLLED
    for (; number >= 10; number /= 10) digits++;
    return digits;
}

/* With zeros in front, if there is room. */
KERNEL_FUNCTION void fill_with_digits(ByteView room, uint32_t number) {
    NOT_UNROLLED
    for (size_t i = room.length; i > 0; number /= 10) AT(room, --i) = (uint8_t)('0' + number % 10);
}

/* A read's name breaks its ties through this, so a change here moves reads among equal alignments. */
KERNEL_FUNCTION uint64_t hash_bytes(ByteView bytes) {
    uint64_t hash = 0, last = 0;
    size_t i = 0;
    for (; i + sizeof hash <= bytes.length; i += sizeof hash)
        hash = mix64(hash ^ number_at(bytes, i, sizeof hash));
    for (; i < bytes.length; i++) last = last << 8 | AT(bytes, i);
    return mix64(hash ^ last);
}

#endif
