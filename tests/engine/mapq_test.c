/* The properties that any formula for MAPQ should have, on planted repeats and on the formula's own terms. */
#include "kernels/map/select/mapq.h"

#include <math.h>

#include "map_fixture.h"

enum {
    LONG_LENGTH = 1000,
    SPACER = 101, /* between planted copies; it is odd, so that they take every phase of the index's stride */
};

/* Reads come from contig 0, and their copies go to the others, one after another. */
static Reads reads;
static int32_t used[CONTIGS];

static char *take_locus(Fixture *fixture, int contig, int32_t length) {
    used[contig] += SPACER + length;
    CHECK(used[contig] <= CONTIG_LENGTH);
    return fixture->contigs[contig] + used[contig] - length;
}

/* Returns the letters of a new locus on contig 0, whose copies on contig 1 each have so many mismatches. */
static const char *plant_repeat(Fixture *fixture, int32_t length, int copies, int32_t mismatches) {
    const char *source = take_locus(fixture, 0, length);
    for (int i = 0; i < copies; i++) {
        char *copy = take_locus(fixture, 1, length);
        copy_strand(copy, source, length, random_below(2));
        plant_mismatches(copy, length, mismatches);
    }
    return source;
}

static void add_repeat_read(Fixture *fixture, int32_t length, int copies, int32_t mismatches) {
    const char *source = plant_repeat(fixture, length, copies, mismatches);
    add_read(&reads, source, length, random_below(2));
}

static const Mapping *index_and_map(Fixture *fixture) {
    index_fixture(fixture);
    const Mapping *primaries = map_reads(fixture, &reads).mappings;
    for (size_t i = 0; i < reads.count; i++) CHECK(is_mapped(&primaries[i]));
    return primaries;
}

static void unique_reads_have_the_highest_mapq(void) {
    Fixture *fixture = draw_fixture();
    for (int i = 0; i <= case_count(40); i++)
        add_repeat_read(fixture, i % 2 ? LONG_LENGTH : READ_LENGTH, 0, 0);
    const Mapping *primaries = index_and_map(fixture);
    for (size_t i = 0; i < reads.count; i++) CHECK_EQUAL(primaries[i].mapq, MAX_MAPQ);
}

static void exact_ties_have_mapq_zero(void) {
    Fixture *fixture = draw_fixture();
    add_repeat_read(fixture, READ_LENGTH, usual_caps().ungapped + RESCUED_CANDIDATES + 1, 0);
    for (int i = 0; i <= case_count(15); i++)
        add_repeat_read(fixture, i % 2 ? LONG_LENGTH : READ_LENGTH, 1 + i / 2 % 5, 0);
    const Mapping *primaries = index_and_map(fixture);
    for (size_t i = 0; i < reads.count; i++) {
        CHECK_EQUAL(primaries[i].mapq, 0);
        CHECK_EQUAL(primaries[i].suboptimal_score, primaries[i].score);
    }
}

static void check_mapq_rises_with_the_lead(int32_t length) {
    static const int32_t LEADS[] = {1, 2, 3, 4, 6, 20}; /* in mismatches */
    Fixture *fixture = draw_fixture();
    for (size_t i = 0; i < sizeof LEADS / sizeof *LEADS; i++) add_repeat_read(fixture, length, 1, LEADS[i]);
    const Mapping *primaries = index_and_map(fixture);
    CHECK(primaries[0].mapq > 0 && primaries[0].mapq < primaries[1].mapq);
    for (size_t i = 0; i < reads.count; i++)
        CHECK(primaries[i].contig == 0 && (i == 0 || primaries[i].mapq >= primaries[i - 1].mapq));
    CHECK_EQUAL(primaries[reads.count - 1].mapq, MAX_MAPQ);
}

static void short_read_mapq_rises_with_the_lead(void) { check_mapq_rises_with_the_lead(READ_LENGTH); }
static void long_read_mapq_rises_with_the_lead(void) { check_mapq_rises_with_the_lead(LONG_LENGTH); }

static void mapq_falls_with_more_near_equal_copies(void) {
    Fixture *fixture = draw_fixture();
    for (int copies = 1; copies < usual_caps().ungapped; copies *= 2)
        add_repeat_read(fixture, READ_LENGTH, copies, 1);
    const Mapping *primaries = index_and_map(fixture);
    for (size_t i = 0; i < reads.count; i++)
        CHECK(primaries[i].contig == 0 && (i == 0 || primaries[i].mapq <= primaries[i - 1].mapq));
    CHECK(primaries[reads.count - 1].mapq < primaries[0].mapq);
}

/* The read lies in a high-copy repeat, but for the bases at its end that tell where. */
static void mapq_is_told_of_repetitive_seeds(void) {
    enum { UNIQUE_BASES = 30 };
    Fixture *fixture = draw_fixture();
    const int32_t start = plant_high_copy_repeat(fixture->contigs[0]) + UNIQUE_BASES - READ_LENGTH;
    add_read(&reads, fixture->contigs[0] + start, READ_LENGTH, false);
    add_read(&reads, fixture->contigs[1], READ_LENGTH, false);
    CHECK_EQUAL(index_and_map(fixture)->start, start);
    CHECK(note_of(explain_read(fixture, &reads, 0), NOTE_MAPQ, 0)->mapq.repetitive_fraction > 0);
    CHECK_EQUAL(note_of(explain_read(fixture, &reads, 1), NOTE_MAPQ, 0)->mapq.repetitive_fraction, 0);
}

/* Each repeat read is mapped alone, and then as the first or the second mate of a unique read. */
static void a_unique_mate_lifts_a_repeat_read(void) {
    enum { COPIES = 3, SURE = MAX_MAPQ / 2 };
    Fixture *fixture = draw_fixture();
    const int32_t flank = DEFAULT_INSERT_SIZE.mean - READ_LENGTH, cases = case_count(12) + 1;
    for (int i = 0; i < cases; i++) {
        const char *repeat = plant_repeat(fixture, READ_LENGTH, COPIES, 0);
        take_locus(fixture, 0, flank);
        add_read(&reads, repeat, READ_LENGTH, false);
        for (int mate = 0; mate < 2; mate++) {
            const bool unique = mate != i % 2;
            add_read(&reads, unique ? repeat + flank : repeat, READ_LENGTH, unique);
        }
        pair_last_reads(&reads);
    }
    const Mapping *primaries = index_and_map(fixture);
    for (int i = 0; i < cases; i++) {
        const Mapping *alone = &primaries[3 * i], *repeat = alone + 1 + i % 2, *unique = alone + 2 - i % 2;
        CHECK_EQUAL(alone->mapq, 0);
        CHECK(repeat->proper_pair && repeat->contig == 0 && repeat->start + flank == unique->start);
        CHECK(repeat->mapq >= SURE);
        CHECK_EQUAL(unique->mapq, MAX_MAPQ);
    }
}

/* The reads come from the ALT contig, which fits half of them better than the primary assembly does. */
static void alt_contigs_take_no_read_and_lower_no_mapq(void) {
    Fixture *fixture = draw_fixture();
    fixture->alts[1] = true;
    for (int i = 0; i < 4 * case_count(4); i++) {
        const int32_t length = i / 2 % 2 ? LONG_LENGTH : READ_LENGTH;
        plant_repeat(fixture, length, 1, i % 2);
        add_read(&reads, fixture->contigs[1] + used[1] - length, length, false);
    }
    const Mapping *primaries = index_and_map(fixture);
    for (size_t i = 0; i < reads.count; i++) {
        CHECK_EQUAL(primaries[i].contig, 0);
        CHECK_EQUAL(primaries[i].mapq, MAX_MAPQ);
        if (i % 2) CHECK(primaries[i].next && primaries[primaries[i].next].role == ROLE_BETTER_ALT);
    }
}

static void mapq_is_monotone_in_each_term(void) {
    const Mapper mapper = mapper_for(&(MapOptions){0});
    const Scoring *s = &mapper.scoring, *long_scoring = &mapper.long_scoring;
    for (int i = 0; i < case_count(20000); i++) {
        const int32_t lead = random_between(-2 * POINT, 40 * POINT),
                      count = random_between(1, MAX_CANDIDATES), excess = random_between(-25, 100),
                      repetitive = random_between(0, FRACTION_ONE), limit = random_between(0, MAX_MAPQ);
        const Suboptimal drawn = {.lead = lead, .count = count},
                         further_behind = {.lead = lead + random_between(1, 2 * POINT), .count = count},
                         fewer = {.lead = lead, .count = random_between(1, count)};
        const int32_t mapq = short_read_mapq(s, drawn, excess, repetitive);
        CHECK(mapq >= 0 && mapq <= (lead > 0 ? MAX_MAPQ : 0));
        CHECK(short_read_mapq(s, further_behind, excess, repetitive) >= mapq);
        CHECK(short_read_mapq(s, fewer, excess, repetitive) >= mapq);
        CHECK(short_read_mapq(s, drawn, random_between(-25, excess), repetitive) >= mapq);
        CHECK(short_read_mapq(s, drawn, excess, random_between(0, repetitive)) >= mapq);

        const int32_t long_mapq = long_read_mapq(long_scoring, drawn, limit);
        CHECK(long_mapq >= 0 && long_mapq <= (lead > 0 ? limit : 0));
        CHECK(long_read_mapq(long_scoring, further_behind, limit) >= long_mapq);
        CHECK(long_read_mapq(long_scoring, fewer, limit) >= long_mapq);
    }
}

static void mapq_falls_with_repetitive_seeds(void) {
    const Scoring s = mapper_for(&(MapOptions){0}).scoring;
    const Suboptimal one_mismatch_behind = {.lead = POINT * (s.match + s.mismatch), .count = 1};
    CHECK(short_read_mapq(&s, one_mismatch_behind, 0, FRACTION_ONE / 2) <
          short_read_mapq(&s, one_mismatch_behind, 0, 0));
}

/* 81 bases with nine mismatches and 19 clipped, 17 points ahead: a read of another copy of a repeat. */
static void a_poor_alignment_needs_a_long_lead(void) {
    const Scoring s = mapper_for(&(MapOptions){0}).scoring;
    const Candidate poor = {.end = 81, .score = 36}, good = {.end = 100, .score = 90};
    const Suboptimal close = {.lead = POINT * 17, .count = 1};
    CHECK(short_read_mapq(&s, close, excess_loss(&s, &poor, 100), 0) < MAX_MAPQ / 2);
    CHECK_EQUAL(short_read_mapq(&s, close, excess_loss(&s, &good, 100), 0), MAX_MAPQ);
}

static void decibels_are_within_3_of_the_logarithm(void) {
    CHECK(decibels(0) == 0 && decibels(1) == 0);
    for (int32_t n = 2; n < 1 << 20; n += 1 + n / 1000)
        CHECK(fabs(decibels(n) - 10 * log10(n)) <= 3 && decibels(n) >= decibels(n - 1));
}

static const Test TESTS[] = {TEST(unique_reads_have_the_highest_mapq),
                             TEST(exact_ties_have_mapq_zero),
                             TEST(short_read_mapq_rises_with_the_lead),
                             TEST(long_read_mapq_rises_with_the_lead),
                             TEST(mapq_falls_with_more_near_equal_copies),
                             TEST(mapq_is_told_of_repetitive_seeds),
                             TEST(a_unique_mate_lifts_a_repeat_read),
                             TEST(alt_contigs_take_no_read_and_lower_no_mapq),
                             TEST(mapq_is_monotone_in_each_term),
                             TEST(mapq_falls_with_repetitive_seeds),
                             TEST(a_poor_alignment_needs_a_long_lead),
                             TEST(decibels_are_within_3_of_the_logarithm),
                             {0}};
REGISTER_TESTS(TESTS)
