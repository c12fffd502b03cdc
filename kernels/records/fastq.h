/* Writes the reads of which nothing is mapped as FASTQ. As with records, the kernel runs twice: to measure,
 * and after a scan to write. */
#ifndef KERNELS_RECORDS_FASTQ_H
#define KERNELS_RECORDS_FASTQ_H

#include "kernels/reads/lines.h"
#include "kernels/records/batch.h"
#include "kernels/records/printer.h"

typedef enum { BOTH_MATES, FIRST_MATES = 1, SECOND_MATES = -1 } WantedMates; /* as Read's `mate` */

enum { QUALITY_IF_NONE = 1 }; /* as in `samtools fastq` */

typedef struct {
    RecordBatch batch;
    WantedMates wanted;
    U32Span offsets; /* measuring sets each read's size */
    ByteSpan out;    /* empty for measuring */
} FastqArgs;

/* The name with its ending and its comment, as the input has them. */
KERNEL_FUNCTION ByteView header_as_given(Team team, const RecordBatch *batch, const RecordRead *read) {
    if (read->label->from_bam) return read_name(batch, read);
    const ByteView text = VIEW_ALL(Byte, batch->names);
    const uint32_t start = read->label->name.start, end = find_byte(team, text, start, '\n');
    return VIEW(Byte, text, start, end - start - (AT(text, end - 1) == '\r'));
}

KERNEL_FUNCTION void print_fastq(Printer *printer, const RecordBatch *batch, const RecordRead *read) {
    print_char(printer, '@');
    print_bytes(printer, header_as_given(printer->team, batch, read));
    print_char(printer, '\n');
    print_bytes(printer, read->letters);
    print_word(printer, '\n' | '+' << 8 | '\n' << 16, 3);
    const ByteView room = print_room(printer, read->letters.length);
    FOR_LANES (printer->team, i, 0, (int32_t)room.length)
        AT(room, i) =
            (uint8_t)('!' + (read->label->has_qualities ? AT(read->qualities, i) : (uint8_t)QUALITY_IF_NONE));
    print_char(printer, '\n');
}

KERNEL_FUNCTION void encode_unmapped(Team team, const FastqArgs *args, uint32_t item) {
    const RecordBatch *batch = &args->batch;
    const RecordRead read = record_read(batch, item), mate = record_read(batch, item + (uint32_t)read.mate);
    Printer printer = {team, VIEW_ALL(Byte, args->out), args->out.length > 0 ? AT(args->offsets, item) : 0,
                       true};
    if (!read.reported.primary && !mate.reported.primary &&
        (args->wanted == BOTH_MATES || args->wanted == read.mate))
        print_fastq(&printer, batch, &read);
    if (args->out.length == 0 && team_leads(team)) AT(args->offsets, item) = (uint32_t)printer.size;
}

#endif
