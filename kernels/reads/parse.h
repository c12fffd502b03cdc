/* Checks the records that are to be mapped, and puts their bases and qualities in the mapper's form. */
#ifndef KERNELS_READS_PARSE_H
#define KERNELS_READS_PARSE_H

#include "kernels/reads/letters.h"
#include "kernels/reads/record_list.h"
#include "kernels/reads/umi.h"

typedef enum { FIELDS_SOUND, FIELDS_BAD_BASE, FIELDS_BAD_QUALITY, FIELDS_UNEQUAL } FieldsVerdict;

typedef struct {
    /* From parse_names */
    Extent name;       /* without an ending that only tells it from its mate */
    uint32_t hash;     /* of that name */
    int8_t mate;       /* as in ListedRecord */
    uint8_t umi_bases; /* with which the name ends, or 0 */
    bool name_is_illegal, differs_from_mate;

    /* From parse_fields */
    bool has_qualities, from_bam;
    bool mentions_methylation, mentions_umi; /* its comment has an MM tag, or an RX tag */
    uint8_t verdict, bad_byte;               /* a FieldsVerdict, and the byte that it is about */
    uint8_t lowest_quality, highest_quality;
    uint16_t flags; /* from its BAM record, else 0 */
    uint32_t first_letter, length;
    Extent extras; /* a header's comment, or BAM's tags */
} ParsedRead;
DEFINE_SPAN(ParsedRead, ParsedRead);

typedef struct {
    RecordList list;
    ParsedReadSpan reads;
    /* As long as the text. A read's letters start where its record does, so no sizes need adding up. */
    ByteSpan letters, qualities;
} ParseArgs;

KERNEL_FUNCTION Extent name_in_list(const RecordList *list, uint32_t item) {
    const ListedRecord record = AT(list->records, item);
    return name_of_record(VIEW_ALL(Byte, list->text), record.format, record.extent.start);
}

KERNEL_FUNCTION void parse_names(Team team, const ParseArgs *args, uint32_t item) {
    (void)team;
    const ByteView text = VIEW_ALL(Byte, args->list.text);
    const int32_t mate = AT(args->list.records, item).mate;
    ParsedRead *read = &AT(args->reads, item);
    Extent name = name_in_list(&args->list, item);
    const ByteView own = bytes_in(text, name);
    uint8_t illegal = own.length == 0 || own.length > MAX_READ_NAME;
    for (size_t i = 0; i < own.length; i++) illegal |= is_illegal_in_read_name(AT(own, i));
    size_t shared = own.length;
    if (mate != 0) {
        const ByteView other = bytes_in(text, name_in_list(&args->list, item + (uint32_t)mate));
        shared = mate > 0 ? mates_name_size(own, other) : mates_name_size(other, own);
    }
    if (shared > 0 && !illegal) name.end = name.start + (uint32_t)shared;
    Umi umi;
    read->name = name;
    read->umi_bases = (uint8_t)parse_umi(umi_in_name(bytes_in(text, name)), &umi);
    read->hash = (uint32_t)hash_bytes(bytes_in(text, name));
    read->mate = (int8_t)mate;
    read->name_is_illegal = illegal;
    read->differs_from_mate = shared == 0;
}

/* Whether a tag of type Z with this name starts at `i`. */
KERNEL_FUNCTION bool is_tag_at(ByteView comment, int32_t i, uint8_t first, uint8_t second) {
    return AT(comment, i) == first && AT(comment, i + 1) == second && AT(comment, i + 2) == ':' &&
           AT(comment, i + 3) == 'Z' && AT(comment, i + 4) == ':';
}

KERNEL_FUNCTION void look_for_tags(Team team, ByteView comment, ParsedRead *read) {
    enum { TAG_START = sizeof "MM:Z:" - 1 };
    bool methylation = false, umi = false;
    FOR_LANES (team, i, 0, (int32_t)comment.length - TAG_START + 1) {
        methylation |= is_tag_at(comment, i, 'M', 'M') || is_tag_at(comment, i, 'M', 'm');
        umi |= is_tag_at(comment, i, 'R', 'X');
    }
    read->mentions_methylation = team_any(team, methylation);
    read->mentions_umi = team_any(team, umi);
}

KERNEL_FUNCTION void find_quality_range(Team team, ByteView qualities, ParsedRead *read) {
    enum { AT_ONCE = LOADED_TOGETHER(4) };
    uint8_t lowest = UINT8_MAX, highest = 0;
    team_sync(team);
    FOR_LANES_AT_ONCE (team, first, (int32_t)qualities.length, AT_ONCE)
        for (int32_t k = 0; k < AT_ONCE; k++) {
            const uint8_t quality = AT(qualities, index_at_once(team, first, k, (int32_t)qualities.length));
            lowest = quality < lowest ? quality : lowest;
            highest = quality > highest ? quality : highest;
        }
    read->lowest_quality = (uint8_t)team_min(team, lowest);
    read->highest_quality = (uint8_t)team_max(team, highest);
}

KERNEL_FUNCTION void parse_fields(Team team, const ParseArgs *args, uint32_t item) {
    const ByteView text = VIEW_ALL(Byte, args->list.text);
    const ListedRecord record = AT(args->list.records, item);
    const RecordFields fields = fields_of(team, text, record);
    const ByteView scores = bytes_in(VIEW_ALL(Byte, args->qualities), record.extent);
    const Converted bases = convert_field(team, TO_BASES, text, record.format, &fields,
                                          bytes_in(VIEW_ALL(Byte, args->letters), record.extent)),
                    qualities = fields.has_qualities
                                    ? convert_field(team, TO_QUALITIES, text, record.format, &fields, scores)
                                    : bases;
    ParsedRead read = AT(args->reads, item);
    read.has_qualities = fields.has_qualities;
    read.from_bam = record.format == READS_BAM;
    read.verdict = bases.bad_byte != BAD_LETTER       ? FIELDS_BAD_BASE
                   : qualities.bad_byte != BAD_LETTER ? FIELDS_BAD_QUALITY
                   : qualities.length != bases.length ? FIELDS_UNEQUAL
                                                      : FIELDS_SOUND;
    read.bad_byte = (uint8_t)(read.verdict == FIELDS_BAD_BASE ? bases.bad_byte : qualities.bad_byte);
    read.flags = fields.flags;
    read.first_letter = record.extent.start;
    read.length = bases.length;
    read.extras = read.from_bam ? (Extent){fields.qualities.end, fields.end}
                                : (Extent){read.name.end, fields.header.end};
    while (!read.from_bam && !is_white(AT(text, read.extras.start))) read.extras.start++;
    look_for_tags(team, VIEW(Byte, text, read.extras.start, read.from_bam ? 0 : extent_size(read.extras)),
                  &read);
    find_quality_range(team, VIEW(Byte, scores, 0, fields.has_qualities ? qualities.length : 0), &read);
    if (team_leads(team)) AT(args->reads, item) = read;
}

#endif
