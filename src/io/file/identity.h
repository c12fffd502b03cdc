/* Tells whether two paths name the same file, whatever their spelling. */
#ifndef IO_FILE_IDENTITY_H
#define IO_FILE_IDENTITY_H

#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A path of "-", or none, stands for standard input or standard output. */
static inline bool is_standard_stream(const char *path) { return !path || strcmp(path, "-") == 0; }

static inline bool is_null_device(const char *path) { return path && strcmp(path, "/dev/null") == 0; }

/* These two are stat() for a path that may stand for a standard stream. They set errno if they fail. */

static inline bool stat_input(const char *path, struct stat *file) {
    return (is_standard_stream(path) ? fstat(STDIN_FILENO, file) : stat(path, file)) == 0;
}

static inline bool stat_output(const char *path, struct stat *file) {
    return (is_standard_stream(path) ? fstat(STDOUT_FILENO, file) : stat(path, file)) == 0;
}

static inline bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Like same_file(), but false for a terminal or /dev/null, which several inputs or outputs may share. */
static inline bool same_file_or_pipe(const struct stat *a, const struct stat *b) {
    return same_file(a, b) && !S_ISCHR(a->st_mode);
}

#endif
