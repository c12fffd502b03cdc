#include "io/reads/text_record.h"

#include "io/reads/fasta.h"

static const char *mate_ending(int32_t mate_flags) {
    return mate_flags == FLAG_FIRST_MATE ? "/1" : mate_flags == FLAG_SECOND_MATE ? "/2" : "";
}

/* The header is followed by its mate's ending. */
static bool spell_bam(Text text, const RecordFields *fields, Text name, Buffer *spelled, TextRecord *record,
                      Error *error) {
    const uint32_t length = extent_size(fields->qualities);
    for (size_t i = 0; i < name.size; i++)
        if (is_control(name.data[i])) return fail_on_byte(error, "the name", name.data[i], "");
    if (!buffer_reserve(spelled, sizeof "@/1" + name.size + 2 * (size_t)length, error)) return false;
    char *header = spelled->data + spelled->size;
    char *bases = stpcpy(mempcpy(stpcpy(header, "@"), name.data, name.size), mate_ending(record->mate_flags));
    for (uint32_t i = 0; i < length; i++) {
        bases[i] = (char)bam_letter(view_of(text), fields, i);
        bases[length + i] = (char)('!' + (fields->has_qualities ? bam_quality(view_of(text), fields, i) : 1));
    }
    spelled->size = (size_t)(bases - spelled->data) + 2 * (size_t)length;
    record->header = (Text){header, 1 + name.size};
    record->name = name_in_header(record->header);
    record->bases = (Text){bases, length};
    record->qualities = (Text){bases + length, length};
    return true;
}

bool text_record(Text text, ListedRecord listed, Buffer *spelled, TextRecord *record, Error *error) {
    const RecordFields fields = fields_of((Team){.size = 1}, view_of(text), listed);
    *record = (TextRecord){.header = text_in(text, fields.header),
                           .bases = text_in(text, fields.bases),
                           .qualities = text_in(text, fields.qualities),
                           .query = text_in(text, fields.query),
                           .has_qualities = fields.has_qualities,
                           .mate_flags = fields.flags & MATE_FLAGS};
    if (listed.format == READS_SEQ) return true;
    record->name = text_in(text, name_of_record(view_of(text), listed.format, listed.extent.start));
    return listed.format != READS_BAM || spell_bam(text, &fields, record->name, spelled, record, error);
}

void add_mate_ending(TextRecord *record) {
    if (record->mate_flags == 0) return;
    record->header.size += strlen(mate_ending(record->mate_flags));
    record->name = name_in_header(record->header);
}
