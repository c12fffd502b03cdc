/* Stands in for cuda.c: one GPU of PRETEND_GPU_MIB, which is the CPU back end with calls that can fail. */
#include <stdlib.h>

#include "device/backend.h"
#include "fault.h"

static bool works(Error *error) {
    return !is_faulty("device", 0) || fail(error, STATUS_SYSTEM, "the GPU failed");
}

static bool open_device(int number, DeviceTraits *traits, Error *error) {
    const char *mib = getenv("PRETEND_GPU_MIB");
    if (!works(error) || !CPU_BACKEND.open_device(number, traits, error)) return false;
    traits->memory = (size_t)(mib ? strtol(mib, NULL, 10) : 4096) << 20;
    return true;
}

static bool open_stream(int number, Stream **stream, Error *error) {
    return works(error) && CPU_BACKEND.open_stream(number, stream, error);
}

static void close_stream(Stream *stream) { CPU_BACKEND.close_stream(stream); }

static bool allocate(Stream *stream, bool on_host, size_t size, void **address, Error *error) {
    return works(error) && CPU_BACKEND.allocate(stream, on_host, size, address, error);
}

static void release(bool on_host, void *address) { CPU_BACKEND.release(on_host, address); }

static bool copy(Stream *stream, void *to, const void *from, size_t size, Error *error) {
    return works(error) && CPU_BACKEND.copy(stream, to, from, size, error);
}

static bool clear(Stream *stream, DeviceMemory memory, Error *error) {
    return works(error) && CPU_BACKEND.clear(stream, memory, error);
}

static bool launch(Stream *stream, const Kernel *kernel, Grid grid, const void *args, Error *error) {
    return works(error) && CPU_BACKEND.launch(stream, kernel, grid, args, error);
}

static bool scan(Stream *stream, U32Span numbers, DeviceMemory *workspace, Error *error) {
    return works(error) && CPU_BACKEND.scan(stream, numbers, workspace, error);
}

static bool sort(Stream *stream, const SortJob *job, DeviceMemory *workspace, Error *error) {
    return works(error) && CPU_BACKEND.sort(stream, job, workspace, error);
}

static bool wait_for(Stream *stream, Error *error) { return works(error) && CPU_BACKEND.wait(stream, error); }

bool count_gpus(int *count, Error *error) {
    *count = works(error);
    return *count > 0;
}

const Backend *cuda_backend(void) {
    static const Backend PRETEND = {open_device, open_stream, close_stream, allocate, release,  copy,
                                    clear,       launch,      scan,         sort,     wait_for, NULL};
    return &PRETEND;
}
