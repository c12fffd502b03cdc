/* Finding and counting bytes in the text of a file, which is under 2 GiB. */
#ifndef KERNELS_READS_LINES_H
#define KERNELS_READS_LINES_H

#include "kernels/core/bytes.h"

typedef struct {
    uint32_t start, end;
} Extent;

KERNEL_FUNCTION uint32_t extent_size(Extent extent) { return extent.end - extent.start; }

KERNEL_FUNCTION ByteView bytes_in(ByteView text, Extent extent) {
    return VIEW(Byte, text, extent.start, extent_size(extent));
}

/* Space, tab or newline. */
KERNEL_FUNCTION bool is_white(int c) { return (c == ' ') | (c == '\t') | (c == '\n'); }

/* Returns the first position from `at` on that has the byte, or the text's length. */
KERNEL_FUNCTION uint32_t find_byte(Team team, ByteView text, uint32_t at, uint8_t byte) {
    enum { BYTES_PER_LANE = 8 }; /* a warp then covers a short read's line in one step */
    const uint32_t end = (uint32_t)text.length;
#ifndef __CUDACC__
    if (team_size(team) == 1) {
        const void *found = at < end ? memchr(&AT(text, at), byte, end - at) : NULL;
        return found ? (uint32_t)((const uint8_t *)found - text.items) : end;
    }
#endif
    for (; at < end; at += (uint32_t)team_size(team) * BYTES_PER_LANE) {
        uint32_t first = end;
        for (int step = BYTES_PER_LANE - 1; step >= 0; step--) {
            const uint32_t i = at + (uint32_t)(step * team_size(team) + team_lane(team));
            if (i < end && AT(text, i) == byte) first = i;
        }
        first = (uint32_t)team_min(team, (int32_t)first);
        if (first < end) return first;
    }
    return end;
}

/* Returns the first position from `at` on that has no white space, or the text's length. */
KERNEL_FUNCTION uint32_t skip_white(Team team, ByteView text, uint32_t at) {
    for (;; at += (uint32_t)team_size(team)) {
        const uint32_t i = at + (uint32_t)team_lane(team);
        LaneSet stops = team_ballot(team, i >= text.length || !is_white(AT(text, i)));
        const int lane = take_first_lane(team, &stops);
        if (lane >= 0) return at + (uint32_t)lane;
    }
}

/* Takes the line at `*at`, if all of it is there. */
KERNEL_FUNCTION bool take_line(Team team, ByteView text, uint32_t *at, Extent *line) {
    *line = (Extent){*at, find_byte(team, text, *at, '\n')};
    *at = line->end + 1;
    return line->end < text.length;
}

/* Of the bytes that are not white space. */
KERNEL_FUNCTION uint32_t count_letters(Team team, ByteView line) {
    int32_t letters = 0;
    FOR_LANES (team, i, 0, (int32_t)line.length) letters += !is_white(AT(line, i));
    return (uint32_t)team_sum(team, letters);
}

#endif
