/* A loop is two block kernels that take turns until the work is done, for work that needs a barrier
 * across the whole GPU. The scheduling kernel has one item, and sets how many the working kernel has. Their
 * arguments have a `control` span of one LoopControl, all zero at the start.
 *
 * On the GPU the scheduling kernel launches the other as a child grid, with no help from the host. */
#ifndef KERNELS_CORE_LOOP_H
#define KERNELS_CORE_LOOP_H

#include "kernels/core/span.h"

typedef struct {
    uint32_t items; /* of the next round; 0 ends the loop */
    uint32_t child_launches;
    int32_t launch_error;
} LoopControl;
DEFINE_SPAN(LoopControl, LoopControl);

#endif
