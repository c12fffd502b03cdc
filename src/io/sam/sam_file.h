/* A SAM, BAM or CRAM file as it is written. Records come in runs from append_record(): any thread packs
 * a run, and then they are written in order. */
#ifndef IO_SAM_SAM_FILE_H
#define IO_SAM_SAM_FILE_H

#include "io/file/output.h"
#include "io/sam/sam_record.h"

enum { USUAL_LEVEL = -1 };

typedef struct {
    SamFormat format;
    int level; /* of compression: 0 to 9, or USUAL_LEVEL */
    int threads;
    const char *reference; /* for CRAM: an indexed FASTA file, needed only while opening; NULL to use none */
} SamFileOptions;

typedef struct {
    Output *output;
    const sam_hdr_t *header;
    SamFileOptions options;
    struct CramWriter *cram;
    uint64_t size; /* so far, unless it is CRAM */
} SamFile;

/* Writes the header. The header and the output must outlast the file. */
MUST_CHECK SamFile *sam_file_open(Output *output, sam_hdr_t *header, SamFileOptions options, Error *error);

/* Compresses the run, if the format has it so. The two buffers may change places. */
MUST_CHECK bool sam_file_pack(const SamFile *file, Buffer *run, Buffer *spare, Error *error);

/* The same for bytes of a BAM file. Every block but the last has BGZF_BLOCK_SIZE of them. */
MUST_CHECK bool append_bgzf_blocks(const SamFile *file, Text bytes, Buffer *out, Error *error);

MUST_CHECK bool sam_file_write(SamFile *file, const Buffer *packed, Error *error);

/* Writes the end block. A file that is closed without one shows its readers that it is not whole. */
MUST_CHECK bool sam_file_finish(SamFile *file, Error *error);
void sam_file_close(SamFile *file);

#endif
