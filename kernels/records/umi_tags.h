/* The tags of a run with UMIs: RX for one from the read's name, and MI for its molecule. */
#ifndef KERNELS_RECORDS_UMI_TAGS_H
#define KERNELS_RECORDS_UMI_TAGS_H

#include "kernels/reads/umi.h"
#include "kernels/records/printer.h"
#include "kernels/records/record.h"
#include "kernels/sort/records.h"

/* SAM joins the parts of a dual UMI by a hyphen. */
KERNEL_FUNCTION void print_umi(Printer *printer, ByteView umi) {
    print_tag_head(printer, "RX", 'Z');
    for (size_t i = 0; i < umi.length; i++)
        if (AT(umi, i) != REVERSED_UMI_MARK)
            print_char(printer, separates_umis(AT(umi, i)) ? '-' : AT(umi, i));
    end_text_tag(printer);
}

/* These must end the record: MI's digits are filled in once duplicates are known (../sort/records.h). */
KERNEL_FUNCTION void print_umi_tags(Printer *printer, const Record *record) {
    if (record->batch->style.umi == UMI_IN_NAME)
        print_umi(printer, umi_in_name(read_name(record->batch, record->read)));
    if (!own_locus(record)) return;
    print_tag_head(printer, "MI", 'Z');
    const ByteView digits = print_room(printer, MOLECULE_DIGITS);
    if (team_leads(printer->team)) fill_with_digits(digits, 0);
    end_text_tag(printer);
}

#endif
