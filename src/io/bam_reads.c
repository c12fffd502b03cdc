#include "io/bam_reads.h"

#include <htslib/bgzf.h>
#include <htslib/cram.h>
#include <htslib/sam.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"

enum { NO_QUALITY = 0xff, MAX_QUALITY = 93, CRAM_WITHOUT_END = 2 };

struct BamReads {
    htsFile *file;
    sam_hdr_t *header;
    bam1_t *record;
    uint64_t records;
    Buffer text; /* of the last record */
    size_t given;
    bool ended;
};

bool is_bam_or_cram(hFILE *file) {
    htsFormat format;
    return hts_detect_format(file, &format) == 0 && (format.format == bam || format.format == cram);
}

BamReads *bam_reads_open(hFILE *file, Error *error) {
    hts_set_log_level(HTS_LOG_OFF);
    BamReads *reads = calloc(1, sizeof *reads);
    if (!reads) return fail_out_of_memory(error), NULL;
    reads->file = hts_hopen(file, "-", "r");
    if (reads->file) return reads;
    free(reads);
    return fail(error, STATUS_BAD_INPUT, "the header is truncated or corrupt"), NULL;
}

void bam_reads_close(BamReads *reads) {
    if (!reads) return;
    bam_destroy1(reads->record);
    sam_hdr_destroy(reads->header);
    hts_close(reads->file);
    buffer_free(&reads->text);
    free(reads);
}

static bool is_cram(const BamReads *reads) { return hts_get_format(reads->file)->format == cram; }

static bool check_end(const BamReads *reads, Error *error) {
    if (is_cram(reads) ? cram_eof(reads->file->fp.cram) != CRAM_WITHOUT_END
                       : !reads->file->fp.bgzf->is_compressed || reads->file->fp.bgzf->is_gzip ||
                             reads->file->fp.bgzf->last_block_eof)
        return true;
    return fail(error, STATUS_BAD_INPUT, "truncated %s: the end block is missing",
                is_cram(reads) ? "CRAM" : "BAM");
}

/* Mates are named as samtools names them. */
static bool write_fastq(const bam1_t *record, Buffer *text, Error *error) {
    const int mate = record->core.flag & (BAM_FREAD1 | BAM_FREAD2), length = record->core.l_qseq;
    const char *ending = mate == BAM_FREAD1 ? "/1" : mate == BAM_FREAD2 ? "/2" : "";
    const uint8_t *qualities = bam_get_qual(record);
    if (!buffer_reserve(text, record->core.l_qname + 2 * (size_t)length + 16, error)) return false;
    char *bases = stpcpy(stpcpy(stpcpy(stpcpy(text->data, "@"), bam_get_qname(record)), ending), "\n");
    char *scores = stpcpy(bases + length, "\n+\n");
    const char *letters = bam_is_rev(record) ? "NTGKCYSBAWRDMHVN" : "NACMGRSVTWYHKDBN";
    for (int i = 0; i < length; i++) {
        const int from = bam_is_rev(record) ? length - 1 - i : i;
        bases[i] = letters[bam_seqi(bam_get_seq(record), from)];
        scores[i] = (char)('!' + (qualities[0] == NO_QUALITY      ? 1
                                  : qualities[from] < MAX_QUALITY ? qualities[from]
                                                                  : MAX_QUALITY));
    }
    scores[length] = '\n';
    text->size = (size_t)(scores + length + 1 - text->data);
    return true;
}

static bool next_read(BamReads *reads, Error *error) {
    if (!reads->header) reads->header = sam_hdr_read(reads->file);
    if (!reads->header) return fail(error, STATUS_BAD_INPUT, "the header is truncated or corrupt");
    if (!reads->record) reads->record = bam_init1();
    if (!reads->record) return fail_out_of_memory(error);
    reads->text.size = reads->given = 0;
    const int result = sam_read1(reads->file, reads->header, reads->record);
    reads->records++;
    reads->ended = result == -1;
    if (reads->ended) return check_end(reads, error);
    if (result < 0)
        return fail(error, STATUS_BAD_INPUT, "record %" PRIu64 ": the data is truncated or corrupt%s",
                    reads->records,
                    is_cram(reads) ? ", or its reference is missing, changed, or has a stale .fai" : "");
    return reads->record->core.flag & (BAM_FSECONDARY | BAM_FSUPPLEMENTARY) ||
           write_fastq(reads->record, &reads->text, error);
}

bool bam_reads_text(BamReads *reads, char *to, size_t size, size_t *got, Error *error) {
    for (*got = 0; *got < size && !reads->ended;) {
        if (reads->given == reads->text.size && !next_read(reads, error)) return false;
        *got += buffer_give(&reads->text, &reads->given, to + *got, size - *got);
    }
    return true;
}
