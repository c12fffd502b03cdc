/* How the CPU runs a kernel's teams.
 *
 * The product uses one lane (one_lane.c). One lane cannot show a race, so the checked build
 * (many_lanes.c) can run a warp or a block with its real number of lanes, as fibers: set WFAGPU_LANES_SEED to
 * a number. Between two collectives the lanes then run one after another, in an order shuffled from that
 * seed. */
#ifndef DEVICE_LANES_H
#define DEVICE_LANES_H

#include "device/device.h"

MUST_CHECK bool run_teams(const Kernel *kernel, uint32_t items, ByteView scratch, const void *args,
                          Error *error);

/* In the checked build, fills memory that nothing should read yet with garbage. */
void poison(void *memory, size_t size);

#endif
