#include "device/entry.h"
#include "engine/map/assay_kernels.h"

enum { REGISTER_BUDGET = USUAL_REGISTER_BUDGET };

ASSAY_KERNELS(DEFINE_ENTRY)
