#include "io/sam/bam_records.h"

#include <stdlib.h>

#include "kernels/core/bam_layout.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "BAM's numbers are copied as they lie in memory");

enum { OP_SIZE = sizeof(uint32_t), CG_HEAD = 8 }; /* the CG tag starts with "CGBI" and a count */

typedef struct {
    BamHead head;
    Text bytes; /* the whole record */
    Text cigar; /* the real CIGAR, even if it is kept in the CG tag */
    Text letters_and_qualities, tags;
} BamView;

static BamView take_bam_view(Text *bytes) {
    BamHead head;
    memcpy(&head, bytes->data, sizeof head);
    BamView view = {.head = head, .bytes = {bytes->data, sizeof head.rest_size + head.rest_size}};
    *bytes = text_after(*bytes, view.bytes.size);
    Text rest = text_after(view.bytes, sizeof head + head.name_size);
    view.cigar = (Text){rest.data, (size_t)head.cigar_ops * OP_SIZE};
    rest = text_after(rest, view.cigar.size);
    view.letters_and_qualities = (Text){rest.data, (head.length + 1) / 2 + (size_t)head.length};
    view.tags = text_after(rest, view.letters_and_qualities.size);
    if (starts_with(view.tags, "CGBI")) {
        const size_t ops = le_to_u32((const uint8_t *)view.tags.data + CG_HEAD - sizeof(uint32_t));
        view.cigar = (Text){view.tags.data + CG_HEAD, ops * OP_SIZE};
        view.tags = text_after(view.tags, CG_HEAD + view.cigar.size);
    }
    return view;
}

static size_t op_count(const BamView *record) { return record->cigar.size / OP_SIZE; }

/* In a bam1_t the name is padded, so that the CIGAR is aligned. */
bool take_bam_record(Text *bytes, bam1_t *record, Error *error) {
    const BamView view = take_bam_view(bytes);
    const BamHead head = view.head;
    const uint8_t padding = (uint8_t)(-head.name_size & 3);
    if (record->m_data < head.rest_size) {
        uint8_t *data = realloc(record->data, head.rest_size);
        if (!data) return fail_out_of_memory(error);
        record->data = data;
        record->m_data = head.rest_size;
    }
    const Text parts[] = {{view.bytes.data + sizeof head, head.name_size},
                          {"\0\0", padding},
                          view.cigar,
                          view.letters_and_qualities,
                          view.tags};
    uint8_t *to = record->data;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) to = mempcpy(to, parts[i].data, parts[i].size);
    record->l_data = (int)(to - record->data);
    record->core = (bam1_core_t){.pos = head.position,
                                 .tid = head.contig,
                                 .bin = head.bin,
                                 .qual = head.mapq,
                                 .l_extranul = padding,
                                 .flag = head.flags,
                                 .l_qname = (uint16_t)(head.name_size + padding),
                                 .n_cigar = (uint32_t)op_count(&view),
                                 .l_qseq = (int32_t)head.length,
                                 .mtid = head.mate_contig,
                                 .mpos = head.mate_position,
                                 .isize = head.template_length};
    return true;
}

static BamHead head_of(const bam1_core_t *core) {
    return (BamHead){.contig = core->tid,
                     .position = (int32_t)core->pos,
                     .name_size = (uint8_t)(core->l_qname - core->l_extranul),
                     .mapq = core->qual,
                     .bin = core->bin,
                     .cigar_ops = (uint16_t)(core->n_cigar > MOST_INLINE_OPS ? 2 : core->n_cigar),
                     .flags = core->flag,
                     .length = (uint32_t)core->l_qseq,
                     .mate_contig = core->mtid,
                     .mate_position = (int32_t)core->mpos,
                     .template_length = (int32_t)core->isize};
}

static Text text_between(const void *start, const void *end) {
    return (Text){start, (size_t)((const char *)end - (const char *)start)};
}

bool append_bam_record(const bam1_t *record, Buffer *out, Error *error) {
    BamHead head = head_of(&record->core);
    const uint32_t *ops = bam_get_cigar(record), count = record->core.n_cigar,
                   placeholder[] = {bam_cigar_gen(head.length, BAM_CSOFT_CLIP),
                                    bam_cigar_gen((uint32_t)bam_cigar2rlen((int)count, ops), BAM_CREF_SKIP)};
    const bool in_tag = count > MOST_INLINE_OPS;
    const Text parts[] = {{(const char *)&head, sizeof head},
                          {bam_get_qname(record), head.name_size},
                          {(const char *)(in_tag ? placeholder : ops), (size_t)head.cigar_ops * OP_SIZE},
                          text_between(bam_get_seq(record), bam_get_aux(record)),
                          {"CGBI", in_tag ? CG_HEAD - sizeof count : 0},
                          {(const char *)&count, in_tag ? sizeof count : 0},
                          text_between(ops, ops + (in_tag ? count : 0)),
                          text_between(bam_get_aux(record), record->data + record->l_data)};
    size_t size = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) size += parts[i].size;
    head.rest_size = (uint32_t)(size - sizeof head.rest_size);
    if (!buffer_reserve(out, size, error)) return false;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; out->size += parts[i++].size)
        memcpy(out->data + out->size, parts[i].data, parts[i].size);
    return true;
}

static bool append_line(const sam_hdr_t *header, const bam1_t *record, kstring_t *line, Buffer *out,
                        Error *error) {
    if (sam_format1(header, record, line) < 0) return fail_out_of_memory(error);
    return buffer_append(out, line->s, line->l, error) && buffer_append(out, "\n", 1, error);
}

bool append_bam_as_sam(const sam_hdr_t *header, Text records, Buffer *out, Error *error) {
    kstring_t line = KS_INITIALIZE;
    bam1_t *record = bam_init1();
    bool appended = record || fail_out_of_memory(error);
    while (appended && records.size > 0)
        appended = take_bam_record(&records, record, error) && append_line(header, record, &line, out, error);
    bam_destroy1(record);
    ks_free(&line);
    return appended;
}
