/* Every kernel's entry points. Both the C compiler and nvcc build this file. */
#include "device/entry.h"
#include "device/launch.h"

KERNELS(DEFINE_ENTRY)
LOOPS(DEFINE_LOOP)
