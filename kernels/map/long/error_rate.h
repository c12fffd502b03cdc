/* How far a long read may be expected to differ from its locus, by its qualities. */
#ifndef KERNELS_MAP_LONG_ERROR_RATE_H
#define KERNELS_MAP_LONG_ERROR_RATE_H

#include "kernels/map/long/long_batch.h"

/* Qualities that are all the same are placeholders, and say nothing. */
KERNEL_FUNCTION int32_t expected_error_rate(const Mapper *mapper, ByteView qualities) {
    enum { SAMPLES = 512, HIGHEST_COUNTED = 40 }; /* enough to tell 1% from 3%; a better base adds nothing */
    const size_t step = qualities.length / SAMPLES + 1;
    uint32_t counts[HIGHEST_COUNTED + 1] = {0}, samples = 0;
    bool vary = false;
    for (size_t i = 0; i < qualities.length; i += step, samples++) {
        counts[min32(AT(qualities, i), HIGHEST_COUNTED)]++;
        vary |= AT(qualities, i) != AT(qualities, 0);
    }
    if (!vary) return mapper->unknown_error_rate;
    uint64_t errors = 0;
    uint64_t chance = (uint64_t)FRACTION_ONE << 16; /* of an error at each quality: 0.794 times the last */
    for (int quality = 0; quality < HIGHEST_COUNTED; quality++, chance = chance * 794 / 1000)
        errors += counts[quality] * chance;
    return min32(max32((int32_t)(errors / samples >> 16), mapper->least_error_rate), UINT8_MAX);
}

KERNEL_FUNCTION void estimate_error_rates(Team team, const LongBatch *args, uint32_t item) {
    (void)team;
    const Batch *batch = &args->batch;
    Read *read = &AT(batch->reads, AT(args->long_reads, item).read);
    const ByteView qualities = read->has_qualities
                                   ? VIEW(Byte, batch->qualities, read->first_letter, read->length)
                                   : (ByteView){NULL, 0};
    read->error_rate = (uint8_t)expected_error_rate(&batch->mapper, qualities);
}

#endif
