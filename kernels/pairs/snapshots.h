/* Where a pair's wavefronts are kept between epochs.
 *
 * An epoch is EPOCH_STEPS penalties. Snapshot e is the rings as they stand before epoch e. Keeping
 * all would take memory in the square of the penalty, so only these stay:
 *
 * - Checkpoints: every `spacing`th, where the spacing doubles whenever they run out of slots. With
 *   an odd number of slots, snapshot e can simply take slot e modulo that number: those that outlive
 *   a doubling never meet.
 * - Of the others, the latest with each number of trailing zero bits. So with snapshot e come all
 *   that e's leading bits name, and going back an epoch at a time costs a logarithm each. */
#ifndef KERNELS_PAIRS_SNAPSHOTS_H
#define KERNELS_PAIRS_SNAPSHOTS_H

#include "kernels/wfa/wavefront.h"

/* Long enough that a snapshot is a small part of the work; short enough that a tile's halo is too.
 * The adaptive band moves once an epoch, so a change here changes banded results. */
enum { EPOCH_BITS = 5, EPOCH_STEPS = 1 << EPOCH_BITS };

DEFINE_SPAN(Diagonals, Diagonals);

/* Equal shares, one for each pair in progress. */
typedef struct {
    OffsetSpan cells;
    DiagonalsSpan ranges; /* what each slot holds */
    I32Span centres;      /* of the band in each epoch; empty without one */
    uint32_t shares;
    int32_t width, checkpoints, slots;
} SnapshotStore;

typedef struct {
    OffsetView cells;
    DiagonalsView ranges;
    I32View centres;
    int32_t width, checkpoints;
} Snapshots;

KERNEL_FUNCTION Snapshots snapshots_of(const SnapshotStore *store, int32_t rows, uint32_t share) {
    const size_t cells = (size_t)store->slots * rows * store->width,
                 epochs = store->centres.length / store->shares;
    return (Snapshots){VIEW(Offset, store->cells, share * cells, cells),
                       VIEW(Diagonals, store->ranges, share * store->slots, store->slots),
                       VIEW(I32, store->centres, share * epochs, epochs), store->width, store->checkpoints};
}

/* The spacing of the checkpoints once this snapshot is taken. */
KERNEL_FUNCTION int32_t spacing_at(int32_t checkpoints, int32_t snapshot) {
    return 1 << (64 - leading_zeros((uint32_t)(snapshot / checkpoints)));
}

KERNEL_FUNCTION int32_t slots_needed(int32_t checkpoints, int32_t last_snapshot) {
    return checkpoints + trailing_zeros((uint32_t)spacing_at(checkpoints, last_snapshot));
}

KERNEL_FUNCTION int32_t slot_of(const Snapshots *snapshots, int32_t spacing, int32_t snapshot) {
    if ((snapshot & (spacing - 1)) == 0) return snapshot % snapshots->checkpoints;
    return snapshots->checkpoints + trailing_zeros((uint32_t)snapshot);
}

/* The last kept snapshot up to `wanted`, when `newest` was the last one taken. */
KERNEL_FUNCTION int32_t kept_before(int32_t spacing, int32_t newest, int32_t wanted) {
    while (newest > wanted) newest &= newest - 1;
    return max32(newest, wanted & ~(spacing - 1));
}

KERNEL_FUNCTION OffsetView snapshot_row(const Snapshots *snapshots, int32_t rows, int32_t slot, int32_t row) {
    return VIEW(Offset, snapshots->cells, ((size_t)slot * rows + row) * snapshots->width, snapshots->width);
}

#endif
