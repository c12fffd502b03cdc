#include "rna/transcript_records.h"

#include "io/sam/bam_records.h"
#include "kernels/records/batch.h"

enum { MAPQ_OF_ONLY_PLACEMENT = 255 }; /* as STAR has it */

/* A fragment on one transcript. An unpaired read is both of its reads. */
typedef struct {
    const Projection *reads[2];
} Placement;

/* The tags of a record, as BAM stores them. */
typedef struct __attribute__((packed)) {
    char count_head[3];
    int32_t count;
    char number_head[3];
    int32_t number;
} HitTags;

static const Projection *end_of(const Buffer *projections) {
    return (const Projection *)(projections->data + projections->size);
}

static int32_t five_prime_end(const Projection *read) {
    return read->reverse ? read->bases.end : read->bases.start;
}

static bool face_each_other(const Projection *a, const Projection *b) {
    const int32_t distance = five_prime_end(b) - five_prime_end(a);
    return a->reverse != b->reverse && (a->reverse ? distance < 0 : distance > 0);
}

/* Both lists are sorted by target, and not empty. */
static bool place_pair(TranscriptEncoder *encoder, Error *error) {
    const Buffer *firsts = &encoder->projections[0], *seconds = &encoder->projections[1];
    const Projection *from = (const Projection *)seconds->data;
    for (const Projection *first = (const Projection *)firsts->data; first < end_of(firsts); first++) {
        while (from < end_of(seconds) && from->target < first->target) from++;
        for (const Projection *second = from; second < end_of(seconds) && second->target == first->target;
             second++)
            if (face_each_other(first, second) &&
                !buffer_append(&encoder->placements, &(Placement){{first, second}}, sizeof(Placement), error))
                return false;
    }
    return true;
}

static bool place_unpaired(TranscriptEncoder *encoder, Error *error) {
    const Buffer *all = &encoder->projections[0];
    for (const Projection *own = (const Projection *)all->data; own < end_of(all); own++)
        if (!buffer_append(&encoder->placements, &(Placement){{own, own}}, sizeof(Placement), error))
            return false;
    return true;
}

static bool place_fragment(TranscriptEncoder *encoder, const Fragment *fragment, Error *error) {
    encoder->placements.size = 0;
    for (int i = 0; i < fragment->read_count; i++) {
        encoder->reads[i].mapping = NULL;
        if (!project_read(encoder->transcriptome, encoder->kind, fragment, fragment->reads[i].primary,
                          &encoder->projections[i], error))
            return false;
        if (encoder->projections[i].size == 0) return true;
    }
    return fragment->read_count == 2 ? place_pair(encoder, error) : place_unpaired(encoder, error);
}

/* The alignment's CIGAR without its introns, along the transcript. */
static bool make_cigar(TranscriptEncoder *encoder, const Fragment *fragment, const Projection *projection,
                       Cigar *cigar, Error *error) {
    const Mapping *mapping = projection->mapping;
    const uint32_t *ops = ops_of(fragment, mapping);
    if (!buffer_reserve(&encoder->ops, (size_t)mapping->cigar_ops * sizeof *ops, error)) return false;
    *cigar = (Cigar){{(uint32_t *)encoder->ops.data, (size_t)mapping->cigar_ops}, 0};
    for (int32_t i = 0; i < mapping->cigar_ops; i++)
        if (op_kind(ops[i]) != CIGAR_SKIP)
            cigar_append(cigar, encoder->kind == PROJECT_UNGAPPED ? CIGAR_MATCH : op_kind(ops[i]),
                         op_length(ops[i]));
    if (projection->reverse != mapping->reverse) cigar_reverse(cigar);
    return true;
}

/* The result lasts until the buffer is next used. */
static bool reverse_complement(FragmentRead *read, Buffer *room, Error *error) {
    const Text letters = read->letters, qualities = read->qualities;
    if (!buffer_reserve(room, letters.size + qualities.size, error)) return false;
    char *restrict new_letters = room->data, *restrict new_qualities = room->data + letters.size;
    for (size_t i = 0; i < letters.size; i++)
        new_letters[i] = (char)complement_letter((uint8_t)letters.data[letters.size - 1 - i]);
    for (size_t i = 0; i < qualities.size; i++) new_qualities[i] = qualities.data[qualities.size - 1 - i];
    read->letters.data = new_letters;
    read->qualities.data = new_qualities;
    return true;
}

/* Sets all that does not depend on the transcript, and leaves room for the tags. */
static bool prepare_record(TranscriptEncoder *encoder, const Fragment *fragment, int mate,
                           const Projection *projection, Error *error) {
    ReadRecord *own = &encoder->reads[mate];
    FragmentRead read = fragment->reads[mate];
    Cigar cigar;
    if (own->mapping == projection->mapping && own->reverse == projection->reverse) return true;
    if (!make_cigar(encoder, fragment, projection, &cigar, error) ||
        (projection->reverse && !reverse_complement(&read, &encoder->bases, error)))
        return false;
    *own = (ReadRecord){own->record ? own->record : bam_init1(), projection->mapping, projection->reverse};
    if (!own->record ||
        bam_set1(own->record, fragment->name.size, fragment->name.data, 0, 0, 0, 0, (size_t)cigar.count,
                 cigar.ops.items, -1, -1, 0, read.letters.size, read.letters.data,
                 read.qualities.size > 0 ? read.qualities.data : NULL, sizeof(HitTags)) < 0)
        return fail_out_of_memory(error);
    own->record->l_data += sizeof(HitTags);
    return true;
}

static void set_mate(bam1_core_t *core, int mate, const Projection *own, const Projection *other) {
    core->flag |= FLAG_PAIRED | FLAG_PROPER_PAIR | (mate == 0 ? FLAG_FIRST_MATE : FLAG_SECOND_MATE) |
                  (other->reverse ? FLAG_MATE_REVERSE : 0);
    core->mtid = other->target;
    core->mpos = other->bases.start;
    core->isize = five_prime_end(other) - five_prime_end(own);
}

/* The name's hash chooses the primary placement, so that no transcript is favoured. */
static bool append_record(TranscriptEncoder *encoder, const Fragment *fragment, uint32_t number, int mate,
                          Buffer *out, Error *error) {
    const Placement *placement = (const Placement *)encoder->placements.data + number;
    const uint32_t count = (uint32_t)(encoder->placements.size / sizeof *placement);
    const Projection *own = placement->reads[mate];
    if (!prepare_record(encoder, fragment, mate, own, error)) return false;
    bam1_t *record = encoder->reads[mate].record;
    record->core.tid = own->target;
    record->core.pos = own->bases.start;
    record->core.bin = bin_of(own->bases.start, own->bases.end);
    record->core.qual = count == 1 ? MAPQ_OF_ONLY_PLACEMENT : 0;
    record->core.flag =
        (own->reverse ? FLAG_REVERSE : 0) | (number == fragment->hash % count ? 0 : FLAG_SECONDARY);
    if (fragment->read_count == 2) set_mate(&record->core, mate, own, placement->reads[!mate]);
    const HitTags tags = {{'N', 'H', 'i'}, (int32_t)count, {'H', 'I', 'i'}, (int32_t)number + 1};
    memcpy(bam_get_aux(record), &tags, sizeof tags);
    return append_bam_record(record, out, error);
}

bool append_transcript_records(TranscriptEncoder *encoder, const Fragment *fragment, Buffer *out,
                               Error *error) {
    if (!place_fragment(encoder, fragment, error)) return false;
    for (uint32_t number = 0; number < encoder->placements.size / sizeof(Placement); number++)
        for (int mate = 0; mate < fragment->read_count; mate++)
            if (!append_record(encoder, fragment, number, mate, out, error)) return false;
    return true;
}

void transcript_encoder_free(TranscriptEncoder *encoder) {
    for (int i = 0; i < 2; i++) {
        buffer_free(&encoder->projections[i]);
        bam_destroy1(encoder->reads[i].record);
    }
    buffer_free(&encoder->placements);
    buffer_free(&encoder->ops);
    buffer_free(&encoder->bases);
}
