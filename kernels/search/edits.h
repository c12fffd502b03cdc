/* Confirms the hits with edits that end in a listed block, by WFA with penalties of 1.
 *
 * An end's distance is the least of any alignment of the pattern that ends there. It is a hit if that is at
 * most K, and no end within K letters has a lower one. Its start is the latest that gives that distance. A
 * PAM must match exactly, so it only rules out starts, or ends. */
#ifndef KERNELS_SEARCH_EDITS_H
#define KERNELS_SEARCH_EDITS_H

#include "kernels/search/filter.h"
#include "kernels/wfa/wavefront.h"

enum { TOO_FAR = INT32_MAX };

KERNEL_FUNCTION Penalties edit_penalties(void) {
    return (Penalties){1, {{0, 1}, {0, 1}}, {{0, 0}, {0, 0}}, false, 1};
}

/* A strand's pattern against one record of the text. */
typedef struct {
    Comparison letters; /* with no start */
    Range pattern;      /* in the strand */
    Range record;       /* in the text */
} EditProblem;

KERNEL_FUNCTION int32_t pattern_length(const EditProblem *problem) {
    return (int32_t)(problem->pattern.end - problem->pattern.first);
}

/* Moves an offset along matching letters, on the diagonal that has the pattern's first letter at `start`. */
KERNEL_FUNCTION int32_t extended(const EditProblem *problem, int64_t start, int32_t offset) {
    const int64_t limit = min64(pattern_length(problem), problem->record.end - start);
    if (offset < 0 || offset >= limit) return offset;
    const uint32_t first = problem->pattern.first;
    Comparison p = problem->letters;
    p.start = (uint32_t)start - first;
    return (int32_t)(first_mismatch(&p, (Range){first + (uint32_t)offset, first + (uint32_t)limit}) - first);
}

KERNEL_FUNCTION size_t edit_wavefronts_size(int32_t diagonals) {
    return wavefronts_scratch_size(edit_penalties(), LETTERS, diagonals + 2);
}

/* Empty wavefronts of penalty 0. They are told only the two lengths, since extended() compares the letters.
 */
KERNEL_FUNCTION Wavefronts start_edit_wavefronts(Team *team, int32_t query_length, int32_t target_length,
                                                 Diagonals range, TracebackMatrix matrix) {
    const Texts lengths = {{{NULL, 0}, query_length}, {{NULL, 0}, target_length}, LETTERS, false};
    Wavefronts w = wavefronts_before(team, 0, edit_penalties(), lengths, widened(range, 1), matrix);
    FOR_LANES (*team, i, 0, (int32_t)w.cells.length) AT(w.cells, i) = NO_OFFSET;
    go_to_next_penalty(&w);
    team_sync(*team);
    return w;
}

/* The block in hand. */
typedef struct {
    const ScanArgs *args;
    uint32_t strand;
    EditProblem problem;
} EditTask;

KERNEL_FUNCTION bool may_start_at(const EditTask *task, int64_t start) {
    const EditProblem *problem = &task->problem;
    return start >= problem->record.first && start < problem->record.end &&
           (!follows_pam(problem->pattern) ||
            has_pam_near(task->args, task->strand, start - problem->pattern.first, 0));
}

KERNEL_FUNCTION bool may_end_at(const EditTask *task, int64_t end) {
    const EditProblem *problem = &task->problem;
    return end > problem->record.first && end <= problem->record.end &&
           (follows_pam(problem->pattern) || has_pam_near(task->args, task->strand, end, 0));
}

/* Gives the distance of each end from `first_end` on, up to `most`, for starts from `least_start` on. The
 * first and last `most` distances may be too high, since their alignments can leave the band.
 *
 * The wavefronts run on past the pattern's end, where nothing matches. Cut off there, a diagonal that has
 * arrived would hide the insertion by which its neighbour does. */
KERNEL_FUNCTION void find_distances(Team team, const EditTask *task, int64_t first_end, int64_t least_start,
                                    int32_t most, I32View distances) {
    const int32_t length = pattern_length(&task->problem);
    const int64_t first_start = first_end - length;
    const Diagonals all = {0, (int32_t)distances.length - 1};
    Wavefronts w =
        start_edit_wavefronts(&team, length + most, INT32_MAX, all, (TracebackMatrix){{NULL, 0}, 0, 0, 0});
    FOR_LANES (team, k, all.lo, all.hi + 1) {
        AT(distances, k) = TOO_FAR;
        if (first_start + k >= least_start && may_start_at(task, first_start + k))
            set_offset(&w, row_of(&w, WAVE_M, 0), k - w.first_diagonal, 0);
    }
    for (;; wavefronts_update(team, &w, all)) {
        FOR_LANES (team, k, all.lo, all.hi + 1) {
            const int32_t row = row_of(&w, WAVE_M, 0), column = k - w.first_diagonal,
                          offset = extended(&task->problem, first_start + k, offset_at(&w, row, column));
            set_offset(&w, row, column, offset);
            if (offset >= length && AT(distances, k) == TOO_FAR) AT(distances, k) = w.penalty;
        }
        team_sync(team);
        if (w.penalty == most) return;
    }
}

/* By bisection of the starts that are allowed. */
KERNEL_FUNCTION int64_t latest_start(Team team, const EditTask *task, int64_t end, int32_t distance) {
    const I32View distances = SCRATCH(I32, &team, 2 * distance + 1);
    int64_t low = end - pattern_length(&task->problem) - distance;
    for (int64_t high = low + 2LL * distance; low < high;) {
        const int64_t middle = (low + high + 1) / 2;
        find_distances(team, task, end - distance, middle, distance, distances);
        if (AT(distances, distance) <= distance) low = middle;
        else high = middle - 1;
        team_sync(team);
    }
    return low;
}

KERNEL_FUNCTION bool is_lowest_nearby(I32View distances, int32_t own, int32_t edits) {
    bool lowest = AT(distances, own) <= edits;
    for (int32_t k = own - edits; lowest && k <= own + edits; k++)
        lowest = AT(distances, k) >= AT(distances, own);
    return lowest;
}

/* A hit's start is sought only if it is to be listed, or to tell whether it is wanted. */
KERNEL_FUNCTION void record_edit_hit(Team team, const EditTask *task, int64_t end, int32_t distance) {
    const ScanArgs *args = task->args;
    const int64_t usual = end - task->problem.pattern.end;
    const bool needs_start = args->mode == SCAN_HITS || usual - distance < args->starts.first ||
                             usual + distance >= args->starts.end;
    const int64_t start =
        needs_start ? latest_start(team, task, end, distance) - task->problem.pattern.first : usual;
    if (team_leads(team) && start >= args->starts.first && start < args->starts.end)
        record_hit(args, (Hit){(uint32_t)start, (uint32_t)end - 1, task->strand, distance,
                               (int32_t)(usual - start)});
}

KERNEL_FUNCTION void confirm_in_record(Team team, const EditTask *task, Range ends) {
    const int32_t edits = (int32_t)task->args->tables.params.edits, margin = 2 * edits,
                  count = (int32_t)(ends.end - ends.first);
    const int64_t first_end = (int64_t)ends.first - margin;
    const I32View distances = SCRATCH(I32, &team, count + 2 * margin);
    find_distances(team, task, first_end, 0, edits, distances);
    FOR_LANES (team, k, 0, (int32_t)distances.length)
        if (AT(distances, k) != TOO_FAR && !may_end_at(task, first_end + k)) AT(distances, k) = TOO_FAR;
    team_sync(team);
    FOR_ROUNDS (team, i, count) {
        LaneSet hits = team_ballot(team, i < count && is_lowest_nearby(distances, margin + i, edits));
        for (int lane; (lane = take_first_lane(team, &hits)) >= 0;) {
            const int32_t k = margin + i - team_lane(team) + lane;
            record_edit_hit(team, task, first_end + k, AT(distances, k));
        }
    }
    team_sync(team);
}

/* The record that has the letter at `own`, as far as it lies in the range. A separator counts as the end of
 * its record. */
KERNEL_FUNCTION Range record_around(Team team, const ScanArgs *args, uint32_t own, Range range) {
    const int32_t separator = args->tables.params.separator;
    int32_t first = (int32_t)range.first, end = (int32_t)range.end;
    if (separator == NO_SEPARATOR) return range;
    FOR_LANES (team, i, (int32_t)range.first, (int32_t)range.end) {
        if (code_at(&args->text, (uint32_t)i) != (uint32_t)separator) continue;
        if (i < (int32_t)own) first = i + 1;
        else end = min32(end, i);
    }
    return (Range){(uint32_t)team_max(team, first), (uint32_t)team_min(team, end)};
}

KERNEL_FUNCTION size_t confirming_scratch_size(SearchParams params) {
    const int32_t diagonals = (int32_t)(ends_per_block(params) + 4 * params.edits);
    return 2 * SCRATCH_SIZE(I32, diagonals) + edit_wavefronts_size(diagonals);
}

KERNEL_FUNCTION void confirm_edits(Team team, const ScanArgs *args, uint32_t item) {
    const ListedBlock block = listed_block(args, item);
    const SearchParams params = args->tables.params;
    EditTask task = {
        args, block.strand, {comparison_of(&args->tables, &args->text, block.strand, 0), {0, 0}, {0, 0}}};
    task.problem.pattern = pattern_region(params, block.strand, task.problem.letters.length);
    const Range reach = {
        (uint32_t)max64((int64_t)block.ends.first - pattern_length(&task.problem) - 2LL * params.edits, 0),
        (uint32_t)min64((int64_t)block.ends.end + params.edits, args->text.length)};
    for (uint32_t end = block.ends.first + (block.ends.first == 0); end < block.ends.end;
         end = task.problem.record.end + 2) {
        task.problem.record = record_around(team, args, end - 1, reach);
        if (task.problem.record.end >= end)
            confirm_in_record(team, &task,
                              (Range){end, (uint32_t)min64(task.problem.record.end + 1, block.ends.end)});
    }
}

#endif
