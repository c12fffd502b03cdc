/* Reads and writes that go on until they are whole. */
#ifndef IO_FILE_DESCRIPTOR_H
#define IO_FILE_DESCRIPTOR_H

#include <sys/types.h>

#include "base/error.h"
#include "base/text.h"

/* The stretch must lie wholly inside the file. */
MUST_CHECK bool read_stretch(int descriptor, off_t start, char *to, size_t size, Error *error);

/* The error of a failed read or open. Returns false. */
bool fail_with_errno(Error *error);

enum { AT_THE_END = -1 };

/* Sets errno if it fails. */
MUST_CHECK bool write_all(int descriptor, Text bytes, off_t offset);

#endif
