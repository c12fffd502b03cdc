#include "engine/search/hit_cigar.h"

#include "engine/search/strands.h"
#include "kernels/search/bulges.h"
#include "kernels/search/edits.h"
#include "kernels/wfa/traceback.h"

static void append_ungapped(Cigar *cigar, const Comparison *p, Range letters) {
    for (uint32_t at = letters.first; at < letters.end; at++) {
        const uint32_t differing = first_mismatch(p, (Range){at, letters.end});
        cigar_append(cigar, CIGAR_EQUAL, (int32_t)(differing - at));
        cigar_append(cigar, CIGAR_MISMATCH, differing < letters.end);
        at = differing;
    }
}

/* With a shift of 0, there is no bulge. */
static void append_with_bulge(Cigar *cigar, Comparison p, Range pattern, int32_t shift) {
    const uint32_t before = best_bulge(&p, pattern, shift).before;
    append_ungapped(cigar, &p, (Range){pattern.first, before});
    cigar_append(cigar, gap_kind(shift), gap_length(shift));
    p.start += (uint32_t)shift;
    append_ungapped(cigar, &p, (Range){before + (uint32_t)max32(-shift, 0), pattern.end});
}

static size_t tracing_size(int32_t distance) {
    const int32_t width = 2 * distance + 1;
    return edit_wavefronts_size(width) + SCRATCH_SIZE(Byte, width * (distance + 1)) +
           SCRATCH_SIZE(U32, distance);
}

/* The record is just the letters that the pattern aligns to. */
static void append_with_edits(Cigar *cigar, Team team, const EditProblem *problem, int32_t distance) {
    const Diagonals all = {-distance, distance};
    const TracebackMatrix matrix = {SCRATCH(Byte, &team, width_of(all) * (distance + 1)), 0, all.lo,
                                    width_of(all)};
    const U32View edits = SCRATCH(U32, &team, distance);
    const int64_t start = problem->record.first;
    const int32_t span = (int32_t)(problem->record.end - start);
    Wavefronts w = start_edit_wavefronts(&team, pattern_length(problem), span, all, matrix);
    for (wavefronts_enter(team, &w, (Diagonals){0, 0}); w.penalty < distance;
         wavefronts_update(team, &w, all))
        for (int32_t k = all.lo, row = row_of(&w, WAVE_M, 0); k <= all.hi; k++)
            set_offset(&w, row, k - w.first_diagonal,
                       extended(problem, start + k, offset_at(&w, row, k - w.first_diagonal)));
    Traceback walk = traceback_from(distance, span - pattern_length(problem));
    trace_edits(&walk, edit_penalties(), &matrix, edits);
    for (WavefrontPoint point = {0, 0};;) {
        const int32_t reached = extended(problem, start + point.diagonal, point.offset);
        cigar_append(cigar, CIGAR_EQUAL, reached - point.offset);
        if (walk.edits == 0) return;
        const uint32_t edit = AT(edits, --walk.edits);
        cigar_append(cigar, op_kind(edit), op_length(edit));
        point = (WavefrontPoint){reached + query_bases_in(edit), point.diagonal + shift_of(edit)};
    }
}

bool find_hit_cigar(CigarWork *work, const PatternTables *tables, uint32_t strand, Text letters,
                    wfagpu_hit *hit, Error *error) {
    const SearchParams params = tables->facts.params;
    const bool by_edits = allows_gaps(params) && !has_bulges(params);
    const size_t words = (size_t)words_for_letters((int32_t)letters.size),
                 most_ops = 2 * (size_t)hit->mismatches + 3,
                 scratch = by_edits ? tracing_size(hit->mismatches) : 0;
    if (!buffer_reserve(&work->codes, words * sizeof(uint64_t), error) ||
        !buffer_reserve(&work->ops, most_ops * sizeof(uint32_t), error) ||
        !buffer_reserve(&work->scratch, scratch, error))
        return false;
    memset(work->codes.data, 0, words * sizeof(uint64_t));
    for (size_t i = 0; i < letters.size; i++)
        work->codes.data[i] = (char)tables->facts.codes[(uint8_t)letters.data[i]];
    const Comparison p = {{(uint64_t *)work->codes.data, words},
                          strand_words(tables, strand),
                          0,
                          strand_length(tables, strand),
                          params.nucleotides};
    const Range pattern = pattern_region(params, strand, p.length);
    const int32_t shift = (int32_t)letters.size - (int32_t)p.length;
    Cigar cigar = {{(uint32_t *)work->ops.data, most_ops}, 0};
    cigar_append(&cigar, CIGAR_EQUAL, (int32_t)pattern.first);
    if (by_edits)
        append_with_edits(&cigar, (Team){.scratch = {(uint8_t *)work->scratch.data, scratch}, .size = 1},
                          &(EditProblem){p, pattern, {pattern.first, pattern.end + (uint32_t)shift}},
                          hit->mismatches);
    else append_with_bulge(&cigar, p, pattern, shift);
    cigar_append(&cigar, CIGAR_EQUAL, (int32_t)(p.length - pattern.end));
    hit->cigar = cigar.ops.items;
    hit->cigar_length = (size_t)cigar.count;
    return true;
}

void cigar_work_free(CigarWork *work) {
    buffer_free(&work->codes);
    buffer_free(&work->scratch);
    buffer_free(&work->ops);
}
