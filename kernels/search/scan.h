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

/* One thread's part of the scan. */
typedef struct {
    Group group;
    Range left; /* the positions that it has yet to try */
} Slider;

KERNEL_FUNCTION Slider slider_of(const ScanArgs *args, uint32_t item) {
    const Group group = AT(args->tables.groups, item / args->segments);
    return (Slider){group, share_of(windows_to_try(args, &group), item % args->segments, args->segments)};
}

KERNEL_FUNCTION bool can_slide(const Slider *slider) { return slider->left.first < slider->left.end; }

/* Slides past the next position that SHIFT does not rule out, and returns its keys, which may be none.
 * Shifting has a loop of its own, so that a warp's threads reconverge before they look into buckets. */
KERNEL_FUNCTION CandidateKeys slide(const ScanArgs *args, Slider *slider) {
    const SearchTables *tables = &args->tables;
    const Group *group = &slider->group;
    const U64View packed = VIEW_ALL(U64, args->text.packed);
    const uint64_t bits = bits_per_letter(tables->params);
    uint32_t position = slider->left.first, block = 0, shift = 0;
    do {
        block = fingerprint(packed, bits * (position + group->window - group->block), bits * group->block);
        shift = AT(tables->shifts, shift_slot(group, block));
        position += shift;
    } while (shift > 0 && position < slider->left.end);
    slider->left.first = position + 1;
    if (shift > 0 || ruled_out_by_ambiguity(args, group, position)) return (CandidateKeys){position, {0, 0}};

    const uint32_t prefix = fingerprint(packed, bits * position, bits * group->window);
    return defer_heavy_bucket(
        args, (CandidateKeys){position, keys_with_prefix(tables, bucket_slot(group, block), prefix)});
}

KERNEL_FUNCTION void scan_text(Team team, const ScanArgs *args, uint32_t item) {
    (void)team;
    for (Slider slider = slider_of(args, item); can_slide(&slider);) {
        const CandidateKeys candidates = slide(args, &slider);
        const NextStep next = has_keys(&candidates) ? verify_candidates(args, candidates) : GO_ON;
        if (next == GIVE_UP) return;
        if (next == SKIP_TO_SEPARATOR)
            slider.left.first = next_separator(args, (Range){candidates.position, slider.left.end}) + 1;
    }
}

KERNEL_FUNCTION void scan_text_with_gaps(Team team, const ScanArgs *args, uint32_t item) {
    (void)team;
    Slider slider = slider_of(args, item);
    CandidateKeys candidates = {0, {0, 0}};
    Pending pending;
    do {
        pending.count = 0;
        while (pending.count < MOST_PENDING && (has_keys(&candidates) || can_slide(&slider))) {
            if (!has_keys(&candidates)) candidates = slide(args, &slider);
            add_pending(args, &candidates, &pending);
        }
    } while (filter_pending(args, &pending) && pending.count == MOST_PENDING);
}

#endif
