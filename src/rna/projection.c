#include "rna/projection.h"

/* STAR aligns clipped bases too, until there are 10 mismatches. 13 random bases have about that many. */
enum { MOST_UNCLIPPED_BASES = 13 };

/* An alignment, and the bases by which its projections reach beyond each of its ends. */
typedef struct {
    const Mapping *mapping;
    Blocks blocks;
    int32_t before, after;
} Extended;

/* Returns whether the alignment can be projected. */
static bool extend_over_clips(Extended *alignment) {
    const Blocks *blocks = &alignment->blocks;
    for (const uint32_t *op = blocks->op; op < blocks->end; op++)
        if (is_gap(*op)) return false;
    alignment->before = soft_clip_in(blocks->op[0]);
    alignment->after = soft_clip_in(blocks->end[-1]);
    return alignment->before + alignment->after <= MOST_UNCLIPPED_BASES;
}

/* Returns the bases that the blocks cover, or 0 unless their introns are the transcript's and they end in an
 * exon. They start in `exon`. */
static int32_t follow_exons(Blocks blocks, const BaseRange *exon, const BaseRange *last_exon) {
    BaseRange block = take_block(&blocks);
    int32_t covered = block.end - block.start;
    while (has_blocks(&blocks)) {
        if (block.end != exon->end || exon == last_exon || blocks.position != (++exon)->start) return 0;
        block = take_block(&blocks);
        covered += block.end - block.start;
    }
    return block.end <= exon->end ? covered : 0;
}

/* The alignment starts in this exon. Returns whether it lies on the exon's transcript. */
static bool project_from(const Transcriptome *transcriptome, const Extended *alignment,
                         const BinnedExon *first, Projection *projection) {
    const Annotation *annotation = transcriptome->index->annotation;
    const Transcript *transcript = transcript_at(annotation, first->transcript);
    const Target target = transcriptome->targets[first->transcript];
    const BaseRange *exons = exons_of(annotation, transcript);
    const int32_t covered = follow_exons(alignment->blocks, exons + (first->exon - transcript->first_exon),
                                         exons + transcript->exon_count - 1);
    const int32_t offset = transcriptome->exon_offsets[first->exon] +
                           (alignment->mapping->start - first->bases.start),
                  room_before = offset - alignment->before,
                  room_after = target.length - offset - covered - alignment->after;
    if (covered == 0 || room_before < 0 || room_after < 0 || target.number == NO_NAME) return false;
    const bool flipped = transcript->strand < 0;
    *projection = (Projection){
        .target = target.number,
        .bases = {flipped ? room_after : room_before, target.length - (flipped ? room_before : room_after)},
        .reverse = alignment->mapping->reverse != flipped,
        .mapping = alignment->mapping};
    return true;
}

static int compare(const Projection *a, const Projection *b) {
    if (a->target != b->target) return a->target - b->target;
    return a->bases.start != b->bases.start ? a->bases.start - b->bases.start : a->reverse - b->reverse;
}

/* One alignment's projections come in order, so most are added at the end. */
static bool insert_once(Buffer *projections, const Projection *added, Error *error) {
    if (!buffer_reserve(projections, sizeof *added, error)) return false;
    Projection *first = (Projection *)projections->data, *end = first + projections->size / sizeof *added,
               *at = end;
    while (at > first && compare(at - 1, added) > 0) at--;
    if (at > first && compare(at - 1, added) == 0) return true;
    memmove(at + 1, at, (size_t)(end - at) * sizeof *at);
    *at = *added;
    projections->size += sizeof *added;
    return true;
}

static bool project_alignment(const Transcriptome *transcriptome, const Extended *alignment,
                              Buffer *projections, Error *error) {
    const BaseRange first_base = {alignment->mapping->start, alignment->mapping->start + 1};
    const NearbyExons nearby = exons_near(transcriptome->index, alignment->mapping->contig, first_base);
    Projection projection;
    for (const BinnedExon *exon = nearby.first; exon < nearby.end; exon++)
        if (overlap(exon->bases, first_base) && project_from(transcriptome, alignment, exon, &projection) &&
            !insert_once(projections, &projection, error))
            return false;
    return true;
}

bool project_read(const Transcriptome *transcriptome, ProjectionKind kind, const Fragment *fragment,
                  const Mapping *primary, Buffer *projections, Error *error) {
    projections->size = 0;
    for (const Mapping *mapping = primary; mapping; mapping = next_equal(fragment, mapping)) {
        Extended alignment = {.mapping = mapping, .blocks = blocks_of(fragment, mapping)};
        if ((kind == PROJECT_AS_ALIGNED || extend_over_clips(&alignment)) &&
            !project_alignment(transcriptome, &alignment, projections, error))
            return false;
    }
    return true;
}
