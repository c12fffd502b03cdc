#include "align/records.h"

#include "align/paf.h"
#include "align/tags.h"

/* What a record shows of its read. */
typedef struct {
    const char *letters, *qualities;
    size_t length;
    const uint32_t *cigar;
} Shown;

static bool is_split_part(const MappedRead *own, const Mapping *mapping) {
    return mapping && mapping != own->primary && mapping->role != ROLE_ALTERNATE;
}

static uint16_t flags_of(const RecordStyle *style, const MappedRead *own, const Mapping *mapping,
                         const MappedRead *mate) {
    int flags = !mapping ? BAM_FUNMAP : mapping->reverse ? BAM_FREVERSE : 0;
    if (mapping != own->primary)
        flags |=
            is_split_part(own, mapping) && !style->splits_as_secondary ? BAM_FSUPPLEMENTARY : BAM_FSECONDARY;
    if (!mate) return (uint16_t)flags;
    flags |= BAM_FPAIRED | (own->read->mate > 0 ? BAM_FREAD1 : BAM_FREAD2);
    flags |= !mate->primary ? BAM_FMUNMAP : mate->primary->reverse ? BAM_FMREVERSE : 0;
    const bool proper =
        own->primary && mate->primary && own->primary->proper_pair && mate->primary->proper_pair;
    return (uint16_t)(proper ? flags | BAM_FPROPER_PAIR : flags);
}

/* From 5' end to 5' end, as Picard and `samtools fixmate` have it. The signs are always opposite. */
static hts_pos_t template_length(const Mapping *own, const Mapping *mate) {
    if (!own || !mate || own->contig != mate->contig) return 0;
    return (hts_pos_t)(mate->reverse ? mate->end : mate->start) - (own->reverse ? own->end : own->start);
}

/* These two loops are written so that the compiler vectorises them. */

static void reverse_complement(const char *restrict letters, size_t length, char *restrict to) {
    for (size_t i = 0; i < length; i++) {
        const char c = letters[length - 1 - i];
        to[i] = (char)(c == 'N' ? c : c ^ (c & 2 ? 'C' ^ 'G' : 'A' ^ 'T'));
    }
}

static void reverse_qualities(const char *restrict qualities, size_t length, char *restrict to) {
    for (size_t i = 0; i < length; i++) to[i] = qualities[length - 1 - i];
}

static bool turn_round(RecordWriter *writer, Shown *shown, Error *error) {
    if (!buffer_reserve(&writer->letters, shown->length, error) ||
        !buffer_reserve(&writer->qualities, shown->length, error))
        return false;
    reverse_complement(shown->letters, shown->length, writer->letters.data);
    shown->letters = writer->letters.data;
    if (!shown->qualities) return true;
    reverse_qualities(shown->qualities, shown->length, writer->qualities.data);
    shown->qualities = writer->qualities.data;
    return true;
}

static bool clip_hard(RecordWriter *writer, const MappedRead *own, const Mapping *mapping, Shown *shown,
                      Error *error) {
    const uint32_t skipped = clipped_bases(own, mapping, mapping->reverse);
    writer->cigar.size = 0;
    if (!buffer_append(&writer->cigar, shown->cigar, (size_t)mapping->cigar_runs * sizeof(uint32_t), error))
        return false;
    uint32_t *runs = (uint32_t *)writer->cigar.data;
    for (int at_end = 0; at_end < 2; at_end++) {
        const uint32_t clipped = clipped_bases(own, mapping, at_end);
        if (clipped > 0) runs[at_end ? mapping->cigar_runs - 1 : 0] = bam_cigar_gen(clipped, BAM_CHARD_CLIP);
        shown->length -= clipped;
    }
    *shown = (Shown){shown->letters + skipped, shown->qualities ? shown->qualities + skipped : NULL,
                     shown->length, runs};
    return true;
}

static bool show_read(RecordWriter *writer, const MappedRead *own, const Mapping *mapping, Shown *shown,
                      Error *error) {
    *shown = (Shown){own->letters, own->read->has_qualities ? (const char *)own->qualities : NULL,
                     own->read->length, mapping ? cigar_of(own, mapping) : NULL};
    return (!is_split_part(own, mapping) || writer->style->soft_clips ||
            clip_hard(writer, own, mapping, shown, error)) &&
           (!mapping || !mapping->reverse || turn_round(writer, shown, error));
}

/* An unmapped read takes its mate's position, so that sorting keeps them together. */
static bool append_sam(RecordWriter *writer, const MappedRead *own, const Mapping *mapping,
                       const MappedRead *mate, Buffer *out, Error *error) {
    static const Mapping NOWHERE = {.contig = -1, .start = -1};
    const Mapping *of_mate = mate ? mate->primary : NULL, *here = mapping   ? mapping
                                                                  : of_mate ? of_mate
                                                                            : &NOWHERE;
    const Mapping *there = of_mate ? of_mate : mate && mapping ? own->primary : &NOWHERE;
    bam1_t *record = sam_encoder_record(&writer->encoder, error);
    Shown shown;
    if (!record || !show_read(writer, own, mapping, &shown, error) ||
        !make_tags(writer, own, mapping, mate, error))
        return false;
    if (bam_set1(record, own->read->name.size, own->read->name.data,
                 flags_of(writer->style, own, mapping, mate), here->contig, here->start,
                 mapping ? mapq_of(own, mapping, writer->style) : 0,
                 mapping ? (size_t)mapping->cigar_runs : 0, shown.cigar, there->contig, there->start,
                 template_length(mapping, of_mate), shown.length, shown.letters, shown.qualities,
                 writer->text.size) < 0)
        return fail_out_of_memory(error);
    memcpy(record->data + record->l_data, writer->text.data, writer->text.size);
    record->l_data += (int)writer->text.size;
    return sam_encoder_append(&writer->encoder, writer->header, out, error);
}

static bool append_read(RecordWriter *writer, const MappedRead *own, const MappedRead *mate, Buffer *out,
                        Error *error) {
    const RecordStyle *style = writer->style;
    if (!own->primary)
        return style->paf || (style->mapped_only && !(mate && mate->primary)) ||
               append_sam(writer, own, NULL, mate, out, error);
    for (const Mapping *mapping = own->primary; mapping; mapping = next_record(own, mapping)) {
        if (mapping->role == ROLE_ALTERNATE && !style->secondary_records) continue;
        if (!(style->paf ? append_paf(writer, own, mapping, out, error)
                         : append_sam(writer, own, mapping, mate, out, error)))
            return false;
    }
    return true;
}

bool encode_records(RecordWriter *writer, const ReadBatch *reads, MappedBatch mapped, Buffer *out,
                    Error *error) {
    out->size = 0;
    for (size_t i = 0; i < read_count(reads); i++) {
        const MappedRead own = mapped_read_at(reads, mapped, i, writer->style),
                         mate = mapped_read_at(reads, mapped, i + (size_t)own.read->mate, writer->style);
        if (!append_read(writer, &own, own.read->mate ? &mate : NULL, out, error)) return false;
    }
    return true;
}

void record_writer_free(RecordWriter *writer) {
    sam_encoder_free(&writer->encoder);
    buffer_free(&writer->letters);
    buffer_free(&writer->qualities);
    buffer_free(&writer->cigar);
    buffer_free(&writer->text);
}
