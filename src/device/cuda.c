/* The CUDA back end. The runtime is linked statically and finds the driver only when asked,
 * so the program also starts where there is none. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/system.h"
#include "device/cub.h"

enum {
    /* About 16,000 short reads: enough to fill an H100 several times. */
    GPU_BATCH_BASES = 2400000,
    GPU_BATCH_BYTES = 8 << 20,       /* makes the wait for each batch a small part of the time to read it */
    TEAMS_PER_MULTIPROCESSOR = 24,   /* the warps that fit in its registers, at USUAL_REGISTER_BUDGET */
    BUSY_QUEUES = 3,                 /* one can upload and one download while the third computes */
    RUNTIME_MEMORY = 1 << 30,        /* for the context, the kernels' code and stacks, and child launches */
    LATE_RUNTIME_MEMORY = 384 << 20, /* of that, what is taken only at a first launch */
};

struct Stream {
    int device;
    cudaStream_t stream;
    cudaEvent_t done; /* lets a waiting thread sleep, which leaves its core to the others */
    bool has_kernels; /* that were launched since the last wait */
};

static bool succeeded(cudaError_t result, Error *error) {
    return result == cudaSuccess || fail(error, STATUS_SYSTEM, "CUDA: %s", cudaGetErrorString(result));
}

/* The current device belongs to the thread, and threads take turns at streams. */
static bool enter(const Stream *stream, Error *error) {
    return succeeded(cudaSetDevice(stream->device), error);
}

/* CUDA 12.9 is 12090. Without a driver it is 0. */
static int driver_version(void) {
    int version = 0;
    return cudaDriverGetVersion(&version) == cudaSuccess ? version : 0;
}

bool gpu_is_present(void) {
    int count = 0;
    const cudaError_t result = cudaGetDeviceCount(&count);
    return result == cudaSuccess ? count > 0 : result != cudaErrorNoDevice && driver_version() > 0;
}

/* A driver that is too old for the runtime is the usual reason, so the message has both versions. */
static bool fail_with_versions(const char *reason, Error *error) {
    const int driver = driver_version();
    return fail(error, STATUS_SYSTEM, "%s; the driver is for CUDA %d.%d, and this wfagpu has CUDA %d.%d",
                reason, driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
}

bool count_gpus(int *count, Error *error) {
    const cudaError_t result = cudaGetDeviceCount(count);
    if (result == cudaSuccess && *count > 0) return true;
    if (gpu_is_present())
        return fail_with_versions(cudaGetErrorString(result), error) || fail_in(error, "no usable GPU");
    return fail(error, STATUS_SYSTEM, "no GPU: %s",
                driver_version() > 0 ? cudaGetErrorString(cudaErrorNoDevice)
                                     : "no NVIDIA driver is installed");
}

static bool open_device(int number, DeviceTraits *traits, Error *error) {
    struct cudaDeviceProp properties;
    size_t vacant = 0;
    if (!succeeded(cudaSetDevice(number), error) ||
        !succeeded(cudaMemGetInfo(&vacant, &traits->memory), error) ||
        !succeeded(cudaGetDeviceProperties(&properties, number), error))
        return false;
    const cudaError_t probed = probe_gpu_code();
    if (probed != cudaSuccess)
        return fail_with_versions(cudaGetErrorString(probed), error) ||
               fail_in(error, "this build has no code that runs on the %s (sm_%d%d)", properties.name,
                       properties.major, properties.minor);
    snprintf(traits->name, sizeof traits->name, "%s", properties.name);
    traits->memory_taken = traits->memory - vacant + LATE_RUNTIME_MEMORY;
    traits->memory_for_runtime = RUNTIME_MEMORY;
    traits->batch_bases = GPU_BATCH_BASES;
    traits->batch_bytes = GPU_BATCH_BYTES;
    traits->teams = properties.multiProcessorCount *
                    min32(properties.maxBlocksPerMultiProcessor, TEAMS_PER_MULTIPROCESSOR);
    traits->queues = BUSY_QUEUES;
    return true;
}

static void close_stream(Stream *stream) {
    cudaSetDevice(stream->device);
    if (stream->stream) cudaStreamSynchronize(stream->stream);
    if (stream->done) cudaEventDestroy(stream->done);
    if (stream->stream) cudaStreamDestroy(stream->stream);
    free(stream);
}

static bool open_stream(int number, bool urgent, Stream **opened, Error *error) {
    Stream *stream = *opened = calloc(1, sizeof *stream);
    if (!stream) return fail_out_of_memory(error);
    stream->device = number;
    if (enter(stream, error) &&
        succeeded(cudaStreamCreateWithPriority(&stream->stream, cudaStreamNonBlocking, urgent ? -1 : 0),
                  error) &&
        succeeded(cudaEventCreateWithFlags(&stream->done, cudaEventBlockingSync | cudaEventDisableTiming),
                  error))
        return true;
    close_stream(stream);
    return false;
}

static size_t in_huge_pages(size_t size) { return (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE; }

/* Pinning stalls every queue, and its time goes by the page. So the pages are huge, and are touched first. A
 * child process must not share them, or a write would move them away from where the GPU copies. */
static cudaError_t allocate_pinned(size_t size, void **address) {
    size = in_huge_pages(size);
    *address = map_huge_pages(size);
    if (!*address) return cudaErrorMemoryAllocation;
    madvise(*address, size, MADV_DONTFORK);
    touch_pages(*address, size);
    const cudaError_t result = cudaHostRegister(*address, size, cudaHostRegisterPortable);
    if (result != cudaSuccess) munmap(*address, size);
    return result;
}

static bool allocate(Stream *stream, bool on_host, size_t size, void **address, Error *error) {
    if (!enter(stream, error)) return false;
    const cudaError_t result = on_host ? allocate_pinned(size, address) : cudaMalloc(address, size);
    size_t free_memory = 0, total = 0;
    if (result != cudaErrorMemoryAllocation) return succeeded(result, error);
    cudaGetLastError(); /* or CUB would find it, on the next attempt */
    if (on_host || cudaMemGetInfo(&free_memory, &total) != cudaSuccess) return fail_out_of_memory(error);
    return fail_with_remedy(error, REMEDY_USE_CPU,
                            "out of GPU memory: %zu MiB more are needed, and %zu of %zu MiB are free",
                            (size >> 20) + 1, free_memory >> 20, total >> 20);
}

/* A thread that has chosen no GPU would start a context on GPU 0. */
static void release(int number, bool on_host, DeviceMemory memory) {
    cudaSetDevice(number);
    (void)(on_host ? cudaHostUnregister(memory.address) : cudaFree(memory.address));
    if (on_host) munmap(memory.address, in_huge_pages(memory.size));
}

static bool clear(Stream *stream, DeviceMemory memory, Error *error) {
    return enter(stream, error) &&
           succeeded(cudaMemsetAsync(memory.address, 0, memory.size, stream->stream), error);
}

static bool wait_for(Stream *stream, Error *error) {
    stream->has_kernels = false;
    return enter(stream, error) && succeeded(cudaEventRecord(stream->done, stream->stream), error) &&
           succeeded(cudaEventSynchronize(stream->done), error);
}

/* Streams share a few channels for copies, and a copy that waited there for a long kernel would hold up other
 * streams' copies. */
static bool copy(Stream *stream, void *to, const void *from, size_t size, Error *error) {
    return (stream->has_kernels ? wait_for(stream, error) : enter(stream, error)) &&
           succeeded(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream->stream), error);
}

static bool launch(Stream *stream, const Kernel *kernel, Grid grid, const void *args, Error *error) {
    const uint32_t teams = teams_per_block(kernel);
    const dim3 blocks = {(grid.items + teams - 1) / teams, 1, 1},
               threads = {(uint32_t)kernel->lanes, teams, 1};
    void *parameters[] = {(void *)args, &grid};
    stream->has_kernels = true;
    if (!enter(stream, error) ||
        !succeeded(cudaLaunchKernel(kernel->cuda_entry(), blocks, threads, parameters,
                                    grid.scratch_size * teams, stream->stream),
                   error))
        return false;
#ifdef WFAGPU_CHECKED
    return wait_for(stream, error);
#else
    return true;
#endif
}

/* All blocks of a cooperative grid must be resident at once. */
static cudaError_t launch_one_grid(const Stream *stream, const void *entry, void **parameters,
                                   size_t scratch_size) {
    int multiprocessors = 0, blocks_each = 0;
    cudaError_t result =
        cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, stream->device);
    if (result != cudaSuccess) return result;
    result = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, entry, TEAM_BLOCK, scratch_size);
    if (result != cudaSuccess) return result;
    const dim3 blocks = {(unsigned)(multiprocessors * blocks_each), 1, 1}, threads = {TEAM_BLOCK, 1, 1};
    return cudaLaunchCooperativeKernel(entry, blocks, threads, parameters, scratch_size, stream->stream);
}

/* Where child launches are unsupported, as under MPS, CUDA refuses to load a module that has any. It loads a
 * module at its first use, and the entries of both styles are in the same one. */
static bool launch_loop(Stream *stream, const Loop *loop, LoopStyle style, Grid rounds, const void *args,
                        bool *unsupported, Error *error) {
    const void *entry = loop->cuda_entry(style);
    const dim3 one = {1, 1, 1}, threads = {TEAM_BLOCK, 1, 1};
    void *parameters[] = {(void *)args, &rounds};
    stream->has_kernels = true;
    if (!enter(stream, error)) return false;
    const cudaError_t result = style == LOOP_BY_CHILD_GRIDS
                                   ? cudaLaunchKernel(entry, one, threads, parameters, 0, stream->stream)
                                   : launch_one_grid(stream, entry, parameters, rounds.scratch_size);
    *unsupported = result == cudaErrorCdpNotSupported || result == cudaErrorNotSupported;
    if (*unsupported) cudaGetLastError(); /* or CUB would find it */
    return *unsupported || succeeded(result, error);
}

static bool scan(Stream *stream, U32Span numbers, DeviceMemory *workspace, Error *error) {
    return enter(stream, error) && succeeded(cub_scan(numbers, workspace, stream->stream), error);
}

static bool sort(Stream *stream, const SortJob *job, DeviceMemory *workspace, Error *error) {
    return enter(stream, error) && succeeded(cub_sort(job, workspace, stream->stream), error);
}

const Backend *cuda_backend(void) {
    static const Backend backend = {.open_device = open_device,
                                    .open_stream = open_stream,
                                    .close_stream = close_stream,
                                    .allocate = allocate,
                                    .release = release,
                                    .copy = copy,
                                    .clear = clear,
                                    .launch = launch,
                                    .scan = scan,
                                    .sort = sort,
                                    .wait = wait_for,
                                    .launch_loop = launch_loop};
    return &backend;
}
