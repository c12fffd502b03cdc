/* Stands in for cuda.c: PRETEND_GPUS GPUs (default 1), which are the CPU back end with calls that can fail.
 * The first has PRETEND_GPU_MIB, and the rest PRETEND_OTHER_MIB. Of several, only one works at a time, and
 * touching another's memory is a crash, except as the source of a copy. None has child launches, as under
 * MPS. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "device/backend.h"
#include "device/device_set.h"
#include "fault.h"

static const size_t ARENA_SIZE = (size_t)4 << 30;

typedef struct {
    Stream *on_cpu;
    int gpu;
} PretendStream;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the next three */
static char *arenas[MOST_DEVICES];
static size_t arena_used[MOST_DEVICES];
static int working_gpu;

static int setting(const char *name, int usually) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : usually;
}

static int gpu_count(void) { return setting("PRETEND_GPUS", 1); }

static bool works(Error *error) {
    return !is_faulty("device", 0) || fail(error, STATUS_SYSTEM, "the GPU failed");
}

/* Every step is `leave(enter(...) && work)`. */
static bool enter(Stream **stream, Error *error) {
    const PretendStream *own = (PretendStream *)*stream;
    *stream = own->on_cpu;
    if (gpu_count() > 1) pthread_mutex_lock(&lock);
    if (gpu_count() > 1 && own->gpu != working_gpu) {
        mprotect(arenas[working_gpu], ARENA_SIZE, PROT_NONE);
        mprotect(arenas[working_gpu = own->gpu], ARENA_SIZE, PROT_READ | PROT_WRITE);
    }
    return works(error);
}

static bool leave(bool succeeded) {
    if (gpu_count() > 1) pthread_mutex_unlock(&lock);
    return succeeded;
}

static bool open_device(int number, DeviceTraits *traits, Error *error) {
    if (!works(error) || !CPU_BACKEND.open_device(number, traits, error)) return false;
    traits->is_host = false;
    traits->memory = (size_t)setting(number == 0 ? "PRETEND_GPU_MIB" : "PRETEND_OTHER_MIB", 4096) << 20;
    for (int gpu = 0; gpu_count() > 1 && gpu < gpu_count(); gpu++)
        if (!arenas[gpu])
            arenas[gpu] = mmap(NULL, ARENA_SIZE, gpu == working_gpu ? PROT_READ | PROT_WRITE : PROT_NONE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return true;
}

static bool open_stream(int number, bool urgent, Stream **stream, Error *error) {
    PretendStream *own = malloc(sizeof *own);
    if (!own) return fail_out_of_memory(error);
    own->gpu = number;
    if (!works(error) || !CPU_BACKEND.open_stream(number, urgent, &own->on_cpu, error))
        return free(own), false;
    *stream = (Stream *)own;
    return true;
}

static void close_stream(Stream *stream) {
    CPU_BACKEND.close_stream(((PretendStream *)stream)->on_cpu);
    free(stream);
}

static bool is_in_arena(bool on_host) { return !on_host && gpu_count() > 1; }

static bool take_from_arena(size_t size, void **address, Error *error) {
    enum { ALIGNMENT = 256 };
    *address = arenas[working_gpu] + arena_used[working_gpu];
    arena_used[working_gpu] += (size / ALIGNMENT + 1) * ALIGNMENT;
    return arena_used[working_gpu] <= ARENA_SIZE || fail_out_of_memory(error);
}

static bool allocate(Stream *stream, bool on_host, size_t size, void **address, Error *error) {
    return leave(enter(&stream, error) &&
                 (is_in_arena(on_host) ? take_from_arena(size, address, error)
                                       : CPU_BACKEND.allocate(stream, on_host, size, address, error)));
}

static void release(int number, bool on_host, DeviceMemory memory) {
    if (!is_in_arena(on_host)) CPU_BACKEND.release(number, on_host, memory);
    else if ((size_t)((char *)memory.address - arenas[number]) >= ARENA_SIZE) abort();
}

/* Does nothing unless the address is in the arena of a GPU that is not working. */
static void protect_other_arena(const void *address, int protection) {
    for (int gpu = 0; gpu_count() > 1 && gpu < gpu_count(); gpu++)
        if (gpu != working_gpu && (uintptr_t)address - (uintptr_t)arenas[gpu] < ARENA_SIZE)
            mprotect(arenas[gpu], ARENA_SIZE, protection);
}

static bool copy(Stream *stream, void *to, const void *from, size_t size, Error *error) {
    if (!enter(&stream, error)) return leave(false);
    protect_other_arena(from, PROT_READ);
    const bool copied = CPU_BACKEND.copy(stream, to, from, size, error);
    protect_other_arena(from, PROT_NONE);
    return leave(copied);
}

static bool clear(Stream *stream, DeviceMemory memory, Error *error) {
    return leave(enter(&stream, error) && CPU_BACKEND.clear(stream, memory, error));
}

static bool launch(Stream *stream, const Kernel *kernel, Grid grid, const void *args, Error *error) {
    return leave(enter(&stream, error) && CPU_BACKEND.launch(stream, kernel, grid, args, error));
}

static bool scan(Stream *stream, U32Span numbers, DeviceMemory *workspace, Error *error) {
    return leave(enter(&stream, error) && CPU_BACKEND.scan(stream, numbers, workspace, error));
}

static bool sort(Stream *stream, const SortJob *job, DeviceMemory *workspace, Error *error) {
    return leave(enter(&stream, error) && CPU_BACKEND.sort(stream, job, workspace, error));
}

static bool wait_for(Stream *stream, Error *error) {
    return leave(enter(&stream, error) && CPU_BACKEND.wait(stream, error));
}

static bool launch_loop(Stream *stream, const Loop *loop, LoopStyle style, Grid rounds, const void *args,
                        bool *unsupported, Error *error) {
    (void)loop, (void)style, (void)rounds, (void)args;
    *unsupported = true;
    return leave(enter(&stream, error));
}

bool gpu_is_present(void) { return gpu_count() > 0; }

bool count_gpus(int *count, Error *error) {
    *count = works(error) ? gpu_count() : 0;
    return *count > 0;
}

const Backend *cuda_backend(void) {
    static const Backend PRETEND = {open_device, open_stream, close_stream, allocate, release,  copy,
                                    clear,       launch,      scan,         sort,     wait_for, launch_loop};
    return &PRETEND;
}
