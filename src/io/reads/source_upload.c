#include "io/reads/source_upload.h"

enum { LEAST_UPLOAD = 4 << 20 }; /* outweighs the call that starts it */

typedef struct {
    Queue *queue;
    ByteSpan room;
    char *staging;
    size_t uploaded;
} Upload;

static void upload_up_to(Upload *upload, size_t end) {
    const size_t first = upload->uploaded;
    queue_upload(upload->queue, MEMORY_OF(SUBSPAN(Byte, upload->room, first, end - first)),
                 (HostBuffer){upload->staging + first, end - first});
    upload->uploaded = end;
}

static void upload_part(void *job, const char *part, size_t size) {
    Upload *upload = job;
    const size_t end = (size_t)(part - upload->staging) + size;
    if (end - upload->uploaded >= LEAST_UPLOAD) upload_up_to(upload, end);
}

static bool upload_while_reading(Source *source, Queue *queue, ByteSpan room, size_t *got, Error *error) {
    HostBuffer staging;
    if (!queue_borrow_host(queue, room.length, &staging, error)) return false;
    Upload upload = {queue, room, staging.data, 0};
    if (!source_read_in_parts(source, (SharedRead){staging.data, room.length, upload_part, &upload}, got,
                              error))
        return false;
    upload_up_to(&upload, *got);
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
                                       : upload_while_reading(source, queue, room, got, error)))
        return false;
    *ended = *got < room.length;
    return queue_wait(queue, error);
}
