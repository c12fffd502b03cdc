/* The bytes of a local file or of standard input ("-"), read once, front to back, and decoded
 * if its content says so. Errors here do not name the file; callers add that. */
#ifndef IO_READS_SOURCE_H
#define IO_READS_SOURCE_H

#include <stdint.h>

#include "base/buffer.h"
#include "base/text.h"
#include "io/compress/device_gunzip.h"
#include "io/file/shared_read.h"
#include "io/reads/source_path.h"
#include "io/reads/wrong_format.h"

typedef struct Source Source;

/* Each level of decoding includes the ones before it. */
typedef enum {
    DECODE_NOTHING,
    DECODE_COMPRESSION,
    DECODE_CRAM, /* into BAM */
} Decoding;

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Reads nothing yet. */
MUST_CHECK Source *source_open(const char *path, Decoding decoding, Error *error);
void source_close(Source *source);

/* Lets a device inflate gzip, and threads share a long read of a plain file. The device counts only if
 * nothing has been read yet, and must outlast the source. */
void source_speed_up(Source *source, GunzipDevice device, int threads);

/* Makes reads fail rather than wait for a pipe. Any thread may call this. */
void source_interrupt(Source *source);

/* Shows the next `size` bytes, or what is left, until the next call. They are still to be read. */
MUST_CHECK bool source_peek(Source *source, size_t size, Text *ahead, Error *error);

/* Gives fewer than `size` bytes only at the end. */
MUST_CHECK bool source_read_into(Source *source, char *to, size_t size, size_t *got, Error *error);

/* The same, for a caller that can use the first bytes while others are being read. */
MUST_CHECK bool source_read_in_parts(Source *source, SharedRead read, size_t *got, Error *error);

/* Appends `size` bytes, or what is left. */
MUST_CHECK bool source_read(Source *source, Buffer *bytes, size_t size, bool *ended, Error *error);

/* Appends text as source_read() does, and adds a newline at the file's end. Every CR, and a leading
 * byte-order mark, become newlines, so parsers that skip blank lines need to know of neither. */
MUST_CHECK bool source_read_text(Source *source, Buffer *text, size_t size, bool *ended, Error *error);

/* Takes up to `most` of the next bytes if they were inflated on this device, and else none. They last until
 * the source is next used. */
MUST_CHECK bool source_take_inflated(Source *source, const Device *device, size_t most, ByteSpan *bytes,
                                     Error *error);

/* The read that reaches the end of BGZF without an end block fails, unless source_defer_end_check() was
 * called. The caller must then ask source_lacks_end_block() once the source has ended. */
void source_defer_end_check(Source *source);
bool source_lacks_end_block(const Source *source);

/* As decompressor_end_at_cut(). It is for BAM, whose reader can then name the record that was cut. */
void source_end_at_cut(Source *source);

/* Sets the error for a file without its end block, of which `format` names the kind. Returns false. */
bool fail_on_missing_end_block(const char *format, Error *error);

/* Returns the descriptor if the bytes come undecoded from a regular file, and so can be read at any offset;
 * else -1. Call this only after a peek or a read. */
int source_plain_file(const Source *source, uint64_t *size);

bool source_is_regular_file(const Source *source);

/* How much of the file has been read, from 0 to 1. It stays 0 for a pipe. */
double source_share_read(const Source *source);

#endif
