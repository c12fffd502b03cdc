/* Joins the letters of records into one text to search, with a newline between records. */
#ifndef KERNELS_READS_JOIN_H
#define KERNELS_READS_JOIN_H

#include "kernels/reads/letters.h"
#include "kernels/reads/record_list.h"

typedef struct {
    RecordList list;
    /* Measuring sets each record's size with its newline. For joining, each has become where the record's
     * letters start, and one more follows. */
    U32Span offsets;
    I64Span first_fault; /* one number, as record_fault() makes it; zero at first */
    ByteSpan letters;
} JoinArgs;

/* The greatest of these is the earliest record's. */
KERNEL_FUNCTION int64_t record_fault(uint32_t item, uint8_t bad_byte) {
    return (int64_t)~item << 8 | bad_byte;
}
KERNEL_FUNCTION uint32_t record_of_fault(int64_t fault) { return ~(uint32_t)(fault >> 8); }

KERNEL_FUNCTION Converted convert_listed(Team team, const RecordList *list, uint32_t item, ByteView to) {
    const ByteView text = VIEW_ALL(Byte, list->text);
    const ListedRecord record = AT(list->records, item);
    const RecordFields fields = fields_of(team, text, record);
    return convert_field(team, TO_LETTERS, text, record.format, &fields, to);
}

KERNEL_FUNCTION void measure_letters(Team team, const JoinArgs *args, uint32_t item) {
    const Converted letters = convert_listed(team, &args->list, item, (ByteView){NULL, 0});
    if (!team_leads(team)) return;
    AT(args->offsets, item) = letters.length + 1;
    if (letters.bad_byte != BAD_LETTER)
        atomic_max64(&AT(args->first_fault, 0), record_fault(item, (uint8_t)letters.bad_byte));
}

KERNEL_FUNCTION void join_letters(Team team, const JoinArgs *args, uint32_t item) {
    const uint32_t first = AT(args->offsets, item), end = AT(args->offsets, item + 1) - 1;
    convert_listed(team, &args->list, item, VIEW(Byte, args->letters, first, end - first));
    if (team_leads(team) && end < args->letters.length) AT(args->letters, end) = '\n';
}

#endif
