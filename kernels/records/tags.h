/* The optional fields of a record. */
#ifndef KERNELS_RECORDS_TAGS_H
#define KERNELS_RECORDS_TAGS_H

#include "kernels/records/difference_tags.h"
#include "kernels/records/methylation_tags.h"
#include "kernels/records/spliced_tags.h"

KERNEL_FUNCTION void print_own_tags(Printer *printer, const Record *record) {
    const Mapping *mapping = record->mapping;
    print_number_tag(printer, "NM", mapping->edit_distance);
    print_text_tag(printer, "MD", md_of(&record->read->reported, mapping));
    print_number_tag(printer, "AS", mapping->score);
    if (record->batch->style.spliced) print_spliced_tags(printer, &record->read->reported, mapping);
    else if (mapping->role != ROLE_SECONDARY) print_number_tag(printer, "XS", mapping->suboptimal_score);
    if (record->read->conversion != UNCONVERTED) print_methylation_tags(printer, record);
}

KERNEL_FUNCTION void print_mate_tags(Printer *printer, const Record *record) {
    const RecordRead *mate = record->mate;
    const Mapping *mapping = mates_mapping(record);
    if (mapping) {
        print_tag_head(printer, "MC", 'Z');
        print_cigar_as_text(printer, cigar_of(&mate->reported, mapping), false);
        end_text_tag(printer);
        print_number_tag(printer, "MQ", mapping->mapq);
    }
    print_number_tag(printer, "ms", quality_sum(printer->team, mate->qualities));
}

/* The clips, and between them one run of M and one gap, as in minimap2's SA. */
KERNEL_FUNCTION void print_brief_cigar(Printer *printer, const Reported *read, const Mapping *mapping) {
    const int32_t before = clipped_bases(read, mapping, false), after = clipped_bases(read, mapping, true),
                  in_read = read->length - before - after, in_reference = mapping->end - mapping->start;
    const int32_t lengths[] = {before, min32(in_read, in_reference), in_read - in_reference,
                               in_reference - in_read, after};
    NOT_UNROLLED
    for (int i = 0; i < 5; i++) {
        if (lengths[i] <= 0) continue;
        print_unsigned(printer, (uint32_t)lengths[i]);
        print_char(printer, "SMIDS"[i]);
    }
}

/* An entry of SA, or for a secondary alignment of XA. */
KERNEL_FUNCTION void print_entry(Printer *printer, const Record *record, const Mapping *other, bool in_xa) {
    const Reported *read = &record->read->reported;
    const char strand = other->reverse ? '-' : '+';
    print_bytes(printer, contig_name(record->batch, other));
    if (in_xa) print_char(printer, ',');
    print_field(printer, (char)(in_xa ? strand : ','), other->start + 1);
    if (!in_xa) print_word(printer, (uint64_t)(',' | strand << 8), 2);
    print_char(printer, ',');
    if (record->batch->style.brief_entries) print_brief_cigar(printer, read, other);
    else print_cigar_as_text(printer, cigar_of(read, other), false);
    if (!in_xa) print_field(printer, ',', mapq_of(read, other, &record->batch->style));
    print_field(printer, ',', other->edit_distance);
    print_char(printer, ';');
}

KERNEL_FUNCTION void print_other_pieces(Printer *printer, const Record *record) {
    const Reported *read = &record->read->reported;
    int32_t entries = 0;
    for (const Mapping *other = read->primary; other; other = next_record(read, other)) {
        if (other == record->mapping || other->role == ROLE_SECONDARY) continue;
        if (entries++ == 0) print_tag_head(printer, "SA", 'Z');
        print_entry(printer, record, other, false);
    }
    if (entries > 0) end_text_tag(printer);
}

KERNEL_FUNCTION void print_secondaries(Printer *printer, const Record *record) {
    const Reported *read = &record->read->reported;
    int32_t entries = 0;
    for (const Mapping *other = next_mapping(read, record->mapping);
         other && other->role != ROLE_SUPPLEMENTARY; other = next_mapping(read, other)) {
        if (other->role != ROLE_SECONDARY) continue;
        if (entries++ == 0) print_tag_head(printer, "XA", 'Z');
        print_entry(printer, record, other, true);
    }
    if (entries > 0) end_text_tag(printer);
}

/* The tags of SAM and BAM that PAF lacks, or has elsewhere. ../sort/depth.h skips the tags before MC, and
 * knows only the types that are written here. */
KERNEL_FUNCTION void print_sam_tags(Printer *printer, const Record *record) {
    const RecordBatch *batch = record->batch;
    const Mapping *mapping = record->mapping;
    if (mapping) print_own_tags(printer, record);
    if (has_mate(record)) print_mate_tags(printer, record);
    if (batch->read_group.size > 0) print_text_tag(printer, "RG", text_at(batch, batch->read_group));
    if (!mapping || !record->read->reported.first->next || mapping->role == ROLE_SECONDARY) return;
    print_other_pieces(printer, record);
    if (!batch->style.secondary_records && mapping->role != ROLE_BETTER_ALT)
        print_secondaries(printer, record);
}

/* If the read came in a record of the reverse strand, so did the tag. */
KERNEL_FUNCTION void print_per_base_tag(Printer *printer, const Record *record, ByteView tag,
                                        CopiedKind kind) {
    const char name[2] = {(char)AT(tag, 0), (char)AT(tag, 1)};
    const ByteView value = VIEW(Byte, tag, sizeof name, tag.length - sizeof name);
    const bool came_reversed = record->read->label->flags & FLAG_REVERSE,
               complements = kind == COPIED_BASES && came_reversed != record->shown.reverse;
    print_tag_head(printer, name, 'Z');
    const ByteView room = print_room(printer, (size_t)shown_length(record->shown));
    FOR_LANES (printer->team, i, 0, (int32_t)room.length) {
        const int32_t base = shown_position(record->shown, i);
        const uint8_t letter = AT(value, came_reversed ? (int32_t)value.length - 1 - base : base);
        AT(room, i) = complements && is_plain_base(letter) ? complement_letter(letter) : letter;
    }
    end_text_tag(printer);
}

KERNEL_FUNCTION void print_copied_tags(Printer *printer, const Record *record) {
    const ReadLabel *label = record->read->label;
    for (uint32_t i = 0; i < label->copied; i++) {
        const CopiedTags copied = AT(record->batch->copied, label->first_copied + i);
        const ByteView text = text_at(record->batch, copied.text);
        if (copied.kind == COPIED_AS_IS) print_bytes(printer, text);
        else if (shown_length(record->shown) > 0) print_per_base_tag(printer, record, text, copied.kind);
    }
}

#endif
