/* A long bisulfite read has one conversion, which its subsequences must share to be seeded. */
#ifndef KERNELS_MAP_LONG_CONVERSION_H
#define KERNELS_MAP_LONG_CONVERSION_H

#include "kernels/map/long/long_batch.h"

KERNEL_FUNCTION void hand_down_conversions(Team team, const LongBatch *args, uint32_t item) {
    const LongRead own = AT(args->long_reads, item);
    const Read read = AT(args->batch.reads, own.read);
    FOR_LANES (team, i, 0, subsequences_in(read.length))
        AT(args->subsequences.reads, own.first_subsequence + (uint32_t)i).conversion = read.conversion;
}

#endif
