/* A BAM record, taken as a read: its primary record only, on the strand that was sequenced. */
#ifndef KERNELS_READS_BAM_H
#define KERNELS_READS_BAM_H

#include "kernels/core/bam_layout.h"
#include "kernels/reads/fields.h"

enum { MATE_FLAGS = FLAG_FIRST_MATE | FLAG_SECOND_MATE, HIGHEST_QUALITY = '~' - '!' };

KERNEL_FUNCTION bool is_sound_head(const BamHead *head, int32_t contigs) {
    const uint64_t fields = sizeof *head - sizeof head->rest_size + head->name_size +
                            sizeof(uint32_t) * head->cigar_ops + ((uint64_t)head->length + 1) / 2 +
                            head->length;
    return fields <= head->rest_size && head->rest_size <= INT32_MAX && head->name_size > 0 &&
           head->contig >= -1 && head->contig < contigs && head->mate_contig >= -1 &&
           head->mate_contig < contigs;
}

/* Hardly any bytes inside a record pass this. */
KERNEL_FUNCTION bool looks_like_bam_record(ByteView text, uint32_t at, int32_t contigs) {
    if (text.length - at < sizeof(BamHead)) return false;
    const BamHead head = bam_head_at(text, at);
    return is_sound_head(&head, contigs) && head.rest_size <= text.length - at - sizeof head.rest_size &&
           AT(text, at + sizeof head) > ' ' && AT(text, at + sizeof head + head.name_size - 1) == '\0';
}

KERNEL_FUNCTION SplitResult split_bam(ByteView text, ReadsSyntax syntax, uint32_t at, RecordFields *fields) {
    if (text.length - at < sizeof(BamHead)) return text_ran_out(syntax);
    const BamHead head = bam_head_at(text, at);
    if (!is_sound_head(&head, syntax.contigs)) return SPLIT_CORRUPT_BAM;
    if (head.rest_size > text.length - at - sizeof head.rest_size) return text_ran_out(syntax);
    const uint32_t name = at + (uint32_t)sizeof head,
                   bases = name + head.name_size + (uint32_t)sizeof(uint32_t) * head.cigar_ops,
                   qualities = bases + (head.length + 1) / 2;
    fields->header = (Extent){name, name + head.name_size};
    fields->bases = (Extent){bases, qualities};
    fields->qualities = (Extent){qualities, qualities + head.length};
    fields->end = at + (uint32_t)sizeof head.rest_size + head.rest_size;
    fields->flags = head.flags;
    fields->has_qualities = head.length == 0 || AT(text, qualities) != NO_QUALITY;
    return SPLIT_FOUND;
}

/* Where the record has base `i` of the read. */
KERNEL_FUNCTION uint32_t bam_position(const RecordFields *fields, uint32_t i) {
    return fields->flags & FLAG_REVERSE ? extent_size(fields->qualities) - 1 - i : i;
}

/* An IUPAC code. */
KERNEL_FUNCTION uint8_t bam_letter(ByteView text, const RecordFields *fields, uint32_t i) {
    const uint32_t position = bam_position(fields, i),
                   code = AT(text, fields->bases.start + position / 2) >> (position % 2 ? 0 : 4) & 15;
    return (uint8_t)(fields->flags & FLAG_REVERSE ? "NTGKCYSBAWRDMHVN" : "NACMGRSVTWYHKDBN")[code];
}

/* A Phred score that FASTQ can hold. */
KERNEL_FUNCTION uint8_t bam_quality(ByteView text, const RecordFields *fields, uint32_t i) {
    const uint8_t quality = AT(text, fields->qualities.start + bam_position(fields, i));
    return quality < HIGHEST_QUALITY ? quality : (uint8_t)HIGHEST_QUALITY;
}

#endif
