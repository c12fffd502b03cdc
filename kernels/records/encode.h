/* The kernel that measures and writes records. For sorted output each record is an item of the sort. */
#ifndef KERNELS_RECORDS_ENCODE_H
#define KERNELS_RECORDS_ENCODE_H

#include "kernels/records/paf.h"
#include "kernels/records/sam.h"
#include "kernels/records/tags.h"
#include "kernels/records/umi_tags.h"

/* The size that is measured for a read whose alignment BAM cannot hold. */
#define TOO_LONG_FOR_BAM UINT64_MAX

typedef struct {
    RecordBatch batch;
    /* Measuring sets each read's size. For writing, each has become where the read's records start, and one
     * more follows. */
    U64Span offsets;
    uint32_t first; /* the read of item 0 */
    ByteSpan out;   /* for the reads from `first` on; empty for measuring */
} EncodeArgs;

/* Fills in a size of four bytes that counts what was printed after it. */
KERNEL_FUNCTION void complete_size(const Printer *printer, size_t at) {
    if (printer->out.length > 0 && team_leads(printer->team))
        set_number_at(printer->out, at, sizeof(uint32_t), printer->size - at - sizeof(uint32_t));
}

KERNEL_FUNCTION void print_record(Printer *printer, const Record *record) {
    const RecordStyle *style = &record->batch->style;
    const size_t start = printer->size;
    if (!printer->as_text) {
        print_room(printer, sizeof(uint32_t));
        print_bam_fields(printer, record);
    } else if (!style->paf) {
        print_sam_fields(printer, record);
    } else if (record->mapping) {
        print_paf_fields(printer, record);
    } else {
        print_unmapped_paf(printer, record);
    }
    if (!style->paf) print_sam_tags(printer, record);
    if (record->mapping) print_difference_tags(printer, record->batch, record->read, record->mapping);
    if (record->mapping || !style->paf) print_copied_tags(printer, record);
    if (style->umi != UMI_NONE) print_umi_tags(printer, record);
    if (printer->as_text) print_char(printer, '\n');
    else complete_size(printer, start);
}

/* Starts an item of the sort, and returns where its size goes. */
KERNEL_FUNCTION size_t print_sort_key(Printer *printer, const Record *record, uint64_t fragment,
                                      int32_t number) {
    const Mapping *locus = own_locus(record);
    const int32_t contig =
        locus ? contig_of(record->batch, locus)->number : (int32_t)record->batch->contigs.labels.length;
    print_word(printer,
               coordinate_key(contig, locus ? locus->start : -1, record->mapping && record->mapping->reverse),
               8);
    print_word(printer, input_order_key(fragment, record->read->mate < 0, number), 8);
    print_room(printer, sizeof(uint32_t));
    return printer->size - sizeof(uint32_t);
}

KERNEL_FUNCTION void encode_reads(Team team, const EncodeArgs *args, uint32_t item) {
    const RecordBatch *batch = &args->batch;
    const RecordStyle *style = &batch->style;
    item += args->first;
    const RecordRead read = record_read(batch, item), mate = record_read(batch, item + (uint32_t)read.mate);
    Record record = first_record(batch, &read, &mate);
    Printer printer = {team, VIEW_ALL(Byte, args->out), 0, ENCODES_AS_TEXT(*style)};
    if (args->out.length > 0)
        printer.out = VIEW(Byte, args->out, AT(args->offsets, item) - AT(args->offsets, args->first),
                           AT(args->offsets, item + 1) - AT(args->offsets, item));
    bool fits = true;
    for (int32_t number = 0, more = has_records(&record); more; number++, more = advance_record(&record)) {
        record.shown = bases_to_show(style, &read, record.mapping);
        const size_t size_at =
            style->sorted ? print_sort_key(&printer, &record, fragment_number(batch, item), number) : 0;
        print_record(&printer, &record);
        if (style->sorted) complete_size(&printer, size_at);
        fits &= printer.as_text || fits_bam(&record);
    }
    if (args->out.length == 0 && team_leads(team))
        AT(args->offsets, item) = fits ? printer.size : TOO_LONG_FOR_BAM;
}

#endif
