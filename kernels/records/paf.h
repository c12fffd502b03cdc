/* A line of PAF, up to the tags that it shares with SAM. */
#ifndef KERNELS_RECORDS_PAF_H
#define KERNELS_RECORDS_PAF_H

#include "kernels/records/printer.h"
#include "kernels/records/record.h"
#include "kernels/records/spliced_tags.h"

KERNEL_FUNCTION void print_paf_query(Printer *printer, const Record *record) {
    print_bytes(printer, read_name(record->batch, record->read));
    if (has_mate(record)) print_field(printer, '/', record->read->mate > 0 ? 1 : 2);
    print_field(printer, '\t', record->read->reported.length);
}

/* The strand and the target's name are stars, and the other columns 0. */
KERNEL_FUNCTION void print_unmapped_paf(Printer *printer, const Record *record) {
    print_paf_query(printer, record);
    NOT_UNROLLED
    for (int column = 3; column <= 12; column++) {
        print_word(printer, '\t' | (column == 5 || column == 6 ? '*' : '0') << 8, 2);
    }
}

KERNEL_FUNCTION U32View cigar_without_clips(const Reported *read, const Mapping *mapping) {
    const U32View cigar = cigar_of(read, mapping);
    const size_t first = clipped_bases(read, mapping, false) > 0;
    return VIEW(U32, cigar, first, cigar.length - first - (clipped_bases(read, mapping, true) > 0));
}

KERNEL_FUNCTION void print_paf_fields(Printer *printer, const Record *record) {
    const Reported *read = &record->read->reported;
    const Mapping *mapping = record->mapping;
    const U32View cigar = cigar_without_clips(read, mapping);
    int32_t columns = 0;
    FOR_LANES (printer->team, i, 0, (int32_t)cigar.length)
        columns += op_kind(AT(cigar, i)) == CIGAR_SKIP ? 0 : op_length(AT(cigar, i));
    columns = team_sum(printer->team, columns);

    print_paf_query(printer, record);
    print_field(printer, '\t', clipped_bases(read, mapping, mapping->reverse));
    print_field(printer, '\t', read->length - clipped_bases(read, mapping, !mapping->reverse));
    print_word(printer, '\t' | (mapping->reverse ? '-' : '+') << 8 | '\t' << 16, 3);
    print_bytes(printer, contig_name(record->batch, mapping));
    print_field(printer, '\t', contig_of(record->batch, mapping)->length);
    print_field(printer, '\t', mapping->start);
    print_field(printer, '\t', mapping->end);
    print_field(printer, '\t', columns - mapping->edit_distance);
    print_field(printer, '\t', columns);
    print_field(printer, '\t', record_mapq(record));
    print_number_tag(printer, "NM", mapping->edit_distance);
    print_number_tag(printer, "AS", mapping->score);
    print_transcript_strand(printer, mapping);
    print_tag_head(printer, "tp", 'A');
    print_char(printer, mapping->role == ROLE_SECONDARY ? 'S' : 'P');
    print_tag_head(printer, "cg", 'Z');
    print_cigar_as_text(printer, cigar, false);
    if (record->batch->style.md_in_paf) print_text_tag(printer, "MD", md_of(read, mapping));
}

#endif
