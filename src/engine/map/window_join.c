#include "engine/map/window_join.h"

#include "kernels/core/cigar.h"

static Cigar cigar_in(const JoinedAlignment *own) {
    const size_t count = own->ops.size / sizeof(uint32_t);
    return (Cigar){{(uint32_t *)own->ops.data, count}, (int32_t)count};
}

static bool take_mapping(JoinedAlignment *own, ReadRegion window, MappedBatch mapped, const Mapping *mapping,
                         Error *error) {
    const uint32_t *first = mapped.details + mapping->first_op, *last = first + mapping->cigar_ops - 1;
    const int32_t before = soft_clip_in(*first), after = soft_clip_in(*last);
    first += before > 0;
    last -= after > 0;
    *own = (JoinedAlignment){.bases = {window.start + (mapping->reverse ? after : before),
                                       window.end - (mapping->reverse ? before : after)},
                             .contig = mapping->contig,
                             .reverse = mapping->reverse,
                             .mapq = mapping->mapq,
                             .origin = mapping->reverse ? mapping->end : mapping->start};
    if (!buffer_append(&own->ops, first, (size_t)(last + 1 - first) * sizeof *first, error)) return false;
    const Cigar cigar = cigar_in(own);
    if (own->reverse) cigar_reverse(&cigar);
    return true;
}

/* The start of one operation of an alignment. Positions in the reference are negated for a reverse one, so
 * that both rise. */
typedef struct {
    int32_t op, in_contig;
    int64_t in_reference;
} OpStart;

static OpStart first_op(const JoinedAlignment *own) {
    return (OpStart){0, own->bases.start, own->reverse ? -own->origin : own->origin};
}

static OpStart op_after(Cigar cigar, OpStart at) {
    const uint32_t op = AT(cigar.ops, at.op);
    return (OpStart){at.op + 1, at.in_contig + query_bases_in(op), at.in_reference + target_bases_in(op)};
}

/* An alignment that the next window may continue. */
typedef struct {
    size_t number;
    OpStart tail; /* of the part from the last window; the overlap lies beyond */
    bool continued;
} OpenAlignment;

/* Where two alignments are joined: before a base of the contig, within a run of matches of each. */
typedef struct {
    OpStart earlier, later;
    int32_t position; /* -1 for nowhere */
} Joint;

/* Of the matches that the two have in common, the one nearest to `middle`, where both windows saw most on
 * either side. */
static Joint find_joint(const JoinedAlignment *earlier, OpStart a, const JoinedAlignment *later,
                        int32_t middle) {
    const Cigar first = cigar_in(earlier), second = cigar_in(later);
    Joint best = {.position = -1};
    if (earlier->contig != later->contig || earlier->reverse != later->reverse) return best;
    for (OpStart b = first_op(later); a.op < first.count && b.op < second.count;) {
        const OpStart after_a = op_after(first, a), after_b = op_after(second, b);
        const int32_t start = max32(a.in_contig, b.in_contig),
                      end = min32(after_a.in_contig, after_b.in_contig),
                      nearest = min32(max32(middle, start), end - 1);
        if (start < end && a.in_reference - a.in_contig == b.in_reference - b.in_contig &&
            op_kind(AT(first.ops, a.op)) == CIGAR_EQUAL && op_kind(AT(second.ops, b.op)) == CIGAR_EQUAL &&
            (best.position < 0 || abs64(nearest - middle) < abs64(best.position - middle)))
            best = (Joint){a, b, nearest};
        if (after_a.in_contig <= after_b.in_contig) a = after_a;
        else b = after_b;
    }
    return best;
}

/* Replaces the end of `earlier`, from the joint on, by that of `later`. */
static bool continue_with(JoinedAlignment *earlier, const JoinedAlignment *later, Joint joint, Error *error) {
    const Cigar rest = cigar_in(later);
    const OpStart after = op_after(rest, joint.later);
    const uint32_t shared = cigar_op(CIGAR_EQUAL, after.in_contig - joint.earlier.in_contig);
    earlier->ops.size = (size_t)joint.earlier.op * sizeof shared;
    earlier->bases.end = later->bases.end;
    earlier->mapq = (uint8_t)max32(earlier->mapq, later->mapq);
    return buffer_append(&earlier->ops, &shared, sizeof shared, error) &&
           buffer_append(&earlier->ops, rest.ops.items + after.op,
                         (size_t)(rest.count - after.op) * sizeof shared, error);
}

/* Takes over `own`. Lists the alignment that it becomes, or continues, in `open`. */
static bool add_alignment(WindowJoin *join, JoinedAlignment own, int32_t middle, Buffer *open, Error *error) {
    OpenAlignment *before = (OpenAlignment *)join->open.data;
    for (size_t i = 0; i < join->open.size / sizeof *before; i++) {
        JoinedAlignment *earlier = joined_at(join, before[i].number);
        const Joint joint =
            before[i].continued ? (Joint){.position = -1} : find_joint(earlier, before[i].tail, &own, middle);
        if (joint.position < 0) continue;
        before[i].continued = true;
        const bool joined = continue_with(earlier, &own, joint, error) &&
                            buffer_append(open, &(OpenAlignment){before[i].number, joint.earlier, false},
                                          sizeof *before, error);
        buffer_free(&own.ops);
        return joined;
    }
    if (buffer_append(open, &(OpenAlignment){joined_count(join), first_op(&own), false}, sizeof *before,
                      error) &&
        buffer_append(&join->alignments, &own, sizeof own, error))
        return true;
    buffer_free(&own.ops);
    return false;
}

bool window_join_add(WindowJoin *join, ReadRegion window, MappedBatch mapped, const Mapping *first,
                     Error *error) {
    Buffer open = {0};
    bool added = true;
    for (const Mapping *mapping = is_mapped(first) ? first : NULL; added && mapping;
         mapping = mapping_after(&mapped, mapping)) {
        JoinedAlignment own;
        added = take_mapping(&own, window, mapped, mapping, error) &&
                add_alignment(join, own, (window.start + join->last_end) / 2, &open, error);
    }
    buffer_free(&join->open);
    join->open = open;
    join->last_end = window.end;
    return added;
}

void window_join_free(WindowJoin *join) {
    for (size_t i = 0; i < joined_count(join); i++) buffer_free(&joined_at(join, i)->ops);
    buffer_free(&join->alignments);
    buffer_free(&join->open);
    *join = (WindowJoin){0};
}
