/* Temporary files, which must not outlive the process. */
#ifndef IO_FILE_TEMPORARY_H
#define IO_FILE_TEMPORARY_H

#include <limits.h>

#include "base/error.h"
#include "base/text.h"

/* An empty path means no file. While there is a file, a table points to this struct, so it must not move. */
typedef struct {
    char path[PATH_MAX];
} Temporary;

/* Returns the folder that the user asked for, else TMPDIR, else /tmp. */
const char *temporary_folder(const char *asked);

/* The next four functions return a descriptor, or return -1 and set errno. */

int temporary_create(Temporary *file, Text folder);

/* Creates the file in the folder of an absolute `final_path`, since a rename cannot cross file systems. */
int temporary_create_for(Temporary *file, const char *final_path);

/* Creates a file that has the other's path with an ending added. */
int temporary_create_beside(Temporary *file, const Temporary *other, const char *ending);

/* Creates a file and unlinks it at once. */
int temporary_create_nameless(const char *folder);

/* Fails if no temporary file can be made in the folder. */
MUST_CHECK bool temporary_check(const char *folder, Error *error);

/* Sets the error, from errno, for a temporary file in the folder. Returns false. */
bool fail_on_temporary(const char *folder, Error *error);

/* Gives the file its final name. Sets errno if it cannot. */
MUST_CHECK bool temporary_keep(Temporary *file, const char *path);
void temporary_remove(Temporary *file);

/* Removes every temporary file that has a name. It is for a signal's handler, which must then end the
 * process. */
void temporary_remove_all(void);

#endif
