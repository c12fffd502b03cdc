/* Gzip's CRC-32, by a team. A CRC is the remainder of a polynomial, so lanes can sum parts of a text by
 * themselves: each multiplies its remainder by x for every bit after its part. */
#ifndef KERNELS_DEFLATE_CRC_H
#define KERNELS_DEFLATE_CRC_H

#include "kernels/core/team.h"

/* A remainder has the coefficient of x^0 in its highest bit. */
#define CRC_POLYNOMIAL 0xedb88320U
#define CRC_ONE (1U << 31)
#define CRC_X_TO_THE_8 (CRC_ONE >> 8)

enum { BYTE_VALUES = 256, CRC_SCRATCH = (BYTE_VALUES + 2) * sizeof(uint32_t) };

KERNEL_FUNCTION uint32_t times_x(uint32_t remainder) {
    return remainder >> 1 ^ (remainder & 1 ? CRC_POLYNOMIAL : 0);
}

KERNEL_FUNCTION uint32_t multiply_remainders(uint32_t a, uint32_t b) {
    uint32_t product = 0;
    for (; a != 0; a <<= 1, b = times_x(b)) product ^= a >> 31 ? b : 0;
    return product;
}

/* What a part's CRC adds to that of the whole, if so many bytes follow the part. */
KERNEL_FUNCTION uint32_t crc_before(uint32_t crc, uint32_t bytes) {
    for (uint32_t power = CRC_X_TO_THE_8; bytes > 0; bytes >>= 1, power = multiply_remainders(power, power))
        if (bytes & 1) crc = multiply_remainders(power, crc);
    return crc;
}

KERNEL_FUNCTION uint32_t team_crc(Team team, ByteView text) {
    const U32View table = SCRATCH(U32, &team, BYTE_VALUES), sum = SCRATCH(U32, &team, 1);
    FOR_LANES (team, byte, 0, BYTE_VALUES)
        AT(table, byte) = multiply_remainders(CRC_X_TO_THE_8, (uint32_t)byte);
    if (team_leads(team)) AT(sum, 0) = 0;
    team_sync(team);
    const size_t first = text.length * (size_t)team_lane(team) / (size_t)team_size(team),
                 end = text.length * (size_t)(team_lane(team) + 1) / (size_t)team_size(team);
    uint32_t crc = UINT32_MAX;
    for (size_t i = first; i < end; i++) crc = crc >> 8 ^ AT(table, (crc ^ AT(text, i)) % BYTE_VALUES);
    atomic_xor(&AT(sum, 0), crc_before(~crc, (uint32_t)(text.length - end)));
    team_sync(team);
    crc = AT(sum, 0);
    team_sync(team);
    return crc;
}

#endif
