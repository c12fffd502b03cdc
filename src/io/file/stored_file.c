#include "io/file/stored_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>

#include "io/file/descriptor.h"
#include "io/file/identity.h"

enum {
    PIPE_SIZE = 1 << 20,    /* the most that Linux gives any user */
    POLL_MILLISECONDS = 25, /* an interruption is noticed within this */
};

/* Without O_NONBLOCK, opening a FIFO waits for its writer. poll() waits in its place. */
static int open_at_once(const char *path) {
    struct stat file;
    const bool is_fifo = stat(path, &file) == 0 && S_ISFIFO(file.st_mode);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | (is_fifo ? O_NONBLOCK : 0));
    if (descriptor >= 0 && is_fifo) fcntl(descriptor, F_SETFL, 0);
    return descriptor;
}

/* htslib gets a descriptor, since it would take some paths for URLs. */
bool stored_open(StoredFile *stored, const char *path, Error *error) {
    *stored = (StoredFile){.descriptor = is_standard_stream(path) ? dup(STDIN_FILENO) : open_at_once(path)};
    if (stored->descriptor < 0) return fail_with_errno(error);
    stored->size = stored_size_now(stored);
    stored->from_start = lseek(stored->descriptor, 0, SEEK_CUR) == 0;
    if (stored->size < 0) fcntl(stored->descriptor, F_SETPIPE_SZ, PIPE_SIZE);
    stored->file = hdopen(stored->descriptor, "r");
    if (stored->file) return true;
    close(stored->descriptor);
    return fail_out_of_memory(error);
}

int64_t stored_size_now(const StoredFile *stored) {
    struct stat file;
    return fstat(stored->descriptor, &file) == 0 && S_ISREG(file.st_mode) ? file.st_size : -1;
}

/* A pipe that is ready but has nothing has ended, and any read of it returns at once. */
bool stored_poll(const StoredFile *stored, size_t *ready, Error *error) {
    int waiting = 0;
    if (stored->interrupted) return fail(error, STATUS_SYSTEM, "interrupted");
    *ready = stored->size >= 0 ? SIZE_MAX : (size_t)(stored->file->end - stored->file->begin);
    if (*ready > 0 || poll(&(struct pollfd){stored->descriptor, POLLIN, 0}, 1, POLL_MILLISECONDS) <= 0)
        return true;
    ioctl(stored->descriptor, FIONREAD, &waiting);
    *ready = waiting > 0 ? (size_t)waiting : SIZE_MAX;
    return true;
}

static bool await_bytes(const StoredFile *stored, size_t *ready, Error *error) {
    for (*ready = 0; *ready == 0;)
        if (!stored_poll(stored, ready, error)) return false;
    return true;
}

bool stored_peek(const StoredFile *stored, char *to, size_t size, size_t *got, Error *error) {
    if (!await_bytes(stored, got, error)) return false;
    const ssize_t peeked = hpeek(stored->file, to, size);
    *got = (size_t)peeked;
    return peeked >= 0 || fail_with_errno(error);
}

bool stored_read(const StoredFile *stored, char *to, size_t size, size_t *got, Error *error) {
    for (*got = 0; *got < size;) {
        size_t ready = 0;
        if (!await_bytes(stored, &ready, error)) return false;
        const size_t asked = smaller(ready, size - *got);
        const ssize_t part = hread(stored->file, to + *got, asked);
        if (part < 0) return fail_with_errno(error);
        *got += (size_t)part;
        if ((size_t)part < asked) break;
    }
    return true;
}
