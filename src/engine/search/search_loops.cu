#include "device/loop_entry.h"
#include "engine/search/search_kernels.h"

enum { REGISTER_BUDGET = USUAL_REGISTER_BUDGET };

SEARCH_LOOPS(DEFINE_LOOP_ENTRIES)
