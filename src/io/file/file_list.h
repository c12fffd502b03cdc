/* Checks that no output among thousands has the name of another, or of an input. path.h compares just two. */
#ifndef IO_FILE_FILE_LIST_H
#define IO_FILE_FILE_LIST_H

#include "base/buffer.h"

/* All zero is an empty list. */
typedef struct {
    Buffer files;
} FileList;

/* These two pass over a path that is NULL or a standard stream. An output's folder must exist. */
MUST_CHECK bool file_list_add_input(FileList *list, const char *path, Error *error);
MUST_CHECK bool file_list_add_output(FileList *list, const char *path, Error *error);

MUST_CHECK bool file_list_check(FileList *list, Error *error);
void file_list_free(FileList *list);

#endif
