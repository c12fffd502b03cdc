/* Mapped reads, with all that their records show. A team encodes each read, twice over: first to measure its
 * records, and then, once each read has its place, to write them (encode.h). */
#ifndef KERNELS_RECORDS_BATCH_H
#define KERNELS_RECORDS_BATCH_H

#include "kernels/core/bam_layout.h"
#include "kernels/records/reported.h"

typedef struct {
    uint32_t start, size;
} TextRange;

typedef struct {
    TextRange name;
    int32_t number; /* among the header's @SQ lines */
    int32_t length;
} ContigLabel;
DEFINE_SPAN(ContigLabel, ContigLabel);

/* In the reference's order. */
typedef struct {
    ContigLabelSpan labels;
    ByteSpan names;
} ContigLabels;

typedef enum {
    COPIED_AS_IS, /* any number of tags, already in the output's encoding */
    /* A tag's name, and then a character for each base. It is reversed and clipped with the read. */
    COPIED_QUALITIES,
    COPIED_BASES,
} CopiedKind;

/* Of the tags that a read came with. */
typedef struct {
    TextRange text;
    CopiedKind kind;
} CopiedTags;
DEFINE_SPAN(CopiedTags, CopiedTags);

/* What the input said of a read, beside its bases. */
typedef struct {
    TextRange name;
    uint32_t first_copied, copied;
    uint32_t umi_start; /* of its Umi in the batch's text, if that is from a tag */
    uint32_t library;
    uint16_t read_group; /* its number, as far as that fits */
    uint16_t flags;      /* from its BAM or CRAM record, else 0 */
    bool has_qualities, has_methylation, from_bam;
} ReadLabel;
DEFINE_SPAN(ReadLabel, ReadLabel);

typedef struct {
    RecordStyle style;
    Reference reference;
    ContigLabels contigs;
    ReadSpan reads;
    ReadLabelSpan labels;
    ByteSpan letters, qualities; /* the qualities are Phred scores, in step with the letters */
    ByteSpan names;              /* the text that the reads came in */
    ByteSpan text;               /* copied tags, UMIs, and the read group */
    CopiedTagsSpan copied;
    TextRange read_group; /* its ID, if every record gets one */
    MappingSpan mappings;
    U32Span details;
    uint64_t reads_before; /* in the whole input */
} RecordBatch;

/* One read of the batch. */
typedef struct {
    Reported reported;
    const ReadLabel *label;
    ByteView letters, qualities;
    int32_t mate; /* as in Read */
    Conversion conversion;
} RecordRead;

KERNEL_FUNCTION RecordRead record_read(const RecordBatch *batch, uint32_t item) {
    const Read *read = &AT(batch->reads, item);
    const ReadLabel *label = &AT(batch->labels, item);
    return (RecordRead){
        .reported = reported(VIEW_ALL(Mapping, batch->mappings), VIEW_ALL(U32, batch->details), item,
                             read->length, &batch->style),
        .label = label,
        .letters = VIEW(Byte, batch->letters, read->first_letter, read->length),
        .qualities =
            VIEW(Byte, batch->qualities, read->first_letter, label->has_qualities ? read->length : 0),
        .mate = read->mate,
        .conversion = (Conversion)read->conversion};
}

/* A fragment's number is that of its first read in the input. */
KERNEL_FUNCTION uint64_t fragment_number(const RecordBatch *batch, uint32_t item) {
    return batch->reads_before + item - (AT(batch->reads, item).mate < 0);
}

KERNEL_FUNCTION ByteView text_at(const RecordBatch *batch, TextRange range) {
    return VIEW(Byte, batch->text, range.start, range.size);
}

KERNEL_FUNCTION ByteView read_name(const RecordBatch *batch, const RecordRead *read) {
    return VIEW(Byte, batch->names, read->label->name.start, read->label->name.size);
}

KERNEL_FUNCTION const ContigLabel *contig_of(const RecordBatch *batch, const Mapping *mapping) {
    return &AT(batch->contigs.labels, mapping->contig);
}

KERNEL_FUNCTION ByteView contig_name(const RecordBatch *batch, const Mapping *mapping) {
    const TextRange name = contig_of(batch, mapping)->name;
    return VIEW(Byte, batch->contigs.names, name.start, name.size);
}

/* The sum of the qualities of 15 and over, by which `samtools markdup` and Picard rank duplicates. */
KERNEL_FUNCTION int32_t quality_sum(Team team, ByteView qualities) {
    enum { LEAST_GOOD_QUALITY = 15 };
    int32_t sum = 0;
    FOR_LANES (team, i, 0, (int32_t)qualities.length)
        sum += AT(qualities, i) >= LEAST_GOOD_QUALITY ? AT(qualities, i) : 0;
    return team_sum(team, sum);
}

/* The bases of a read that a record shows, and whether it shows their reverse complement. */
typedef struct {
    int32_t start, end;
    bool reverse;
} ShownBases;

KERNEL_FUNCTION int32_t shown_length(ShownBases shown) { return shown.end - shown.start; }

/* Where the record's base `i` is in the read. */
KERNEL_FUNCTION int32_t shown_position(ShownBases shown, int32_t i) {
    return shown.reverse ? shown.end - 1 - i : shown.start + i;
}

/* For A, C, G, T or N. */
KERNEL_FUNCTION uint8_t complement_letter(uint8_t c) {
    return (uint8_t)(c == 'N' ? c : c ^ (c & 2 ? 'C' ^ 'G' : 'A' ^ 'T'));
}

KERNEL_FUNCTION uint8_t shown_letter(const RecordRead *read, ShownBases shown, int32_t i) {
    const uint8_t letter = AT(read->letters, shown_position(shown, i));
    return shown.reverse ? complement_letter(letter) : letter;
}

#endif
