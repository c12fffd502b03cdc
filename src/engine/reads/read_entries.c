#include "device/entry.h"
#include "engine/reads/read_kernels.h"

enum { REGISTER_BUDGET = 64 }; /* lets a multiprocessor hold as many warps as it can hold blocks */

READ_KERNELS(DEFINE_ENTRY, DEFINE_SUBWARP_ENTRY)
