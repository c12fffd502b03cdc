#include "io/reads/source_upload.h"

/* So much is uploaded while the next is read. It keeps all the threads of a shared read busy. */
enum { STEP_SIZE = 16 << 20 };

static bool upload_in_steps(Source *source, Queue *queue, ByteSpan room, size_t *got, Error *error) {
    HostBuffer staging;
    if (!queue_borrow_host(queue, room.length, &staging, error)) return false;
    *got = 0;
    for (size_t part = STEP_SIZE; part == STEP_SIZE; *got += part) {
        char *to = (char *)staging.data + *got;
        if (!source_read_into(source, to, smaller(STEP_SIZE, room.length - *got), &part, error)) return false;
        queue_upload(queue, (DeviceMemory){room.items + *got, part}, (HostBuffer){to, part});
    }
    return true;
}

bool source_upload(Source *source, Queue *queue, ByteSpan room, size_t most_from_pipe, size_t *got,
                   bool *ended, Error *error) {
    ByteSpan inflated;
    queue_recycle(queue);
    if (!source_take_inflated(source, queue_device(queue), room.length, &inflated, error)) return false;
    if (inflated.length > 0) {
        queue_copy(queue, MEMORY_OF(room), MEMORY_OF(inflated));
        *got = inflated.length;
        return queue_wait(queue, error);
    }
    if (!source_is_regular_file(source)) room.length = smaller(room.length, most_from_pipe);
    if (!(queue_traits(queue)->is_host ? source_read_into(source, (char *)room.items, room.length, got, error)
                                       : upload_in_steps(source, queue, room, got, error)))
        return false;
    *ended = *got < room.length;
    return queue_wait(queue, error);
}
