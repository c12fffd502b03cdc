#include "io/file/output.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "io/file/descriptor.h"
#include "io/file/identity.h"
#include "io/file/temporary.h"

enum { MOST_LINKS = 40 };

struct Output {
    const char *name;
    int descriptor;            /* -1 once closed */
    char final_path[PATH_MAX]; /* empty unless it is a regular file */
    Temporary temporary;
    const char *index_ending;
    char final_index_path[PATH_MAX];
    Temporary index;
};

bool fail_to_write(const Output *output, Error *error) {
    return fail(error, STATUS_SYSTEM, "%s: cannot write: %s", output->name, strerror(errno));
}

bool fail_to_write_index(const Output *output, Error *error) {
    if (errno == 0 || errno == ENOMEM) return fail_out_of_memory(error);
    return fail(error, STATUS_SYSTEM, "%s%s: cannot write: %s", output->name, output->index_ending,
                strerror(errno));
}

/* Beside the final file, since a rename cannot cross file systems. */
static int create_beside(Temporary *file, const char *path) {
    return temporary_create(file, (Text){path, (size_t)(strrchr(path, '/') - path)});
}

static int create_temporary(Output *output) { return create_beside(&output->temporary, output->final_path); }

/* A rename would take such a file away from whoever opened it for us. */
static bool is_already_open(const char *path, const struct stat *file) {
    struct stat stream;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fstat(descriptor, &stream) == 0 && same_file(&stream, file)) return true;
    return strncmp(path, "/dev/fd/", 8) == 0 || strncmp(path, "/proc/self/fd/", 14) == 0;
}

static bool resolve_folder(const char *path, char resolved[PATH_MAX]) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    if (!realpath(folder, resolved)) return false;
    const size_t used = strlen(resolved);
    errno = ENAMETOOLONG;
    return strlen(name) <= NAME_MAX &&
           (size_t)snprintf(resolved + used, PATH_MAX - used, "/%s", name) < PATH_MAX - used;
}

/* Where a file that does not exist yet will be, so that two spellings compare equal and a link stays a link.
 */
static bool resolve_new_path(const char *path, char resolved[PATH_MAX]) {
    char target[PATH_MAX], linked[2 * PATH_MAX];
    for (int links = 0; links < MOST_LINKS && resolve_folder(path, resolved); links++, path = linked) {
        const ssize_t size = readlink(resolved, target, sizeof target);
        if (size < 0) return true;
        snprintf(linked, sizeof linked, "%.*s%.*s",
                 target[0] == '/' ? 0 : (int)(strrchr(resolved, '/') + 1 - resolved), resolved, (int)size,
                 target);
    }
    return false;
}

static int open_descriptor(Output *output, const char *path) {
    struct stat old;
    if (is_standard_stream(path)) return dup(STDOUT_FILENO);
    if (stat(path, &old) != 0)
        return errno == ENOENT && resolve_new_path(path, output->final_path) ? create_temporary(output) : -1;
    if (!S_ISREG(old.st_mode) || is_already_open(path, &old))
        return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (access(path, W_OK) != 0 || !realpath(path, output->final_path)) return -1;
    const int descriptor = create_temporary(output);
    if (descriptor >= 0) fchmod(descriptor, old.st_mode & 0777);
    return descriptor;
}

Output *output_open(const char *path, Error *error) {
    Output *output = calloc(1, sizeof *output);
    if (!output) return fail_out_of_memory(error), NULL;
    output->name = is_standard_stream(path) ? "standard output" : path;
    output->descriptor = open_descriptor(output, path);
    if (output->descriptor >= 0) return output;
    fail_to_write(output, error);
    output_close(output);
    return NULL;
}

/* Readers look beside the name that they are given, though it be a link. A link there is followed only if it
 * leads to the index of the same file. */
static bool resolve_index_path(Output *output, const char *path) {
    char beside_target[2 * PATH_MAX];
    snprintf(beside_target, sizeof beside_target, "%s%s", output->final_path, output->index_ending);
    return (resolve_new_path(path, output->final_index_path) &&
            strcmp(output->final_index_path, beside_target) == 0) ||
           resolve_folder(path, output->final_index_path);
}

bool output_add_index(Output *output, IndexKind kind, Error *error) {
    char path[2 * PATH_MAX];
    struct stat old;
    if (!output->final_path[0]) return true;
    output->index_ending = index_ending(kind);
    snprintf(path, sizeof path, "%s%s", output->name, output->index_ending);
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode))
        return errno = S_ISDIR(old.st_mode) ? EISDIR : EEXIST, fail_to_write_index(output, error);
    const int descriptor =
        resolve_index_path(output, path) ? create_beside(&output->index, output->final_index_path) : -1;
    if (descriptor >= 0 && fstat(output->descriptor, &old) == 0)
        fchmod(descriptor, (old.st_mode & 0777) | S_IWUSR);
    return (descriptor >= 0 && close(descriptor) == 0) || fail_to_write_index(output, error);
}

const char *output_index_path(const Output *output) {
    return output->index.path[0] ? output->index.path : NULL;
}

static void warn_if_stale(const Output *output, Text stem, const char *ending, Notify *notify) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", (int)stem.size, stem.data, ending);
    if (access(path, F_OK) == 0 && !(output->index_ending && outputs_collide(path, output->final_index_path)))
        notify("warning: %s is not the index of the new file; remove it", path);
}

/* Readers try s.bam.bai and s.bai, beside a link or beside its target. */
void warn_of_stale_indexes(const Output *output, IndexKind kind, Notify *notify) {
    const char *ending = index_ending(kind);
    struct stat file;
    if (!output->final_path[0]) return;
    const bool is_link = lstat(output->name, &file) == 0 && S_ISLNK(file.st_mode);
    for (int i = 0; i <= is_link; i++) {
        const char *name = i == 0 ? output->name : output->final_path, *dot = strrchr(name, '.');
        warn_if_stale(output, text_of(name), ending, notify);
        if (dot && !strchr(dot, '/'))
            warn_if_stale(output, (Text){name, (size_t)(dot - name)}, ending, notify);
    }
}

/* ext4 books a write's space page by page, which takes a sixth of its time, unless the blocks are there
 * already. If they cannot be had, the write will say why. */
static void allocate_ahead(int descriptor, size_t size) {
    enum { WORTH_A_CALL = 1 << 20 };
    struct statfs system;
    struct stat file;
    if (size >= WORTH_A_CALL && fstatfs(descriptor, &system) == 0 && system.f_type == EXT4_SUPER_MAGIC &&
        fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode))
        fallocate(descriptor, FALLOC_FL_KEEP_SIZE, file.st_size, (off_t)size);
}

/* Not through htslib, whose every flush waits for the disk. */
bool output_write(Output *output, const void *data, size_t size, Error *error) {
    allocate_ahead(output->descriptor, size);
    return write_all(output->descriptor, (Text){data, size}, AT_THE_END) || fail_to_write(output, error);
}

int output_descriptor(const Output *output) { return output->descriptor; }

bool output_finish(Output *output, Error *error) {
    const int closed = close(output->descriptor);
    output->descriptor = -1;
    return closed == 0 || fail_to_write(output, error);
}

static bool keep_file(Output *output, Error *error) {
    return temporary_keep(&output->temporary, output->final_path) || fail_to_write(output, error);
}

/* The index goes first, with the older one set aside, so that all can be taken back. */
static bool keep_file_and_index(Output *output, Temporary *older, Error *error) {
    const char *path = output->final_index_path;
    const bool has_older = access(path, F_OK) == 0;
    if (has_older) {
        const int descriptor = create_beside(older, path);
        if (descriptor < 0 || close(descriptor) != 0 || rename(path, older->path) != 0)
            return fail_to_write_index(output, error);
    }
    if ((temporary_keep(&output->index, path) || fail_to_write_index(output, error)) &&
        keep_file(output, error))
        return true;
    if (!has_older || !temporary_keep(older, path)) unlink(path);
    return false;
}

bool output_commit(Output *output, Error *error) {
    if (!output_index_path(output)) return !output->final_path[0] || keep_file(output, error);
    Temporary older = {0};
    const bool kept = keep_file_and_index(output, &older, error);
    temporary_remove(&older);
    return kept;
}

void output_close(Output *output) {
    if (!output) return;
    if (output->descriptor >= 0) close(output->descriptor);
    temporary_remove(&output->temporary);
    temporary_remove(&output->index);
    free(output);
}

bool output_would_replace(const char *path, const char *input) {
    struct stat written, read;
    return stat_output(path, &written) && stat_input(input, &read) && S_ISREG(written.st_mode) &&
           same_file(&written, &read);
}

bool outputs_collide(const char *first, const char *second) {
    struct stat a, b;
    char resolved[2][PATH_MAX];
    const bool first_exists = stat_output(first, &a), second_exists = stat_output(second, &b);
    if (first_exists || second_exists) return first_exists && second_exists && same_file_or_pipe(&a, &b);
    return first && second && resolve_new_path(first, resolved[0]) && resolve_new_path(second, resolved[1]) &&
           strcmp(resolved[0], resolved[1]) == 0;
}
