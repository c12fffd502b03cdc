#include "commands/align/read_labels.h"

#include <stdio.h>

#include "io/sam/sam_tags.h"

void list_written_tags(const AlignOptions *options, char names[WRITTEN_TAGS_SIZE]) {
    const UmiSource umi = options->style.umi;
    snprintf(names, WRITTEN_TAGS_SIZE, "NMMDASXSMCMQmsSAXACGde%s%s%s%s%s",
             options->style.cs != CS_NONE ? "cs" : "", options->style.paf ? "tpcg" : "",
             options->read_sets[0].read_group.size > 0 ? "RG" : "",
             options->style.spliced   ? "NHHIts"
             : options->map.bisulfite ? "XMXRXGYD"
                                      : "",
             umi == UMI_IN_NAME  ? "RXMI"
             : umi == UMI_IN_TAG ? "MI"
                                 : "");
}

/* Tags that, in BAM or CRAM input, describe an earlier alignment. Each entry is a name and a type, with i for
 * any integer. The type matters, since instruments use some of the same names: Ultima's tp is an array, and a
 * nanopore basecaller's ts is a number. */
static const char STALE[] =
    "BQZ CCZ CPi H0i H1i H2i HIi IHi NHi PQi SMi AMi UQi TSA " /* the SAM specification's */
    "csZ dsZ cgZ def dvf tpA tsA s1i s2i cmi nni rli zdi "     /* minimap2's */
    "XTA X0i X1i XMi XOi XGi XNi XBZ paf YSi YTZ ";            /* bwa's and Bowtie 2's */
static const char QUALITIES[] = "OQZ U2Z BDZ BIZ ", BASES[] = "E2Z ";

static bool is_among(const char *list, Text tag) {
    const char entry[] = {tag.data[0], tag.data[1], (char)(strchr("cCsSI", tag.data[2]) ? 'i' : tag.data[2])};
    for (; *list; list += sizeof entry + 1)
        if (memcmp(list, entry, sizeof entry) == 0) return true;
    return false;
}

static CopiedKind kind_of(Text tag, uint32_t read_length) {
    if (tag.size != TAG_HEAD + read_length + 1) return COPIED_AS_IS;
    return is_among(QUALITIES, tag) ? COPIED_QUALITIES : is_among(BASES, tag) ? COPIED_BASES : COPIED_AS_IS;
}

static bool append_copied_text(ReadLabels *labels, Text tag, CopiedKind kind, Error *error) {
    Buffer *text = &labels->text;
    if (kind != COPIED_AS_IS)
        return buffer_append(text, tag.data, 2, error) &&
               buffer_append(text, tag.data + TAG_HEAD, tag.size - TAG_HEAD - 1, error);
    return ENCODES_AS_TEXT(labels->options->style) ? append_tags_as_text(tag, text, error)
                                                   : buffer_append(text, tag.data, tag.size, error);
}

/* Neighbouring tags that are copied as they are become one entry. */
static bool copy_tag(ReadLabels *labels, Text tag, uint32_t read_length, ReadLabel *label, Error *error) {
    CopiedTags added = {{(uint32_t)labels->text.size, 0}, kind_of(tag, read_length)};
    if (!append_copied_text(labels, tag, added.kind, error)) return false;
    added.text.size = (uint32_t)labels->text.size - added.text.start;
    CopiedTags *last =
        label->copied > 0 ? (CopiedTags *)(labels->copied.data + labels->copied.size) - 1 : NULL;
    if (last && last->kind == COPIED_AS_IS && added.kind == COPIED_AS_IS) {
        last->text.size += added.text.size;
        return true;
    }
    label->copied++;
    return buffer_append(&labels->copied, &added, sizeof added, error);
}

static void set_read_group(ReadLabel *label, const ReadGroups *groups, const DeclaredGroup *group) {
    label->library = group ? group->library : 0;
    label->read_group = group ? (uint16_t)number_of_group(groups, group) : 0;
}

static bool take_umi(ReadLabels *labels, ReadBatch *reads, const ParsedRead *read, ReadLabel *label,
                     Error *error) {
    static const char FORM[] =
        "a UMI has up to 32 of A, C, G, T and N, with + or - between the parts of a dual one";
    _Static_assert(LONGEST_UMI == 32, "the message is wrong");
    const char *name = labels->options->umi_tag;
    if (labels->options->style.umi == UMI_IN_NAME)
        return read->umi_bases > 0 ||
               fail_on_read(reads, read, "has no UMI after its name's last ':' or '_'", error) ||
               advise(error, FORM);
    const Text value = text_of_tag(tags_of(reads, read), name);
    Umi umi;
    label->umi_start = (uint32_t)labels->text.size;
    if (parse_umi(view_of(value), &umi) > 0) return buffer_append(&labels->text, &umi, sizeof umi, error);
    char fault[LONGEST_UMI + 64];
    if (value.size == 0) snprintf(fault, sizeof fault, "has no %s tag with a UMI", name);
    else
        snprintf(fault, sizeof fault, "has '%.*s' in its %s tag", (int)smaller(value.size, LONGEST_UMI + 8),
                 value.data, name);
    return fail_on_read(reads, read, fault, error) || advise(error, FORM);
}

static bool label_tags(ReadLabels *labels, Text tags, const ParsedRead *read, ReadLabel *label,
                       Error *error) {
    label->has_methylation = has_tag(tags, "MM") || has_tag(tags, "Mm");
    if (labels->read_group.size == 0)
        set_read_group(label, labels->groups, find_read_group(labels->groups, text_of_tag(tags, "RG")));
    while (tags.size > 0) {
        const Text tag = take_tag(&tags);
        if (!(read->from_bam && is_among(STALE, tag)) && !copy_tag(labels, tag, read->length, label, error))
            return false;
    }
    return true;
}

bool label_reads(ReadLabels *labels, ReadBatch *reads, uint64_t reads_before, RecordInput *input,
                 Error *error) {
    const Text group = labels->read_group;
    const DeclaredGroup *declared = find_read_group(labels->groups, group);
    labels->labels.size = labels->copied.size = labels->text.size = 0;
    if (!buffer_reserve(&labels->labels, reads->count * sizeof(ReadLabel), error) ||
        !buffer_append(&labels->text, group.data, group.size, error))
        return false;
    for (size_t i = 0; i < reads->count; i++) {
        const ParsedRead *read = &reads->reads[i];
        ReadLabel *label = (ReadLabel *)labels->labels.data + i;
        *label = (ReadLabel){.name = {read->name.start, extent_size(read->name)},
                             .first_copied = (uint32_t)(labels->copied.size / sizeof(CopiedTags)),
                             .flags = read->flags,
                             .has_qualities = read->has_qualities,
                             .from_bam = read->from_bam};
        set_read_group(label, labels->groups, declared);
        if (labels->options->style.umi != UMI_NONE && !take_umi(labels, reads, read, label, error))
            return false;
        if (extent_size(read->extras) > 0 && !label_tags(labels, tags_of(reads, read), read, label, error))
            return false;
    }
    if (labels->text.size > UINT32_MAX)
        return fail(error, STATUS_BAD_INPUT, "one batch's tags take over 4 GiB; lower -K");
    labels->labels.size = reads->count * sizeof(ReadLabel);
    *input = (RecordInput){.style = &labels->options->style,
                           .contigs = labels->contigs,
                           .labels = text_in_buffer(&labels->labels),
                           .copied = text_in_buffer(&labels->copied),
                           .text = text_in_buffer(&labels->text),
                           .names = reads->text.list.text,
                           .read_group = {0, (uint32_t)group.size},
                           .reads_before = reads_before};
    return true;
}

void read_labels_free(ReadLabels *labels) {
    buffer_free(&labels->labels);
    buffer_free(&labels->copied);
    buffer_free(&labels->text);
}
