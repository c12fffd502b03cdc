/* The mapping functions of wfagpu.h, on a reference in memory. */
#include <ctype.h>
#include <pthread.h>

#include "device/state.h"
#include "library/handle.h"
#include "tests/engine/map_fixture.h"

enum { LENGTH = 6000, PAIRS = 60, INSERT = 500, THREADS = 3 };

static char letters[2][LENGTH];
static const wfagpu_contig TWO_CONTIGS[] = {{"one", letters[0], LENGTH}, {"two", letters[1], LENGTH}};
static const wfagpu_map_options USUAL = WFAGPU_MAP_OPTIONS_DEFAULT;
static wfagpu_device *device;
static wfagpu_error error;

/* The second contig starts with a copy of the first one's start. */
static wfagpu_reference *open_two_contigs(const wfagpu_map_options *options) {
    wfagpu_reference *reference;
    if (!device) {
        CHECK(wfagpu_device_open(testing_on_gpu() ? 0 : WFAGPU_DEVICE_CPU, &device, &error) == WFAGPU_OK);
        for (int i = 0; i < 2; i++) draw_bases(letters[i], LENGTH);
        memcpy(letters[1], letters[0], READ_LENGTH);
    }
    CHECK(wfagpu_reference_from_contigs(device, options, TWO_CONTIGS, 2, &reference, &error) == WFAGPU_OK);
    return reference;
}

static void close_all(wfagpu_reference *reference) {
    wfagpu_reference_close(reference);
    wfagpu_device_close(device);
}

static wfagpu_read read_of(const char *bases, size_t length) {
    return (wfagpu_read){.bases = bases, .length = length};
}

static bool says(wfagpu_status status, const char *words) {
    return status == WFAGPU_BAD_INPUT && strstr(error.message, words);
}

static void the_library_describes_each_alignment(void) {
    wfagpu_map_options options = USUAL;
    options.eqx = 1;
    wfagpu_reference *reference = open_two_contigs(&options);
    CHECK(strcmp(wfagpu_reference_contig(reference, 1)->name, "two") == 0);
    CHECK(wfagpu_reference_contig(reference, 1)->length == LENGTH && !wfagpu_reference_contig(reference, 2));
    char clipped[READ_LENGTH], absent[READ_LENGTH];
    copy_strand(clipped, letters[1] + 1000, READ_LENGTH, true);
    memset(clipped, 'N', 20);
    clipped[80] = another_base(clipped[80]);
    for (int i = 0; i < READ_LENGTH; i++) clipped[i] = (char)(clipped[i] == 'T' ? 'u' : tolower(clipped[i]));
    draw_bases(absent, READ_LENGTH);
    const wfagpu_read reads[] = {read_of(clipped, READ_LENGTH), read_of(absent, READ_LENGTH),
                                 read_of(NULL, 0), read_of(letters[0], READ_LENGTH)};
    wfagpu_mappings *mappings;
    CHECK(wfagpu_map(reference, &(wfagpu_batch){reads, NULL, 4}, NULL, &mappings, &error) == WFAGPU_OK);
    close_all(reference);

    const wfagpu_mapping *found = wfagpu_mappings_at(mappings, 0, 0);
    CHECK(found->role == WFAGPU_PRIMARY && !found->next && found->mapq == MAX_MAPQ && !found->proper_pair);
    CHECK(found->contig == 1 && found->start == 1000 && found->end == 1130 && found->strand == '-');
    CHECK(found->read_start == 20 && found->read_end == READ_LENGTH && found->transcript_strand == '.');
    CHECK(found->score == 125 && found->edit_distance == 1 && found->cigar_length == 4);
    CHECK(memcmp(found->cigar, (uint32_t[]){69 << 4 | 7, 1 << 4 | 8, 60 << 4 | 7, 20 << 4 | 4}, 16) == 0);
    CHECK(!wfagpu_mappings_at(mappings, 1, 0) && !wfagpu_mappings_at(mappings, 2, 0));
    found = wfagpu_mappings_at(mappings, 3, 0);
    CHECK(found->mapq == 0 && found->next->role == WFAGPU_SECONDARY && found->next->contig != found->contig);
    CHECK(!wfagpu_mappings_at(mappings, 4, 0) && !wfagpu_mappings_at(mappings, 0, 1));
    wfagpu_mappings_free(mappings);
}

static wfagpu_batch draw_pairs(void) {
    static wfagpu_read reads[PAIRS], mates[PAIRS];
    static char reversed[PAIRS][READ_LENGTH];
    for (size_t i = 0; i < PAIRS; i++) {
        const char *fragment = letters[0] + 200 + 80 * i;
        copy_strand(reversed[i], fragment + INSERT - READ_LENGTH, READ_LENGTH, true);
        reads[i] = read_of(fragment, READ_LENGTH);
        mates[i] = read_of(reversed[i], READ_LENGTH);
    }
    return (wfagpu_batch){reads, mates, PAIRS};
}

static void check_pairs(const wfagpu_reference *reference, const wfagpu_batch *pairs,
                        const wfagpu_insert_size *size, bool proper) {
    wfagpu_mappings *mappings;
    CHECK(wfagpu_map(reference, pairs, size, &mappings, NULL) == WFAGPU_OK);
    for (size_t i = 0; i < PAIRS; i++) {
        const wfagpu_mapping *first = wfagpu_mappings_at(mappings, i, 0),
                             *second = wfagpu_mappings_at(mappings, i, 1);
        CHECK_EQUAL(first->start, 200 + 80 * i);
        CHECK_EQUAL(second->end, first->start + INSERT);
        CHECK(first->proper_pair == proper && second->proper_pair == proper);
    }
    wfagpu_mappings_free(mappings);
}

static void the_library_estimates_or_takes_an_insert_size(void) {
    wfagpu_reference *reference = open_two_contigs(&USUAL);
    const wfagpu_batch pairs = draw_pairs();
    wfagpu_insert_size size;
    CHECK(wfagpu_insert_size_estimate(reference, &pairs, &size, &error) == WFAGPU_OK);
    CHECK(size.estimated && size.mean == INSERT);
    const wfagpu_batch few = {pairs.reads, pairs.mates, 5};
    CHECK(wfagpu_insert_size_estimate(reference, &few, &size, &error) == WFAGPU_OK && !size.estimated);
    check_pairs(reference, &pairs, NULL, true);
    check_pairs(reference, &pairs, &(wfagpu_insert_size){250, 20, 1, 350, 0}, false);
    close_all(reference);
}

typedef struct {
    const wfagpu_reference *reference;
    wfagpu_batch pairs;
} Shared;

static void *map_beside_others(void *argument) {
    const Shared *shared = argument;
    wfagpu_reference *own = open_two_contigs(&USUAL);
    check_pairs(shared->reference, &shared->pairs, NULL, true);
    check_pairs(own, &shared->pairs, NULL, true);
    wfagpu_reference_close(own);
    return NULL;
}

static void threads_share_a_reference_and_open_their_own(void) {
    wfagpu_reference *reference = open_two_contigs(&USUAL);
    Shared shared = {reference, draw_pairs()};
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, map_beside_others, &shared) == 0);
    for (int i = 0; i < THREADS; i++) CHECK(pthread_join(threads[i], NULL) == 0);
    close_all(reference);
}

static void a_closed_reference_leaves_nothing_on_the_device(void) {
    wfagpu_reference *reference = open_two_contigs(&USUAL);
    const wfagpu_batch pairs = draw_pairs();
    check_pairs(reference, &pairs, NULL, true);
    wfagpu_reference_close(reference);
    take_back_borrowed(device->set.devices[0]);
    release_spare_slabs(device->set.devices[0], MEMORY_LASTING, 0);
    release_spare_slabs(device->set.devices[0], MEMORY_BORROWED, 0);
    CHECK_EQUAL(device->set.devices[0]->memory, 0);
    close_all(NULL);
}

static void the_library_refuses_a_bad_reference(void) {
    wfagpu_reference *reference = open_two_contigs(&USUAL), *bad;
    wfagpu_map_options options = USUAL;
    const wfagpu_contig contigs[] = {{"good", "ACGT", 4}, {"bad", "AC GT", 5}, {"long", "A", SIZE_MAX}};
    CHECK(says(wfagpu_reference_from_contigs(device, &USUAL, contigs, 2, &bad, &error), "index 1") && !bad);
    CHECK(says(wfagpu_reference_from_contigs(device, &USUAL, contigs + 2, 1, &bad, &error), "split it"));
    CHECK(says(wfagpu_reference_from_contigs(device, &USUAL, NULL, 0, &bad, &error), "empty"));
    CHECK(says(wfagpu_reference_from_contigs(NULL, &USUAL, contigs, 1, &bad, &error), "`device`"));
    CHECK(says(wfagpu_reference_from_contigs(device, NULL, contigs, 1, &bad, &error), "`options`"));
    memset(options.preset, 'x', sizeof options.preset);
    CHECK(says(wfagpu_reference_from_contigs(device, &options, contigs, 1, &bad, &error), "no preset"));
    options.threads = 0;
    CHECK(says(wfagpu_reference_from_contigs(device, &options, contigs, 1, &bad, &error), "`threads`"));
    CHECK(!wfagpu_reference_contig(bad, 0));
    close_all(reference);
}

static void the_library_refuses_bad_reads(void) {
    wfagpu_reference *reference = open_two_contigs(&USUAL);
    wfagpu_mappings *mappings;
    const wfagpu_read good = read_of("ACGT", 4), bad = read_of("AC-T", 4), missing = read_of(NULL, 4),
                      huge = read_of("A", MAX_READ_LENGTH + 1);
    const wfagpu_batch pair = {&good, &good, 1};
    CHECK(says(wfagpu_map(reference, &(wfagpu_batch){&good, &bad, 1}, NULL, &mappings, &error), "mates[0]"));
    CHECK(!mappings && !wfagpu_mappings_at(mappings, 0, 0));
    CHECK(
        says(wfagpu_map(reference, &(wfagpu_batch){&missing, NULL, 1}, NULL, &mappings, &error), "`bases`"));
    CHECK(says(wfagpu_map(reference, &(wfagpu_batch){&huge, NULL, 1}, NULL, &mappings, &error), "over"));
    CHECK(says(wfagpu_map(reference, &pair, &(wfagpu_insert_size){0}, &mappings, &error), "deviation"));
    CHECK(
        says(wfagpu_map(reference, &pair, &(wfagpu_insert_size){9, 1, 1, 5, 0}, &mappings, &error), "mean"));
    CHECK(says(wfagpu_map(NULL, &pair, NULL, &mappings, &error), "`reference`"));
    CHECK(says(wfagpu_map(reference, NULL, NULL, &mappings, &error), "`batch`"));
    CHECK(wfagpu_map(reference, &(wfagpu_batch){0}, NULL, &mappings, &error) == WFAGPU_OK);
    wfagpu_mappings_free(mappings);
    close_all(reference);
}

static const Test TESTS[] = {TEST(the_library_describes_each_alignment),
                             TEST(the_library_estimates_or_takes_an_insert_size),
                             TEST(threads_share_a_reference_and_open_their_own),
                             TEST(a_closed_reference_leaves_nothing_on_the_device),
                             TEST(the_library_refuses_a_bad_reference),
                             TEST(the_library_refuses_bad_reads),
                             {0}};
REGISTER_TESTS(TESTS)
