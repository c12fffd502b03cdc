/* Spliced alignment, against planted genes. */
#include <string.h>

#include "map_fixture.h"

enum { MOST_GENE_EXONS = 8, GENE_START = 2000, LONGEST_TRANSCRIPT = 4000, FRAGMENT = 260 };

typedef struct {
    int contig;
    bool reverse;
    int count;
    int32_t exons[MOST_GENE_EXONS], introns[MOST_GENE_EXONS]; /* lengths; each intron follows its exon */
    char transcript[LONGEST_TRANSCRIPT];                      /* along the reference's forward strand */
    int32_t length;
} Gene;

static Reads reads;

/* Each intron gets these ends, on the gene's strand. Exons end in A, which keeps most junctions from sliding.
 */
static void plant_gene(Fixture *fixture, Gene *gene, const char *first_six, const char *last_six,
                       bool annotated) {
    char *contig = fixture->contigs[gene->contig];
    for (int32_t i = 0, at = GENE_START; i < gene->count; at += gene->exons[i] + gene->introns[i], i++) {
        const int32_t end = at + gene->exons[i], next = end + gene->introns[i];
        contig[at] = contig[end - 1] = 'A';
        memcpy(gene->transcript + gene->length, contig + at, (size_t)gene->exons[i]);
        gene->length += gene->exons[i];
        if (i + 1 == gene->count) return;
        copy_strand(contig + end, gene->reverse ? last_six : first_six, 6, gene->reverse);
        copy_strand(contig + next - 6, gene->reverse ? first_six : last_six, 6, gene->reverse);
        if (annotated) annotate_intron(fixture, gene->contig, (Interval){end, next}, gene->reverse);
    }
}

static void plant_usual_gene(Fixture *fixture, Gene *gene, bool annotated) {
    plant_gene(fixture, gene, "GTAAGT", "TTTCAG", annotated);
}

static void index_for(Fixture *fixture, MapOptions options) {
    index_fixture(fixture);
    use_options(fixture, options);
}

static const MapOptions SHORT_RNA = {.preset = PRESET_SPLICE_SHORT};

/* Checks that the alignment's introns are exactly those between these bases of the transcript. */
static void check_introns(MappedBatch mapped, const Mapping *mapping, const Gene *gene, int32_t start,
                          int32_t end) {
    const uint32_t *op = mapped.details + mapping->first_op, *last = op + mapping->cigar_ops;
    int32_t position = mapping->start, in_transcript = 0, in_contig = GENE_START, introns = 0;
    CHECK(is_mapped(mapping) && mapping->contig == gene->contig);
    for (int i = 0; i + 1 < gene->count; in_contig += gene->introns[i++]) {
        in_transcript += gene->exons[i];
        in_contig += gene->exons[i];
        if (in_transcript <= start || in_transcript >= end) continue;
        while (op < last && op_kind(*op) != CIGAR_SKIP) position += target_bases_in(*op++);
        CHECK(op < last);
        CHECK_EQUAL(position, in_contig);
        CHECK_EQUAL(op_length(*op), gene->introns[i]);
        position += op_length(*op++);
        introns++;
    }
    for (; op < last; op++) CHECK(op_kind(*op) != CIGAR_SKIP);
    CHECK_EQUAL(mapping->transcript_strand, introns == 0 ? 0 : gene->reverse ? -1 : 1);
}

static const Mapping *check_read(Fixture *fixture, const Gene *gene, int32_t start, int32_t length) {
    reads.count = reads.size = 0;
    add_read(&reads, gene->transcript + start, length, random_below(2));
    const MappedBatch mapped = map_reads(fixture, &reads);
    check_introns(mapped, mapped.mappings, gene, start, start + length);
    CHECK_EQUAL(mapped.mappings->score, length * fixture->worker.mapper.scoring.match);
    return mapped.mappings;
}

static void check_overhangs(bool annotated, int32_t least) {
    static Gene genes[CONTIGS];
    Fixture *fixture = draw_fixture();
    for (int c = 0; c < CONTIGS; c++) {
        genes[c] = (Gene){.contig = c,
                          .reverse = c == 1,
                          .count = 2,
                          .exons = {200, 200},
                          .introns = {c == 0   ? LEAST_INTRON
                                      : c == 1 ? 900
                                               : 30000}};
        plant_usual_gene(fixture, &genes[c], annotated);
    }
    index_for(fixture, SHORT_RNA);
    for (int i = 0; i < 2 * CONTIGS + case_count(120); i++) {
        const int32_t overhang = i < 2 * CONTIGS ? least : random_between(least, 50);
        check_read(fixture, &genes[i % CONTIGS], i % 2 ? 200 - overhang : 100 + overhang, 100);
    }
}

static void three_bases_cross_an_annotated_intron(void) { check_overhangs(true, 3); }
static void twelve_bases_cross_a_novel_intron(void) { check_overhangs(false, 12); }

static void a_short_read_crosses_annotated_microexons(void) {
    static Gene gene = {.count = 5, .exons = {200, 6, 3, 9, 200}, .introns = {700, 4000, 90, 12000}};
    Fixture *fixture = draw_fixture();
    plant_usual_gene(fixture, &gene, true);
    index_for(fixture, SHORT_RNA);
    check_read(fixture, &gene, 140, 100);
    check_read(fixture, &gene, 123, 100);
    check_read(fixture, &gene, 195, 100);
}

static void a_short_read_crosses_a_novel_short_exon(void) {
    static Gene gene = {.reverse = true, .count = 3, .exons = {200, 13, 200}, .introns = {1500, 2500}};
    Fixture *fixture = draw_fixture();
    plant_usual_gene(fixture, &gene, false);
    index_for(fixture, SHORT_RNA);
    check_read(fixture, &gene, 150, 120);
}

static void minor_splice_sites_are_found(void) {
    static Gene genes[] = {{.count = 2, .exons = {200, 200}, .introns = {800}},
                           {.contig = 1, .reverse = true, .count = 2, .exons = {200, 200}, .introns = {800}}};
    Fixture *fixture = draw_fixture();
    plant_gene(fixture, &genes[0], "ATATCC", "TTCCAC", false);
    plant_gene(fixture, &genes[1], "GCAAGC", "TTTCAG", false);
    index_for(fixture, SHORT_RNA);
    for (int i = 0; i < 2; i++) check_read(fixture, &genes[i], 150, 100);
}

static void a_misplaced_annotation_buys_no_mismatch(void) {
    static Gene gene = {.count = 2, .exons = {200, 200}, .introns = {800}};
    Fixture *fixture = draw_fixture();
    plant_usual_gene(fixture, &gene, false);
    annotate_intron(fixture, 0, (Interval){GENE_START + 199, GENE_START + 999}, false);
    index_for(fixture, SHORT_RNA);
    check_read(fixture, &gene, 150, 100);
}

static void no_intron_is_longer_than_the_limit(void) {
    static Gene gene = {.count = 2, .exons = {400, 400}, .introns = {5000}};
    Fixture *fixture = draw_fixture();
    plant_usual_gene(fixture, &gene, true);
    index_fixture(fixture);
    for (int i = 0; i < 4; i++) {
        const int32_t start = i < 2 ? 340 : 0, length = i < 2 ? 100 : 800;
        use_options(fixture, (MapOptions){.preset = i < 2 ? PRESET_SPLICE_SHORT : PRESET_SPLICE,
                                          .max_intron = 5000 - i % 2});
        reads.count = reads.size = 0;
        add_read(&reads, gene.transcript + start, length, false);
        const MappedBatch mapped = map_reads(fixture, &reads);
        CHECK_EQUAL(mapped.mappings->end - mapped.mappings->start > 5000, i % 2 == 0);
    }
}

static void mates_with_an_intron_between_them_are_a_proper_pair(void) {
    static Gene gene = {.count = 2, .exons = {200, 200}, .introns = {40000}};
    Fixture *fixture = draw_fixture();
    plant_usual_gene(fixture, &gene, false);
    index_for(fixture, SHORT_RNA);
    add_read(&reads, gene.transcript + 70, 100, false);
    add_read(&reads, gene.transcript + 70 + FRAGMENT - 100, 100, true);
    pair_last_reads(&reads);
    const MappedBatch mapped = map_reads(fixture, &reads);
    CHECK(mapped.mappings[0].proper_pair && mapped.mappings[1].proper_pair);
    CHECK_EQUAL(mapped.mappings[1].end - mapped.mappings[0].start, FRAGMENT + 40000);
}

/* With the annotation the gene wins even over an exact copy; without, one difference decides. One read has
 * only three bases of the last exon. */
static void check_pseudogene(bool annotated) {
    static Gene gene = {.count = 3, .exons = {200, 60, 200}, .introns = {1000, 3000}};
    Fixture *fixture = draw_fixture();
    plant_usual_gene(fixture, &gene, annotated);
    char *copy = fixture->contigs[1] + GENE_START;
    memcpy(copy, gene.transcript, (size_t)gene.length);
    if (!annotated) copy[220] = another_base(copy[220]);
    index_for(fixture, SHORT_RNA);
    for (int32_t start = 130; start <= 185; start += 11)
        add_read(&reads, gene.transcript + start, 100, start % 2);
    const MappedBatch mapped = map_reads(fixture, &reads);
    for (size_t i = 0; i < reads.count; i++) {
        CHECK(is_mapped(&mapped.mappings[i]) && (!annotated || !mapped.mappings[i].next));
        CHECK_EQUAL(mapped.mappings[i].contig, gene.contig);
    }
    use_options(fixture, (MapOptions){.preset = PRESET_SPLICE_ACCURATE});
    if (!annotated) check_read(fixture, &gene, 0, gene.length);
}

static void a_gene_wins_over_its_processed_pseudogene(void) { check_pseudogene(false); }
static void an_annotated_gene_wins_over_an_exact_pseudogene(void) { check_pseudogene(true); }

/* Across an intron within the band, both exons make one chain, and only the stronger becomes a candidate. */
static void a_gene_with_a_short_intron_wins_over_its_pseudogene(void) {
    static Gene gene = {.count = 2, .exons = {200, 200}, .introns = {86}};
    Fixture *fixture = draw_fixture();
    plant_usual_gene(fixture, &gene, false);
    char *copy = memcpy(fixture->contigs[1] + GENE_START, gene.transcript, (size_t)gene.length);
    plant_mismatches(copy, gene.length, 12);
    index_for(fixture, SHORT_RNA);
    add_read(&reads, gene.transcript + 70, 250, false);
    const MappedBatch mapped = map_reads(fixture, &reads);
    CHECK_EQUAL(mapped.mappings->contig, gene.contig);
    CHECK_EQUAL(mapped.mappings->end - mapped.mappings->start, 250 + 86);
}

static void only_equal_loci_are_secondary_to_a_spliced_read(void) {
    static Gene gene = {.count = 2, .exons = {200, 200}, .introns = {500}};
    Fixture *fixture = draw_fixture();
    plant_usual_gene(fixture, &gene, false);
    for (int c = 1; c < CONTIGS; c++)
        memcpy(fixture->contigs[c] + GENE_START, fixture->contigs[0] + GENE_START, 900);
    fixture->contigs[2][GENE_START + 170] = another_base(gene.transcript[170]);
    index_for(fixture, SHORT_RNA);
    add_read(&reads, gene.transcript + 150, 100, false);
    const MappedBatch mapped = map_reads(fixture, &reads);
    const Mapping *second = next_mapping(mapped, mapped.mappings);
    CHECK(mapped.mappings->mapq == 0 && second && second->role == ROLE_SECONDARY && !second->next);
    CHECK_EQUAL(mapped.mappings->contig + second->contig, 1);
    CHECK_EQUAL(second->end - second->start, 600);
}

/* Copies the transcript with one error in about so many bases, but none within ten of a junction. */
static int32_t copy_with_errors(char *to, const Gene *gene, uint32_t spacing) {
    int32_t length = 0;
    for (int32_t i = 0, at = 0; i < gene->count; i++)
        for (int32_t j = 0; j < gene->exons[i]; j++, at++) {
            const uint32_t error = j >= 10 && j < gene->exons[i] - 10 ? random_below(3 * spacing) : 3;
            if (error == 0) draw_bases(to + length++, 1);
            if (error != 1)
                to[length++] = (char)(error == 2 ? another_base(gene->transcript[at]) : gene->transcript[at]);
        }
    return length;
}

static void check_long_reads(Preset preset, uint32_t spacing, bool annotated) {
    static Gene genes[2];
    static char read[2 * LONGEST_TRANSCRIPT];
    Fixture *fixture = draw_fixture();
    for (int c = 0; c < 2; c++) {
        genes[c] = (Gene){.contig = c,
                          .reverse = c,
                          .count = 7,
                          .exons = {annotated ? 18 : 90, 300, 120, annotated ? 9 : 30, 150, 80, 400},
                          .introns = {900, 25, 3000, 1200, 45, 20000}};
        plant_usual_gene(fixture, &genes[c], annotated);
    }
    index_for(fixture, (MapOptions){.preset = preset});
    for (int i = 0; i < 2 * case_count(20); i++) {
        const Gene *gene = &genes[i % 2];
        reads.count = reads.size = 0;
        add_read(&reads, read, copy_with_errors(read, gene, spacing), random_below(2));
        const MappedBatch mapped = map_reads(fixture, &reads);
        check_introns(mapped, mapped.mappings, gene, 0, gene->length);
    }
}

static void an_accurate_transcript_gets_all_its_introns(void) {
    check_long_reads(PRESET_SPLICE_ACCURATE, 100, false);
}
static void a_noisy_transcript_gets_all_its_introns(void) { check_long_reads(PRESET_SPLICE, 20, false); }
static void a_long_read_crosses_annotated_microexons(void) { check_long_reads(PRESET_SPLICE, 20, true); }

static void a_poly_a_tail_is_no_exon(void) {
    enum { TAIL = 60 };
    static Gene gene = {.count = 3, .exons = {300, 300, TAIL}, .introns = {1000, 2000}};
    Fixture *fixture = draw_fixture();
    memset(fixture->contigs[0] + GENE_START + 3600, 'A', TAIL);
    plant_usual_gene(fixture, &gene, false);
    index_fixture(fixture);
    for (int i = 0; i < 2; i++) {
        const int32_t start = i ? 0 : 530;
        use_options(fixture, (MapOptions){.preset = i ? PRESET_SPLICE : PRESET_SPLICE_SHORT});
        reads.count = reads.size = 0;
        add_read(&reads, gene.transcript + start, gene.length - start, false);
        const MappedBatch mapped = map_reads(fixture, &reads);
        check_introns(mapped, mapped.mappings, &gene, start, 600);
    }
}

/* Pieces from anywhere in one contig, its ends included. map_reads() checks each CIGAR against the letters.
 */
static void reads_of_any_pieces_get_true_spliced_alignments(void) {
    static const Preset PRESETS[] = {PRESET_SPLICE_SHORT, PRESET_SPLICE, PRESET_SPLICE_ACCURATE};
    Fixture *fixture = draw_fixture();
    index_fixture(fixture);
    for (int i = 0; i < 3 * case_count(150); i++) {
        char read[MOST_GENE_EXONS * 120];
        int32_t length = 0;
        for (int32_t pieces = random_between(2, MOST_GENE_EXONS), at = i % 2 ? 0 : CONTIG_LENGTH - 3000;
             pieces > 0; pieces--) {
            const int32_t piece = random_between(1, 120);
            at = min32(at, CONTIG_LENGTH - piece);
            memcpy(read + length, fixture->contigs[1] + at, (size_t)piece);
            if (random_below(6) == 0) draw_bases(read + length, piece);
            length += piece;
            at += piece + random_between(0, random_below(2) ? 40 : 2000);
        }
        use_options(fixture, (MapOptions){.preset = PRESETS[i % 3]});
        reads.count = reads.size = 0;
        add_read(&reads, read, length, random_below(2));
        const MappedBatch mapped = map_reads(fixture, &reads);
        CHECK(!is_mapped(mapped.mappings) || mapped.mappings->contig == 1);
    }
}

static const Test TESTS[] = {
    TEST(three_bases_cross_an_annotated_intron),
    TEST(twelve_bases_cross_a_novel_intron),
    TEST(a_short_read_crosses_annotated_microexons),
    TEST(a_short_read_crosses_a_novel_short_exon),
    TEST(minor_splice_sites_are_found),
    TEST(a_misplaced_annotation_buys_no_mismatch),
    TEST(no_intron_is_longer_than_the_limit),
    TEST(mates_with_an_intron_between_them_are_a_proper_pair),
    TEST(a_gene_wins_over_its_processed_pseudogene),
    TEST(an_annotated_gene_wins_over_an_exact_pseudogene),
    TEST(a_gene_with_a_short_intron_wins_over_its_pseudogene),
    TEST(only_equal_loci_are_secondary_to_a_spliced_read),
    TEST(an_accurate_transcript_gets_all_its_introns),
    TEST(a_noisy_transcript_gets_all_its_introns),
    TEST(a_long_read_crosses_annotated_microexons),
    TEST(a_poly_a_tail_is_no_exon),
    TEST(reads_of_any_pieces_get_true_spliced_alignments),
    {0},
};
REGISTER_TESTS(TESTS)
