#include "cli/read_sets.h"

#include <stdlib.h>

#include "io/file/identity.h"

static const char READ_SET_FORM[] = "give them as REF -R LINE READS [MATES] -R LINE READS [MATES] ...";

static bool add_read_set(char *const *files, int count, Text read_group, Text typed, Buffer *read_sets,
                         Error *error) {
    return buffer_append(read_sets, &(ReadSet){files[0], count == 2 ? files[1] : NULL, read_group, typed},
                         sizeof(ReadSet), error);
}

typedef struct {
    struct stat file;
    int read_set;
    const char *path;
} GivenFile;

static int by_file_and_read_set(const void *first, const void *second) {
    const GivenFile *a = first, *b = second;
    if (a->file.st_dev != b->file.st_dev) return a->file.st_dev < b->file.st_dev ? -1 : 1;
    if (a->file.st_ino != b->file.st_ino) return a->file.st_ino < b->file.st_ino ? -1 : 1;
    return a->read_set - b->read_set;
}

/* A missing file is left out, and gets its message when the command checks its inputs. */
static bool list_file(Buffer *list, const char *path, int read_set, Error *error) {
    GivenFile given = {.read_set = read_set, .path = path};
    return !path || !stat_input(path, &given.file) || buffer_append(list, &given, sizeof given, error);
}

static bool check_no_file_shared(GivenFile *files, size_t count, Error *error) {
    if (count > 0) qsort(files, count, sizeof *files, by_file_and_read_set);
    for (size_t i = 1; i < count; i++)
        if (files[i - 1].read_set != files[i].read_set &&
            same_file_or_pipe(&files[i - 1].file, &files[i].file))
            return fail(error, STATUS_BAD_INPUT, "%s: this file is in two read groups", files[i].path);
    return true;
}

/* A file that is given twice would be marked as a duplicate of itself. */
static bool check_given_once(const ReadSet *sets, int count, Error *error) {
    Buffer list = {0};
    bool good = true;
    for (int i = 0; good && i < count; i++)
        good = list_file(&list, sets[i].reads, i, error) && list_file(&list, sets[i].mates, i, error);
    good = good && check_no_file_shared((GivenFile *)list.data, list.size / sizeof(GivenFile), error);
    buffer_free(&list);
    return good;
}

static bool add_each_read_set(Operands files, const HeaderOptions *header, Buffer *read_sets, Error *error) {
    const int count = read_group_count(header);
    if (read_group_at(header, 0).files_before > 1)
        return fail(error, STATUS_BAD_INPUT, "%s comes before the first of several -R; %s", files.items[1],
                    READ_SET_FORM);
    for (int i = 0; i < count; i++) {
        const int first = max32(read_group_at(header, i).files_before, 1),
                  end = i + 1 < count ? read_group_at(header, i + 1).files_before : files.count;
        const Text id = read_group_id(header, i);
        if (end - first < 1 || end - first > 2)
            return fail(error, STATUS_BAD_INPUT, "%d files of reads follow the read group '%.*s'; %s",
                        max32(end - first, 0), printed_size(id), id.data, READ_SET_FORM);
        if (!add_read_set(files.items + first, end - first, id, text_of(read_group_at(header, i).typed),
                          read_sets, error))
            return false;
    }
    return check_given_once((const ReadSet *)read_sets->data, count, error);
}

static bool add_only_read_set(Operands files, const HeaderOptions *header, Buffer *read_sets, Error *error) {
    if (files.count < 2 || files.count > 3)
        return fail(error, STATUS_BAD_INPUT, "align takes a reference and one or two files of reads%s",
                    files.count > 3 ? ", or several such sets with a -R before each" : "");
    return add_read_set(files.items + 1, files.count - 1,
                        read_group_count(header) > 0 ? read_group_id(header, 0) : (Text){NULL, 0},
                        (Text){NULL, 0}, read_sets, error);
}

bool take_read_sets(Operands files, const HeaderOptions *header, Buffer *read_sets, AlignOptions *options,
                    Error *error) {
    if (!(read_group_count(header) > 1 ? add_each_read_set : add_only_read_set)(files, header, read_sets,
                                                                                error))
        return false;
    options->reference = files.items[0];
    options->read_sets = (const ReadSet *)read_sets->data;
    options->read_set_count = (int)(read_sets->size / sizeof(ReadSet));
    return true;
}
