/* The junction table, the gene counts and the transcriptome's records, from alignments that are spelled out.
 */
#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "io/annotation/annotation_file.h"
#include "io/sam/bam_records.h"
#include "io/sam/sam_header.h"
#include "rna/gene_counts.h"
#include "rna/junction_table.h"
#include "rna/transcript_records.h"

enum { CONTIG_LENGTH = 70000, MOST_MAPPINGS = 8, MOST_OPS = 64 };

/* The reference is one contig, "c". The gene `minus` overlaps the last exon of `plus`, which crosses from one
 * bin of the exon index to the next. */
static const char GENES[] = "c x exon 101 200 . + . gene_id plus; transcript_id long\n"
                            "c x exon 301 400 . + . gene_id plus; transcript_id long\n"
                            "c x exon 2001 2100 . + . gene_id plus; transcript_id long\n"
                            "c x exon 101 200 . + . gene_id plus; transcript_id short\n"
                            "c x exon 2001 2100 . + . gene_id plus; transcript_id short\n"
                            "c x exon 2081 2180 . - . gene_id minus; transcript_id back\n"
                            "c x exon 2501 2600 . - . gene_id minus; transcript_id back\n"
                            "c x exon 3001 3100 . . . gene_id either; transcript_id twin\n"
                            "c x exon 4001 4100 . + . gene_id copy; transcript_id twin\n"
                            "c x exon 4501 4550 . + . gene_id stray; transcript_id twin\n";

static const struct {
    int32_t start, end;
    const char *ends;
} MOTIFS[] = {{200, 300, "GTAG"},   {2180, 2500, "CTAC"}, {5000, 5100, "GCAG"}, {5200, 5300, "CTGC"},
              {5400, 5500, "ATAC"}, {5600, 5700, "GTAT"}, {6000, 66000, "GTAG"}};

static Genome genome;
static Annotation annotation;
static ExonIndex exons;

static void load_genes(void) {
    static char letters[CONTIG_LENGTH];
    MissingContigs missing;
    memset(letters, 'C', sizeof letters);
    for (size_t i = 0; i < sizeof MOTIFS / sizeof *MOTIFS; i++) {
        memcpy(letters + MOTIFS[i].start, MOTIFS[i].ends, 2);
        memcpy(letters + MOTIFS[i].end - 2, MOTIFS[i].ends + 2, 2);
    }
    Source *source = source_open(temporary_file(text_of(GENES)), DECODE_COMPRESSION, &test_error);
    CHECK(source && genome_start(&genome, &test_error) &&
          genome_add_contig(&genome, (Text){letters, sizeof letters}, &test_error) &&
          genome_finish(&genome, &test_error) &&
          annotation_read(&annotation, source, SHORT_BED_IS_BAD, &test_error) &&
          annotation_place(&annotation, &genome, "c", &missing, &test_error) &&
          exon_index_build(&exons, &annotation, &genome, &test_error));
    source_close(source);
}

static Mapping mappings[MOST_MAPPINGS];
static uint32_t ops[MOST_OPS];
static MappedBatch batch = {.mappings = mappings, .details = ops};

/* Takes an alignment such as "+180:20M100N30M": its strand, its start from 0, and its CIGAR. */
static Mapping *take_mapping(char **text, Role role) {
    Mapping *mapping = &mappings[batch.mapping_count++];
    *mapping =
        (Mapping){.role = (uint8_t)role, .reverse = **text == '-', .first_op = (uint32_t)batch.detail_count};
    mapping->start = (int32_t)strtol(*text + 1, text, 10);
    for (++*text; **text >= '0' && **text <= '9'; ++*text, mapping->cigar_ops++) {
        const int32_t length = (int32_t)strtol(*text, text, 10);
        ops[batch.detail_count++] = cigar_op((CigarKind)bam_cigar_table[(int)**text], length);
    }
    return mapping;
}

/* "*" is unmapped. After the primary, a comma brings a secondary alignment, and a & a supplementary one. */
static FragmentRead take_read(char **text) {
    if (**text == '*') return ++*text, (FragmentRead){0};
    Mapping *primary = take_mapping(text, ROLE_PRIMARY);
    for (Mapping *last = primary; **text == ',' || **text == '&';) {
        last->next = (uint32_t)batch.mapping_count;
        last = take_mapping(text, *(*text)++ == ',' ? ROLE_SECONDARY : ROLE_SUPPLEMENTARY);
    }
    return (FragmentRead){.primary = primary};
}

/* A space parts the mates. The fragment lasts until the next call. */
static Fragment fragment_of(const char *spelled) {
    char *text = (char *)spelled;
    Fragment fragment = {.batch = &batch, .name = text_of("r")};
    batch.mapping_count = batch.detail_count = 0;
    fragment.reads[fragment.read_count++] = take_read(&text);
    if (*text++ == ' ') fragment.reads[fragment.read_count++] = take_read(&text);
    return fragment;
}

/* Tabs count as spaces. Frees the buffer. */
static void check_text(Buffer *got, const char *expected) {
    for (size_t i = 0; i < got->size; i++) got->data[i] = (char)(got->data[i] == '\t' ? ' ' : got->data[i]);
    CHECK(buffer_append(got, "", 1, &test_error));
    snprintf(test_error.message, sizeof test_error.message, "Got:\n%s", got->data);
    CHECK(strcmp(got->data, expected) == 0);
    buffer_free(got);
}

/* Two workers take turns at the fragments, which end with NULL. */
static void check_junctions(const char *const *fragments, const char *expected) {
    JunctionCounts counts[2] = {0};
    Buffer table = {0};
    load_genes();
    const JunctionContext context = {.annotation = &annotation,
                                     .genome = &genome,
                                     .contigs = &(ContigLabel){.name = {0, 1}},
                                     .contig_names = "c",
                                     .queue = test_queue(),
                                     .bases =
                                         BORROW(U64, test_queue(), genome.words.size / sizeof(uint64_t))};
    upload(MEMORY_OF(context.bases), genome.words.data);
    for (int i = 0; fragments[i]; i++) {
        const Fragment fragment = fragment_of(fragments[i]);
        CHECK(junction_counts_add(&counts[i % 2], &fragment, &test_error));
    }
    CHECK(junction_counts_merge(&counts[0], &counts[1], &test_error) &&
          append_junction_table(&counts[0], &context, &table, &test_error));
    check_text(&table, expected);
    for (int i = 0; i < 2; i++) junction_counts_free(&counts[i]);
}

static void a_fragment_counts_once_for_each_junction(void) {
    check_junctions((const char *[]){"+2170:10M320N40M", "+190:10M100N40M -180:20M100N30M",
                                     "+170:9S30M100N100M1600N3M", "+195:5M100N9M,+195:5M100N9M -9000:50M",
                                     "* -9000:50M&-2175:5M320N9M", NULL},
                    "c 201 300 1 1 1 2 1 30\n"
                    "c 401 2000 0 0 1 1 0 3\n"
                    "c 2181 2500 2 2 1 2 0 10\n");
}

static void junctions_get_their_motif_and_strand(void) {
    check_junctions((const char *[]){"+4988:12M100N100M100N100M100N100M100N50M", NULL},
                    "c 5001 5100 1 3 0 1 0 12\n"
                    "c 5201 5300 2 4 0 1 0 100\n"
                    "c 5401 5500 1 5 0 1 0 100\n"
                    "c 5601 5700 2 6 0 1 0 50\n");
}

static void unannotated_junctions_need_support(void) {
    check_junctions((const char *[]){"+4989:11M100N50M", "+5950:50M60000N50M", "+7000:30M50N30M50N29M",
                                     "+7000:30M50N30M50N29M", "+7000:30M50N30M50N29M", "+8000:50M50N50M",
                                     "+8000:50M50N50M", NULL},
                    "c 7031 7080 0 0 0 3 0 30\n");
}

static void genes_are_counted_for_each_strandedness(void) {
    static const char *const FRAGMENTS[] = {
        "+110:50M",  "-110:50M",         "* -310:50M",          "+50:51M -900:50M",
        "+50:50M",   "+2070:20M",        "+2010:20M -2510:20M", "+2060:20M500N5M",
        "+3010:50M", "+210:50M2400N20M", "+110:50M,+9000:50M",  "* *",
        "*"};
    GeneCounts counts[2];
    Buffer table = {0};
    load_genes();
    CHECK(gene_counts_start(&counts[0], &exons, &test_error) &&
          gene_counts_start(&counts[1], &exons, &test_error));
    for (size_t i = 0; i < sizeof FRAGMENTS / sizeof *FRAGMENTS; i++) {
        const Fragment fragment = fragment_of(FRAGMENTS[i]);
        gene_counts_add(&counts[i % 2], &fragment);
    }
    gene_counts_merge(&counts[0], &counts[1]);
    CHECK(append_gene_counts(&counts[0], &table, &test_error));
    check_text(&table, "N_unmapped 2 2 2\nN_multimapping 1 1 1\nN_noFeature 2 3 5\nN_ambiguous 3 0 0\n"
                       "plus 4 6 1\nminus 0 0 3\neither 1 1 1\ncopy 0 0 0\nstray 0 0 0\n");
    for (int i = 0; i < 2; i++) gene_counts_free(&counts[i]);
}

static Transcriptome transcriptome;
static sam_hdr_t *header;

static void load_transcriptome(void) {
    load_genes();
    header = sam_header_start(&test_error);
    CHECK(header && transcriptome_build(&transcriptome, &exons, header, &test_error));
}

/* Each read is the start of the same letters, and has qualities only if it has four. */
static void check_records(ProjectionKind kind, const char *spelled, const char *expected) {
    TranscriptEncoder encoder = {.transcriptome = &transcriptome, .kind = kind};
    Fragment fragment = fragment_of(spelled);
    Buffer records = {0}, lines = {0};
    for (FragmentRead *read = fragment.reads; read < fragment.reads + fragment.read_count; read++) {
        if (!read->primary) continue;
        const size_t length =
            (size_t)bam_cigar2qlen(read->primary->cigar_ops, ops_of(&fragment, read->primary));
        read->letters = (Text){"AACGNTTTTTTTTTTTTTTT", length};
        read->qualities = (Text){"\x20\x21\x22\x23", length == 4 ? length : 0};
    }
    CHECK(append_transcript_records(&encoder, &fragment, &records, &test_error) &&
          append_bam_as_sam(header, text_in_buffer(&records), &lines, &test_error));
    check_text(&lines, expected);
    buffer_free(&records);
    transcript_encoder_free(&encoder);
}

static void a_read_goes_to_the_transcripts_whose_exons_it_follows(void) {
    load_transcriptome();
    check_records(PROJECT_UNGAPPED, "+110:4M",
                  "r 0 long 11 0 4M * 0 0 AACG ABCD NH:i:2 HI:i:1\n"
                  "r 256 short 11 0 4M * 0 0 AACG ABCD NH:i:2 HI:i:2\n");
    check_records(PROJECT_UNGAPPED,
                  "-198:2=1800N1X1=", "r 16 short 99 255 4M * 0 0 CGTT DCBA NH:i:1 HI:i:1\n");
    check_records(PROJECT_UNGAPPED, "-2177:3M320N2M", "r 0 back 99 255 5M * 0 0 AACGN * NH:i:1 HI:i:1\n");
    check_records(PROJECT_UNGAPPED, "+2596:4M", "r 16 back 1 255 4M * 0 0 CGTT DCBA NH:i:1 HI:i:1\n");
    check_records(PROJECT_UNGAPPED, "+9000:4M,+396:4M",
                  "r 0 long 197 255 4M * 0 0 AACG ABCD NH:i:1 HI:i:1\n");
    static const char *const STRAYS[] = {"+99:4M",        "+197:4M",        "+197:2M101N2M",
                                         "+198:2M101N2M", "+2598:2M100N2M", "*"};
    for (size_t i = 0; i < sizeof STRAYS / sizeof *STRAYS; i++)
        check_records(PROJECT_UNGAPPED, STRAYS[i], "");
}

static void clips_and_indels_stay_only_in_long_reads_transcript_records(void) {
    load_transcriptome();
    check_records(PROJECT_UNGAPPED, "+300:13S2M",
                  "r 0 long 88 255 15M * 0 0 AACGNTTTTTTTTTT * NH:i:1 HI:i:1\n");
    check_records(PROJECT_UNGAPPED, "+300:13S2M1S", "");
    check_records(PROJECT_UNGAPPED, "+2597:3M1S", "");
    check_records(PROJECT_UNGAPPED, "+300:2M1D2M", "");
    check_records(PROJECT_AS_ALIGNED, "-2175:1S2M1D2M320N1M1I1M",
                  "r 0 back 99 255 1M1I3M1D2M1S * 0 0 AACGNTTT * NH:i:1 HI:i:1\n");
}

static void mates_must_face_each_other_on_one_transcript(void) {
    load_transcriptome();
    check_records(PROJECT_UNGAPPED, "-2010:4M +110:4M",
                  "r 83 long 211 0 4M = 11 -204 CGTT DCBA NH:i:2 HI:i:1\n"
                  "r 163 long 11 0 4M = 211 204 AACG ABCD NH:i:2 HI:i:1\n"
                  "r 339 short 111 0 4M = 11 -104 CGTT DCBA NH:i:2 HI:i:2\n"
                  "r 419 short 11 0 4M = 111 104 AACG ABCD NH:i:2 HI:i:2\n");
    check_records(PROJECT_UNGAPPED, "+110:4M -310:4M",
                  "r 99 long 11 255 4M = 111 104 AACG ABCD NH:i:1 HI:i:1\n"
                  "r 147 long 111 255 4M = 11 -104 CGTT DCBA NH:i:1 HI:i:1\n");
    static const char *const STRAYS[] = {"-110:4M +310:4M", "+110:4M +310:4M", "+110:4M -2510:4M",
                                         "+110:4M *"};
    for (size_t i = 0; i < sizeof STRAYS / sizeof *STRAYS; i++)
        check_records(PROJECT_UNGAPPED, STRAYS[i], "");
}

static void transcripts_of_one_name_share_a_line_if_they_are_as_long(void) {
    load_transcriptome();
    CHECK_EQUAL(sam_hdr_nref(header), 4);
    CHECK_EQUAL(sam_hdr_tid2len(header, 0), 300);
    CHECK_EQUAL(transcriptome.left_out, 1);
    check_records(PROJECT_UNGAPPED, "+4010:4M,+3010:4M",
                  "r 0 twin 11 255 4M * 0 0 AACG ABCD NH:i:1 HI:i:1\n");
    check_records(PROJECT_UNGAPPED, "+4510:4M", "");
}

static const Test TESTS[] = {TEST(a_fragment_counts_once_for_each_junction),
                             TEST(junctions_get_their_motif_and_strand),
                             TEST(unannotated_junctions_need_support),
                             TEST(genes_are_counted_for_each_strandedness),
                             TEST(a_read_goes_to_the_transcripts_whose_exons_it_follows),
                             TEST(clips_and_indels_stay_only_in_long_reads_transcript_records),
                             TEST(mates_must_face_each_other_on_one_transcript),
                             TEST(transcripts_of_one_name_share_a_line_if_they_are_as_long),
                             {0}};
REGISTER_TESTS(TESTS)
