#include "io/file/file_list.h"

#include <errno.h>
#include <stdlib.h>

#include "io/file/identity.h"
#include "io/file/path.h"

typedef struct {
    char *path; /* absolute, and without links */
    bool is_output;
} ListedFile;

static size_t file_count(const FileList *list) { return list->files.size / sizeof(ListedFile); }

static bool add_file(FileList *list, const char *resolved, bool is_output, Error *error) {
    if (!buffer_reserve(&list->files, sizeof(ListedFile), error)) return false;
    ListedFile *added = (ListedFile *)list->files.data + file_count(list);
    *added = (ListedFile){strdup(resolved), is_output};
    if (!added->path) return fail_out_of_memory(error);
    list->files.size += sizeof *added;
    return true;
}

bool file_list_add_input(FileList *list, const char *path, Error *error) {
    char resolved[PATH_MAX];
    return is_standard_stream(path) || !realpath(path, resolved) || add_file(list, resolved, false, error);
}

bool file_list_add_output(FileList *list, const char *path, Error *error) {
    char resolved[PATH_MAX];
    if (is_standard_stream(path) || is_null_device(path)) return true;
    if (!resolve_new_path(path, resolved))
        return fail(error, STATUS_SYSTEM, "%s: cannot write: %s", path, strerror(errno));
    return add_file(list, resolved, true, error);
}

/* Of one path, inputs come first. */
static int by_path(const void *first, const void *second) {
    const ListedFile *a = first, *b = second;
    const int order = strcmp(a->path, b->path);
    return order != 0 ? order : a->is_output - b->is_output;
}

bool file_list_check(FileList *list, Error *error) {
    ListedFile *files = (ListedFile *)list->files.data;
    if (file_count(list) > 0) qsort(files, file_count(list), sizeof *files, by_path);
    for (size_t i = 1; i < file_count(list); i++)
        if (files[i].is_output && strcmp(files[i - 1].path, files[i].path) == 0)
            return fail(error, STATUS_BAD_INPUT, "%s: %s", files[i].path,
                        files[i - 1].is_output ? "two outputs have this name"
                                               : "this is both an input and an output");
    return true;
}

void file_list_free(FileList *list) {
    for (size_t i = 0; i < file_count(list); i++) free(((ListedFile *)list->files.data)[i].path);
    buffer_free(&list->files);
}
