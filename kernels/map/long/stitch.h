/* Joins the paths of a chain's stretches into parts, one from each break to the next, and makes the
 * best of a read's parts its places. */
#ifndef KERNELS_MAP_LONG_STITCH_H
#define KERNELS_MAP_LONG_STITCH_H

#include "kernels/map/extend/candidates.h"
#include "kernels/map/extend/normalise.h"
#include "kernels/map/long/segment.h"

enum {
    UNALIGNED_BASES = 100, /* of both sequences may become an insertion and a deletion */
    COSTLY_GAP = 100,      /* a longer gap counts no more against a part: it is one event */
};

/* The part that is being made. It takes the slot of the stretch in which it starts. */
typedef struct {
    const LongBatch *args;
    const Scoring *scoring;
    Read read;
    uint32_t slot, first_run;
    Spot start;
    int32_t score, best_score; /* of what ends here, and anywhere: very poor stretches do not undo a part */
    Cigar cigar;
} Stitcher;

KERNEL_FUNCTION void stitch_run(Stitcher *s, uint32_t run) {
    if (op_length(run) == 0) return;
    append_normalised(&s->cigar, run);
    s->score += is_gap(run) ? -gap_cost(s->scoring, op_kind(run), min32(op_length(run), COSTLY_GAP))
                            : run_score(s->scoring, run);
    s->score = max32(s->score, 0);
    s->best_score = max32(s->best_score, s->score);
}

KERNEL_FUNCTION void start_part(Stitcher *s, uint32_t slot, Spot start) {
    const U32Span cigars = s->args->batch.part_cigars;
    s->first_run += (uint32_t)s->cigar.count;
    s->cigar = (Cigar){VIEW(U32, cigars, s->first_run, cigars.length - s->first_run), 0};
    s->slot = slot;
    s->start = start;
    s->score = s->best_score = 0;
    cigar_append(&s->cigar, CIGAR_SOFT_CLIP, start.in_read);
}

KERNEL_FUNCTION void end_part(Stitcher *s, const Stretch *stretch) {
    const Batch *batch = &s->args->batch;
    Spot end = stretch->rest_from;
    for (; is_gap(AT(s->cigar.runs, s->cigar.count - 1));
         s->cigar.count--) { /* where a path across has ended in one */
        end.in_read -= query_bases_in(AT(s->cigar.runs, s->cigar.count - 1));
        end.in_reference -= target_bases_in(AT(s->cigar.runs, s->cigar.count - 1));
    }
    cigar_append(&s->cigar, CIGAR_SOFT_CLIP, s->read.length - end.in_read);
    left_align_gaps(&s->cigar, strand_of(batch, &s->read, stretch->reverse).words,
                    reference_bases(&batch->mapper.reference), s->start.in_reference);
    const Place place = {{0, 0, 0, 0, 0, stretch->reverse},
                         {s->start.in_reference, end.in_reference},
                         s->start.in_read,
                         end.in_read,
                         s->best_score,
                         stretch->contig,
                         s->slot,
                         false};
    AT(batch->parts, s->slot) = (Part){place, s->first_run, s->cigar.count, stretch->mapq_limit};
}

/* What the stretch's paths have left between them. */
KERNEL_FUNCTION void bridge_or_break(Stitcher *s, const Stretch *stretch, uint32_t slot) {
    const int32_t in_read = stretch->rest_to.in_read - stretch->rest_from.in_read,
                  in_reference = (int32_t)(stretch->rest_to.in_reference - stretch->rest_from.in_reference);
    const int32_t in_both = rest_of_both(stretch), paired = in_both <= RAGGED_BASES ? in_both : 0;
    if (in_both > (stretch->kind == STRETCH_INVERTED ? RAGGED_BASES : UNALIGNED_BASES)) {
        end_part(s, stretch);
        start_part(s, slot, stretch->rest_to);
        return;
    }
    stitch_run(s, cigar_op(CIGAR_MISMATCH, paired));
    stitch_run(s, cigar_op(CIGAR_INSERTION, in_read - paired));
    stitch_run(s, cigar_op(CIGAR_DELETION, in_reference - paired));
}

/* The item of a chain's first stretch does the whole chain. */
KERNEL_FUNCTION void stitch_chains(Team team, const LongBatch *args, uint32_t item) {
    (void)team;
    const Stretch *first = &AT(args->stretches, item);
    if (first->kind != STRETCH_LEFT_END) return;
    Stitcher s = {args,
                  &args->batch.mapper.long_scoring,
                  AT(args->batch.reads, first->read),
                  item,
                  first->first_run,
                  first->rest_to,
                  0,
                  0,
                  {{NULL, 0}, 0}};
    start_part(&s, item, first->rest_to);
    for (uint32_t slot = item;; slot++) {
        const Stretch stretch = AT(args->stretches, slot);
        const int32_t forwards = stretch.runs[PATH_FORWARDS],
                      across = forwards + stretch.runs[PATH_BACKWARDS];
        const U32View runs = VIEW(U32, args->paths, stretch.first_run, across + stretch.runs[PATH_ACROSS]);
        AT(args->batch.parts, slot).place.score = 0;
        for (int32_t i = 0; i < forwards; i++) stitch_run(&s, AT(runs, i));
        for (int32_t i = across; i < (int32_t)runs.length; i++) stitch_run(&s, AT(runs, i));
        if (stretch.kind == STRETCH_RIGHT_END) {
            end_part(&s, &stretch);
            return;
        }
        if (stretch.kind != STRETCH_LEFT_END) bridge_or_break(&s, &stretch, slot);
        for (int32_t i = across - 1; i >= forwards; i--) stitch_run(&s, AT(runs, i));
    }
}

/* With more parts than there is room for, only the better ones count. */
KERNEL_FUNCTION int32_t least_score_that_fits(Team team, PartView parts, int32_t least) {
    for (;; least += least / 8 + 1) {
        int32_t count = 0, best = 0;
        FOR_LANES (team, i, 0, (int32_t)parts.length) {
            count += AT(parts, i).place.score >= least;
            best = max32(best, AT(parts, i).place.score);
        }
        if (team_sum(team, count) <= MAX_PLACES || team_max(team, best) <= least + least / 8) return least;
    }
}

KERNEL_FUNCTION void place_long_reads(Team team, const LongBatch *args, uint32_t item) {
    const Batch *batch = &args->batch;
    const LongRead own = AT(args->long_reads, item);
    const PartView parts = VIEW(Part, batch->parts, own.first_stretch, own.stretches);
    const PlaceView places = places_of(batch, own.read, MAX_PLACES);
    const int32_t least = least_score_that_fits(team, parts, max32(batch->mapper.min_long_score, 1));
    int32_t count = 0;
    FOR_ROUNDS (team, i, (int32_t)parts.length) {
        const bool good = i < (int32_t)parts.length && AT(parts, i).place.score >= least;
        const uint32_t lanes = team_ballot(team, good);
        if (good && count + team_rank_in(team, lanes) < MAX_PLACES)
            AT(places, count + team_rank_in(team, lanes)) = AT(parts, i).place;
        count = min32(count + count_ones(lanes), MAX_PLACES);
    }
    shadow_alts(team, &batch->mapper, &AT(batch->reads, own.read), VIEW(Place, places, 0, count));
    if (team_leads(team)) AT(batch->searches, own.read) = (Search){0, count, 0, 0};
}

#endif
