#include "device/entry.h"
#include "test_kernels.h"

enum { REGISTER_BUDGET = USUAL_REGISTER_BUDGET };

TEST_KERNELS(DEFINE_ENTRY, DEFINE_SUBWARP_ENTRY)
