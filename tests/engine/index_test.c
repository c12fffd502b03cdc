/* The packed reference and its index, against the letters they were made from. */
#include <stdlib.h>
#include <string.h>

#include "engine/map/indexer.h"
#include "tests/unit/check.h"

enum { CONTIGS = 3 };

typedef struct {
    Genome genome;
    char *letters; /* at the positions that they have in the packed reference */
} Fixture;

/* Random bases, with copies of earlier bases, runs of one base and some N. */
static void draw_contig(char *letters, uint32_t length) {
    for (uint32_t i = 0; i < length;) {
        const uint32_t kind = random_below(20), from = random_below(i + 1);
        for (uint32_t n = 0, count = 1 + random_below(kind ? 200 : 5); n < count && i < length; n++, i++)
            letters[i] = (char)(kind == 0                  ? 'N'
                                : kind == 1                ? 'A'
                                : kind < 8 && from + n < i ? letters[from + n]
                                                           : "ACGT"[random_below(4)]);
    }
}

static Fixture load_fixture(uint32_t length) {
    char *contigs = malloc((size_t)CONTIGS * length);
    Fixture fixture;
    CHECK(contigs && genome_start(&fixture.genome, &test_error));
    draw_contig(contigs, CONTIGS * length);
    for (size_t c = 0; c < CONTIGS; c++)
        CHECK(genome_add_contig(&fixture.genome, (Text){contigs + c * length, length}, &test_error));
    CHECK(genome_finish(&fixture.genome, &test_error));
    fixture.letters = memset(malloc((size_t)fixture.genome.length), 'N', (size_t)fixture.genome.length);
    for (size_t c = 0; c < CONTIGS; c++) {
        const Interval contig = contig_interval(&fixture.genome, c);
        CHECK_EQUAL(contig.end - contig.start, length);
        memcpy(fixture.letters + contig.start, contigs + c * length, length);
    }
    free(contigs);
    return fixture;
}

static void free_fixture(Fixture *fixture) {
    genome_free(&fixture->genome);
    free(fixture->letters);
}

static void packed_reference_holds_every_base(void) {
    Fixture fixture = load_fixture(1000003);
    const U64View words = {(uint64_t *)fixture.genome.words.data,
                           fixture.genome.words.size / sizeof(uint64_t)};
    for (int64_t i = 0; i < fixture.genome.length; i++)
        CHECK_EQUAL(letter_of(base_at(words, (uint64_t)i)), fixture.letters[i]);
    free_fixture(&fixture);
}

static void a_contig_must_be_bases(void) {
    Genome genome;
    Error error;
    CHECK(genome_start(&genome, &test_error));
    CHECK(!genome_add_contig(&genome, text_of(""), &error) && error.status == STATUS_BAD_INPUT);
    CHECK(!genome_add_contig(&genome, text_of("ACG-T"), &error) && strstr(error.message, "'-'"));
    CHECK(!genome_finish(&genome, &error) && strstr(error.message, "empty"));
    genome_free(&genome);
}

static bool is_sampled(const Fixture *fixture, int64_t position) {
    return !memchr(fixture->letters + position, 'N', BASES_PER_WORD);
}

static void check_look_up(const Fixture *fixture, const Index *index, int64_t position, int32_t length) {
    const char *seed = fixture->letters + position;
    uint64_t words[4];
    if (memchr(seed, 'N', 32)) return;
    pack_letters(seed, 32, 0, words);
    const uint64_t key = key_of(index, (uint64_t)two_bit_bases(words[0]) << 32 | two_bit_bases(words[1]));
    const EntryRange range =
        search_bucket(index, bucket_of(index, key), tails_sharing(index, key, index->seed_length),
                      tails_sharing(index, key, length))
            .narrow;
    int64_t found = 0, expected = 0;
    for (uint32_t entry = range.first; entry < range.end; entry++) {
        const char *hit = fixture->letters + entry_position(index, entry);
        const bool equal = memcmp(hit, seed, (size_t)length) == 0;
        CHECK(equal || memchr(hit, 'N', (size_t)length));
        found += equal;
    }
    for (int64_t at = 0; at + 32 < fixture->genome.length; at += index->stride)
        expected += memcmp(fixture->letters + at, seed, (size_t)length) == 0 && is_sampled(fixture, at);
    CHECK_EQUAL(found, expected);
}

static void index_finds_what_a_scan_finds(void) {
    Fixture fixture = load_fixture(50000);
    IndexedGenome indexed;
    device_share_memory(test_device(), 2, 0);
    const DeviceSet set = {.devices = {test_device()}, .count = 1, .traits = *device_traits(test_device())};
    CHECK(index_genome(&set, set.traits.workers, &fixture.genome, SAMPLING_USUAL, &indexed, &test_error));
    Index index = indexed.index;
    index.bucket_starts.items = (uint32_t *)download(MEMORY_OF(index.bucket_starts));
    index.entries.length = index.bucket_starts.items[index.bucket_starts.length - 1];
    index.entries.items = (uint64_t *)download(MEMORY_OF(index.entries));
    for (int i = 0; i < 500; i++) {
        const int64_t position = random_below((uint32_t)fixture.genome.length - 32);
        check_look_up(&fixture, &index, position,
                      index.seed_length +
                          (int32_t)random_below((uint32_t)(key_length(&index) - index.seed_length)));
    }
    free_fixture(&fixture);
}

static const Test TESTS[] = {TEST(packed_reference_holds_every_base),
                             TEST(a_contig_must_be_bases),
                             TEST(index_finds_what_a_scan_finds),
                             {0}};
REGISTER_TESTS(TESTS)
