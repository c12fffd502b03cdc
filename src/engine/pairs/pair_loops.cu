#include "device/loop_entry.h"
#include "engine/pairs/pair_kernels.h"

enum { REGISTER_BUDGET = USUAL_REGISTER_BUDGET };

PAIR_LOOPS(DEFINE_LOOP_ENTRIES)
