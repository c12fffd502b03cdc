/* Splits each alignment that crosses the origin of a circular contig (../circular.h), since a record must end
 * with its contig. The longer part keeps the alignment's role, and the other becomes supplementary, however
 * short. */
#ifndef KERNELS_MAP_SELECT_ORIGIN_H
#define KERNELS_MAP_SELECT_ORIGIN_H

#include "kernels/core/cigar.h"
#include "kernels/map/results.h"

/* The part of an alignment that lies within a range of its contig's positions, with the read's other bases
 * clipped. It starts and ends with aligned bases. Its CIGAR takes at most two operations more. */
KERNEL_FUNCTION Mapping part_within(const Results *results, Mapping whole, int32_t read_length,
                                    Interval range, uint32_t first_op) {
    Mapping part = whole;
    Cigar cigar = {VIEW(U32, results->cigars, first_op, whole.cigar_ops + 2), 0};
    int32_t in_read = 0, aligned_end = 0, aligned_ops = 0;
    int64_t position = whole.start;
    part.start = part.end = 0;
    for (int32_t i = 0; i < whole.cigar_ops; i++) {
        const uint32_t op = AT(results->cigars, whole.first_op + (uint32_t)i);
        const int64_t start = max64(position, range.start),
                      end = min64(position + target_bases_in(op), range.end);
        if (op_kind(op) == CIGAR_MATCH && start < end) {
            if (cigar.count == 0) {
                part.start = (int32_t)(start - range.start);
                cigar_append(&cigar, CIGAR_SOFT_CLIP, in_read + (int32_t)(start - position));
            }
            cigar_append(&cigar, CIGAR_MATCH, (int32_t)(end - start));
            part.end = (int32_t)(end - range.start);
            aligned_end = in_read + (int32_t)(end - position);
            aligned_ops = cigar.count;
        } else if (is_gap(op) && cigar.count > 0) {
            cigar_append(&cigar, op_kind(op), op_length(op));
        }
        in_read += query_bases_in(op);
        position += target_bases_in(op);
    }
    cigar.count = aligned_ops;
    cigar_append(&cigar, CIGAR_SOFT_CLIP, read_length - aligned_end);
    part.first_op = first_op;
    part.cigar_ops = cigar.count;
    return part;
}

KERNEL_FUNCTION void append_part(const ResultArgs *args, Mapping *listed, Mapping part) {
    const Results *results = &args->results;
    const uint32_t slot = take_mapping_slot(args);
    if (slot >= results->mappings.length) return;
    while (listed->next) listed = &AT(results->mappings, listed->next);
    part.next = 0;
    part.role = ROLE_SUPPLEMENTARY;
    AT(results->mappings, slot) = part;
    listed->next = slot;
}

KERNEL_FUNCTION void split_at_origin(const ResultArgs *args, Mapping *mapping, int64_t circumference) {
    const Results *results = &args->results;
    const uint32_t room = (uint32_t)mapping->cigar_ops + 2,
                   first_op = atomic_add(&AT(results->use, 0).cigar_ops, 2 * room);
    if ((size_t)first_op + 2 * room > results->cigars.length) return;
    const int32_t length = AT(args->batch.reads, mapping->read).length;
    const Mapping before = part_within(results, *mapping, length, (Interval){0, circumference}, first_op),
                  after = part_within(results, *mapping, length, (Interval){circumference, 2 * circumference},
                                      first_op + room);
    const bool keeps_before = before.end - before.start >= after.end - after.start;
    const Mapping other = keeps_before ? after : before;
    *mapping = keeps_before ? before : after;
    if (other.end > other.start && mapping->role != ROLE_SECONDARY) append_part(args, mapping, other);
}

/* If the pool of CIGARs has overflowed, no more room is granted, and the host runs the kernels again. */
KERNEL_FUNCTION void split_at_origins(Team team, const ResultArgs *args, uint32_t item) {
    (void)team;
    Mapping *mapping = &AT(args->results.mappings, item);
    if (mapping->candidate < 0) return;
    for (;; mapping = &AT(args->results.mappings, mapping->next)) {
        const Interval contig = AT(args->batch.mapper.reference.contigs, mapping->contig);
        if (mapping->end > contig.end - contig.start)
            split_at_origin(args, mapping, contig.end - contig.start);
        if (!mapping->next) return;
    }
}

#endif
