/* Works out AS, NM and MD from each CIGAR, and packs what the host needs into one block. */
#ifndef KERNELS_MAP_REPORT_H
#define KERNELS_MAP_REPORT_H

#include "kernels/map/batch.h"
#include "kernels/wfa/cigar.h"

/* If `details` proves too small, `details_used` still tells how much is needed, and the host
 * launches again. */
typedef struct {
    Batch batch;
    U32Span details, details_used;
} ReportArgs;

/* An alignment's tags, as they are added up. With no room for text, MD is only measured. */
typedef struct {
    ByteView md;
    int32_t md_length, matches_unwritten;
    int32_t score, edit_distance;
} Tags;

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
        tags->matches_unwritten += matches;
        tags->score += s->match * matches;
        i += matches;
        if (i == length) return;
        put_md_matches(tags);
        put_md(tags, letter_of(base_at(walk->reference, walk->in_reference + i)));
        tags->score -= s->mismatch;
        tags->edit_distance++;
    }
}

KERNEL_FUNCTION void tag_gap(const Scoring *s, const Walk *walk, uint32_t run, Tags *tags) {
    tags->score -= s->gap_open + s->gap_extend * run_length(run);
    tags->edit_distance += run_length(run);
    if (run_kind(run) == CIGAR_INSERTION) return;
    put_md_matches(tags);
    put_md(tags, '^');
    for (int32_t i = 0; i < run_length(run); i++)
        put_md(tags, letter_of(base_at(walk->reference, walk->in_reference + i)));
}

KERNEL_FUNCTION Tags tag_alignment(const Scoring *s, Walk walk, Cigar cigar, ByteView md) {
    Tags tags = {md, 0, 0, 0, 0};
    for (int32_t i = 0; i < cigar.count; i++) {
        const uint32_t run = AT(cigar.runs, i);
        if (run_kind(run) == CIGAR_MATCH) tag_aligned_bases(s, &walk, run_length(run), &tags);
        if (is_gap(run)) tag_gap(s, &walk, run, &tags);
        walk.in_read += (uint64_t)query_bases_in(run);
        walk.in_reference += (uint64_t)target_bases_in(run);
    }
    put_md_matches(&tags);
    return tags;
}

KERNEL_FUNCTION void report_reads(Team team, const ReportArgs *args, uint32_t item) {
    (void)team;
    const Batch *batch = &args->batch;
    const Mapper *mapper = &batch->mapper;
    Mapping *mapping = &AT(batch->mappings, item);
    if (mapping->place < 0) return;
    const Read read = AT(batch->reads, item);
    const Cigar cigar = {cigar_room_of(batch, &read), mapping->cigar_runs};
    const Walk walk = {strand_of(batch, &read, mapping->reverse).words, reference_bases(&mapper->reference),
                       0, (uint64_t)(AT(mapper->reference.contigs, mapping->contig).start + mapping->start)};
    const Tags tags = tag_alignment(&mapper->scoring, walk, cigar, (ByteView){NULL, 0});
    const uint32_t md_words = (uint32_t)(tags.md_length + 3) / 4, words = (uint32_t)cigar.count + md_words;
    mapping->score = tags.score;
    mapping->edit_distance = tags.edit_distance;
    mapping->md_length = tags.md_length;
    mapping->details = atomic_add(&AT(args->details_used, 0), words);
    if (mapping->details + words > args->details.length) return;

    const U32View details = VIEW(U32, args->details, mapping->details, words);
    for (int32_t i = 0; i < cigar.count; i++) AT(details, i) = AT(cigar.runs, i);
    tag_alignment(&mapper->scoring, walk, cigar,
                  (ByteView){(uint8_t *)&AT(details, cigar.count), (size_t)md_words * 4});
}

#endif
