/* A SAM, BAM or CRAM file as it is written. Records come in batches. Any thread may pack
 * a batch, and the packed batches are then written in order. */
#ifndef IO_SAM_SAM_FILE_H
#define IO_SAM_SAM_FILE_H

#include <htslib/sam.h>

#include "io/compress/bgzf.h"
#include "io/file/output.h"
#include "kernels/records/style.h"

typedef struct {
    SamFormat format;
    int level; /* of compression: 0 to 9, or DEFAULT_LEVEL */
    int threads;
    const char *reference; /* for CRAM: an indexed FASTA file, needed only while opening; NULL to use none */
} SamFileOptions;

typedef struct {
    Output *output;
    const sam_hdr_t *header;
    SamFileOptions options;
    struct CramWriter *cram;
    uint64_t size; /* the bytes written so far; meaningless for CRAM */
} SamFile;

/* Writes the header. The header and the output must outlast the file. */
MUST_CHECK SamFile *sam_file_open(Output *output, sam_hdr_t *header, SamFileOptions options, Error *error);

/* Appends records from a device to `out`, compressed if the format is BAM. */
MUST_CHECK bool sam_file_pack_from_device(const SamFile *file, Queue *queue, DeviceText records, Buffer *out,
                                          Error *error);

MUST_CHECK bool sam_file_write(SamFile *file, const Buffer *packed, Error *error);

/* Writes the EOF marker. Readers see a BAM or CRAM file that is closed without one as truncated. */
MUST_CHECK bool sam_file_finish(SamFile *file, Error *error);
void sam_file_close(SamFile *file);

#endif
