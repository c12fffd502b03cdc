/* The packed reference and its index, against the letters they were made from. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "commands/align/reference_file.h"
#include "engine/map/indexer.h"

enum { CONTIGS = 3 };

typedef struct {
    ReferenceFile file;
    char *letters; /* at the positions that they have in the packed reference */
} Fixture;

static void ignore(const char *format, ...) { (void)format; }

/* Random bases, with copies of earlier stretches, runs of one base and some N. */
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

/* Lines have uneven lengths, so that the loader's blocks end anywhere. */
static Fixture load_fixture(uint32_t length) {
    char *contigs = malloc((size_t)CONTIGS * length), *text = NULL;
    size_t size = 0;
    FILE *fasta = open_memstream(&text, &size);
    CHECK(contigs && fasta);
    draw_contig(contigs, CONTIGS * length);
    for (uint32_t c = 0; c < CONTIGS; c++) {
        fprintf(fasta, ">c%u", c);
        for (uint32_t i = 0; i < length; i++)
            fprintf(fasta, i == 0 || random_below(70) == 0 ? "\n%c" : "%c", contigs[c * length + i]);
        fputc('\n', fasta);
    }
    fclose(fasta);
    Fixture fixture;
    CHECK(reference_file_load(&fixture.file, temporary_file((Text){text, size}), 3, ignore, &test_error));
    fixture.letters =
        memset(malloc((size_t)fixture.file.genome.length), 'N', (size_t)fixture.file.genome.length);
    for (size_t c = 0; c < CONTIGS; c++) {
        const Interval contig = contig_interval(&fixture.file.genome, c);
        CHECK_EQUAL(contig.end - contig.start, length);
        memcpy(fixture.letters + contig.start, contigs + c * length, length);
    }
    free(contigs);
    free(text);
    return fixture;
}

static void free_fixture(Fixture *fixture) {
    reference_file_free(&fixture->file);
    free(fixture->letters);
}

static void packed_reference_holds_every_base(void) {
    Fixture fixture = load_fixture(1000003);
    const U64View words = {(uint64_t *)fixture.file.genome.words.data,
                           fixture.file.genome.words.size / sizeof(uint64_t)};
    for (int64_t i = 0; i < fixture.file.genome.length; i++)
        CHECK_EQUAL(letter_of(base_at(words, (uint64_t)i)), fixture.letters[i]);
    free_fixture(&fixture);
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
    const EntryRange range = narrow_range(index, bucket_of(index, key), tails_sharing(index, key, length));
    int64_t found = 0, expected = 0;
    for (uint32_t entry = range.first; entry < range.end; entry++) {
        const char *hit = fixture->letters + entry_position(index, entry);
        const bool equal = memcmp(hit, seed, (size_t)length) == 0;
        CHECK(equal || memchr(hit, 'N', (size_t)length));
        found += equal;
    }
    for (int64_t at = 0; at + 32 < fixture->file.genome.length; at += index->stride)
        expected += memcmp(fixture->letters + at, seed, (size_t)length) == 0 && is_sampled(fixture, at);
    CHECK_EQUAL(found, expected);
}

static void index_finds_what_a_scan_finds(void) {
    Fixture fixture = load_fixture(50000);
    IndexedGenome indexed;
    device_share_memory(test_device(), 2, 0);
    CHECK(index_genome(&(DeviceSet){.devices = {test_device()}, .count = 1}, &fixture.file.genome, &indexed,
                       &test_error));
    Index index = indexed.index;
    index.bucket_starts.items = (uint32_t *)download(MEMORY_OF(index.bucket_starts));
    index.entries.length = index.bucket_starts.items[index.bucket_starts.length - 1];
    index.entries.items = (uint64_t *)download(MEMORY_OF(index.entries));
    for (int i = 0; i < 500; i++) {
        const int64_t position = random_below((uint32_t)fixture.file.genome.length - 32);
        check_look_up(&fixture, &index, position,
                      index.seed_length +
                          (int32_t)random_below((uint32_t)(key_length(&index) - index.seed_length)));
    }
    free_fixture(&fixture);
}

static const Test TESTS[] = {
    TEST(packed_reference_holds_every_base), TEST(index_finds_what_a_scan_finds), {0}};
REGISTER_TESTS(TESTS)
