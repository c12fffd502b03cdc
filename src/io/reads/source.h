/* The bytes of a local file or of standard input ("-"), read once, front to back, and decoded
 * if its content says so. Errors here do not name the file; callers add that. */
#ifndef IO_READS_SOURCE_H
#define IO_READS_SOURCE_H

#include <stdint.h>

#include "base/buffer.h"
#include "base/text.h"
#include "io/reads/source_path.h"
#include "io/reads/wrong_format.h"

typedef struct Source Source;

/* Each includes the one before. */
typedef enum {
    DECODE_NOTHING,
    DECODE_COMPRESSION,
    DECODE_ALIGNMENTS, /* BAM and CRAM become FASTQ */
    DECODE_WITH_NOTES, /* as in bam_reads.h */
} Decoding;

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Waits for nothing but a FIFO's writer. A large gzip file is decompressed by up to so many threads. */
MUST_CHECK Source *source_open(const char *path, Decoding decoding, int threads, Error *error);
void source_close(Source *source);

/* Shows the next `size` bytes, or what is left, until the next call. They are still to be read. */
MUST_CHECK bool source_peek(Source *source, size_t size, Text *ahead, Error *error);

/* Appends `size` bytes, or what is left. */
MUST_CHECK bool source_read(Source *source, Buffer *bytes, size_t size, bool *ended, Error *error);

/* The same, with a final newline. Every CR, and a leading byte-order mark, become newlines: formats
 * that skip blank lines then need to know of neither. */
MUST_CHECK bool source_read_text(Source *source, Buffer *text, size_t size, bool *ended, Error *error);

/* After a peek or read: the descriptor, if the bytes are a regular file's own, which can be read
 * at any offset; else -1. */
int source_plain_file(const Source *source, uint64_t *size);

/* After a peek or read: whether it is BAM or CRAM, and then its header's text. */
bool source_alignment_header(const Source *source, Text *header);

/* How much of the file has been read, from 0 to 1. It stays 0 for a pipe. */
double source_share_read(const Source *source);

#endif
