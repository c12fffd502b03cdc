/* Works out AS, NM and MD from each CIGAR, and = and X if asked. The CIGARs and MD strings are packed into
 * one block for the host. */
#ifndef KERNELS_MAP_SELECT_TAGS_H
#define KERNELS_MAP_SELECT_TAGS_H

#include "kernels/core/bytes.h"
#include "kernels/core/cigar.h"
#include "kernels/map/results.h"
#include "kernels/map/select/splice_signs.h"

/* An alignment's CIGAR and tags, as they are added up. With empty views, they are only measured. */
typedef struct {
    U32View ops;
    ByteView md;
    bool eqx;
    CigarKind last_kind;
    int32_t op_count, md_length, matches_unwritten;
    int32_t first_matches; /* the number with which MD starts, once it has */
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
    if (tags->md_length == 0) tags->first_matches = tags->matches_unwritten;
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

/* How many bases are the same from so far past the cursor on, up to `limit`. A converted base is not. */
KERNEL_FUNCTION int32_t count_matches(const Cursor *at, int32_t skipped, int32_t limit) {
    for (int32_t count = 0;;) {
        const uint64_t differ =
            differing_bases(as_sequenced(bases_at(at->read, at->in_read + skipped + count)),
                            bases_at(at->reference, at->in_reference + skipped + count));
        count += leading_matches(differ);
        if (differ || count >= limit) return min32(count, limit);
    }
}

KERNEL_FUNCTION void tag_aligned_bases(const Scoring *s, const Cursor *at, int32_t length, Tags *tags) {
    for (int32_t i = 0; i < length; i++) {
        const int32_t matches = count_matches(at, i, length - i);
        if (tags->eqx) put_op(tags, CIGAR_EQUAL, matches);
        tags->matches_unwritten += matches;
        tags->score += s->match * matches;
        i += matches;
        if (i == length) return;
        if (tags->eqx) put_op(tags, CIGAR_MISMATCH, 1);
        put_md_matches(tags);
        put_md(tags, letter_of(base_at(at->reference, at->in_reference + i)));
        tags->score += score_of_bases(s, base_at(at->read, at->in_read + i),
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

KERNEL_FUNCTION Tags tag_part(const Scoring *s, Cursor at, U32View cigar, bool ends_alignment, Tags tags) {
    for (size_t i = 0; i < cigar.length; i++) {
        const uint32_t op = AT(cigar, i);
        if (op_kind(op) != CIGAR_MATCH || !tags.eqx) put_op(&tags, op_kind(op), op_length(op));
        if (op_kind(op) == CIGAR_MATCH) tag_aligned_bases(s, &at, op_length(op), &tags);
        if (is_gap(op)) tag_gap(s, &at, op, &tags);
        at.in_read += (uint64_t)query_bases_in(op);
        at.in_reference += (uint64_t)target_bases_in(op);
    }
    if (ends_alignment) put_md_matches(&tags);
    return tags;
}

/* The calling lane's share of a CIGAR. No two neighbouring operations are alike, so none joins another
 * part's. */
KERNEL_FUNCTION U32View own_part(Team team, U32View cigar) {
    const int32_t ops = (int32_t)cigar.length, each = (ops + team_size(team) - 1) / team_size(team),
                  first = min32(each * team_lane(team), ops);
    return VIEW(U32, cigar, first, min32(each, ops - first));
}

KERNEL_FUNCTION int32_t sum_of_earlier(Team team, int32_t value) {
    return team_prefix_sum(team, value) - value;
}

/* Moves from the alignment's start to that of the calling lane's part. */
KERNEL_FUNCTION Cursor start_of_part(Team team, Cursor at, U32View part) {
    int32_t in_read = 0, in_reference = 0;
    for (size_t i = 0; team_size(team) > 1 && i < part.length; i++) {
        in_read += query_bases_in(AT(part, i));
        in_reference += target_bases_in(AT(part, i));
    }
    at.in_read += (uint64_t)sum_of_earlier(team, in_read);
    at.in_reference += (uint64_t)sum_of_earlier(team, in_reference);
    return at;
}

/* The matches that earlier lanes' parts have left for the calling lane's MD to start with. */
KERNEL_FUNCTION int32_t matches_carried(Team team, const Tags *measured) {
    int32_t own = 0;
    for (int lane = 0, carried = 0; lane + 1 < team_size(team); lane++) {
        carried = (int32_t)team_broadcast(
            team, measured->matches_unwritten + (measured->md_length == 0 ? carried : 0), lane);
        if (team_lane(team) == lane + 1) own = carried;
    }
    return own;
}

/* A part's length of MD, once its first number includes the matches that are carried. */
KERNEL_FUNCTION int32_t md_length_with(const Tags *measured, int32_t carried) {
    if (measured->md_length == 0) return 0;
    return measured->md_length + digits_of((uint32_t)(measured->first_matches + carried)) -
           digits_of((uint32_t)measured->first_matches);
}

/* What the CIGAR says of splicing. On one lane. */
KERNEL_FUNCTION void judge_splicing(const Mapper *mapper, const Read *read, U32View cigar, int64_t position,
                                    Mapping *mapping) {
    if (mapper->max_intron > 0)
        mapping->transcript_strand =
            strand_by(strand_votes(&mapper->reference, intron_costs_for(mapper, read), cigar, position));
    else if (mapping->role == ROLE_PRIMARY) count_breaks(&mapper->reference, cigar, position, mapping);
}

/* Each lane goes over its part of the alignment twice: to measure its CIGAR and MD, and to write them. */
KERNEL_FUNCTION void tag_mapping(Team team, const ResultArgs *args, Mapping *stored) {
    const Batch *batch = &args->batch;
    const Results *results = &args->results;
    const Mapper *mapper = &batch->mapper;
    Mapping mapping = *stored;
    const Read read = AT(batch->reads, mapping.read);
    const U32View cigar = VIEW(U32, read.is_long ? batch->long_cigars : results->cigars, mapping.first_op,
                               mapping.cigar_ops),
                  part = own_part(team, cigar);
    const int64_t position = AT(mapper->reference.contigs, mapping.contig).start + mapping.start;
    const Cursor start = start_of_part(team,
                                       (Cursor){.read = strand_of(batch, &read, mapping.reverse).words,
                                                .reference = reference_bases(&mapper->reference),
                                                .in_reference = (uint64_t)position},
                                       part);
    const bool is_last = team_lane(team) + 1 == team_size(team);
    Tags blank = {.eqx = mapper->eqx};
    const Tags own = tag_part(scoring_for(mapper, &read), start, part, is_last, blank);
    blank.matches_unwritten = matches_carried(team, &own);
    const int32_t md_length = md_length_with(&own, blank.matches_unwritten),
                  first_op = sum_of_earlier(team, own.op_count),
                  first_letter = sum_of_earlier(team, md_length);
    mapping.score = team_sum(team, own.score);
    mapping.edit_distance = team_sum(team, own.edit_distance);
    mapping.cigar_ops = team_sum(team, own.op_count);
    mapping.md_length = team_sum(team, md_length);
    const uint32_t md_words = (uint32_t)(mapping.md_length + 3) / 4,
                   words = (uint32_t)mapping.cigar_ops + md_words;
    mapping.first_op = (uint32_t)team_from_leader(
        team, team_leads(team) ? (int32_t)atomic_add(&AT(results->use, 0).details, words) : 0);
    if (team_leads(team)) {
        judge_splicing(mapper, &read, cigar, position, &mapping);
        *stored = mapping;
    }
    if ((size_t)mapping.first_op + words > results->details.length) return;

    const U32View details = VIEW(U32, results->details, mapping.first_op, words);
    const ByteView md = {(uint8_t *)&AT(details, mapping.cigar_ops), (size_t)md_words * 4};
    blank.ops = VIEW(U32, details, first_op, own.op_count);
    blank.md = VIEW(Byte, md, first_letter, md_length);
    tag_part(scoring_for(mapper, &read), start, part, is_last, blank);
}

KERNEL_FUNCTION void compute_tags(Team team, const ResultArgs *args, uint32_t item) {
    const Results *results = &args->results;
    const bool cigars_fitted = AT(results->use, 0).cigar_ops <= results->cigars.length;
    if (item >= mapping_count(args) || !cigars_fitted) return;
    Mapping *mapping = &AT(results->mappings, item);
    if (mapping->candidate >= 0) tag_mapping(team, args, mapping);
}

#endif
