#include "device/entry.h"
#include "engine/search/search_kernels.h"

enum { REGISTER_BUDGET = USUAL_REGISTER_BUDGET };

SEARCH_KERNELS(DEFINE_ENTRY)
SEARCH_LOOPS(DEFINE_LOOP)
