/* Seeding and ungapped extension, against scans of the letters and against planted loci. */
#include "kernels/map/seed/seed.h"

#include <string.h>

#include "map_fixture.h"

static Reads reads;

/* A sample needs a word of bases after it, so there is none at the very end of a contig. */
static uint32_t samples_matching(const Fixture *fixture, const char *seed, int32_t length) {
    const int32_t stride = fixture->worker.mapper.index.stride;
    uint32_t count = 0, first_four;
    memcpy(&first_four, seed, sizeof first_four);
    for (int c = 0; c < CONTIGS; c++) {
        CHECK_EQUAL(fixture->starts[c] % stride, 0);
        for (int32_t at = 0; at + max32(length, BASES_PER_WORD) <= CONTIG_LENGTH; at += stride) {
            uint32_t four;
            memcpy(&four, fixture->contigs[c] + at, sizeof four);
            count += four == first_four && memcmp(fixture->contigs[c] + at, seed, (size_t)length) == 0;
        }
    }
    return count;
}

/* A full hit matches for `longest` bases, unless the key or the read ends first. */
static void check_seed(const Fixture *fixture, const char *strand, SeedNote seed, int32_t longest) {
    const Index *index = &fixture->worker.mapper.index;
    const int32_t full = min32(min32(longest, key_length(index)), READ_LENGTH - seed.position);
    CHECK_EQUAL(index->prefix_bits % 2, 0); /* or the key would end in half a base */
    CHECK_EQUAL(seed.full_hits, samples_matching(fixture, strand + seed.position, full));
    CHECK_EQUAL(seed.full_hits + seed.partial_hits,
                samples_matching(fixture, strand + seed.position, index->seed_length));
}

/* The filter's seeds are noted before its verdict. A seed without hits has no note. */
static void check_seeds(Fixture *fixture, size_t read) {
    const Index *index = &fixture->worker.mapper.index;
    const Explanation explanation = explain_read(fixture, &reads, read);
    const Note *filter = note_of(explanation, NOTE_FILTER, 0);
    const int32_t filter_length = end_to_end(index, (Seeds){.read_length = READ_LENGTH}).longest;
    CHECK(!filter->filter.settled);
    for (int reverse = 0; reverse < 2; reverse++) {
        char strand[READ_LENGTH];
        SeedNote seeds[READ_LENGTH];
        copy_strand(strand, reads.letters + reads.queries[read].first_letter, READ_LENGTH, reverse);
        for (int32_t i = 0; i < READ_LENGTH; i++) seeds[i] = (SeedNote){.position = i};
        for (const Note *note = explanation.notes; note < explanation.notes + explanation.count; note++) {
            if (note->kind != NOTE_SEED || note->seed.reverse != reverse) continue;
            if (note < filter) check_seed(fixture, strand, note->seed, filter_length);
            else seeds[note->seed.position] = note->seed;
        }
        for (int32_t i = 0; i + index->seed_length <= READ_LENGTH; i++)
            check_seed(fixture, strand, seeds[i], READ_LENGTH);
    }
}

/* The families have from one copy to enough for buckets that are searched, not scanned. */
static void seeds_have_the_hits_that_a_scan_finds(void) {
    Fixture *fixture = draw_fixture();
    for (int family = 0, families = case_count(4) + 1; family < families; family++) {
        char read[READ_LENGTH];
        draw_bases(read, READ_LENGTH);
        for (int copy = 0; copy <= 30 * SMALL_BUCKET >> 2 * family; copy++) {
            char *to = fixture->contigs[random_below(CONTIGS)] +
                       random_between(READ_LENGTH, CONTIG_LENGTH - 2 * READ_LENGTH);
            copy_strand(to, read, READ_LENGTH, random_below(2));
            plant_mismatches(to, READ_LENGTH, random_between(7, 10));
        }
        add_read(&reads, read, READ_LENGTH, false);
    }
    index_fixture(fixture);
    for (size_t i = 0; i < reads.count; i++) check_seeds(fixture, i);
}

static void seeding_keeps_to_its_budget_in_a_high_copy_repeat(void) {
    Fixture *fixture = draw_fixture();
    const int32_t length = plant_high_copy_repeat(fixture->contigs[0]);
    index_fixture(fixture);
    for (int i = 0; i < case_count(20); i++) {
        char read[READ_LENGTH];
        memcpy(read, fixture->contigs[0] + random_between(0, length - READ_LENGTH), READ_LENGTH);
        plant_mismatches(read, READ_LENGTH, i % 3);
        add_read(&reads, read, READ_LENGTH, i % 2);
        const Explanation explanation = explain_read(fixture, &reads, reads.count - 1);
        const Note *seeding = note_of(explanation, NOTE_SEEDING, 0);
        uint32_t followed = 0, hits = 0;
        for (const Note *note = note_of(explanation, NOTE_FILTER, 0); note < seeding; note++) {
            if (note->kind != NOTE_SEED) continue;
            CHECK(note->seed.followed <= note->seed.full_hits + note->seed.partial_hits);
            followed += note->seed.followed;
            hits += note->seed.full_hits;
        }
        CHECK(hits > (uint32_t)usual_caps().hits && followed > 0 && followed <= (uint32_t)usual_caps().hits);
        CHECK_EQUAL(seeding->seeding.hits, followed);
        CHECK(seeding->seeding.repetitive_fraction > 0 &&
              seeding->seeding.repetitive_fraction <= FRACTION_ONE);
        CHECK_EQUAL(note_of(explanation, NOTE_CAP, 0)->cap.cap, CAP_SEED_HITS);
    }
}

static bool has_ungapped(Explanation explanation, int64_t diagonal, bool reverse) {
    for (const Note *note = explanation.notes; note < explanation.notes + explanation.count; note++)
        if (note->kind == NOTE_UNGAPPED && note->ungapped.diagonal == diagonal &&
            note->ungapped.reverse == reverse)
            return true;
    return false;
}

/* Each read is random but for one piece of the reference, at any phase of the stride. The first cases put the
 * piece at the read's ends. */
static void seeding_finds_every_match_that_must_hold_a_sample(void) {
    Fixture *fixture = draw_fixture();
    index_fixture(fixture);
    const Index *index = &fixture->worker.mapper.index;
    const int32_t length = index->seed_length + index->stride - 1, last = READ_LENGTH - length;
    for (int i = 0; i < case_count(200); i++) {
        char read[READ_LENGTH];
        const int contig = i % CONTIGS;
        const bool reverse = random_below(2);
        const int32_t in_read = i < 64 ? i % 2 * last : random_between(0, last),
                      in_contig = random_between(READ_LENGTH, CONTIG_LENGTH - 2 * READ_LENGTH);
        for (int32_t j = 0; j < READ_LENGTH; j++)
            read[j] = another_base(fixture->contigs[contig][in_contig - in_read + j]);
        memcpy(read + in_read, fixture->contigs[contig] + in_contig, (size_t)length);
        add_read(&reads, read, READ_LENGTH, reverse);
        const Explanation explanation = explain_read(fixture, &reads, reads.count - 1);
        CHECK_EQUAL(note_of(explanation, NOTE_SEEDING, 0)->seeding.occurrence_cap,
                    (uint32_t)usual_caps().hits);
        CHECK(count_notes(explanation, NOTE_UNGAPPED) < (size_t)usual_caps().ungapped);
        CHECK(has_ungapped(explanation, fixture->starts[contig] + in_contig - in_read, reverse));
    }
}

/* Good and poor copies take turns, and the good ones just fill the list. */
static void shortlist_keeps_the_best_loci_in_order(void) {
    enum { SPACING = READ_LENGTH + 1 };
    Fixture *fixture = draw_fixture();
    char read[READ_LENGTH];
    draw_bases(read, READ_LENGTH);
    for (int copy = 0; copy < 2 * usual_caps().ungapped; copy++) {
        char *to = fixture->contigs[1] + (copy + 1) * SPACING;
        copy_strand(to, read, READ_LENGTH, copy % 3 == 0);
        plant_mismatches(to, READ_LENGTH, copy % 2 ? 2 : 1);
    }
    index_fixture(fixture);
    for (int reverse = 0; reverse < 2; reverse++) {
        add_read(&reads, read, READ_LENGTH, reverse);
        const Explanation explanation = explain_read(fixture, &reads, reads.count - 1);
        CHECK_EQUAL(count_notes(explanation, NOTE_UNGAPPED), usual_caps().ungapped);
        for (int copy = 0; copy < 2 * usual_caps().ungapped; copy += 2) {
            const Ungapped kept = note_of(explanation, NOTE_UNGAPPED, (size_t)copy / 2)->ungapped;
            CHECK_EQUAL(kept.diagonal, fixture->starts[1] + (copy + 1) * SPACING);
            CHECK_EQUAL(kept.reverse, (copy % 3 == 0) != reverse);
        }
    }
}

/* A read against one diagonal, with random scores, all in host memory. */
typedef struct {
    Mapper mapper;
    Sequence read;
    int32_t diagonal;
    bool matches[READ_LENGTH];
    uint64_t read_words[READ_LENGTH / BASES_PER_WORD + 2],
        reference_words[2 * READ_LENGTH / BASES_PER_WORD + 2];
} DiagonalCase;

/* The read has an exact match of a word, as it would around a seed hit. */
static void draw_diagonal(DiagonalCase *c) {
    char reference[2 * READ_LENGTH], read[READ_LENGTH];
    const int32_t length = random_between(BASES_PER_WORD, READ_LENGTH), percent = random_between(0, 40),
                  seed = random_between(0, length - BASES_PER_WORD);
    c->diagonal = random_between(0, 4 * BASES_PER_WORD);
    draw_bases(reference, 2 * READ_LENGTH);
    for (int32_t i = 0; i < length; i++) {
        c->matches[i] = (i >= seed && i < seed + BASES_PER_WORD) || random_between(0, 99) >= percent;
        read[i] =
            (char)(c->matches[i] ? reference[c->diagonal + i] : another_base(reference[c->diagonal + i]));
    }
    pack_letters(read, length, 0, c->read_words);
    pack_letters(reference, 2 * READ_LENGTH, CODE_N, c->reference_words);
    c->read = (Sequence){{c->read_words, (size_t)words_for(length)}, length};
    c->mapper = mapper_for(&(MapOptions){0});
    c->mapper.reference.bases = (U64Span){c->reference_words, (size_t)words_for(2 * READ_LENGTH)};
    Scoring *s = &c->mapper.scoring;
    s->match = random_between(1, 3);
    s->mismatch = random_between(1, 8);
    s->start_bonus = random_between(0, 12);
    s->end_bonus = random_between(0, 12);
}

static int32_t score_of_base(const DiagonalCase *c, int32_t i) {
    return c->matches[i] ? c->mapper.scoring.match : -c->mapper.scoring.mismatch;
}

/* Tries every start and end. */
static int32_t best_on_diagonal(const DiagonalCase *c, int32_t left_clip, int32_t right_clip) {
    int32_t best = INT32_MIN;
    for (int32_t start = 0; start < c->read.length; start++)
        for (int32_t last = start, score = start > 0 ? -left_clip : 0; last < c->read.length; last++) {
            score += score_of_base(c, last);
            best = max32(best, score - (last + 1 < c->read.length ? right_clip : 0));
        }
    return best;
}

static void ungapped_extension_equals_brute_force(void) {
    for (int i = 0; i < case_count(2000); i++) {
        DiagonalCase c;
        draw_diagonal(&c);
        const Scoring *s = &c.mapper.scoring;
        const bool reverse = i % 2;
        const int32_t left_clip = min32(reverse ? s->end_bonus : s->start_bonus, cheapest_gap(s)),
                      right_clip = min32(reverse ? s->start_bonus : s->end_bonus, cheapest_gap(s));
        const Ungapped found = extend_ungapped(&c.mapper, c.read, c.diagonal, reverse);
        CHECK(found.diagonal == c.diagonal && found.reverse == reverse);
        CHECK(0 <= found.start && found.start <= found.pivot && found.pivot < found.end &&
              found.end <= c.read.length && c.matches[found.pivot]);
        int32_t score = 0;
        for (int32_t at = found.start; at < found.end; at++) score += score_of_base(&c, at);
        CHECK_EQUAL(found.score, score);
        CHECK_EQUAL(score - (found.start > 0 ? left_clip : 0) - (found.end < c.read.length ? right_clip : 0),
                    best_on_diagonal(&c, left_clip, right_clip));
    }
}

/* The estimate knows no clip penalties. It may miss only what lies strictly inside a word. */
static void diagonal_estimate_lies_between_the_longest_match_and_the_best_score(void) {
    for (int i = 0; i < case_count(2000); i++) {
        DiagonalCase c;
        draw_diagonal(&c);
        int32_t longest = 0;
        for (int32_t at = 0, matches = 0; at < c.read.length; at++) {
            matches = c.matches[at] ? matches + 1 : 0;
            longest = max32(longest, matches);
        }
        const int32_t estimate = estimate_diagonal(&c.mapper, c.read, c.diagonal);
        CHECK(estimate >= c.mapper.scoring.match * longest);
        CHECK(estimate <= best_on_diagonal(&c, 0, 0));
    }
}

static const Test TESTS[] = {TEST(seeds_have_the_hits_that_a_scan_finds),
                             TEST(seeding_keeps_to_its_budget_in_a_high_copy_repeat),
                             TEST(seeding_finds_every_match_that_must_hold_a_sample),
                             TEST(shortlist_keeps_the_best_loci_in_order),
                             TEST(ungapped_extension_equals_brute_force),
                             TEST(diagonal_estimate_lies_between_the_longest_match_and_the_best_score),
                             {0}};
REGISTER_TESTS(TESTS)
