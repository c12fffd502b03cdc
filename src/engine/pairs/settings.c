#include "engine/pairs/settings.h"

#include "engine/pairs/pairs.h"
#include "kernels/pairs/snapshots.h"

enum {
    MAX_COST = 1000, /* the wavefronts' ring buffers have a row for each unit of a penalty */
    /* The highest totals that fit the kernels' 32-bit penalties, and the 64-bit keys of tile.h. */
    MAX_STEPS = 1 << 30,
    MAX_TOTAL_REWARD = (1 << 29) - 2 * EPOCH_STEPS,
};

static bool check_cost(const char *what, int32_t cost, int32_t least, Error *error) {
    return (cost >= least && cost <= MAX_COST) ||
           fail(error, STATUS_BAD_INPUT, "%s must be from %d to %d, not %d", what, least, MAX_COST, cost);
}

bool check_pair_options(const wfagpu_pair_options *o, Error *error) {
    if (o->size != sizeof *o)
        return fail(error, STATUS_BAD_INPUT,
                    "the options do not start from this version's WFAGPU_PAIR_OPTIONS_DEFAULT");
    if ((unsigned)o->mode > WFAGPU_EXTEND || (unsigned)o->launch > WFAGPU_COOPERATIVE_GRID)
        return fail(error, STATUS_BAD_INPUT, "there is no such mode or launch");
    if (o->band < 0) return fail(error, STATUS_BAD_INPUT, "the band cannot be negative");
    return check_cost("the mismatch penalty", o->mismatch, 1, error) &&
           check_cost("the gap opening penalty", o->gap_open, 0, error) &&
           check_cost("the gap extension penalty", o->gap_extend, 1, error) &&
           check_cost("the match reward", o->match_reward, 1, error) &&
           check_cost("the second gap opening penalty", o->gap_open2, 0, error) &&
           check_cost("the second gap extension penalty", o->gap_extend2, o->gap_open2 > 0, error);
}

static int32_t greatest_common_divisor(int32_t a, int32_t b) {
    while (b > 0) {
        const int32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static bool never_costlier(Gap a, Gap b) { return a.extend <= b.extend && cost_of(a, 1) <= cost_of(b, 1); }

/* Keeps both pieces of the gap cost only if each is the cheaper for some length. The second piece is then the
 * one for long gaps. */
static Penalties order_pieces(const wfagpu_pair_options *o) {
    const Gap a = {o->gap_open, o->gap_extend}, b = {o->gap_open2, o->gap_extend2};
    const bool only_a = o->gap_extend2 == 0 || never_costlier(a, b),
               two_pieces = !only_a && !never_costlier(b, a);
    const bool a_first = only_a || (two_pieces && a.extend > b.extend);
    const Gap first = a_first ? a : b, second = !two_pieces ? first : a_first ? b : a;
    return (Penalties){.mismatch = o->mismatch,
                       .first = {first, first},
                       .second = {second, second},
                       .two_pieces = two_pieces};
}

static GapPiece scale_piece(GapPiece piece, int32_t reward, int32_t unit) {
    const Gap gap = piece.deletion;
    return (GapPiece){{gap.open / unit, (gap.extend + reward) / unit}, {gap.open / unit, gap.extend / unit}};
}

bool make_pair_settings(const wfagpu_pair_options *options, PairSettings *settings, Error *error) {
    if (!check_pair_options(options, error)) return false;
    const Penalties p = order_pieces(options);
    const int32_t reward =
        options->mode == WFAGPU_OVERLAP || options->mode == WFAGPU_EXTEND ? options->match_reward : 0;
    const int32_t costs[] = {reward, p.first.deletion.open, p.first.deletion.extend, p.second.deletion.open,
                             p.second.deletion.extend};
    int32_t unit = p.mismatch;
    for (size_t i = 0; i < sizeof costs / sizeof *costs; i++) unit = greatest_common_divisor(unit, costs[i]);
    *settings = (PairSettings){
        .kernel.mode = (PairMode)options->mode,
        .kernel.penalties = {.mismatch = (p.mismatch + reward) / unit,
                             .first = scale_piece(p.first, reward, unit),
                             .second = scale_piece(p.second, reward, unit),
                             .two_pieces = p.two_pieces},
        .kernel.reward = reward / unit,
        .kernel.band = min32(options->band, 2 * WFAGPU_MAX_LENGTH),
        /* Even without a CIGAR, a traceback may be needed: for the start, the matches, or rescoring. */
        .kernel.traced = !options->score_only || options->mode != WFAGPU_GLOBAL || options->band > 0,
        .unit = unit,
        .max_penalty = options->max_penalty < 0 ? INT64_MAX : options->max_penalty,
        .with_cigar = !options->score_only,
    };
    return true;
}

static bool is_swapped(const PairSettings *settings, const wfagpu_pair *pair) {
    return settings->kernel.mode == MODE_OVERLAP && pair->query_length > pair->target_length;
}

/* The most letters of one sequence that an extension can use: the other's length, plus the longest gap that
 * the reward for matching all of it would pay for. */
static size_t usable_length(const PairParams *params, size_t length, size_t other) {
    const size_t usable =
        other + other * (size_t)params->reward / (size_t)params->penalties.second.deletion.extend;
    return length < usable ? length : usable;
}

wfagpu_pair prepare_pair(const PairSettings *settings, const wfagpu_pair *pair) {
    if (is_swapped(settings, pair))
        return (wfagpu_pair){.target = pair->query,
                             .target_length = pair->query_length,
                             .query = pair->target,
                             .query_length = pair->target_length};
    wfagpu_pair prepared = *pair;
    if (settings->kernel.mode != MODE_EXTEND) return prepared;
    prepared.query_length = usable_length(&settings->kernel, pair->query_length, pair->target_length);
    prepared.target_length = usable_length(&settings->kernel, pair->target_length, pair->query_length);
    return prepared;
}

static int64_t gap_cost(Penalties p, int64_t length) {
    return length == 0 ? 0
                       : min64(p.first.deletion.open + length * p.first.deletion.extend,
                               p.second.deletion.open + length * p.second.deletion.extend);
}

/* An upper bound on the result's penalty. The best alignment costs no more than one of mismatches and gaps
 * alone. A banded alignment may cost up to the dearest edit at every letter. */
static int64_t highest_possible_penalty(const PairParams *params, int64_t query, int64_t target) {
    const Penalties p = params->penalties;
    if (params->reward > 0) return params->reward * query;
    if (params->band > 0) return (query + target) * ring_rows(p, WAVE_M);
    if (params->mode == MODE_INFIX) target = min64(target, query);
    return min64(p.mismatch * min64(query, target) + gap_cost(p, abs64(query - target)),
                 gap_cost(p, query) + gap_cost(p, target));
}

bool measure_pair(const PairSettings *settings, const wfagpu_pair *prepared, Pair *measured, Error *error) {
    if (prepared->query_length > WFAGPU_MAX_LENGTH || prepared->target_length > WFAGPU_MAX_LENGTH)
        return fail(error, STATUS_BAD_INPUT, "a sequence has over %d letters", WFAGPU_MAX_LENGTH);
    const PairParams *kernel = &settings->kernel;
    const int32_t query = (int32_t)prepared->query_length, target = (int32_t)prepared->target_length;
    const int64_t highest = min64(highest_possible_penalty(kernel, query, target),
                                  kernel->reward > 0 ? INT64_MAX : settings->max_penalty / settings->unit);
    if (highest > (kernel->reward > 0 ? MAX_TOTAL_REWARD : MAX_STEPS))
        return fail(error, STATUS_BAD_INPUT,
                    "sequences of %d and %d letters are too long for penalties this large", target, query);
    const int32_t edits = kernel->band > 0 ? query + target : most_edits(min32(query, target));
    *measured = (Pair){.query_length = query,
                       .target_length = target,
                       .max_penalty = (int32_t)highest,
                       .edit_capacity = kernel->traced ? (uint32_t)edits : 0};
    return true;
}

static wfagpu_alignment swap_back(wfagpu_alignment a, uint32_t *ops) {
    for (size_t i = 0; i < a.cigar_length; i++)
        if (is_gap(ops[i])) ops[i] ^= CIGAR_INSERTION ^ CIGAR_DELETION;
    return (wfagpu_alignment){.penalty = a.penalty,
                              .query_start = a.target_start,
                              .query_end = a.target_end,
                              .target_start = a.query_start,
                              .target_end = a.query_end,
                              .cigar = a.cigar,
                              .cigar_length = a.cigar_length};
}

/* A band can cut a gap off and let it open again later. The CIGAR joins the two gaps, and so costs less than
 * the sweep found. */
static int64_t rescore(const PairParams *params, const uint32_t *ops, int32_t count) {
    int64_t penalty = 0;
    for (int32_t i = 0; i < count; i++) {
        if (is_gap(ops[i])) penalty += gap_cost(params->penalties, op_length(ops[i]));
        if (op_kind(ops[i]) == CIGAR_MISMATCH)
            penalty += (int64_t)(params->penalties.mismatch - params->reward) * op_length(ops[i]);
    }
    return penalty;
}

wfagpu_alignment read_result(const PairSettings *settings, const wfagpu_pair *pair, const PairResult *result,
                             uint32_t *ops) {
    const int64_t paid_back = (int64_t)settings->kernel.reward * (result->end.offset - result->matches);
    const int64_t penalty =
        settings->unit * (settings->kernel.band > 0 ? rescore(&settings->kernel, ops, result->ops)
                                                    : result->penalty - paid_back);
    if (result->penalty < 0 || penalty > settings->max_penalty) return (wfagpu_alignment){.penalty = -1};
    const WavefrontPoint start = start_of(&result->walk), end = result->end;
    const wfagpu_alignment alignment = {.penalty = penalty,
                                        .query_start = start.offset,
                                        .query_end = end.offset,
                                        .target_start = start.offset + start.diagonal,
                                        .target_end = end.offset + end.diagonal,
                                        .cigar = settings->with_cigar ? ops : NULL,
                                        .cigar_length = settings->with_cigar ? (size_t)result->ops : 0};
    return is_swapped(settings, pair) ? swap_back(alignment, ops) : alignment;
}
