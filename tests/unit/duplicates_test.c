/* Tests the clusters of UMIs and the chains of optical duplicates against comparing every pair, and a huge
 * locus. */
#include "check.h"
#include "sort/locus.h"
#include "sort/optical.h"
#include "sort/umi_clusters.h"

enum { MOST_UMIS = 400, MOST_PAIRS = 60 };

typedef struct {
    char letters[MOST_UMIS][LONGEST_UMI];
    UmiNode nodes[MOST_UMIS];
    int count, length, edits;
    int molecules[MOST_UMIS]; /* as they should be */
} UmiCase;

static int differing_letters(const UmiCase *trial, int a, int b) {
    int count = 0;
    for (int i = 0; i < trial->length; i++) count += trial->letters[a][i] != trial->letters[b][i];
    return count;
}

/* Most UMIs are a few errors away from an earlier one. */
static void draw_umis(UmiCase *trial) {
    trial->length = 3 + (int)random_below(LONGEST_UMI - 2);
    trial->edits = (int)random_below(MOST_UMI_EDITS + 1);
    trial->count = 0;
    for (uint32_t draws = 1 + random_below(MOST_UMIS); draws > 0; draws--) {
        const int own = trial->count;
        char *letters = trial->letters[own];
        for (int i = 0; i < trial->length; i++) letters[i] = "ACGT"[random_below(4)];
        if (own > 0 && random_below(4) > 0)
            memcpy(letters, trial->letters[random_below((uint32_t)own)], LONGEST_UMI);
        for (uint32_t errors = 1 + random_below(3); errors > 0; errors--)
            letters[random_below((uint32_t)trial->length)] = "ACGTN"[random_below(5)];
        bool is_new = true;
        for (int other = 0; other < own; other++) is_new &= differing_letters(trial, own, other) > 0;
        trial->nodes[own].reads = 1 + random_below(1U << random_below(6));
        CHECK_EQUAL(parse_umi(view_of((Text){letters, (size_t)trial->length}), &trial->nodes[own].umi),
                    trial->length);
        trial->count += is_new;
    }
}

static void grow_molecule(UmiCase *trial, int first) {
    trial->molecules[first] = first;
    for (bool grew = true; grew;) {
        grew = false;
        for (int a = 0; a < trial->count; a++)
            for (int b = 0; trial->molecules[a] == first && b < trial->count; b++) {
                if (trial->molecules[b] >= 0 || trial->nodes[a].reads < 2 * trial->nodes[b].reads - 1 ||
                    differing_letters(trial, a, b) > trial->edits)
                    continue;
                trial->molecules[b] = first;
                grew = true;
            }
    }
}

static void umi_clusters_are_the_directional_rules(void) {
    static UmiCase trial;
    Buffer scratch = {0};
    for (int cases = case_count(200); cases > 0; cases--) {
        draw_umis(&trial);
        for (int i = 0; i < trial.count; i++) trial.molecules[i] = -1;
        for (uint32_t reads = 32; reads > 0; reads--)
            for (int i = 0; i < trial.count; i++)
                if (trial.nodes[i].reads == reads && trial.molecules[i] < 0) grow_molecule(&trial, i);
        CHECK(cluster_umis(trial.nodes, (size_t)trial.count, trial.edits, &scratch, &test_error));
        for (int i = 0; i < trial.count; i++) CHECK_EQUAL(trial.nodes[i].molecule, trial.molecules[i]);
    }
    buffer_free(&scratch);
}

static bool are_close(const Signature *a, const Signature *b, int distance) {
    const Location own = location_in_key(&a->key), other = location_in_key(&b->key);
    return own.tile != NO_TILE && own.tile == other.tile && a->details.read_group == b->details.read_group &&
           a->details.reverse == b->details.reverse && abs64(own.x - other.x) <= distance &&
           abs64(own.y - other.y) <= distance;
}

static uint64_t optical_by_all_pairs(SignatureView set, int distance) {
    size_t chains[MOST_PAIRS];
    uint64_t optical = 0;
    for (size_t a = 0; a < set.length; a++) {
        chains[a] = a;
        for (size_t b = 0; b < a; b++) {
            const size_t joined = chains[b];
            if (joined == a || !are_close(&set.items[a], &set.items[b], distance)) continue;
            for (size_t i = 0; i < a; i++) chains[i] = chains[i] == joined ? a : chains[i];
            optical++;
        }
    }
    return optical;
}

static void optical_duplicates_are_all_but_one_of_each_chain(void) {
    Signature pairs[MOST_PAIRS];
    Buffer scratch = {0};
    for (int cases = case_count(2000); cases > 0; cases--) {
        const SignatureView set = {pairs, 2 + random_below(MOST_PAIRS - 1)};
        const uint32_t width = 1 + random_below(30);
        const int distance = (int)random_below(5);
        for (size_t i = 0; i < set.length; i++) {
            Location location = {.tile = (int16_t)((int)random_below(3) - 1)};
            location.x = (int16_t)((int)random_below(width) - 5);
            location.y = (int16_t)((int)random_below(width) - 5);
            pairs[i] =
                (Signature){.key = signature_key((ReadEnd){1, 0, 0}, (ReadEnd){2, 0, 0}, location, i, false)};
            pairs[i].details.read_group = random_below(8) == 0;
            pairs[i].details.reverse = random_below(8) == 0;
        }
        uint64_t optical = 0;
        CHECK(count_optical(set, distance, &scratch, &optical, &test_error));
        CHECK_EQUAL(optical, optical_by_all_pairs(set, distance));
    }
    buffer_free(&scratch);
}

/* A marker, a huge set of pairs, a small one, and unpaired reads come in parts. All but two are duplicates.
 */
static void a_locus_in_parts_is_judged_in_bounded_memory(void) {
    enum {
        HUGE_SET = 2 * LARGEST_OPTICAL_SET,
        SMALL_SET = 3,
        ALL = 1 + HUGE_SET + 2 * SMALL_SET,
        PART = 150001
    };
    static Signature held[LARGEST_OPTICAL_SET + PART + 2];
    static _Atomic uint32_t marks[ALL / 32 + 1];
    LocusJudge judge = {.rules = &(DuplicateRules){.libraries = 1}, .marks = marks};
    Locus locus = {{held, 0}, 0};
    CHECK(duplicate_metrics_start(&judge.metrics, 1, &test_error));
    for (uint64_t i = 0; i < ALL; i++) {
        const uint64_t other_end = i == 0                      ? MARKER
                                   : i <= HUGE_SET             ? 5
                                   : i <= HUGE_SET + SMALL_SET ? 6
                                                               : UNPAIRED;
        CHECK(locus.signatures.length < sizeof held / sizeof *held);
        held[locus.signatures.length++] = (Signature){.key = {{0, 1, other_end, 0, 2 * i}}};
        if (i % PART == 0 || i > HUGE_SET) CHECK(shorten_locus(&judge, &locus, &test_error));
    }
    CHECK(judge_locus(&judge, locus, &test_error));
    for (uint32_t i = 1; i < ALL; i++) CHECK_EQUAL(marks[i / 32] >> i % 32 & 1, i != 1 && i != HUGE_SET + 1);
    CHECK_EQUAL(judge.metrics.libraries[0].duplicate_pairs, HUGE_SET + SMALL_SET - 2);
    CHECK_EQUAL(judge.metrics.libraries[0].duplicate_unpaired_reads, SMALL_SET);
    Buffer sizes = {0};
    CHECK(histogram_drain(&judge.metrics.set_sizes[ALL_SETS], &sizes, &test_error));
    const Bins bins = bins_in(&sizes);
    CHECK(bins.length == 2 && bins.items[0].value == SMALL_SET && bins.items[1].value == HUGE_SET);
    buffer_free(&sizes);
    locus_judge_free(&judge);
}

static int64_t location_of_name(const char *name) {
    const Location location = location_in(view_of(text_of(name)));
    return (int64_t)location.tile * 1000000 + (int64_t)location.x * 1000 + location.y;
}

static void locations_are_read_as_picard_reads_them(void) {
    CHECK_EQUAL(location_of_name("m:1:fc:2:1101:20:300"), 1101020300);
    CHECK_EQUAL(location_of_name("m:2:7:20:300#ACGT"), 7020300);
    CHECK_EQUAL(location_of_name("m:2:7:65537:1"), 7001001);
    const int64_t none = location_of_name("read");
    CHECK(none < 0 && location_of_name("m:1:2:7:20:300") == none && location_of_name("m:2:7:x:300") == none &&
          location_of_name("m:2:7:20:") == none);
}

static const Test TESTS[] = {TEST(umi_clusters_are_the_directional_rules),
                             TEST(optical_duplicates_are_all_but_one_of_each_chain),
                             TEST(a_locus_in_parts_is_judged_in_bounded_memory),
                             TEST(locations_are_read_as_picard_reads_them),
                             {0}};
REGISTER_TESTS(TESTS)
