/* Works out AS, NM and MD from each CIGAR, and = and X if asked. The CIGARs and MD strings are packed into
 * one block for the host. */
#ifndef KERNELS_MAP_SELECT_TAGS_H
#define KERNELS_MAP_SELECT_TAGS_H

#include "kernels/core/cigar.h"
#include "kernels/map/results.h"
#include "kernels/map/select/splice_signs.h"

typedef struct {
    ResultArgs of;
    uint32_t spacing; /* only one item in so many works; long reads would hold each other up in one warp */
} TagArgs;

/* An alignment's CIGAR and tags, as they are added up. With empty views, they are only measured. */
typedef struct {
    U32View ops;
    ByteView md;
    bool eqx;
    CigarKind last_kind;
    int32_t op_count, md_length, matches_unwritten;
    int32_t score, edit_distance;
} Tags;

KERNEL_FUNCTION void put_op(Tags *tags, CigarKind kind, int32_t length) {
    if (length == 0) return;
    const bool continues = tags->op_count > 0 && kind == tags->last_kind;
    tags->op_count += !continues;
    tags->last_kind = kind;
    if (tags->ops.length == 0) return;
    uint32_t *op = &AT(tags->ops, tags->op_count - 1);
    *op = cigar_op(kind, length + (continues ? op_length(*op) : 0));
}

KERNEL_FUNCTION void put_md(Tags *tags, uint8_t letter) {
    if (tags->md.length > 0) AT(tags->md, tags->md_length) = letter;
    tags->md_length++;
}

KERNEL_FUNCTION void put_md_matches(Tags *tags) {
    int32_t unit = 1;
    while (tags->matches_unwritten / 10 >= unit) unit *= 10;
    for (; unit > 0; unit /= 10) put_md(tags, (uint8_t)('0' + tags->matches_unwritten / unit % 10));
    tags->matches_unwritten = 0;
}

/* A point of an alignment, and the sequences. */
typedef struct {
    U64View read, reference;
    uint64_t in_read, in_reference;
} Cursor;

KERNEL_FUNCTION void tag_aligned_bases(const Scoring *s, const Cursor *at, int32_t length, Tags *tags) {
    for (int32_t i = 0; i < length; i++) {
        const int32_t matches =
            count_matches(at->read, at->in_read + i, at->reference, at->in_reference + i, length - i);
        if (tags->eqx) put_op(tags, CIGAR_EQUAL, matches);
        tags->matches_unwritten += matches;
        tags->score += s->match * matches;
        i += matches;
        if (i == length) return;
        if (tags->eqx) put_op(tags, CIGAR_MISMATCH, 1);
        put_md_matches(tags);
        put_md(tags, letter_of(base_at(at->reference, at->in_reference + i)));
        tags->score -= substitution_penalty(s, base_at(at->read, at->in_read + i),
                                            base_at(at->reference, at->in_reference + i));
        tags->edit_distance++;
    }
}

KERNEL_FUNCTION void tag_gap(const Scoring *s, const Cursor *at, uint32_t op, Tags *tags) {
    tags->score -= gap_cost(s, op_kind(op), op_length(op));
    tags->edit_distance += op_length(op);
    if (op_kind(op) == CIGAR_INSERTION) return;
    put_md_matches(tags);
    put_md(tags, '^');
    for (int32_t i = 0; i < op_length(op); i++)
        put_md(tags, letter_of(base_at(at->reference, at->in_reference + i)));
}

KERNEL_FUNCTION Tags tag_alignment(const Scoring *s, Cursor at, U32View cigar, Tags tags) {
    for (size_t i = 0; i < cigar.length; i++) {
        const uint32_t op = AT(cigar, i);
        if (op_kind(op) != CIGAR_MATCH || !tags.eqx) put_op(&tags, op_kind(op), op_length(op));
        if (op_kind(op) == CIGAR_MATCH) tag_aligned_bases(s, &at, op_length(op), &tags);
        if (is_gap(op)) tag_gap(s, &at, op, &tags);
        at.in_read += (uint64_t)query_bases_in(op);
        at.in_reference += (uint64_t)target_bases_in(op);
    }
    put_md_matches(&tags);
    return tags;
}

/* Goes over the alignment twice: to measure its CIGAR and MD, and to write them. */
KERNEL_FUNCTION void tag_mapping(const ResultArgs *args, Mapping *mapping) {
    const Batch *batch = &args->batch;
    const Results *results = &args->results;
    const Mapper *mapper = &batch->mapper;
    const Read read = AT(batch->reads, mapping->read);
    const U32View cigar =
        VIEW(U32, read.is_long ? batch->long_cigars : results->cigars, mapping->first_op, mapping->cigar_ops);
    const Cursor start = {
        .read = strand_of(batch, &read, mapping->reverse).words,
        .reference = reference_bases(&mapper->reference),
        .in_reference = (uint64_t)(AT(mapper->reference.contigs, mapping->contig).start + mapping->start)};
    Tags blank = {.eqx = mapper->eqx};
    const Tags tags = tag_alignment(scoring_for(mapper, &read), start, cigar, blank);
    const uint32_t md_words = (uint32_t)(tags.md_length + 3) / 4, words = (uint32_t)tags.op_count + md_words;
    if (mapper->max_intron > 0)
        mapping->transcript_strand = strand_by(strand_votes(
            &mapper->reference, intron_costs_for(mapper, &read), cigar, (int64_t)start.in_reference));
    else if (mapping->role == ROLE_PRIMARY)
        count_breaks(&mapper->reference, cigar, (int64_t)start.in_reference, mapping);
    mapping->score = tags.score;
    mapping->edit_distance = tags.edit_distance;
    mapping->cigar_ops = tags.op_count;
    mapping->md_length = tags.md_length;
    mapping->first_op = atomic_add(&AT(results->use, 0).details, words);
    if ((size_t)mapping->first_op + words > results->details.length) return;

    const U32View details = VIEW(U32, results->details, mapping->first_op, words);
    blank.ops = VIEW(U32, details, 0, tags.op_count);
    blank.md = (ByteView){(uint8_t *)&AT(details, tags.op_count), (size_t)md_words * 4};
    tag_alignment(scoring_for(mapper, &read), start, cigar, blank);
}

KERNEL_FUNCTION void compute_tags(Team team, const TagArgs *args, uint32_t item) {
    (void)team;
    const Results *results = &args->of.results;
    const bool cigars_fitted = AT(results->use, 0).cigar_ops <= results->cigars.length;
    if (item % args->spacing > 0 || item / args->spacing >= mapping_count(&args->of) || !cigars_fitted)
        return;
    Mapping *mapping = &AT(results->mappings, item / args->spacing);
    if (mapping->candidate >= 0) tag_mapping(&args->of, mapping);
}

#endif
