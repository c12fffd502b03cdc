#include "device/entry.h"
#include "engine/map/index_kernels.h"

enum { REGISTER_BUDGET = USUAL_REGISTER_BUDGET };

INDEX_KERNELS(DEFINE_ENTRY)
