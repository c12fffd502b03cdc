/* Turns a reference's letters into the packed bases of kernels/core/bases.h. It takes IUPAC letters in
 * either case, U as T, and X, with which some tools mask a base, as N. */
#ifndef ENGINE_MAP_PACK_BASES_H
#define ENGINE_MAP_PACK_BASES_H

#include "base/buffer.h"

typedef enum { WHITE_SPACE_IS_BAD, WHITE_SPACE_IS_SKIPPED } WhiteSpace;

typedef struct {
    size_t first_word; /* in the buffer */
    size_t length;     /* in bases */
    bool respelled;    /* the letters had U or X */
    bool has_bad_byte; /* packing stopped at a byte that is no base */
    char bad_byte;
} PackedBases;

/* Appends `packed->length / 16 + 1` words, which are zero after the last base. Fails only for want of
 * memory. Threads may pack side by side, each into its own buffer. */
MUST_CHECK bool pack_bases(Text letters, WhiteSpace white_space, Buffer *words, PackedBases *packed,
                           Error *error);

#endif
