#include "io/file/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system.h"

/* Covers a CRAM reference with its index; and for each sample that is mapped at once the output, two indexes,
 * --stats and the side outputs. */
enum { MOST_NAMED_FILES = 256 };

static _Atomic(Temporary *) named_files[MOST_NAMED_FILES];

/* Once a signal's handler has begun to remove the files, the process is about to end. A thread that would
 * then create a file, or free one's struct, waits for that instead. */
static _Atomic bool removing_all;
static _Atomic int creators;

static void stop_if_removing_all(void) {
    while (removing_all) pause();
}

const char *temporary_folder(const char *asked) {
    const char *folder = asked ? asked : getenv("TMPDIR");
    return folder && folder[0] ? folder : "/tmp";
}

static bool replace_entry(Temporary *old, Temporary *new) {
    for (int i = 0; i < MOST_NAMED_FILES; i++)
        if (atomic_compare_exchange_strong(&named_files[i], &(Temporary *){old}, new)) return true;
    return false;
}

static void forget(Temporary *file) {
    replace_entry(file, NULL);
    stop_if_removing_all();
    file->path[0] = '\0';
}

/* The handler waits for the creators, so it must not run on one of them. */
static int create(Temporary *file, int path_size) {
    int descriptor = -1;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    creators++;
    errno = path_size < PATH_MAX ? EMFILE : ENAMETOOLONG;
    if (path_size < PATH_MAX && !removing_all && replace_entry(NULL, file))
        descriptor = open(file->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    creators--;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (descriptor < 0) forget(file);
    return descriptor;
}

/* Jobs on several machines share folders, and process IDs too, so the name has the clock in it. */
int temporary_create(Temporary *file, Text folder) {
    static _Atomic uint64_t created; /* threads may read the same time */
    const uint64_t unique = mix64(mix64((uint64_t)(now() * 1e9)) + created++) ^ (uint64_t)getpid();
    return create(file, snprintf(file->path, PATH_MAX, "%.*s/.wfagpu-%016" PRIx64 ".tmp", (int)folder.size,
                                 folder.data, unique));
}

int temporary_create_for(Temporary *file, const char *final_path) {
    return temporary_create(file, (Text){final_path, (size_t)(strrchr(final_path, '/') - final_path)});
}

int temporary_create_beside(Temporary *file, const Temporary *other, const char *ending) {
    return create(file, snprintf(file->path, PATH_MAX, "%s%s", other->path, ending));
}

int temporary_create_nameless(const char *folder) {
    Temporary file;
    const int descriptor = temporary_create(&file, text_of(folder));
    temporary_remove(&file);
    return descriptor;
}

bool temporary_check(const char *folder, Error *error) {
    const int descriptor = temporary_create_nameless(folder);
    return (descriptor >= 0 && close(descriptor) == 0) || fail_on_temporary(folder, error);
}

bool fail_on_temporary(const char *folder, Error *error) {
    if (errno == ENOMEM) return fail_out_of_memory(error);
    return fail(error, STATUS_SYSTEM, "%s: cannot keep a temporary file: %s; --temp-dir names another folder",
                folder, strerror(errno));
}

bool temporary_keep(Temporary *file, const char *path) {
    if (rename(file->path, path) != 0) return false;
    forget(file);
    return true;
}

void temporary_remove(Temporary *file) {
    if (!file->path[0]) return;
    unlink(file->path);
    forget(file);
}

void temporary_remove_all(void) {
    removing_all = true;
    while (creators > 0) {
    }
    for (int i = 0; i < MOST_NAMED_FILES; i++) {
        const Temporary *file = named_files[i];
        if (file) unlink(file->path);
    }
}
