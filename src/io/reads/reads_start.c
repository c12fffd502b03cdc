#include "io/reads/reads_start.h"

#include "kernels/core/bam_layout.h"

enum {
    FIRST_BYTES = 256,   /* more than any format's magic number */
    STEP_SIZE = 4 << 10, /* a corrupt size takes no more memory than the file has bytes */
};

/* Appends the bytes to `kept`, unless that is NULL. */
static bool take_bytes(Source *source, size_t size, Buffer *kept, Error *error) {
    char bytes[STEP_SIZE];
    for (size_t got = 0; size > 0; size -= got) {
        if (!source_read_into(source, bytes, smaller(size, sizeof bytes), &got, error) ||
            (kept && !buffer_append(kept, bytes, got, error)))
            return false;
        if (got == 0) return fail(error, STATUS_BAD_INPUT, "the header is truncated or corrupt");
    }
    return true;
}

static bool take_count(Source *source, int32_t *count, Error *error) {
    size_t got = 0;
    return source_read_into(source, (char *)count, sizeof *count, &got, error) &&
           ((got == sizeof *count && *count >= 0) ||
            fail(error, STATUS_BAD_INPUT, "the header is truncated or corrupt"));
}

/* The text may be padded with NULs. Each contig has a name and a length. */
static bool take_bam_header(Source *source, int32_t *contigs, Buffer *text, Error *error) {
    int32_t size = 0;
    if (!take_bytes(source, strlen(BAM_MAGIC), NULL, error) || !take_count(source, &size, error) ||
        !take_bytes(source, (size_t)size, text, error) || !take_count(source, contigs, error))
        return false;
    if (size > 0) text->size = strnlen(text->data, text->size);
    for (int32_t i = 0; i < *contigs; i++)
        if (!take_count(source, &size, error) || !take_bytes(source, (size_t)size + sizeof size, NULL, error))
            return false;
    return true;
}

/* Leaves `*ahead` at the first other byte, or empty. */
static bool take_white_space(Source *source, Text *ahead, Error *error) {
    for (size_t white = 1; white > 0;) {
        if (!source_peek(source, FIRST_BYTES, ahead, error)) return false;
        for (white = 0; white < ahead->size && (is_white(ahead->data[white]) || ahead->data[white] == '\r');)
            white++;
        if (!take_bytes(source, white, NULL, error)) return false;
    }
    return true;
}

bool take_reads_start(Source *source, ReadsSyntax *syntax, Buffer *bam_header, Error *error) {
    Text start;
    if (!source_peek(source, FIRST_BYTES, &start, error)) return false;
    if (starts_with(start, "@HD\tVN:") || starts_with(start, "@SQ\tSN:") || starts_with(start, "@RG\tID:"))
        return fail(error, STATUS_BAD_INPUT, "this is SAM; pipe it through `samtools view -u`");
    if (syntax->format != READS_SEQ && starts_with(start, BAM_MAGIC)) {
        syntax->format = READS_BAM;
        source_end_at_cut(source);
        return take_bam_header(source, &syntax->contigs, bam_header, error);
    }
    if (!check_is_text(start, error) ||
        !take_bytes(source, starts_with(start, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0, NULL, error) ||
        !take_white_space(source, &start, error))
        return false;
    if (syntax->format == READS_SEQ) return true;
    syntax->format = starts_with(start, "@") ? READS_FASTQ : READS_FASTA;
    return start.size == 0 || starts_with(start, "@") || starts_with(start, ">") ||
           fail_on_format(error, "FASTQ or FASTA", start.data[0]);
}
