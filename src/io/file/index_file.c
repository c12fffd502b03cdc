#include "io/file/index_file.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/file/path.h"

bool fail_on_index_file(const IndexFile *index, Error *error) {
    if (errno == 0 || errno == ENOMEM) return fail_out_of_memory(error);
    return fail(error, STATUS_SYSTEM, "%s%s: cannot write: %s", index->output_name, index->ending,
                strerror(errno));
}

/* Readers look for the index beside the name that they are given, even if that is a link. A link in the
 * index's place is followed only if it leads to the index of the same file. */
static bool resolve_final_path(IndexFile *index, const char *path) {
    char beside_target[2 * PATH_MAX];
    snprintf(beside_target, sizeof beside_target, "%s%s", index->output_path, index->ending);
    return (resolve_new_path(path, index->final_path) && strcmp(index->final_path, beside_target) == 0) ||
           resolve_folder(path, index->final_path);
}

bool index_file_create(IndexFile *index, IndexKind kind, int output_descriptor, Error *error) {
    char path[2 * PATH_MAX];
    struct stat file;
    index->ending = index_ending(kind);
    snprintf(path, sizeof path, "%s%s", index->output_name, index->ending);
    if (stat(path, &file) == 0 && !S_ISREG(file.st_mode))
        return errno = S_ISDIR(file.st_mode) ? EISDIR : EEXIST, fail_on_index_file(index, error);
    const int descriptor =
        resolve_final_path(index, path) ? temporary_create_for(&index->temporary, index->final_path) : -1;
    if (descriptor >= 0 && fstat(output_descriptor, &file) == 0)
        fchmod(descriptor, (file.st_mode & 0777) | S_IWUSR);
    return (descriptor >= 0 && close(descriptor) == 0) || fail_on_index_file(index, error);
}

static void warn_if_stale(const IndexFile *index, Text stem, IndexKind kind, Notify *notify) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", (int)stem.size, stem.data, index_ending(kind));
    if (access(path, F_OK) == 0 && !(index->ending && outputs_collide(path, index->final_path)))
        notify("warning: %s is not the index of the new file; remove it", path);
}

/* Readers try s.bam.bai and s.bai, beside a link or beside its target. */
void index_file_warn_of_stale(const IndexFile *index, IndexKind kind, Notify *notify) {
    struct stat file;
    const bool is_link = lstat(index->output_name, &file) == 0 && S_ISLNK(file.st_mode);
    for (int i = 0; i <= is_link; i++) {
        const char *name = i == 0 ? index->output_name : index->output_path, *dot = strrchr(name, '.');
        warn_if_stale(index, text_of(name), kind, notify);
        if (dot && !strchr(dot, '/')) warn_if_stale(index, (Text){name, (size_t)(dot - name)}, kind, notify);
    }
}

static bool set_older_aside(IndexFile *index) {
    if (access(index->final_path, F_OK) != 0) return true;
    const int descriptor = temporary_create_for(&index->older, index->final_path);
    return descriptor >= 0 && close(descriptor) == 0 && rename(index->final_path, index->older.path) == 0;
}

bool index_file_commit(IndexFile *index, Error *error) {
    if (!set_older_aside(index)) return fail_on_index_file(index, error);
    if (temporary_keep(&index->temporary, index->final_path)) return true;
    fail_on_index_file(index, error);
    index_file_undo(index);
    return false;
}

void index_file_undo(IndexFile *index) {
    if (!index->older.path[0] || !temporary_keep(&index->older, index->final_path)) unlink(index->final_path);
}

void index_file_close(IndexFile *index) {
    temporary_remove(&index->temporary);
    temporary_remove(&index->older);
}
