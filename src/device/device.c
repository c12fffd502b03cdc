#include "device/device.h"

#include <stdlib.h>
#include <string.h>

#include "device/state.h"

bool cuda_built_in(void) { return cuda_backend() != NULL; }

Device *device_open(int number, Error *error) {
    int gpus = 0;
    if (number != DEVICE_CPU && !count_gpus(&gpus, error)) return NULL;
    if (number >= gpus) return fail_with_remedy(error, REMEDY_LIST_GPUS, "there is no GPU %d", number), NULL;
    Device *device = malloc(sizeof *device);
    if (!device) return fail_out_of_memory(error), NULL;
    *device = (Device){.backend = number == DEVICE_CPU ? &CPU_BACKEND : cuda_backend(),
                       .number = number,
                       .shuns_slabs = getenv("WFAGPU_NO_SLABS") != NULL,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       /* By default readers go first, and could keep a large batch waiting for ever. */
                       .attempts = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,
                       .timed_launch = PTHREAD_MUTEX_INITIALIZER,
                       .growing = PTHREAD_MUTEX_INITIALIZER};
    if (!device->backend->open_device(number, &device->traits, error)) {
        if (number > 0) locate_error(error, "GPU %d", number);
        return device_close(device), NULL;
    }
    device_limit_memory(device, SIZE_MAX, 1);
    return device;
}

void device_close(Device *device) {
    if (!device) return;
    release_all_blocks(device);
    free(device);
}

const DeviceTraits *device_traits(const Device *device) { return &device->traits; }
const Device *queue_device(const Queue *queue) { return queue->device; }

static Queue *open_queue(Device *device, bool urgent, Error *error) {
    Queue *queue = malloc(sizeof *queue);
    if (!queue) return fail_out_of_memory(error), NULL;
    *queue = (Queue){.device = device,
                     .backend = device->backend,
                     .device_pool.kind = MEMORY_BORROWED,
                     .host_pool.kind = MEMORY_ON_HOST};
    if (queue->backend->open_stream(device->number, urgent, &queue->stream, error)) return queue;
    free(queue);
    return NULL;
}

Queue *queue_open(Device *device, Error *error) { return open_queue(device, false, error); }
Queue *queue_open_urgent(Device *device, Error *error) { return open_queue(device, true, error); }

void queue_close(Queue *queue) {
    if (!queue) return;
    queue->backend->close_stream(queue->stream);
    release_pools(queue);
    free(queue);
}

bool fail_as_queue_did(const Queue *queue, Error *error) {
    if (error == &queue->error) return false;
    *error = queue->error;
    return queue->device->among_others ? fail_in(error, "GPU %d", queue->device->number) : false;
}

bool queue_wait(Queue *queue, Error *error) {
    return (healthy(queue) && queue->backend->wait(queue->stream, &queue->error)) ||
           fail_as_queue_did(queue, error);
}

static void copy(Queue *queue, void *to, const void *from, size_t size, HostBuffer host) {
    if (healthy(queue) && host.size < size)
        fail(&queue->error, STATUS_SYSTEM, "internal error: a copy overruns its buffer");
    if (healthy(queue) && size > 0) queue->backend->copy(queue->stream, to, from, size, &queue->error);
}

void queue_upload(Queue *queue, DeviceMemory to, HostBuffer from) {
    copy(queue, to.address, from.data, to.size, from);
}
void queue_download(Queue *queue, HostBuffer to, DeviceMemory from) {
    copy(queue, to.data, from.address, from.size, to);
}

void queue_copy(Queue *queue, DeviceMemory to, DeviceMemory from) {
    copy(queue, to.address, from.address, from.size, (HostBuffer){NULL, to.size});
}

void queue_clear(Queue *queue, DeviceMemory memory) {
    if (healthy(queue)) queue->backend->clear(queue->stream, memory, &queue->error);
}

const void *queue_fetch(Queue *queue, DeviceMemory from, Error *error) {
    HostBuffer buffer;
    if (!queue_borrow_host(queue, from.size, &buffer, error)) return NULL;
    queue_download(queue, buffer, from);
    return queue_wait(queue, error) ? buffer.data : NULL;
}

bool queue_send(Queue *queue, DeviceMemory to, const void *from, Error *error) {
    HostBuffer staged;
    if (!queue_borrow_host(queue, to.size, &staged, error)) return false;
    if (to.size > 0) memcpy(staged.data, from, to.size);
    queue_upload(queue, to, staged);
    return true;
}

void queue_scan(Queue *queue, U32Span numbers) {
    DeviceMemory workspace = {0};
    if (healthy(queue)) queue->backend->scan(queue->stream, numbers, &workspace, &queue->error);
    workspace = queue_borrow(queue, workspace.size);
    const double start = start_timing(queue);
    if (healthy(queue)) queue->backend->scan(queue->stream, numbers, &workspace, &queue->error);
    stop_timing(queue, "scan", start);
}

void queue_sort(Queue *queue, U64Span keys, U32Span values, int key_bits) {
    SortJob job = {.keys = keys, .values = values, .key_bits = key_bits};
    job.spare_keys = BORROW(U64, queue, keys.length);
    job.spare_values = BORROW(U32, queue, values.length);
    DeviceMemory workspace = {0};
    if (healthy(queue)) queue->backend->sort(queue->stream, &job, &workspace, &queue->error);
    workspace = queue_borrow(queue, workspace.size);
    const double start = start_timing(queue);
    if (healthy(queue)) queue->backend->sort(queue->stream, &job, &workspace, &queue->error);
    stop_timing(queue, "sort", start);
}

void queue_launch(Queue *queue, const Kernel *kernel, Grid grid, const void *args) {
    if (!healthy(queue) || grid.items == 0) return;
    const double start = start_timing(queue);
    if (healthy(queue) && !queue->backend->launch(queue->stream, kernel, grid, args, &queue->error))
        fail_in(&queue->error, "kernel %s", kernel->name);
    stop_timing(queue, kernel->name, start);
}

/* Keeps a chain of launches well under CUDA's limit of 2,048 pending ones. */
enum { ROUNDS_WITHOUT_HOST = 256 };

/* Returns false if the device leaves the rounds to the host. */
static bool launch_rounds(Queue *queue, const Loop *loop, LoopStyle style, size_t scratch_size,
                          const void *args) {
    bool unsupported = false;
    const double start = start_timing(queue);
    if (healthy(queue))
        queue->backend->launch_loop(queue->stream, loop, style, (Grid){ROUNDS_WITHOUT_HOST, scratch_size},
                                    args, &unsupported, &queue->error);
    stop_timing(queue, loop->name, start);
    return !unsupported;
}

uint32_t queue_loop(Queue *queue, const Loop *loop, LoopStyle style, LoopControlSpan control,
                    size_t scratch_size, const void *args) {
    bool from_host = style == LOOP_FROM_HOST || !queue->backend->launch_loop;
    HostBuffer fetched;
    queue_clear(queue, MEMORY_OF(control));
    if (!queue_borrow_host(queue, sizeof(LoopControl), &fetched, &queue->error)) return 0;
    for (const LoopControl *state = fetched.data;;) {
        if (!from_host) from_host = !launch_rounds(queue, loop, style, scratch_size, args);
        if (from_host) queue_launch(queue, loop->schedule, (Grid){1, 0}, args);
        queue_download(queue, fetched, MEMORY_OF(control));
        if (!queue_wait(queue, &queue->error)) break;
        if (state->items == 0) return state->child_launches;
        if (state->launch_error)
            set_error(&queue->error, STATUS_SYSTEM, "a child launch failed with CUDA error %d",
                      state->launch_error);
        if (state->launch_error) break;
        if (from_host) queue_launch(queue, loop->work, (Grid){state->items, scratch_size}, args);
    }
    locate_error(&queue->error, "loop of kernel %s", loop->work->name);
    return 0;
}
