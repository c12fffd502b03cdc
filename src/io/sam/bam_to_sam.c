#include "io/sam/bam_to_sam.h"

#include "io/sam/bam_view.h"
#include "io/sam/sam_record.h"

static SamContig contig_in_header(const sam_hdr_t *header, int32_t number) {
    return (SamContig){number, text_of(number >= 0 ? sam_hdr_tid2name(header, number) : "")};
}

/* Writes one letter too many if the length is odd. */
static void unpack_letters(const uint8_t *restrict packed, size_t length, char *restrict to) {
    for (size_t i = 0; 2 * i < length; i++) {
        to[2 * i] = seq_nt16_str[packed[i] >> 4];
        to[2 * i + 1] = seq_nt16_str[packed[i] & 15];
    }
}

/* The scratch buffer takes an aligned copy of the CIGAR, and then the letters. */
static bool append_view(const sam_hdr_t *header, const BamView *view, Buffer *scratch, Buffer *out,
                        Error *error) {
    const BamHead *head = &view->head;
    if (!buffer_reserve(scratch, view->cigar.size + head->length + 1, error)) return false;
    char *letters = mempcpy(scratch->data, view->cigar.data, view->cigar.size);
    unpack_letters((const uint8_t *)view->letters_and_qualities.data, head->length, letters);
    const SamContig contig = contig_in_header(header, head->contig),
                    other = contig_in_header(header, head->mate_contig),
                    *mate_contig = head->mate_contig == head->contig ? &contig : &other;
    const SamRecord record = {
        .name = {view->bytes.data + sizeof *head, head->name_size - 1U},
        .flags = head->flags,
        .mapq = head->mapq,
        .locus = {head->contig >= 0 ? &contig : NULL, head->position},
        .mate_locus = {head->mate_contig >= 0 ? mate_contig : NULL, head->mate_position},
        .template_length = head->template_length,
        .cigar = (const uint32_t *)scratch->data,
        .cigar_ops = view->cigar.size / sizeof(uint32_t),
        .letters = {letters, head->length},
        .qualities = view->qualities,
        .tags = view->tags,
    };
    return append_record(SAM_TEXT, &record, out, error);
}

bool append_bam_as_sam(const sam_hdr_t *header, Text records, Buffer *out, Error *error) {
    Buffer scratch = {0};
    bool appended = true;
    while (appended && records.size > 0) {
        const BamView view = take_bam_view(&records);
        appended = append_view(header, &view, &scratch, out, error);
    }
    buffer_free(&scratch);
    return appended;
}
