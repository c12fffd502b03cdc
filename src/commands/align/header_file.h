/* Reads the file of SAM header lines that -H names. */
#ifndef COMMANDS_ALIGN_HEADER_FILE_H
#define COMMANDS_ALIGN_HEADER_FILE_H

#include "base/buffer.h"

/* Checks the file's lines and adds them, as io/sam/header_lines.h does. The file may be compressed. */
MUST_CHECK bool header_lines_add_file(Buffer *lines, const char *path, Error *error);

#endif
