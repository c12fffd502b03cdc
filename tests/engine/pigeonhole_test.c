/* The pigeonhole filter's bound, against copies that are built to escape its seeds cheaply. */
#include "kernels/map/seed/pigeonhole.h"

#include <string.h>

#include "map_fixture.h"

enum { SHORTEST = 50, LONGEST = 151, LENGTHS = LONGEST - SHORTEST + 1, MOST_EDIT = 3 };

/* bwa's scores, and then scores under which mismatches, insertions, deletions or clips are the cheapest. */
static const ScoreOptions SCORES[] = {
    {.match = {0}},
    {.match = {1, {2, 2}}, .mismatch = {1, {1, 1}}},
    {.mismatch = {1, {9, 9}}, .open = {2, {12, 1}}, .clip = {1, {20, 20}}},
    {.mismatch = {1, {9, 9}}, .open = {2, {1, 12}}, .clip = {1, {20, 20}}},
    {.clip = {2, {0, 2}}},
    {.mismatch = {1, {40, 40}}, .open = {1, {40, 40}}, .clip = {2, {30, 1}}},
};
enum { SCORINGS = sizeof SCORES / sizeof *SCORES };

/* A read that is being made from a copy in the reference, along the reference's strand. */
typedef struct {
    const Scoring *scoring;
    const char *copy; /* its next base */
    char letters[LONGEST];
    int32_t length;
    int32_t loss; /* of the planted alignment, so the best one loses no more */
} EditedRead;

static void match_up_to(EditedRead *read, int32_t end) {
    while (read->length < end) read->letters[read->length++] = *read->copy++;
}

static void clip_up_to(EditedRead *read, int32_t end, int32_t penalty) {
    read->loss += read->scoring->match * (end - read->length) + penalty;
    while (read->length < end) read->letters[read->length++] = another_base(*read->copy++);
}

static void add_edit(EditedRead *read, char kind) {
    const Scoring *s = read->scoring;
    const int32_t bases = random_between(1, MOST_EDIT);
    if (kind == 'D') {
        read->copy += bases;
        read->loss += cost_of(s->deletion, bases);
    } else if (kind == 'I') {
        draw_bases(read->letters + read->length, bases);
        read->length += bases;
        read->loss += cost_of(s->insertion, bases) + s->match * bases;
    } else {
        const char base = another_base(*read->copy++);
        read->letters[read->length++] = (char)(kind == 'N' ? 'N' : base);
        read->loss += s->match + (kind == 'N' ? UNKNOWN_PENALTY : s->mismatch);
    }
}

/* Each part gets an edit, except that one near the border of two parts is left to spoil both. */
static void edit_every_part(EditedRead *read, int32_t length, int32_t parts, int32_t part) {
    static const char *const KINDS[] = {"X", "I", "D", "XID", "XXXIDN"};
    const char *kinds = KINDS[random_below(5)];
    const bool clips_end = random_below(4) == 0;
    int32_t i = 0;
    if (random_below(4) == 0) {
        i = random_between(1, 2);
        clip_up_to(read, (i - 1) * part + random_between(1, MOST_EDIT), read->scoring->start_bonus);
    }
    for (; i < parts - clips_end; i++) {
        const bool on_border = i + 1 < parts && random_below(3) == 0;
        const int32_t at = on_border ? ++i * part + random_between(-MOST_EDIT, MOST_EDIT)
                                     : i * part + random_between(MOST_EDIT, part - MOST_EDIT - 1);
        match_up_to(read, at);
        add_edit(read, kinds[random_below((uint32_t)strlen(kinds))]);
    }
    match_up_to(read, clips_end ? parts * part - random_between(1, MOST_EDIT) : length);
    if (read->length < length) clip_up_to(read, length, read->scoring->end_bonus);
}

static bool filter_has_full_hit(Explanation explanation) {
    for (const Note *note = explanation.notes; note->kind != NOTE_FILTER; note++)
        if (note->kind == NOTE_SEED && note->seed.full_hits > 0 && note->seed.followed > 0) return true;
    return false;
}

/* The read has no better locus, so that any full hit is the copy's. */
static void a_copy_that_the_filter_misses_loses_at_least_its_bound(void) {
    static Reads reads;
    Fixture *fixture = draw_fixture();
    index_fixture(fixture);
    const bool brief = case_count(8) == 1; /* every lane is a fiber */
    const int cases = SCORINGS * (brief ? 1 : LENGTHS * case_count(8));
    int missed = 0, at_the_bound = 0;
    for (int i = 0; i < cases; i++) {
        const int32_t length = SHORTEST + i / SCORINGS % LENGTHS;
        const bool reverse = random_below(2);
        use_options(fixture, (MapOptions){.scores = SCORES[i % SCORINGS]});
        const Mapper *mapper = &fixture->worker.mapper;
        const Scoring scoring = oriented(mapper->scoring, reverse);
        const Seeds seeds = end_to_end(&mapper->index, (Seeds){.read_length = length});
        EditedRead read = {.scoring = &scoring,
                           .copy = fixture->contigs[0] + random_between(0, CONTIG_LENGTH - 2 * LONGEST)};
        edit_every_part(&read, length, seeds.per_strand / mapper->index.stride,
                        seeds.skipped + mapper->index.stride);
        CHECK_EQUAL(read.length, length);
        reads.count = reads.size = 0;
        add_read(&reads, read.letters, length, reverse);

        const Explanation explanation = explain_read(fixture, &reads, 0);
        const int32_t bound = note_of(explanation, NOTE_FILTER, 0)->filter.unseen_loss;
        if (filter_has_full_hit(explanation)) continue;
        fail(&test_error, STATUS_OK, "scores %d, read %.*s, loss %d, bound %d", i % SCORINGS, length,
             reads.letters, read.loss, bound);
        CHECK(read.loss >= bound);
        missed++;
        at_the_bound += read.loss == bound;
    }
    CHECK(brief || (missed > cases / 8 && at_the_bound > 0));
}

static const Test TESTS[] = {TEST(a_copy_that_the_filter_misses_loses_at_least_its_bound), {0}};
REGISTER_TESTS(TESTS)
