/* The tags of a spliced preset: NH and HI for the read's loci, and ts and XS for its transcript's strand. */
#ifndef KERNELS_RECORDS_SPLICED_TAGS_H
#define KERNELS_RECORDS_SPLICED_TAGS_H

#include "kernels/records/printer.h"
#include "kernels/records/reported.h"

KERNEL_FUNCTION void print_strand_tag(Printer *printer, const char name[2], bool reverse) {
    print_tag_head(printer, name, 'A');
    print_char(printer, reverse ? '-' : '+');
}

/* As in minimap2, ts is the transcript's strand against the read's. */
KERNEL_FUNCTION void print_transcript_strand(Printer *printer, const Mapping *mapping) {
    if (mapping->transcript_strand != 0)
        print_strand_tag(printer, "ts", (mapping->transcript_strand < 0) != mapping->reverse);
}

/* A supplementary alignment belongs to the primary's locus, which is the first. */
KERNEL_FUNCTION void print_spliced_tags(Printer *printer, const Reported *read, const Mapping *mapping) {
    int32_t loci = 1, own = 1;
    for (const Mapping *other = read->first; other; other = next_mapping(read, other)) {
        loci += other->role == ROLE_SECONDARY;
        if (other == mapping && other->role == ROLE_SECONDARY) own = loci;
    }
    print_number_tag(printer, "NH", loci);
    print_number_tag(printer, "HI", own);
    print_transcript_strand(printer, mapping);
    if (mapping->transcript_strand != 0) print_strand_tag(printer, "XS", mapping->transcript_strand < 0);
}

#endif
