/* Works out AS, NM and MD from each CIGAR, and = and X if asked, and packs what the host needs into one
 * block. */
#ifndef KERNELS_MAP_SELECT_TAGS_H
#define KERNELS_MAP_SELECT_TAGS_H

#include "kernels/core/cigar.h"
#include "kernels/map/batch.h"

typedef struct {
    Batch batch;
    uint32_t spacing; /* between the items that work; long reads would hold each other up in one warp */
} ReportArgs;

/* An alignment's CIGAR and tags, as they are added up. With no room, they are only measured. */
typedef struct {
    U32View runs;
    ByteView md;
    bool eqx;
    CigarKind last_kind;
    int32_t run_count, md_length, matches_unwritten;
    int32_t score, edit_distance;
} Tags;

KERNEL_FUNCTION void put_run(Tags *tags, CigarKind kind, int32_t length) {
    if (length == 0) return;
    const bool continues = tags->run_count > 0 && kind == tags->last_kind;
    tags->run_count += !continues;
    tags->last_kind = kind;
    if (tags->runs.length == 0) return;
    uint32_t *run = &AT(tags->runs, tags->run_count - 1);
    *run = cigar_op(kind, length + (continues ? op_length(*run) : 0));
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

typedef struct {
    U64View read, reference;
    uint64_t in_read, in_reference;
} Walk;

KERNEL_FUNCTION void tag_aligned_bases(const Scoring *s, const Walk *walk, int32_t length, Tags *tags) {
    for (int32_t i = 0; i < length; i++) {
        const int32_t matches =
            count_matches(walk->read, walk->in_read + i, walk->reference, walk->in_reference + i, length - i);
        if (tags->eqx) put_run(tags, CIGAR_EQUAL, matches);
        tags->matches_unwritten += matches;
        tags->score += s->match * matches;
        i += matches;
        if (i == length) return;
        if (tags->eqx) put_run(tags, CIGAR_MISMATCH, 1);
        put_md_matches(tags);
        put_md(tags, letter_of(base_at(walk->reference, walk->in_reference + i)));
        tags->score -= s->mismatch;
        tags->edit_distance++;
    }
}

KERNEL_FUNCTION void tag_gap(const Scoring *s, const Walk *walk, uint32_t run, Tags *tags) {
    tags->score -= gap_cost(s, op_kind(run), op_length(run));
    tags->edit_distance += op_length(run);
    if (op_kind(run) == CIGAR_INSERTION) return;
    put_md_matches(tags);
    put_md(tags, '^');
    for (int32_t i = 0; i < op_length(run); i++)
        put_md(tags, letter_of(base_at(walk->reference, walk->in_reference + i)));
}

KERNEL_FUNCTION Tags tag_alignment(const Scoring *s, Walk walk, U32View cigar, Tags tags) {
    for (size_t i = 0; i < cigar.length; i++) {
        const uint32_t run = AT(cigar, i);
        if (op_kind(run) != CIGAR_MATCH || !tags.eqx) put_run(&tags, op_kind(run), op_length(run));
        if (op_kind(run) == CIGAR_MATCH) tag_aligned_bases(s, &walk, op_length(run), &tags);
        if (is_gap(run)) tag_gap(s, &walk, run, &tags);
        walk.in_read += (uint64_t)query_bases_in(run);
        walk.in_reference += (uint64_t)target_bases_in(run);
    }
    put_md_matches(&tags);
    return tags;
}

KERNEL_FUNCTION void report_mapping(const Batch *batch, Mapping *mapping) {
    const Mapper *mapper = &batch->mapper;
    const Read read = AT(batch->reads, mapping->read);
    const U32View cigar =
        VIEW(U32, read.is_long ? batch->part_cigars : batch->cigars, mapping->details, mapping->cigar_ops);
    const Walk walk = {strand_of(batch, &read, mapping->reverse).words, reference_bases(&mapper->reference),
                       0, (uint64_t)(AT(mapper->reference.contigs, mapping->contig).start + mapping->start)};
    Tags blank = {{NULL, 0}, {NULL, 0}, mapper->eqx, CIGAR_MATCH, 0, 0, 0, 0, 0};
    const Tags tags = tag_alignment(scoring_for(mapper, &read), walk, cigar, blank);
    const uint32_t md_words = (uint32_t)(tags.md_length + 3) / 4, words = (uint32_t)tags.run_count + md_words;
    mapping->score = tags.score;
    mapping->edit_distance = tags.edit_distance;
    mapping->cigar_ops = tags.run_count;
    mapping->md_length = tags.md_length;
    mapping->details = atomic_add(&AT(batch->use, 0).details, words);
    if ((size_t)mapping->details + words > batch->details.length) return;

    const U32View details = VIEW(U32, batch->details, mapping->details, words);
    blank.runs = VIEW(U32, details, 0, tags.run_count);
    blank.md = (ByteView){(uint8_t *)&AT(details, tags.run_count), (size_t)md_words * 4};
    tag_alignment(scoring_for(mapper, &read), walk, cigar, blank);
}

KERNEL_FUNCTION void report_reads(Team team, const ReportArgs *args, uint32_t item) {
    (void)team;
    const Batch *batch = &args->batch;
    if (item % args->spacing > 0 || item / args->spacing >= mapping_count(batch) ||
        AT(batch->use, 0).cigar_ops > batch->cigars.length)
        return;
    Mapping *mapping = &AT(batch->mappings, item / args->spacing);
    if (mapping->place >= 0) report_mapping(batch, mapping);
}

#endif
