#include "device/lanes.h"

bool run_teams(const Kernel *kernel, uint32_t items, ByteView scratch, const void *args, Error *error) {
    (void)error;
    for (uint32_t item = 0; item < items; item++)
        kernel->run_on_cpu((Team){.scratch = scratch, .size = 1}, args, item);
    return true;
}

void poison(void *memory, size_t size) { (void)memory, (void)size; }
