#include "device/entry.h"
#include "engine/pairs/pair_kernels.h"

enum { REGISTER_BUDGET = USUAL_REGISTER_BUDGET };

PAIR_KERNELS(DEFINE_ENTRY)
PAIR_LOOPS(DEFINE_LOOP)
