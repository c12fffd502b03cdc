/* Wu-Manber's scan. A thread slides one group's window over one segment of the text. */
#ifndef KERNELS_SEARCH_SCAN_H
#define KERNELS_SEARCH_SCAN_H

#include "kernels/search/heavy.h"

/* The first of the keys whose PREFIX is at least `least`. */
KERNEL_FUNCTION uint32_t first_with_prefix(const SearchTables *tables, Section keys, uint64_t least) {
    while (keys.first < keys.end) {
        const uint32_t middle = keys.first + (keys.end - keys.first) / 2;
        if (AT(tables->prefixes, middle) < least) keys.first = middle + 1;
        else keys.end = middle;
    }
    return keys.first;
}

KERNEL_FUNCTION Section keys_with_prefix(const SearchTables *tables, size_t bucket, uint32_t prefix) {
    const uint32_t end = AT(tables->buckets, bucket + 1);
    const uint32_t first = first_with_prefix(tables, (Section){AT(tables->buckets, bucket), end}, prefix);
    return (Section){first, first_with_prefix(tables, (Section){first, end}, prefix + 1ULL)};
}

/* The positions of the windows that can lead to a wanted hit. */
KERNEL_FUNCTION Section windows_to_try(const ScanArgs *args, const Group *group) {
    const int64_t end =
        min64((int64_t)args->starts.end + group->last_offset, (int64_t)args->text.length - group->window + 1);
    return (Section){args->starts.first, (uint32_t)max64(end, args->starts.first)};
}

KERNEL_FUNCTION uint32_t code_at(const SearchText *text, uint32_t position) {
    return AT(text->letters, position / 8) >> position % 8 * 8 & 0xff;
}

/* A run of N hashes as one of A, which many keys may share. */
KERNEL_FUNCTION bool ruled_out_by_ambiguity(const ScanArgs *args, const Group *group, uint32_t position) {
    return group->needs_known_bases && count_ones(code_at(&args->text, position)) > 1;
}

KERNEL_FUNCTION uint32_t next_separator(const ScanArgs *args, Section letters) {
    if (args->tables.rules.separator == NO_SEPARATOR) return letters.end;
    while (letters.first < letters.end &&
           code_at(&args->text, letters.first) != (uint32_t)args->tables.rules.separator)
        letters.first++;
    return letters.first;
}

/* Skipping has a loop of its own, so that a warp's lanes meet again before they look into buckets. */
KERNEL_FUNCTION void scan_text(Team team, const ScanArgs *args, uint32_t item) {
    (void)team;
    const SearchTables *tables = &args->tables;
    const Group group = AT(tables->groups, item / args->segments);
    const Section own = share_of(windows_to_try(args, &group), item % args->segments, args->segments);
    const U64View keys = VIEW_ALL(U64, args->text.keys);
    const uint64_t bits = key_bits_of(tables->rules);
    for (uint32_t position = own.first; position < own.end; position++) {
        uint32_t block = 0, shift = 0;
        do {
            block = fingerprint(keys, bits * (position + group.window - group.block), bits * group.block);
            shift = AT(tables->shifts, shift_slot(&group, block));
            position += shift;
        } while (shift > 0 && position < own.end);
        if (shift > 0) return;
        if (ruled_out_by_ambiguity(args, &group, position)) continue;

        const uint32_t prefix = fingerprint(keys, bits * position, bits * group.window);
        const Suspects suspects = {position, keys_with_prefix(tables, bucket_slot(&group, block), prefix)};
        const NextStep next = verify_suspects(args, set_heavy_aside(args, suspects));
        if (next == GIVE_UP) return;
        if (next == SKIP_TO_SEPARATOR) position = next_separator(args, (Section){position, own.end});
    }
}

#endif
