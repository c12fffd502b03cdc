/* Lists where sorted BAM records change the depth of coverage, by mosdepth's rules: deletions and introns
 * cover nothing, and where a proper pair's mates overlap they count once. The kernel runs twice: to count
 * each record's changes, and after a scan to write them. */
#ifndef KERNELS_SORT_DEPTH_H
#define KERNELS_SORT_DEPTH_H

#include "kernels/sort/location.h"
#include "kernels/sort/records.h"

/* Changes sort by their contig and position, and there a fall comes before a rise. */
KERNEL_FUNCTION uint64_t depth_change(int32_t contig, int32_t position, bool rises) {
    return (uint64_t)(uint32_t)contig << 32 | (uint32_t)position << 1 | rises;
}

/* Steps through the blocks of an alignment: its parts between deletions and introns. */
typedef struct {
    ByteView cigar; /* what is left of it */
    bool as_text;
    int32_t position;
    int32_t start, end; /* of the present block; both INT32_MAX after the last */
} BlockWalk;

KERNEL_FUNCTION uint32_t take_op(BlockWalk *walk) {
    size_t size = walk->as_text ? 0 : sizeof(uint32_t);
    uint32_t op = walk->as_text ? 0 : (uint32_t)number_at(walk->cigar, 0, sizeof op);
    if (walk->as_text) {
        int32_t length = 0, kind = 0;
        while (is_digit_at(walk->cigar, size)) length = 10 * length + AT(walk->cigar, size++) - '0';
        for (const char letter = (char)AT(walk->cigar, size++); letter_of_op((CigarKind)kind) != letter;)
            kind++;
        op = cigar_op((CigarKind)kind, length);
    }
    walk->cigar = VIEW(Byte, walk->cigar, size, walk->cigar.length - size);
    return op;
}

KERNEL_FUNCTION void next_block(BlockWalk *walk) {
    walk->start = walk->end = INT32_MAX;
    while (walk->cigar.length > 0) {
        const uint32_t op = take_op(walk);
        if (target_bases_in(op) == 0) continue;
        walk->position += op_length(op);
        if (query_bases_in(op) == 0 && walk->start != INT32_MAX) return;
        if (query_bases_in(op) == 0) continue;
        walk->start = min32(walk->start, walk->position - op_length(op));
        walk->end = walk->position;
    }
}

enum { TAG_TYPE_AT = 2, TAG_VALUE_AT = 3, ARRAY_ITEMS_AT = 8 };

/* Only for the types that come before MC in records/tags.h. */
KERNEL_FUNCTION size_t size_of_first_tag(ByteView tags) {
    const uint8_t type = AT(tags, TAG_TYPE_AT);
    if (type == 'B')
        return ARRAY_ITEMS_AT + sizeof(uint32_t) * number_at(tags, TAG_VALUE_AT + 1, sizeof(uint32_t));
    if (type != 'Z') return TAG_VALUE_AT + (type == 'A' || type == 'C' ? 1 : type == 'S' ? 2 : 4);
    size_t size = TAG_VALUE_AT;
    while (AT(tags, size++) != '\0') {
    }
    return size;
}

KERNEL_FUNCTION bool starts_with_tag(ByteView tags, const char name[2]) {
    return AT(tags, 0) == (uint8_t)name[0] && AT(tags, 1) == (uint8_t)name[1];
}

KERNEL_FUNCTION ByteView own_cigar(ByteView record, const BamHead *head, ByteView tags) {
    if (starts_with_tag(tags, "CG"))
        return VIEW(Byte, tags, ARRAY_ITEMS_AT, size_of_first_tag(tags) - ARRAY_ITEMS_AT);
    return VIEW(Byte, record, sizeof *head + head->name_size, sizeof(uint32_t) * head->cigar_ops);
}

/* The MC tag's value for the later mate of a proper pair, which leaves out the bases that the earlier one
 * covers. Empty for any other record. */
KERNEL_FUNCTION ByteView earlier_mates_cigar(const BamHead *head, ByteView tags) {
    const bool is_later = head->position > head->mate_position ||
                          (head->position == head->mate_position && head->flags & FLAG_SECOND_MATE);
    if ((head->flags & (FLAG_PROPER_PAIR | FLAG_SUPPLEMENTARY)) != FLAG_PROPER_PAIR ||
        head->contig != head->mate_contig || !is_later)
        return VIEW(Byte, tags, 0, 0);
    for (size_t size = size_of_first_tag(tags);; size = size_of_first_tag(tags)) {
        if (starts_with_tag(tags, "MC")) return VIEW(Byte, tags, TAG_VALUE_AT, size - TAG_VALUE_AT - 1);
        tags = VIEW(Byte, tags, size, tags.length - size);
    }
}

typedef struct {
    GatherArgs gathered;
    U32Span firsts;  /* counting sets each record's number of changes */
    U64Span changes; /* empty for counting */
} DepthArgs;

/* Writes the changes for the bases of `own` that `mate` lacks, from `next` on. Returns where they end. */
KERNEL_FUNCTION uint32_t put_changes(U64Span changes, uint32_t next, int32_t contig, BlockWalk own,
                                     BlockWalk mate) {
    next_block(&mate);
    for (next_block(&own); own.start != INT32_MAX; next_block(&own))
        for (int32_t start = own.start; start < own.end; start = mate.end) {
            while (mate.end <= start) next_block(&mate);
            if (mate.start <= start) continue;
            if (changes.length > 0) {
                AT(changes, next) = depth_change(contig, start, true);
                AT(changes, next + 1) = depth_change(contig, min32(own.end, mate.start), false);
            }
            next += 2;
            if (mate.start >= own.end) break;
        }
    return next;
}

KERNEL_FUNCTION void list_depth_changes(Team team, const DepthArgs *args, uint32_t item) {
    (void)team;
    const ByteView record = gathered_record(&args->gathered, item);
    const BamHead head = bam_head_at(record, 0);
    if (head.flags & (FLAG_UNMAPPED | FLAG_SECONDARY | FLAG_QC_FAIL | FLAG_DUPLICATE)) return;
    const size_t fields = sizeof head + head.name_size + sizeof(uint32_t) * head.cigar_ops +
                          (head.length + 1) / 2 + head.length;
    const ByteView tags = VIEW(Byte, record, fields, record.length - fields);
    const uint32_t end =
        put_changes(args->changes, AT(args->firsts, item), head.contig,
                    (BlockWalk){own_cigar(record, &head, tags), false, head.position, 0, 0},
                    (BlockWalk){earlier_mates_cigar(&head, tags), true, head.mate_position, 0, 0});
    if (args->changes.length == 0) AT(args->firsts, item) = end;
}

#endif
