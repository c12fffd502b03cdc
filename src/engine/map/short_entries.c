#include "device/entry.h"
#include "engine/map/short_kernels.h"

enum { REGISTER_BUDGET = USUAL_REGISTER_BUDGET };

SHORT_READ_KERNELS(DEFINE_ENTRY, DEFINE_SUBWARP_ENTRY)
