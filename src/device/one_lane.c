#include "device/lanes.h"

bool run_teams(const Kernel *kernel, uint32_t items, ByteView scratch, const void *args, Error *error) {
    (void)error;
    const Team team = {.scratch = scratch, .size = 1};
    for (uint32_t item = 0; item < items; item++) kernel->run_on_cpu(team, args, item);
    return true;
}

void poison(void *memory, size_t size) { (void)memory, (void)size; }
