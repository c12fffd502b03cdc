/* The placing of gaps, against re-scoring of the letters. */
#include "kernels/map/extend/normalise.h"

#include <string.h>

#include "map_fixture.h"

enum {
    MOST_GAPS = 6,
    LONGEST_OP = 40,
    MOST_OPS = 2 * MOST_GAPS + 3,
    MOST_BASES = MOST_OPS * LONGEST_OP + LONGEST_OP
};

typedef struct {
    Scoring scoring;
    char read[MOST_BASES], reference[MOST_BASES];
    int32_t start; /* in the reference */
    uint32_t ops[MOST_OPS];
    int32_t count;
} GapCase;

typedef struct {
    int32_t read_bases, reference_bases, score;
} Totals;

static char seldom_changed(char base) {
    if (random_below(20)) return base;
    return "ACGTN"[random_below(5)];
}

/* The reference is an imperfect tandem repeat, in which gaps can move far. */
static void draw_reference(GapCase *c) {
    char unit[LONGEST_OP];
    const int32_t period = random_between(1, random_below(2) ? 4 : LONGEST_OP);
    draw_bases(unit, period);
    for (int32_t i = 0; i < MOST_BASES; i++) c->reference[i] = seldom_changed(unit[i % period]);
}

/* The read follows the CIGAR, but changes diagonal some bases before or after each gap. */
static void draw_read(GapCase *c) {
    draw_bases(c->read, MOST_BASES);
    for (int32_t i = 0, in_read = 0, in_reference = c->start; i < c->count; i++) {
        const uint32_t op = c->ops[i];
        const int32_t from = random_between(-min32(min32(in_read, in_reference), 10), 10);
        for (int32_t j = from; op_kind(op) == CIGAR_MATCH && j < op_length(op) + 10; j++)
            c->read[in_read + j] = seldom_changed(c->reference[in_reference + j]);
        in_read += query_bases_in(op);
        in_reference += target_bases_in(op);
    }
}

static void draw_gap_case(GapCase *c, int gaps) {
    const Mapper mapper = mapper_for(&(MapOptions){.preset = random_below(2) ? PRESET_AUTO : PRESET_HIFI});
    Cigar cigar = {{c->ops, MOST_OPS}, 0};
    c->scoring = random_below(2) ? mapper.scoring : mapper.long_scoring;
    c->scoring.insertion.open += random_between(0, 1);
    c->start = random_between(0, BASES_PER_WORD);
    cigar_append(&cigar, CIGAR_SOFT_CLIP, random_between(0, 2));
    for (int i = 0; i <= gaps; i++) {
        const CigarKind kind = random_below(2) ? CIGAR_INSERTION : CIGAR_DELETION;
        if (i > 0) cigar_append(&cigar, kind, random_between(1, random_below(2) ? 2 : LONGEST_OP));
        cigar_append(&cigar, CIGAR_MATCH, random_between(1, random_below(4) ? LONGEST_OP : 2));
    }
    cigar_append(&cigar, CIGAR_SOFT_CLIP, random_between(0, 2));
    c->count = cigar.count;
    draw_reference(c);
    draw_read(c);
}

static Totals totals_of(const GapCase *c) {
    const Scoring *s = &c->scoring;
    Totals totals = {0};
    for (int32_t i = 0; i < c->count; i++) {
        const uint32_t op = c->ops[i];
        CHECK(op_length(op) > 0 && (i == 0 || op_kind(op) != op_kind(c->ops[i - 1])));
        if (is_gap(op)) {
            CHECK(i > 0 && i + 1 < c->count && op_kind(c->ops[i - 1]) == CIGAR_MATCH &&
                  op_kind(c->ops[i + 1]) == CIGAR_MATCH);
            const int32_t charged =
                s->long_gap.extend > 0 ? min32(op_length(op), LONGEST_CHARGED_GAP) : op_length(op);
            totals.score -= gap_cost(s, op_kind(op), charged);
        }
        for (int32_t j = 0; op_kind(op) == CIGAR_MATCH && j < op_length(op); j++) {
            const char a = c->read[totals.read_bases + j],
                       b = c->reference[c->start + totals.reference_bases + j];
            totals.score += a == 'N' || b == 'N' ? -1 : a == b ? s->match : -s->mismatch;
        }
        totals.read_bases += query_bases_in(op);
        totals.reference_bases += target_bases_in(op);
    }
    return totals;
}

static int32_t place_gaps_of(GapCase *c) {
    enum { WORDS = MOST_BASES / BASES_PER_WORD + 2 };
    uint64_t read[WORDS], reference[WORDS];
    pack_letters(c->read, MOST_BASES, 0, read);
    pack_letters(c->reference, MOST_BASES, CODE_N, reference);
    Cigar cigar = {{c->ops, (size_t)c->count}, c->count};
    const int32_t gain =
        place_gaps(&(AlignedSequences){&c->scoring, {read, WORDS}, {reference, WORDS}}, &cigar, c->start);
    c->count = cigar.count;
    return gain;
}

static void placing_gaps_keeps_the_lengths_and_returns_its_gain(void) {
    int improved = 0, merged = 0;
    for (int i = 0; i < case_count(4000); i++) {
        GapCase c;
        draw_gap_case(&c, random_between(0, MOST_GAPS));
        const Totals before = totals_of(&c);
        const int32_t count = c.count, gain = place_gaps_of(&c);
        const Totals after = totals_of(&c);
        CHECK_EQUAL(after.read_bases, before.read_bases);
        CHECK_EQUAL(after.reference_bases, before.reference_bases);
        CHECK_EQUAL(gain, after.score - before.score);
        CHECK(gain >= 0);
        improved += gain > 0;
        merged += c.count < count;
    }
    CHECK(improved > 0 && merged > 0);
}

static void a_single_gap_once_placed_stays(void) {
    for (int i = 0; i < case_count(4000); i++) {
        GapCase c;
        draw_gap_case(&c, 1);
        place_gaps_of(&c);
        const GapCase placed = c;
        CHECK_EQUAL(place_gaps_of(&c), 0);
        CHECK(c.count == placed.count && memcmp(c.ops, placed.ops, (size_t)c.count * sizeof *c.ops) == 0);
    }
}

static const Test TESTS[] = {
    TEST(placing_gaps_keeps_the_lengths_and_returns_its_gain), TEST(a_single_gap_once_placed_stays), {0}};
REGISTER_TESTS(TESTS)
