#include "device/entry.h"
#include "engine/map/splice_kernels.h"

enum { REGISTER_BUDGET = USUAL_REGISTER_BUDGET };

SPLICE_KERNELS(DEFINE_ENTRY)
