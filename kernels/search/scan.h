/* Wu-Manber's scan. A thread slides one group's window over one segment of the text. */
#ifndef KERNELS_SEARCH_SCAN_H
#define KERNELS_SEARCH_SCAN_H

#include "kernels/search/heavy.h"

/* The first of the keys whose PREFIX is at least `least`. */
KERNEL_FUNCTION uint32_t first_with_prefix(const SearchTables *tables, Range keys, uint64_t least) {
    while (keys.first < keys.end) {
        const uint32_t middle = keys.first + (keys.end - keys.first) / 2;
        if (AT(tables->prefixes, middle) < least) keys.first = middle + 1;
        else keys.end = middle;
    }
    return keys.first;
}

KERNEL_FUNCTION Range keys_with_prefix(const SearchTables *tables, size_t bucket, uint32_t prefix) {
    const uint32_t end = AT(tables->buckets, bucket + 1);
    const uint32_t first = first_with_prefix(tables, (Range){AT(tables->buckets, bucket), end}, prefix);
    return (Range){first, first_with_prefix(tables, (Range){first, end}, prefix + 1ULL)};
}

/* The positions of the windows that can lead to a wanted hit. */
KERNEL_FUNCTION Range windows_to_try(const ScanArgs *args, const Group *group) {
    const int64_t end =
        min64((int64_t)args->starts.end + group->last_offset + most_drift(args->tables.params),
              (int64_t)args->text.length - group->window + 1);
    return (Range){args->starts.first, (uint32_t)max64(end, args->starts.first)};
}

/* A run of N hashes as a run of A, which may have many keys. This test rejects it before they are
 * verified. */
KERNEL_FUNCTION bool ruled_out_by_ambiguity(const ScanArgs *args, const Group *group, uint32_t position) {
    return group->needs_known_bases && count_ones(code_at(&args->text, position)) > 1;
}

KERNEL_FUNCTION uint32_t next_separator(const ScanArgs *args, Range letters) {
    if (args->tables.params.separator == NO_SEPARATOR) return letters.end;
    while (letters.first < letters.end &&
           code_at(&args->text, letters.first) != (uint32_t)args->tables.params.separator)
        letters.first++;
    return letters.first;
}

/* Shifting has a loop of its own, so that a warp's threads reconverge before they look into buckets. */
KERNEL_FUNCTION void scan_segment(const ScanArgs *args, uint32_t item, bool with_gaps) {
    const SearchTables *tables = &args->tables;
    const Group group = AT(tables->groups, item / args->segments);
    const Range own = share_of(windows_to_try(args, &group), item % args->segments, args->segments);
    const U64View packed = VIEW_ALL(U64, args->text.packed);
    const uint64_t bits = bits_per_letter(tables->params);
    for (uint32_t position = own.first; position < own.end; position++) {
        uint32_t block = 0, shift = 0;
        do {
            block = fingerprint(packed, bits * (position + group.window - group.block), bits * group.block);
            shift = AT(tables->shifts, shift_slot(&group, block));
            position += shift;
        } while (shift > 0 && position < own.end);
        if (shift > 0) return;
        if (ruled_out_by_ambiguity(args, &group, position)) continue;

        const uint32_t prefix = fingerprint(packed, bits * position, bits * group.window);
        const CandidateKeys candidates = {position,
                                          keys_with_prefix(tables, bucket_slot(&group, block), prefix)};
        const NextStep next = take_candidates(args, defer_heavy_bucket(args, candidates), with_gaps);
        if (next == GIVE_UP) return;
        if (next == SKIP_TO_SEPARATOR) position = next_separator(args, (Range){position, own.end});
    }
}

/* These are two kernels, so that the one without gaps needs fewer registers. */

KERNEL_FUNCTION void scan_text(Team team, const ScanArgs *args, uint32_t item) {
    (void)team;
    scan_segment(args, item, false);
}

KERNEL_FUNCTION void scan_text_with_gaps(Team team, const ScanArgs *args, uint32_t item) {
    (void)team;
    scan_segment(args, item, true);
}

#endif
