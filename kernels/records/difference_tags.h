/* minimap2's tags for how a read differs from the reference: de and cs. */
#ifndef KERNELS_RECORDS_DIFFERENCE_TAGS_H
#define KERNELS_RECORDS_DIFFERENCE_TAGS_H

#include "kernels/records/batch.h"
#include "kernels/records/printer.h"

enum { DIVERGENCE_STEPS = 10000 }; /* minimap2 gives four decimals */

/* The share of differences among the columns, with each gap as one column, in steps. */
KERNEL_FUNCTION int32_t gap_compressed_divergence(Team team, U32View cigar, int32_t edit_distance) {
    int32_t own_columns = 0, own_excess = 0;
    FOR_LANES (team, i, 0, (int32_t)cigar.length) {
        const uint32_t op = AT(cigar, i);
        own_columns += is_gap(op) ? 1 : min32(query_bases_in(op), target_bases_in(op));
        own_excess += is_gap(op) ? op_length(op) - 1 : 0;
    }
    const int64_t columns = max32(team_sum(team, own_columns), 1);
    const int64_t differences = edit_distance - team_sum(team, own_excess);
    return (int32_t)((2 * differences * DIVERGENCE_STEPS + columns) / (2 * columns));
}

/* As text, the number has no zeros at its end. */
KERNEL_FUNCTION void print_divergence(Printer *printer, int32_t steps) {
    print_tag_head(printer, "de", 'f');
    if (printer->as_text) {
        print_unsigned(printer, (uint32_t)steps / DIVERGENCE_STEPS);
        if (steps % DIVERGENCE_STEPS > 0) print_char(printer, '.');
        for (int32_t rest = steps % DIVERGENCE_STEPS; rest > 0; rest = 10 * rest % DIVERGENCE_STEPS)
            print_char(printer, '0' + 10 * rest / DIVERGENCE_STEPS);
    } else {
        const float divergence = (float)((double)steps / DIVERGENCE_STEPS);
        uint32_t bits = 0;
        memcpy(&bits, &divergence, sizeof bits);
        print_word(printer, bits, sizeof bits);
    }
}

/* Walks along an alignment's CIGAR and MD together. */
typedef struct {
    Printer *printer;
    const RecordRead *read;
    ShownBases strand;
    bool spells_matches;
    ByteView md;
    int32_t in_read, in_md;
    int32_t md_matches; /* that are left of the number last taken from MD */
    int32_t run;        /* matches that the walk has passed, and not yet written */
} CsWalk;

KERNEL_FUNCTION bool is_plain_base(uint8_t letter) {
    return letter == 'A' || letter == 'C' || letter == 'G' || letter == 'T';
}

KERNEL_FUNCTION uint8_t cs_letter(uint8_t letter) { return is_plain_base(letter) ? letter - 'A' + 'a' : 'n'; }

KERNEL_FUNCTION void take_md_matches(CsWalk *cs) {
    for (cs->md_matches = 0; cs->in_md < (int32_t)cs->md.length && AT(cs->md, cs->in_md) <= '9'; cs->in_md++)
        cs->md_matches = 10 * cs->md_matches + (AT(cs->md, cs->in_md) - '0');
}

KERNEL_FUNCTION void end_run(CsWalk *cs) {
    if (cs->run == 0) return;
    if (cs->spells_matches) {
        print_char(cs->printer, '=');
        const ByteView room = print_room(cs->printer, (size_t)cs->run);
        FOR_LANES (cs->printer->team, i, 0, (int32_t)room.length)
            AT(room, i) = shown_letter(cs->read, cs->strand, cs->in_read - cs->run + i);
    } else {
        print_field(cs->printer, ':', cs->run);
    }
    cs->run = 0;
}

KERNEL_FUNCTION void pass_aligned(CsWalk *cs, int32_t length) {
    for (;; length--) {
        const int32_t matches = min32(cs->md_matches, length);
        cs->md_matches -= matches;
        cs->run += matches;
        cs->in_read += matches;
        length -= matches;
        if (length == 0) return;
        end_run(cs);
        print_char(cs->printer, '*');
        print_char(cs->printer, cs_letter(AT(cs->md, cs->in_md++)));
        print_char(cs->printer, cs_letter(shown_letter(cs->read, cs->strand, cs->in_read++)));
        take_md_matches(cs);
    }
}

/* In MD, a ^ comes before the deleted bases. */
KERNEL_FUNCTION void pass_gap(CsWalk *cs, uint32_t op) {
    const bool deletes = op_kind(op) == CIGAR_DELETION;
    end_run(cs);
    print_char(cs->printer, deletes ? '-' : '+');
    const ByteView room = print_room(cs->printer, (size_t)op_length(op));
    FOR_LANES (cs->printer->team, i, 0, (int32_t)room.length)
        AT(room, i) = cs_letter(deletes ? AT(cs->md, cs->in_md + 1 + i)
                                        : shown_letter(cs->read, cs->strand, cs->in_read + i));
    cs->in_read += query_bases_in(op);
    if (!deletes) return;
    cs->in_md += 1 + op_length(op);
    take_md_matches(cs);
}

/* An intron's length stands between its first and last two bases. */
KERNEL_FUNCTION void pass_intron(CsWalk *cs, U64View reference, uint64_t start, int32_t length) {
    end_run(cs);
    print_char(cs->printer, '~');
    NOT_UNROLLED
    for (int32_t i = 0; i < 4; i++) {
        if (i == 2) print_unsigned(cs->printer, (uint32_t)length);
        print_char(cs->printer,
                   cs_letter(letter_of(base_at(reference, start + (uint64_t)(i < 2 ? i : length - 4 + i)))));
    }
}

KERNEL_FUNCTION void print_cs(Printer *printer, const RecordBatch *batch, const RecordRead *read,
                              const Mapping *mapping) {
    const U32View cigar = cigar_of(&read->reported, mapping);
    CsWalk cs = {.printer = printer,
                 .read = read,
                 .strand = {0, read->reported.length, mapping->reverse},
                 .spells_matches = batch->style.cs == CS_LONG,
                 .md = md_of(&read->reported, mapping),
                 .in_read = clipped_bases(&read->reported, mapping, false)};
    print_tag_head(printer, "cs", 'Z');
    take_md_matches(&cs);
    uint64_t position = (uint64_t)(AT(batch->reference.contigs, mapping->contig).start + mapping->start);
    for (size_t i = 0; i < cigar.length; position += (uint64_t)target_bases_in(AT(cigar, i++))) {
        const uint32_t op = AT(cigar, i);
        if (op_kind(op) == CIGAR_SKIP)
            pass_intron(&cs, reference_bases(&batch->reference), position, op_length(op));
        else if (is_gap(op)) pass_gap(&cs, op);
        else pass_aligned(&cs, target_bases_in(op));
    }
    end_run(&cs);
    end_text_tag(printer);
}

KERNEL_FUNCTION void print_difference_tags(Printer *printer, const RecordBatch *batch, const RecordRead *read,
                                           const Mapping *mapping) {
    if (mapping->is_long || batch->style.divergence_of_short_reads)
        print_divergence(printer, gap_compressed_divergence(printer->team, cigar_of(&read->reported, mapping),
                                                            mapping->edit_distance));
    if (batch->style.cs != CS_NONE) print_cs(printer, batch, read, mapping);
}

#endif
