/* Resolves the paths of outputs, which may not exist yet, and compares them. */
#ifndef IO_FILE_PATH_H
#define IO_FILE_PATH_H

#include <limits.h>
#include <stdbool.h>

/* Like realpath(), but leaves the last component as it is, even if that is a link or is missing. */
bool resolve_folder(const char *path, char resolved[PATH_MAX]);

/* Like realpath(), but the file, or the target of its link, need not exist. */
bool resolve_new_path(const char *path, char resolved[PATH_MAX]);

/* Whether writing `path` would overwrite the regular file `input`. */
bool output_would_replace(const char *path, const char *input);

/* Whether two outputs are one file or pipe. */
bool outputs_collide(const char *first, const char *second);

#endif
