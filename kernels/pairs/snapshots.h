/* Where a pair's wavefronts are kept between epochs.
 *
 * An epoch is the wavefronts of EPOCH_STEPS consecutive penalties. Snapshot e is a copy of the wavefronts'
 * ring buffers before epoch e. Keeping every snapshot would take memory in the square of the penalty, so only
 * two kinds are kept:
 *
 * - Checkpoints: every `spacing`th snapshot, where the spacing doubles whenever the slots run out. With an
 *   odd number of slots, checkpoint e can simply take slot e modulo that number: two checkpoints that outlive
 *   a doubling never share a slot.
 * - Between checkpoints, the latest snapshot with each number of trailing zero bits. So when e is the newest
 *   snapshot, every snapshot numbered by clearing e's lowest set bits is kept too. Stepping back one epoch
 *   then recomputes a logarithmic number of epochs on average. */
#ifndef KERNELS_PAIRS_SNAPSHOTS_H
#define KERNELS_PAIRS_SNAPSHOTS_H

#include "kernels/wfa/wavefront.h"

/* An epoch is long enough that its snapshot is a small part of the work, and short enough that a tile's halo
 * is too. The adaptive band moves once an epoch, so a change here changes banded results. */
enum { EPOCH_BITS = 5, EPOCH_STEPS = 1 << EPOCH_BITS };

DEFINE_SPAN(Diagonals, Diagonals);

/* The snapshots' memory, in equal shares: one for each pair in progress. */
typedef struct {
    OffsetSpan cells;
    DiagonalsSpan ranges; /* the diagonals that each slot holds */
    I32Span centres;      /* the band's middle diagonal in each epoch; empty without a band */
    ByteSpan matrices;    /* for traceback, from penalty 0 on; empty without `matrix_rows` */
    uint32_t shares;
    int32_t width, checkpoints, slots, matrix_rows; /* of each share; the width is in diagonals */
} SnapshotStore;

/* One pair's share of a SnapshotStore. */
typedef struct {
    OffsetView cells;
    DiagonalsView ranges;
    I32View centres;
    ByteView matrix;
    int32_t width, checkpoints;
} Snapshots;

KERNEL_FUNCTION Snapshots snapshots_of(const SnapshotStore *store, int32_t rows, uint32_t share) {
    const size_t cells = (size_t)store->slots * rows * store->width,
                 epochs = store->centres.length / store->shares,
                 matrix = store->matrices.length / store->shares;
    return (Snapshots){.cells = VIEW(Offset, store->cells, share * cells, cells),
                       .ranges = VIEW(Diagonals, store->ranges, share * store->slots, store->slots),
                       .centres = VIEW(I32, store->centres, share * epochs, epochs),
                       .matrix = VIEW(Byte, store->matrices, share * matrix, matrix),
                       .width = store->width,
                       .checkpoints = store->checkpoints};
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
