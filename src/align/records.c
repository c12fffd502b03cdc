#include "align/records.h"

#include <string.h>

enum {
    TAG_ROOM = 64,           /* for every tag but the text of MD and MC */
    CIGAR_RUN_TEXT = 10,     /* nine digits and a letter */
    LEAST_GOOD_QUALITY = 15, /* `samtools markdup` and Picard sum the qualities from this up */
};

/* A read with its result. */
typedef struct {
    const ParsedRead *read;
    const char *letters;
    const uint8_t *qualities;
    const Mapping *mapping; /* NULL if it is unmapped */
    const uint32_t *cigar;  /* followed by the MD text */
} Segment;

static Segment segment_at(const ReadBatch *reads, MappedBatch mapped, size_t i) {
    const ParsedRead *read = read_at(reads, i);
    const Mapping *mapping = mapped.mappings[i].place >= 0 ? &mapped.mappings[i] : NULL;
    return (Segment){read, reads->letters.data + read->first_letter,
                     (const uint8_t *)reads->qualities.data + read->first_letter, mapping,
                     mapping ? mapped.details + mapping->details : NULL};
}

static uint16_t flags_of(const Segment *own, const Segment *mate) {
    int flags = !own->mapping ? BAM_FUNMAP : own->mapping->reverse ? BAM_FREVERSE : 0;
    if (!mate) return (uint16_t)flags;
    flags |= BAM_FPAIRED | (own->read->mate > 0 ? BAM_FREAD1 : BAM_FREAD2);
    flags |= !mate->mapping ? BAM_FMUNMAP : mate->mapping->reverse ? BAM_FMREVERSE : 0;
    return (uint16_t)(own->mapping && own->mapping->proper_pair ? flags | BAM_FPROPER_PAIR : flags);
}

/* From 5' end to 5' end, as Picard and `samtools fixmate` have it. The signs are always opposite. */
static hts_pos_t template_length(const Mapping *own, const Mapping *mate) {
    if (!own || !mate || own->contig != mate->contig) return 0;
    return (hts_pos_t)(mate->reverse ? mate->end : mate->start) - (own->reverse ? own->end : own->start);
}

/* These two loops are written so that the compiler vectorises them. */

static void reverse_complement(const char *restrict letters, size_t length, char *restrict to) {
    for (size_t i = 0; i < length; i++) {
        const char c = letters[length - 1 - i];
        to[i] = (char)(c == 'N' ? c : c ^ (c & 2 ? 'C' ^ 'G' : 'A' ^ 'T'));
    }
}

static void reverse_qualities(const uint8_t *restrict qualities, size_t length, uint8_t *restrict to) {
    for (size_t i = 0; i < length; i++) to[i] = qualities[length - 1 - i];
}

static int32_t quality_sum(const Segment *segment) {
    int32_t sum = 0;
    if (!segment->read->has_qualities) return 0;
    for (size_t i = 0; i < segment->read->length; i++)
        sum += segment->qualities[i] >= LEAST_GOOD_QUALITY ? segment->qualities[i] : 0;
    return sum;
}

/* Tags go straight into room that bam_set1() has reserved. Each of these returns its end. */

static uint8_t *put_tag_name(uint8_t *at, const char name[2], char type) {
    at[0] = (uint8_t)name[0];
    at[1] = (uint8_t)name[1];
    at[2] = (uint8_t)type;
    return at + 3;
}

static uint8_t *put_number_tag(uint8_t *at, const char name[2], int32_t value) {
    i32_to_le(value, put_tag_name(at, name, 'i'));
    return at + 3 + sizeof value;
}

static uint8_t *put_md_tag(uint8_t *at, const Segment *own) {
    at = mempcpy(put_tag_name(at, "MD", 'Z'), own->cigar + own->mapping->cigar_runs,
                 (size_t)own->mapping->md_length);
    *at = '\0';
    return at + 1;
}

static uint8_t *put_mate_cigar_tag(uint8_t *at, const Segment *mate) {
    at = put_tag_name(at, "MC", 'Z');
    for (int32_t i = 0; i < mate->mapping->cigar_runs; i++) {
        uint8_t digits[CIGAR_RUN_TEXT], *digit = digits;
        for (uint32_t length = bam_cigar_oplen(mate->cigar[i]); length > 0; length /= 10)
            *digit++ = (uint8_t)('0' + length % 10);
        while (digit > digits) *at++ = *--digit;
        *at++ = (uint8_t)bam_cigar_opchr(mate->cigar[i]);
    }
    *at = '\0';
    return at + 1;
}

static size_t tag_room(const Segment *own, const Segment *mate) {
    return TAG_ROOM + (size_t)(own->mapping ? own->mapping->md_length : 0) +
           (size_t)(mate && mate->mapping ? mate->mapping->cigar_runs : 0) * CIGAR_RUN_TEXT;
}

static void add_tags(bam1_t *record, const Segment *own, const Segment *mate) {
    uint8_t *at = record->data + record->l_data;
    if (own->mapping) {
        at = put_md_tag(put_number_tag(at, "NM", own->mapping->edit_distance), own);
        at = put_number_tag(at, "AS", own->mapping->score);
        at = put_number_tag(at, "XS", own->mapping->runner_up_score);
    }
    if (mate && mate->mapping) at = put_number_tag(put_mate_cigar_tag(at, mate), "MQ", mate->mapping->mapq);
    if (mate) at = put_number_tag(at, "ms", quality_sum(mate));
    record->l_data = (int)(at - record->data);
}

/* An unmapped read takes its mate's position, so that sorting keeps them together. */
static bool fill_record(bam1_t *record, const Segment *own, const Segment *mate) {
    static const Mapping NOWHERE = {.contig = -1, .start = -1};
    const Mapping *mapping = own->mapping ? own->mapping : &NOWHERE, *of_mate = mate ? mate->mapping : NULL;
    const Mapping *here = !own->mapping && of_mate ? of_mate : mapping, *there = !mate     ? &NOWHERE
                                                                                 : of_mate ? of_mate
                                                                                           : here;
    const size_t length = own->read->length;
    char letters[MAX_READ_LENGTH];
    uint8_t qualities[MAX_READ_LENGTH];
    if (mapping->reverse) reverse_complement(own->letters, length, letters);
    if (mapping->reverse && own->read->has_qualities) reverse_qualities(own->qualities, length, qualities);
    if (bam_set1(record, own->read->name.size, own->read->name.data, flags_of(own, mate), here->contig,
                 here->start, (uint8_t)mapping->mapq, (size_t)mapping->cigar_runs, own->cigar, there->contig,
                 there->start, template_length(own->mapping, of_mate), length,
                 mapping->reverse ? letters : own->letters,
                 own->read->has_qualities ? (const char *)(mapping->reverse ? qualities : own->qualities)
                                          : NULL,
                 tag_room(own, mate)) < 0)
        return false;
    add_tags(record, own, mate);
    return true;
}

bool encode_records(SamEncoder *encoder, const sam_hdr_t *header, const ReadBatch *reads, MappedBatch mapped,
                    Buffer *out, Error *error) {
    bam1_t *record = sam_encoder_record(encoder, error);
    if (!record) return false;
    out->size = 0;
    for (size_t i = 0; i < read_count(reads); i++) {
        const Segment own = segment_at(reads, mapped, i),
                      mate = segment_at(reads, mapped, i + (size_t)own.read->mate);
        if (!fill_record(record, &own, own.read->mate ? &mate : NULL)) return fail_out_of_memory(error);
        if (!sam_encoder_append(encoder, header, out, error)) return false;
    }
    return true;
}
