#include "device/entry.h"
#include "engine/records/record_kernels.h"

enum { REGISTER_BUDGET = USUAL_REGISTER_BUDGET };

RECORD_KERNELS(DEFINE_ENTRY, DEFINE_SUBWARP_ENTRY)
