/* Reads' names, and how they tell mates. One lane does this work. */
#ifndef KERNELS_READS_NAMES_H
#define KERNELS_READS_NAMES_H

#include "kernels/reads/bam.h"

enum { MAX_READ_NAME = 254 }; /* in SAM */

KERNEL_FUNCTION bool is_illegal_in_read_name(uint8_t c) { return (c < '!') | (c > '~') | (c == '@'); }

/* Of the whole record that starts at `at`. In text, the name is the header's first word. */
KERNEL_FUNCTION Extent name_of_record(ByteView text, ReadsFormat format, uint32_t at) {
    Extent name = {at + 1, at + 1};
    if (format == READS_BAM) {
        name.start = name.end = at + (uint32_t)sizeof(BamHead);
        const uint32_t end = name.start + bam_head_at(text, at).name_size;
        while (name.end < end && AT(text, name.end) != '\0') name.end++;
        return name;
    }
    while (AT(text, name.start) == ' ' || AT(text, name.start) == '\t') name.start++;
    for (name.end = name.start; !is_white(AT(text, name.end));) name.end++;
    return name;
}

KERNEL_FUNCTION int32_t mate_flags_of_record(ByteView text, ReadsFormat format, uint32_t at) {
    return format == READS_BAM ? bam_head_at(text, at).flags & MATE_FLAGS : 0;
}

KERNEL_FUNCTION bool start_alike(ByteView a, ByteView b, size_t size) {
    uint8_t differences = 0;
    for (size_t i = 0; i < size; i++) differences |= AT(a, i) ^ AT(b, i);
    return differences == 0;
}

KERNEL_FUNCTION bool is_mate_number(uint8_t c) { return c >= '1' && c <= '3'; }

/* After a slash, any two of 1 to 3 mark mates: the second read is /3 if an index read was sequenced.
 * Other separators also number whole fragments, so only 1 then 2 counts. */
KERNEL_FUNCTION bool are_mate_endings(uint8_t separator, uint8_t first, uint8_t second) {
    if (separator == '/') return is_mate_number(first) && is_mate_number(second);
    return (separator == '.' || separator == '_') && first == '1' && second == '2';
}

/* For names of one length. */
KERNEL_FUNCTION size_t shared_name_size(ByteView first, ByteView second) {
    const size_t size = first.length;
    if (size == 0 || !start_alike(first, second, size - 1)) return 0;
    if (AT(first, size - 1) == AT(second, size - 1)) return size;
    return size > 2 && are_mate_endings(AT(first, size - 2), AT(first, size - 1), AT(second, size - 1))
               ? size - 2
               : 0;
}

/* Only a slash counts here: beside x, the names x.2 and x_2 are as likely those of other reads. */
KERNEL_FUNCTION bool adds_mate_ending(ByteView bare, ByteView longer) {
    return longer.length == bare.length + 2 && start_alike(bare, longer, bare.length) &&
           AT(longer, bare.length) == '/' && is_mate_number(AT(longer, bare.length + 1));
}

/* Returns the length of the QNAME that two mates share: the whole name if the names are equal, else all but
 * an ending such as /1 and /2, which one of them may lack. Returns zero if the reads are not mates. */
KERNEL_FUNCTION size_t mates_name_size(ByteView first, ByteView second) {
    if (first.length == second.length) return shared_name_size(first, second);
    return adds_mate_ending(first, second)   ? first.length
           : adds_mate_ending(second, first) ? second.length
                                             : 0;
}

/* Whether two mates' names differ in an ending that also numbers whole fragments, such as .1 and .2. */
KERNEL_FUNCTION bool may_number_fragments(ByteView first, ByteView second) {
    const size_t last = first.length - 1;
    return first.length == second.length && AT(first, last) != AT(second, last) && AT(first, last - 1) != '/';
}

/* Whether such names x.1 and x.2 do number fragments, as a third name of x.2 or x.3 shows. */
KERNEL_FUNCTION bool numbering_goes_on(ByteView first, ByteView third) {
    const size_t last = first.length - 1;
    return third.length == first.length && start_alike(first, third, last) && AT(third, last) != '1';
}

#endif
