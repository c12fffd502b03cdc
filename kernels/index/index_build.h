/* Kernels that build the index of index.h.
 *
 * One sort of every sample would need three times the finished index's memory. So samples are first
 * dealt into partitions by their first four bases, and each partition is then sorted alone. Both
 * steps are stable, which leaves equal keys in reference order on every device. */
#ifndef KERNELS_INDEX_INDEX_BUILD_H
#define KERNELS_INDEX_INDEX_BUILD_H

#include "kernels/core/team.h"
#include "kernels/index/index.h"
#include "kernels/index/reference.h"

enum {
    PARTITION_BITS = 8, /* a human partition's sort then takes about 70 MB, and a team's cursors 1 KiB */
    PARTITIONS = 1 << PARTITION_BITS,
    /* A slab is the samples that one team deals; enough to keep the table of counts small. */
    SLAB_SAMPLES = 1 << 15,
};

typedef struct {
    Reference reference;
    Index index;
    U32Span slab_offsets;     /* by partition, then slab: counts, and after a scan, where each goes */
    U32Span partition_starts; /* one more than there are partitions */
    uint32_t samples, slabs, first_slab;
} DealArgs;

KERNEL_FUNCTION size_t deal_scratch_size(void) { return SCRATCH_SIZE(U32, PARTITIONS); }

KERNEL_FUNCTION uint64_t key_of_sample(const Reference *reference, const Index *index, uint32_t sample) {
    const Conversion conversion = !index->converted ? UNCONVERTED : sample % 2 ? G_TO_A : C_TO_T;
    uint64_t bases = 0;
    for (int64_t at = sample_position(index, sample), word = 0; word < 2; word++, at += BASES_PER_WORD)
        bases =
            bases << 32 |
            two_bit_bases(in_three_letters(conversion, bases_at(reference_bases(reference), (uint64_t)at)));
    return key_of(index, bases);
}

KERNEL_FUNCTION int32_t partition_key_bits(const Index *index) {
    return index->prefix_bits + TAIL_BITS - PARTITION_BITS;
}

/* Returns PARTITIONS for a sample that is left out: past the end, or at unknown bases. A plain key's
 * partition shows in its first word. */
KERNEL_FUNCTION uint32_t partition_of(const DealArgs *args, uint32_t sample) {
    const Index *index = &args->index;
    if (sample >= args->samples) return PARTITIONS;
    const uint64_t bases =
        bases_at(reference_bases(&args->reference), (uint64_t)sample_position(index, sample));
    if (has_unknown_bases(bases, index->least_known)) return PARTITIONS;
    return index->converted
               ? (uint32_t)(key_of_sample(&args->reference, index, sample) >> partition_key_bits(index))
               : two_bit_bases(bases) >> (32 - PARTITION_BITS);
}

/* Advances each partition's cursor over a slab's samples, and stores each at its cursor if asked. */
KERNEL_FUNCTION void deal_slab(Team team, const DealArgs *args, uint32_t slab, U32View cursors, bool stores) {
    team_sync(team);
    FOR_ROUNDS (team, i, SLAB_SAMPLES) {
        const uint32_t sample = slab * SLAB_SAMPLES + i, partition = partition_of(args, sample);
        const LaneSet peers = team_match(team, partition);
        const int rank = count_lanes_before(team, peers);
        if (stores && partition < PARTITIONS) AT(args->index.entries, AT(cursors, partition) + rank) = sample;
        team_sync(team);
        if (rank == 0 && partition < PARTITIONS) AT(cursors, partition) += count_lanes(team, peers);
    }
    team_sync(team);
}

KERNEL_FUNCTION void count_samples(Team team, const DealArgs *args, uint32_t item) {
    const uint32_t slab = args->first_slab + item;
    const U32View counts = SCRATCH(U32, &team, PARTITIONS);
    FOR_LANES (team, p, 0, PARTITIONS) AT(counts, p) = 0;
    deal_slab(team, args, slab, counts, false);
    FOR_LANES (team, p, 0, PARTITIONS) AT(args->slab_offsets, p * args->slabs + slab) = AT(counts, p);
}

KERNEL_FUNCTION void deal_samples(Team team, const DealArgs *args, uint32_t item) {
    const uint32_t slab = args->first_slab + item;
    const U32View cursors = SCRATCH(U32, &team, PARTITIONS);
    FOR_LANES (team, p, 0, PARTITIONS) AT(cursors, p) = AT(args->slab_offsets, p * args->slabs + slab);
    deal_slab(team, args, slab, cursors, true);
    if (slab + 1 < args->slabs) return;
    FOR_LANES (team, p, 0, PARTITIONS) AT(args->partition_starts, p + 1) = AT(cursors, p);
}

typedef struct {
    Reference reference;
    Index index;
    U64Span keys; /* without the partition's bits */
    U32Span samples;
    uint32_t partition, first_entry;
} PartitionArgs;

KERNEL_FUNCTION void fetch_keys(Team team, const PartitionArgs *args, uint32_t item) {
    (void)team;
    const uint32_t sample = (uint32_t)AT(args->index.entries, args->first_entry + item);
    AT(args->keys, item) = key_of_sample(&args->reference, &args->index, sample) &
                           UINT64_MAX >> (64 - partition_key_bits(&args->index));
    AT(args->samples, item) = sample;
}

/* Stores a sorted sample, and the start of every bucket that begins with it. One item more than
 * there are samples closes the partition's last buckets. */
KERNEL_FUNCTION void store_entries(Team team, const PartitionArgs *args, uint32_t item) {
    (void)team;
    const uint32_t buckets = 1U << (args->index.prefix_bits - PARTITION_BITS),
                   entry = args->first_entry + item;
    const bool is_sample = item < args->keys.length;
    if (is_sample) AT(args->index.entries, entry) = AT(args->keys, item) << 32 | AT(args->samples, item);
    const uint32_t previous = item > 0 ? prefix_of(AT(args->keys, item - 1)) : 0;
    const uint32_t own = is_sample ? prefix_of(AT(args->keys, item)) : buckets;
    for (uint32_t bucket = previous + 1; bucket <= own; bucket++)
        AT(args->index.bucket_starts, args->partition * buckets + bucket) = entry;
}

#endif
