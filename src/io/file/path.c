#include "io/file/path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/file/identity.h"

enum { MOST_LINKS = 40 }; /* as many as Linux follows */

bool resolve_folder(const char *path, char resolved[PATH_MAX]) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    if (!realpath(folder, resolved)) return false;
    const size_t used = strcmp(resolved, "/") == 0 ? 0 : strlen(resolved);
    errno = ENAMETOOLONG;
    return strlen(name) <= NAME_MAX &&
           (size_t)snprintf(resolved + used, PATH_MAX - used, "/%s", name) < PATH_MAX - used;
}

bool resolve_new_path(const char *path, char resolved[PATH_MAX]) {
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
