/* BAM records as items of a sort: their keys, and their duplicate flags and extents once sorted. */
#ifndef KERNELS_SORT_RECORDS_H
#define KERNELS_SORT_RECORDS_H

#include "kernels/core/cigar.h"
#include "kernels/core/record_facts.h"
#include "kernels/sort/items.h"

enum { COORDINATE, INPUT_ORDER, RECORD_KEY_WORDS };

/* Orders records by contig, then by position, then forward before reverse, as `samtools sort` does. Unplaced
 * records come last, under the next contig number: a larger one would cost the radix sort more passes. */
KERNEL_FUNCTION uint64_t coordinate_key(int32_t contig, int32_t position, bool reverse) {
    return (uint64_t)contig << 32 | ((uint32_t)position + 1) << 1 | reverse;
}

enum { RECORD_NUMBER_BITS = 15 }; /* a read has fewer records than MAX_CANDIDATES */

KERNEL_FUNCTION uint64_t input_order_key(uint64_t fragment, bool second_mate, int32_t record) {
    return (2 * fragment + second_mate) << RECORD_NUMBER_BITS | (uint32_t)record;
}

enum { MOLECULE_DIGITS = 10 }; /* in the MI tag; enough for any number of 32 bits */

/* What marking found. A molecule's number is 1 more than that of its unmarked fragment. */
typedef struct {
    /* A bit for each fragment, set if it is a duplicate. With UMIs, a word for each: a duplicate's molecule,
     * or 0. Empty if none are marked. */
    U32Span words;
    bool has_molecules;
} Marks;

typedef struct {
    GatherArgs gathered;
    Marks marks;
    RecordExtentSpan extents;
    RecordFactsSpan facts; /* empty unless there are metrics */
} FinishArgs;

KERNEL_FUNCTION ByteView gathered_record(const GatherArgs *gathered, uint32_t item) {
    return VIEW(Byte, gathered->out, AT(gathered->offsets, item), gathered_part(gathered, item).length);
}

/* Sets the duplicate flag, and MI. */
KERNEL_FUNCTION void mark_record(Marks marks, uint64_t fragment, ByteView record, BamHead *head) {
    const uint32_t mark =
        marks.has_molecules ? AT(marks.words, fragment) : AT(marks.words, fragment / 32) >> fragment % 32 & 1;
    if (mark != 0) {
        head->flags |= FLAG_DUPLICATE;
        set_number_at(record, offsetof(BamHead, flags), sizeof head->flags, head->flags);
    }
    if (marks.has_molecules && head->contig >= 0)
        fill_with_digits(VIEW(Byte, record, record.length - 1 - MOLECULE_DIGITS, MOLECULE_DIGITS),
                         mark != 0 ? mark : (uint32_t)fragment + 1);
}

/* Marks a record, and finds its extent and its facts. */
KERNEL_FUNCTION void finish_records(Team team, const FinishArgs *args, uint32_t item) {
    (void)team;
    const GatherArgs *gathered = &args->gathered;
    const uint64_t fragment = key_word_at(&gathered->list, AT(gathered->list.starts, item), INPUT_ORDER) >>
                              (RECORD_NUMBER_BITS + 1);
    const ByteView record = gathered_record(gathered, item);
    BamHead head = bam_head_at(record, 0);
    if (args->marks.words.length > 0) mark_record(args->marks, fragment, record, &head);
    if (args->facts.length > 0)
        AT(args->facts, item) = (RecordFacts){.contig = head.contig,
                                              .position = head.position,
                                              .template_length = head.template_length,
                                              .flags = head.flags,
                                              .mapq = head.mapq,
                                              .mate_is_elsewhere = head.mate_contig != head.contig};
    int32_t span = 0;
    for (size_t i = 0; i < head.cigar_ops; i++) {
        const uint32_t op =
            (uint32_t)number_at(record, sizeof head + head.name_size + i * sizeof op, sizeof op);
        span += target_bases_in(op);
    }
    AT(args->extents, item) = (RecordExtent){head.contig, head.position, head.position + max32(span, 1),
                                             (uint32_t)record.length, !(head.flags & FLAG_UNMAPPED)};
}

#endif
