#include "io/reads/cram_reads.h"

#include <errno.h>
#include <htslib/cram.h>
#include <htslib/sam.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "io/reads/cram_locations.h"
#include "kernels/core/bam_layout.h"

enum { CRAM_WITHOUT_END = 2 };

struct CramReads {
    htsFile *file;
    sam_hdr_t *header;
    bam1_t *record;
    uint64_t records;
    Buffer bam; /* of the header or the last record */
    size_t given;
    bool ended;
};

/* htslib returns the same value for a failed read, a lack of memory and damaged data. Only errno tells them
 * apart, so clear it before calling htslib. */
static bool fail_to_decode(Error *error, const char *problem) {
    if (errno == ENOMEM) return fail_out_of_memory(error);
    return fail(error, STATUS_BAD_INPUT, "%s", errno == EIO ? strerror(errno) : problem);
}

bool starts_as_cram(Text start) {
    return starts_with(start, "CRAM") && start.size > 4 && start.data[4] >= 1 && start.data[4] <= 7;
}

CramReads *cram_reads_open(hFILE *file, Error *error) {
    htsFormat format;
    hts_set_log_level(HTS_LOG_OFF);
    errno = 0;
    if (hts_detect_format(file, &format) != 0 || format.format != cram)
        return fail_to_decode(error, "truncated CRAM: the file ends inside its header"), NULL;
    CramReads *reads = calloc(1, sizeof *reads);
    if (!reads) return fail_out_of_memory(error), NULL;
    reads->file = hts_hopen(file, "-", "r");
    if (reads->file) return reads;
    fail_to_decode(error, "the header is truncated or corrupt");
    free(reads);
    return NULL;
}

void cram_reads_close(CramReads *reads) {
    if (!reads) return;
    bam_destroy1(reads->record);
    sam_hdr_destroy(reads->header);
    hts_close(reads->file);
    buffer_free(&reads->bam);
    free(reads);
}

static bool read_header(CramReads *reads, Error *error) {
    errno = 0;
    reads->header = sam_hdr_read(reads->file);
    reads->record = bam_init1();
    if (!reads->header || !reads->record ||
        !forget_remote_references(cram_fd_get_header(reads->file->fp.cram)))
        return fail_to_decode(error, "the header is truncated or corrupt");
    const char *text = sam_hdr_str(reads->header);
    const uint32_t size = text ? (uint32_t)strlen(text) : 0, contigs = 0;
    return buffer_append(&reads->bam, BAM_MAGIC, strlen(BAM_MAGIC), error) &&
           buffer_append(&reads->bam, &size, sizeof size, error) &&
           buffer_append(&reads->bam, text, size, error) &&
           buffer_append(&reads->bam, &contigs, sizeof contigs, error);
}

static bool append_unaligned(const bam1_t *record, Buffer *bam, Error *error) {
    const size_t name_size = (size_t)(record->core.l_qname - record->core.l_extranul),
                 rest_size = (size_t)(record->data + record->l_data - bam_get_seq(record));
    const BamHead head = {.rest_size =
                              (uint32_t)(sizeof head - sizeof head.rest_size + name_size + rest_size),
                          .contig = -1,
                          .name_size = (uint8_t)name_size,
                          .flags = record->core.flag,
                          .length = (uint32_t)record->core.l_qseq,
                          .mate_contig = -1};
    return buffer_append(bam, &head, sizeof head, error) &&
           buffer_append(bam, bam_get_qname(record), name_size, error) &&
           buffer_append(bam, bam_get_seq(record), rest_size, error);
}

static bool read_record(CramReads *reads, Error *error) {
    errno = 0;
    const int result = sam_read1(reads->file, reads->header, reads->record);
    reads->records++;
    reads->ended = result == -1;
    if (result >= 0) return append_unaligned(reads->record, &reads->bam, error);
    if (reads->ended)
        return cram_eof(reads->file->fp.cram) != CRAM_WITHOUT_END ||
               fail(error, STATUS_BAD_INPUT, "truncated CRAM: the end block is missing");
    fail_to_decode(
        error, "the data is truncated or corrupt, or its reference is missing, changed, or has a stale .fai");
    return fail_in(error, "record %" PRIu64, reads->records);
}

bool cram_reads_as_bam(CramReads *reads, char *to, size_t size, size_t *got, Error *error) {
    for (*got = 0; *got < size && !reads->ended;) {
        if (reads->given == reads->bam.size) {
            reads->bam.size = reads->given = 0;
            if (!(reads->header ? read_record : read_header)(reads, error)) return false;
        }
        *got += buffer_give(&reads->bam, &reads->given, to + *got, size - *got);
    }
    return true;
}
