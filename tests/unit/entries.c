#include "device/entry.h"
#include "test_kernels.h"

TEST_KERNELS(DEFINE_ENTRY)
