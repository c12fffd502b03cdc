/* A record's mandatory fields, as SAM and as BAM. */
#ifndef KERNELS_RECORDS_SAM_H
#define KERNELS_RECORDS_SAM_H

#include "kernels/map/seed/pack.h"
#include "kernels/records/printer.h"
#include "kernels/records/record.h"

/* RNAME and POS, or RNEXT and PNEXT. The contig of `same` is written as =. */
KERNEL_FUNCTION void print_locus(Printer *printer, const RecordBatch *batch, const Mapping *locus,
                                 const Mapping *same) {
    print_char(printer, '\t');
    if (!locus || (same && same->contig == locus->contig)) print_char(printer, locus ? '=' : '*');
    else print_bytes(printer, contig_name(batch, locus));
    print_field(printer, '\t', locus ? locus->start + 1 : 0);
}

/* Starts a column, and returns room for it. An empty one is written as a star. */
KERNEL_FUNCTION ByteView column_room(Printer *printer, int32_t size) {
    print_char(printer, '\t');
    if (size == 0) print_char(printer, '*');
    return print_room(printer, (size_t)size);
}

KERNEL_FUNCTION void print_sam_fields(Printer *printer, const Record *record) {
    const RecordBatch *batch = record->batch;
    const RecordRead *read = record->read;
    print_bytes(printer, read_name(batch, read));
    print_field(printer, '\t', flags_of(record));
    print_locus(printer, batch, own_locus(record), NULL);
    print_field(printer, '\t', record_mapq(record));
    print_char(printer, '\t');
    if (record->mapping)
        print_cigar_as_text(printer, cigar_of(&read->reported, record->mapping), clips_hard(record));
    else print_char(printer, '*');
    print_locus(printer, batch, mate_locus(record), own_locus(record));
    print_char(printer, '\t');
    print_signed(printer, template_length(record));
    const ByteView letters = column_room(printer, shown_length(record->shown));
    FOR_LANES (printer->team, i, 0, (int32_t)letters.length)
        AT(letters, i) = shown_letter(read, record->shown, i);
    const ByteView qualities =
        column_room(printer, shows_qualities(record) ? shown_length(record->shown) : 0);
    FOR_LANES (printer->team, i, 0, (int32_t)qualities.length)
        AT(qualities, i) = shown_quality(record, i) + '!';
}

KERNEL_FUNCTION void print_bam_locus(Printer *printer, const RecordBatch *batch, const Mapping *locus) {
    print_word(printer,
               locus ? (uint64_t)contig_of(batch, locus)->number | (uint64_t)locus->start << 32 : UINT64_MAX,
               8);
}

KERNEL_FUNCTION uint32_t bam_code_at(const Record *record, int32_t i) {
    if (i == shown_length(record->shown)) return 0;
    const uint32_t code = code_of_letter(shown_letter(record->read, record->shown, i));
    return code ? code : CODE_N;
}

KERNEL_FUNCTION void print_bam_bases(Printer *printer, const Record *record) {
    const int32_t length = shown_length(record->shown);
    const bool has_qualities = shows_qualities(record);
    const ByteView codes = print_room(printer, (size_t)(length + 1) / 2);
    FOR_LANES (printer->team, i, 0, (int32_t)codes.length)
        AT(codes, i) = (uint8_t)(bam_code_at(record, 2 * i) << 4 | bam_code_at(record, 2 * i + 1));
    const ByteView qualities = print_room(printer, (size_t)length);
    FOR_LANES (printer->team, i, 0, (int32_t)qualities.length)
        AT(qualities, i) = has_qualities ? shown_quality(record, i) : (uint8_t)NO_QUALITY;
}

KERNEL_FUNCTION int32_t reference_span(const Record *record) {
    return record->mapping ? record->mapping->end - record->mapping->start : 0;
}

KERNEL_FUNCTION bool has_cigar_in_tag(const Record *record) {
    return record->mapping && record->mapping->cigar_ops > MOST_INLINE_OPS;
}

KERNEL_FUNCTION bool fits_bam(const Record *record) {
    return !has_cigar_in_tag(record) || reference_span(record) <= LONGEST_OP;
}

/* Writes the fields of BamHead after `rest_size`, and all up to the tags. */
KERNEL_FUNCTION void print_bam_fields(Printer *printer, const Record *record) {
    const RecordBatch *batch = record->batch;
    const ByteView name = read_name(batch, record->read);
    const U32View cigar = record->mapping ? cigar_of(&record->read->reported, record->mapping)
                                          : VIEW(U32, batch->details, 0, 0);
    const int64_t start = own_locus(record) ? own_locus(record)->start : -1;
    const int32_t length = shown_length(record->shown), span = reference_span(record);
    const bool in_tag = has_cigar_in_tag(record);
    print_bam_locus(printer, batch, own_locus(record));
    print_word(printer,
               ((uint32_t)name.length + 1) | (uint32_t)record_mapq(record) << 8 |
                   (uint32_t)bin_of(start, start + max32(span, 1)) << 16,
               4);
    print_word(printer,
               (in_tag ? 2 : cigar.length) | (uint64_t)flags_of(record) << 16 | (uint64_t)length << 32, 8);
    print_bam_locus(printer, batch, mate_locus(record));
    print_word(printer, (uint32_t)template_length(record), 4);
    print_bytes(printer, name);
    print_char(printer, '\0');
    if (in_tag)
        print_word(printer, cigar_op(CIGAR_SOFT_CLIP, length) | (uint64_t)cigar_op(CIGAR_SKIP, span) << 32,
                   8);
    else print_cigar_as_bam(printer, cigar, clips_hard(record));
    print_bam_bases(printer, record);
    if (!in_tag) return;
    print_tag_head(printer, "CG", 'B');
    print_word(printer, 'I' | cigar.length << 8, 5);
    print_cigar_as_bam(printer, cigar, clips_hard(record));
}

#endif
