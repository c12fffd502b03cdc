#include "align/tags.h"

#include <stdio.h>

enum {
    NUMBER_TAG_ROOM = 96,    /* for all tags but their texts */
    ENTRY_ROOM = 48,         /* for all of an entry in SA or XA but its name and CIGAR */
    LEAST_GOOD_QUALITY = 15, /* `samtools markdup` and Picard sum the qualities from this up */
};

static int32_t quality_sum(const MappedRead *read) {
    int32_t sum = 0;
    if (!read->read->has_qualities) return 0;
    for (size_t i = 0; i < read->read->length; i++)
        sum += read->qualities[i] >= LEAST_GOOD_QUALITY ? read->qualities[i] : 0;
    return sum;
}

/* Each of these writes into room that has been reserved, and returns its end. */

char *put_cigar(char *to, const uint32_t *runs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        to = put_number(to, bam_cigar_oplen(runs[i]));
        *to++ = bam_cigar_opchr(runs[i]);
    }
    return to;
}

static char *put_tag_name(char *to, const char name[2], char type) {
    return mempcpy(to, (char[]){name[0], name[1], type}, 3);
}

static char *put_number_tag(char *to, const char name[2], int32_t value) {
    to = put_tag_name(to, name, 'i');
    i32_to_le(value, (uint8_t *)to);
    return to + sizeof value;
}

static char *end_text(char *to) {
    *to = '\0';
    return to + 1;
}

static char *put_own_tags(char *to, const MappedRead *own, const Mapping *mapping) {
    to = put_tag_name(put_number_tag(to, "NM", mapping->edit_distance), "MD", 'Z');
    to = end_text(mempcpy(to, cigar_of(own, mapping) + mapping->cigar_runs, (size_t)mapping->md_length));
    to = put_number_tag(to, "AS", mapping->score);
    return mapping->role == ROLE_ALTERNATE ? to : put_number_tag(to, "XS", mapping->runner_up_score);
}

static char *put_mate_tags(char *to, const MappedRead *mate) {
    const Mapping *primary = mate->primary;
    if (primary) {
        to = end_text(
            put_cigar(put_tag_name(to, "MC", 'Z'), cigar_of(mate, primary), (size_t)primary->cigar_runs));
        to = put_number_tag(to, "MQ", primary->mapq);
    }
    return put_number_tag(to, "ms", quality_sum(mate));
}

/* Another mapping of the read, in SA or XA. The first opens the tag; each later one overwrites the NUL that
 * ends it. */
static bool add_entry(RecordWriter *writer, const MappedRead *own, const Mapping *other, bool first,
                      Error *error) {
    const bool alternate = other->role == ROLE_ALTERNATE;
    const char *contig = sam_hdr_tid2name(writer->header, other->contig), strand = other->reverse ? '-' : '+';
    Buffer *text = &writer->text;
    if (!buffer_reserve(text, ENTRY_ROOM + strlen(contig) + CIGAR_RUN_TEXT * (size_t)other->cigar_runs,
                        error))
        return false;
    char *to = first ? put_tag_name(text->data + text->size, alternate ? "XA" : "SA", 'Z')
                     : text->data + text->size - 1;
    to += alternate ? sprintf(to, "%s,%c%d,", contig, strand, other->start + 1)
                    : sprintf(to, "%s,%d,%c,", contig, other->start + 1, strand);
    to = put_cigar(to, cigar_of(own, other), (size_t)other->cigar_runs);
    to += alternate ? sprintf(to, ",%d;", other->edit_distance)
                    : sprintf(to, ",%d,%d;", mapq_of(own, other, writer->style), other->edit_distance);
    text->size = (size_t)(end_text(to) - text->data);
    return true;
}

static bool add_other_mappings(RecordWriter *writer, const MappedRead *own, const Mapping *mapping,
                               Error *error) {
    int parts = 0, alternates = 0;
    for (const Mapping *other = own->primary; other; other = next_record(own, other))
        if (other != mapping && other->role != ROLE_ALTERNATE &&
            !add_entry(writer, own, other, parts++ == 0, error))
            return false;
    if (writer->style->secondary_records || mapping->role == ROLE_ON_ALT) return true;
    for (const Mapping *other = next_mapping(own, mapping); other && other->role != ROLE_SUPPLEMENTARY;
         other = next_mapping(own, other))
        if (other->role == ROLE_ALTERNATE && !add_entry(writer, own, other, alternates++ == 0, error))
            return false;
    return true;
}

bool make_tags(RecordWriter *writer, const MappedRead *own, const Mapping *mapping, const MappedRead *mate,
               Error *error) {
    Buffer *text = &writer->text;
    const size_t mate_runs = mate && mate->primary ? (size_t)mate->primary->cigar_runs : 0;
    text->size = 0;
    if (!buffer_reserve(
            text, NUMBER_TAG_ROOM + (mapping ? (size_t)mapping->md_length : 0) + CIGAR_RUN_TEXT * mate_runs,
            error))
        return false;
    char *to = mapping ? put_own_tags(text->data, own, mapping) : text->data;
    text->size = (size_t)((mate ? put_mate_tags(to, mate) : to) - text->data);
    return !mapping || !own->first->next || mapping->role == ROLE_ALTERNATE ||
           add_other_mappings(writer, own, mapping, error);
}
