/* The tags of a bisulfite read: XR, XG and XM as Bismark writes them, and YD as bwa-meth does. */
#ifndef KERNELS_RECORDS_METHYLATION_TAGS_H
#define KERNELS_RECORDS_METHYLATION_TAGS_H

#include "kernels/records/printer.h"
#include "kernels/records/record.h"

enum { CONTEXT_BASES = 3 }; /* the C and the two after it */

KERNEL_FUNCTION void print_conversion(Printer *printer, const char name[2], Conversion conversion) {
    print_tag_head(printer, name, 'Z');
    print_word(printer, conversion == C_TO_T ? 'C' | 'T' << 8 : 'G' | 'A' << 8, 2);
    end_text_tag(printer);
}

/* `context` has the reference from the base on, and `letter` is the read's base, both on the converted
 * strand. The call is z in CpG, x in CHG, h in CHH and u where an unknown base hides that; in upper case if
 * methylated. */
KERNEL_FUNCTION uint8_t methylation_call(uint64_t context, uint8_t letter) {
    if (base_in(context, 0) != CODE_C || (letter != 'C' && letter != 'T')) return '.';
    const int kind = base_in(context, 1) == CODE_G               ? 'z'
                     : has_unknown_bases(context, CONTEXT_BASES) ? 'u'
                     : base_in(context, 2) == CODE_G             ? 'x'
                                                                 : 'h';
    return (uint8_t)(letter == 'C' ? kind - 'a' + 'A' : kind);
}

/* The other strand's bases from a position on. On a circular contig they go on across the origin. */
KERNEL_FUNCTION uint64_t reverse_context(const Reference *reference, int32_t contig, uint64_t position) {
    const Interval own = AT(reference->contigs, contig);
    const bool wraps =
        (int64_t)position - own.start < min32(overlap_of_contig(reference, contig), CONTEXT_BASES);
    return bases_before(reference_bases(reference),
                        position + 1 + (wraps ? (uint64_t)(own.end - own.start) : 0));
}

/* A call or a dot for each base of SEQ. */
KERNEL_FUNCTION void print_calls(Printer *printer, const Record *record, Conversion conversion) {
    const Reference *reference = &record->batch->reference;
    const U32View cigar = cigar_of(&record->read->reported, record->mapping);
    uint64_t position =
        (uint64_t)(AT(reference->contigs, record->mapping->contig).start + record->mapping->start);
    print_tag_head(printer, "XM", 'Z');
    const ByteView room = print_room(printer, (size_t)shown_length(record->shown));
    for (int32_t i = 0, at = 0; room.length > 0 && i < (int32_t)cigar.length; i++) {
        const uint32_t op = AT(cigar, i);
        if (op_kind(op) == CIGAR_SOFT_CLIP && clips_hard(record)) continue;
        FOR_LANES (printer->team, j, 0, query_bases_in(op)) {
            const uint8_t letter = shown_letter(record->read, record->shown, at + j);
            AT(room, at + j) =
                target_bases_in(op) == 0 ? '.'
                : conversion == C_TO_T
                    ? methylation_call(bases_at(reference_bases(reference), position + j), letter)
                    : methylation_call(reverse_context(reference, record->mapping->contig, position + j),
                                       complement_letter(letter));
        }
        at += query_bases_in(op);
        position += (uint64_t)target_bases_in(op);
    }
    end_text_tag(printer);
}

KERNEL_FUNCTION void print_methylation_tags(Printer *printer, const Record *record) {
    const Conversion of_genome = conversion_on_strand(record->read->conversion, record->mapping->reverse);
    if (shown_length(record->shown) > 0) print_calls(printer, record, of_genome);
    print_conversion(printer, "XR", record->read->conversion);
    print_conversion(printer, "XG", of_genome);
    print_tag_head(printer, "YD", 'Z');
    print_char(printer, of_genome == C_TO_T ? 'f' : 'r');
    end_text_tag(printer);
}

#endif
