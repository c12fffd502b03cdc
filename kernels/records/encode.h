/* The kernels that measure and write records. For sorted output each record is an item of the sort, and each
 * read also leaves a signature from which duplicates are found. */
#ifndef KERNELS_RECORDS_ENCODE_H
#define KERNELS_RECORDS_ENCODE_H

#include "kernels/records/paf.h"
#include "kernels/records/sam.h"
#include "kernels/records/tags.h"
#include "kernels/sort/duplicates.h"
#include "kernels/sort/records.h"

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

KERNEL_FUNCTION bool has_records(const Record *record) {
    const RecordStyle *style = &record->batch->style;
    if (record->read->reported.primary) return true;
    if (style->paf) return style->unmapped_in_paf;
    return !style->drops_unmapped_mates && (!style->mapped_only || mates_primary(record));
}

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
    if (printer->as_text) print_char(printer, '\n');
    else complete_size(printer, start);
}

/* A fragment's number is that of its first read in the input. */
KERNEL_FUNCTION uint64_t fragment_of(const RecordBatch *batch, uint32_t item) {
    return batch->reads_before + item - (AT(batch->reads, item).mate < 0);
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
    Record record = {batch, &read, &mate, read.reported.primary, {0, 0, false}};
    Printer printer = {team, VIEW_ALL(Byte, args->out), 0, ENCODES_AS_TEXT(*style)};
    if (args->out.length > 0)
        printer.out = VIEW(Byte, args->out, AT(args->offsets, item) - AT(args->offsets, args->first),
                           AT(args->offsets, item + 1) - AT(args->offsets, item));
    bool fits = true;
    for (int32_t number = 0, more = has_records(&record); more; number++) {
        if (!record.mapping || record.mapping->role != ROLE_SECONDARY || style->secondary_records) {
            record.shown = bases_to_show(style, &read, record.mapping);
            const size_t size_at =
                style->sorted ? print_sort_key(&printer, &record, fragment_of(batch, item), number) : 0;
            print_record(&printer, &record);
            if (style->sorted) complete_size(&printer, size_at);
            fits &= printer.as_text || fits_bam(&record);
        }
        if (record.mapping) record.mapping = next_record(&read.reported, record.mapping);
        more = record.mapping != NULL;
    }
    if (args->out.length == 0 && team_leads(team))
        AT(args->offsets, item) = fits ? printer.size : TOO_LONG_FOR_BAM;
}

KERNEL_FUNCTION ReadEnd read_end_of(Team team, const RecordBatch *batch, const RecordRead *read) {
    const Mapping *primary = read->reported.primary;
    if (!primary) return (ReadEnd){NO_END, 0, 0};
    const int64_t clipped = clipped_bases(&read->reported, primary, primary->reverse),
                  position = primary->reverse ? primary->end - 1 + clipped : primary->start - clipped;
    const int32_t qualities = batch->style.omits_qualities ? 0 : quality_sum(team, read->qualities);
    return (ReadEnd){five_prime_end(contig_of(batch, primary)->number, position, primary->reverse),
                     qualities - (read->label->flags & FLAG_QC_FAIL ? QC_FAIL_PENALTY : 0),
                     2 * read->label->library +
                         (conversion_on_strand(read->conversion, primary->reverse) == G_TO_A)};
}

/* Here `out` takes SIGNATURE_SIZE bytes for each read. */
KERNEL_FUNCTION void sign_reads(Team team, const EncodeArgs *args, uint32_t item) {
    const RecordBatch *batch = &args->batch;
    const RecordRead read = record_read(batch, args->first + item),
                     mate = record_read(batch, args->first + item + (uint32_t)read.mate);
    const ReadEnd own = read_end_of(team, batch, &read),
                  other = read.mate ? read_end_of(team, batch, &mate) : (ReadEnd){NO_END, 0, 0};
    if (team_leads(team))
        put_signature(VIEW(Byte, args->out, (size_t)item * SIGNATURE_SIZE, SIGNATURE_SIZE),
                      signature_of(own, other, fragment_of(batch, args->first + item), read.mate < 0));
}

#endif
