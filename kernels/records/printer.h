/* Writes a read's records, or only adds up their size. All lanes make the same calls, and share the bytes of
 * whatever is long. */
#ifndef KERNELS_RECORDS_PRINTER_H
#define KERNELS_RECORDS_PRINTER_H

#include "kernels/core/bytes.h"
#include "kernels/core/cigar.h"

typedef struct {
    Team team;
    ByteView out; /* empty while measuring */
    size_t size;
    bool as_text; /* tags are written as in SAM, not as in BAM */
} Printer;

/* Returns room for the next bytes. While measuring, that is empty. */
KERNEL_FUNCTION ByteView print_room(Printer *printer, size_t size) {
    printer->size += size;
    return printer->out.length > 0 ? VIEW(Byte, printer->out, printer->size - size, size) : printer->out;
}

KERNEL_FUNCTION void print_bytes(Printer *printer, ByteView bytes) {
    team_copy(printer->team, print_room(printer, bytes.length), bytes);
}

/* Up to 8 bytes, the lowest first. */
KERNEL_FUNCTION void print_word(Printer *printer, uint64_t word, size_t size) {
    const ByteView room = print_room(printer, size);
    FOR_LANES (printer->team, i, 0, (int32_t)room.length) AT(room, i) = (uint8_t)(word >> 8 * i);
}

KERNEL_FUNCTION void print_char(Printer *printer, int c) {
    const ByteView room = print_room(printer, 1);
    if (room.length > 0 && team_leads(printer->team)) AT(room, 0) = (uint8_t)c;
}

KERNEL_FUNCTION void print_unsigned(Printer *printer, uint32_t number) {
    const ByteView room = print_room(printer, (size_t)digits_of(number));
    if (team_leads(printer->team)) fill_with_digits(room, number);
}

KERNEL_FUNCTION void print_signed(Printer *printer, int32_t number) {
    if (number < 0) print_char(printer, '-');
    print_unsigned(printer, (uint32_t)abs64(number));
}

/* A separator, and then a number. */
KERNEL_FUNCTION void print_field(Printer *printer, char separator, int32_t number) {
    print_char(printer, separator);
    print_unsigned(printer, (uint32_t)number);
}

/* A CIGAR has soft clips. This gives the operation as a record shows it. */
KERNEL_FUNCTION uint32_t shown_op(uint32_t op, bool clips_hard) {
    return clips_hard && op_kind(op) == CIGAR_SOFT_CLIP ? cigar_op(CIGAR_HARD_CLIP, op_length(op)) : op;
}

KERNEL_FUNCTION void print_cigar_as_text(Printer *printer, U32View cigar, bool clips_hard) {
    FOR_ROUNDS (printer->team, i, (int32_t)cigar.length) {
        const uint32_t op = i < (int32_t)cigar.length ? shown_op(AT(cigar, i), clips_hard) : 0;
        const int32_t size = i < (int32_t)cigar.length ? digits_of((uint32_t)op_length(op)) + 1 : 0,
                      end = team_prefix_sum(printer->team, size);
        const ByteView room = print_room(printer, (size_t)team_sum(printer->team, size));
        if (size == 0 || room.length == 0) continue;
        fill_with_digits(VIEW(Byte, room, end - size, size - 1), (uint32_t)op_length(op));
        AT(room, end - 1) = (uint8_t)letter_of_op(op_kind(op));
    }
}

KERNEL_FUNCTION void print_cigar_as_bam(Printer *printer, U32View cigar, bool clips_hard) {
    const ByteView room = print_room(printer, 4 * cigar.length);
    FOR_LANES (printer->team, i, 0, (int32_t)room.length)
        AT(room, i) = (uint8_t)(shown_op(AT(cigar, i / 4), clips_hard) >> i % 4 * 8);
}

/* Tags */

KERNEL_FUNCTION void print_tag_head(Printer *printer, const char name[2], char type) {
    const uint64_t letters = (uint64_t)name[0] | (uint64_t)name[1] << 8;
    if (printer->as_text)
        print_word(printer, '\t' | letters << 8 | (uint64_t)(':' | type << 8 | ':' << 16) << 24, 6);
    else print_word(printer, letters | (uint64_t)type << 16, 3);
}

/* Ends a tag of type Z. */
KERNEL_FUNCTION void end_text_tag(Printer *printer) {
    if (!printer->as_text) print_char(printer, '\0');
}

KERNEL_FUNCTION void print_text_tag(Printer *printer, const char name[2], ByteView text) {
    print_tag_head(printer, name, 'Z');
    print_bytes(printer, text);
    end_text_tag(printer);
}

/* In BAM a negative number has type i, and any other the smallest unsigned type that holds it. */
KERNEL_FUNCTION void print_number_tag(Printer *printer, const char name[2], int32_t number) {
    const size_t size = number < 0 || number > UINT16_MAX ? 4 : number > UINT8_MAX ? 2 : 1;
    print_tag_head(printer, name,
                   (char)(printer->as_text || number < 0 ? 'i'
                          : size == 1                    ? 'C'
                          : size == 2                    ? 'S'
                                                         : 'I'));
    if (printer->as_text) print_signed(printer, number);
    else print_word(printer, (uint32_t)number, size);
}

#endif
