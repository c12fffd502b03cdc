#include "device/entry.h"
#include "engine/map/long_kernels.h"

enum { REGISTER_BUDGET = USUAL_REGISTER_BUDGET };

LONG_READ_KERNELS(DEFINE_ENTRY)
