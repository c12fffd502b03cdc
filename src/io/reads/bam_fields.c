#include "io/reads/bam_fields.h"

#include <stdlib.h>

#include "io/sam/bam_view.h"

/* In the tags, LF, CR and ESCAPE are written as ESCAPE, then the byte with ESCAPED_BIT flipped. */
enum { ESCAPE = 0xfe, ESCAPED_BIT = 0x40 };

bool bam_has_qualities(const bam1_t *record) {
    return record->core.l_qseq == 0 || bam_get_qual(record)[0] != NO_QUALITY;
}

char *put_bam_fields(char *to, const bam1_t *record) {
    to = stpcpy(put_number(stpcpy(to, "\t"), record->core.flag), bam_has_qualities(record) ? "+" : "-");
    for (const uint8_t *byte = bam_get_aux(record); byte < record->data + record->l_data; byte++) {
        const bool escaped = *byte == '\n' || *byte == '\r' || *byte == ESCAPE;
        if (escaped) *to++ = (char)ESCAPE;
        *to++ = (char)(escaped ? *byte ^ ESCAPED_BIT : *byte);
    }
    return to;
}

BamFields bam_fields_in(Text header) {
    char *end = NULL;
    BamFields fields = {.name = text_after(take_until(&header, '\t'), 1)};
    fields.flags = (int)strtol(header.data, &end, 10);
    fields.has_qualities = *end == '+';
    fields.escaped_tags = text_after(header, (size_t)(end + 1 - header.data));
    return fields;
}

bool append_bam_tags(const BamFields *fields, Buffer *tags, Error *error) {
    const Text text = fields->escaped_tags;
    if (!buffer_reserve(tags, text.size, error)) return false;
    char *to = tags->data + tags->size;
    for (const char *c = text.data; c < text.data + text.size; c++)
        *to++ = (char)(*c == (char)ESCAPE ? *++c ^ ESCAPED_BIT : *c);
    tags->size = (size_t)(to - tags->data);
    return true;
}
