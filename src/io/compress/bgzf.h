/* BGZF, to and from either kind of memory. A GPU's kernels do the work at level 1, the default. Libraries
 * do it at other levels, and on the CPU, where they are faster than the kernels. */
#ifndef IO_COMPRESS_BGZF_H
#define IO_COMPRESS_BGZF_H

#include "engine/deflate/deflate.h"

enum { DEFAULT_LEVEL = -1 };

/* These compress text onto `out`. Every block but the last holds BGZF_TEXT_SIZE bytes of it. */
MUST_CHECK bool append_bgzf(Text text, int level, Buffer *out, Error *error);
MUST_CHECK bool append_bgzf_from_device(Queue *queue, DeviceText text, int level, Buffer *out, Error *error);

MUST_CHECK bool append_bgzf_end(Buffer *out, Error *error);

/* Does what inflate_bgzf() does, on any device. */
MUST_CHECK bool inflate_bgzf_to_device(Queue *queue, HostBuffer blocks, ByteSpan to, bool *intact,
                                       Error *error);

#endif
