/* The reader of GTF, GFF3 and BED. */
#include <stdio.h>

#include "check.h"
#include "io/annotation/annotation_file.h"

enum { CONTIG_LENGTH = 1000, DESCRIPTION_SIZE = 1024 };

#define EXON(contig, start, end, strand, attributes) \
    contig "\tx\texon\t" #start "\t" #end "\t.\t" #strand "\t.\t" attributes "\n"
#define FEATURE(type, attributes) "a\tx\t" #type "\t1\t900\t.\t+\t.\t" attributes "\n"
#define IDS(gene, transcript) "gene_id \"" gene "\"; transcript_id \"" transcript "\";"

/* Its contigs are "a" and "b". */
static Genome two_contigs(void) {
    char letters[CONTIG_LENGTH];
    Genome genome;
    memset(letters, 'A', sizeof letters);
    CHECK(genome_start(&genome, &test_error));
    for (int i = 0; i < 2; i++)
        CHECK(genome_add_contig(&genome, (Text){letters, sizeof letters}, &test_error));
    return genome;
}

static void describe(const Annotation *annotation, FILE *out) {
    for (size_t i = 0; i < transcript_count(annotation); i++) {
        const Transcript *transcript = transcript_at(annotation, i);
        const BaseRange *exons = exons_of(annotation, transcript);
        fprintf(out, "%s of %s %c%c", name_at(&annotation->ids, transcript->name),
                name_at(&annotation->genes, transcript->gene), 'a' + transcript->contig,
                "-.+"[transcript->strand + 1]);
        for (uint32_t e = 0; e < transcript->exon_count; e++)
            fprintf(out, " %d-%d", exons[e].start, exons[e].end);
        fputs("; ", out);
    }
    for (size_t i = 0; i < intron_count(annotation); i++) {
        const AnnotatedIntron *intron = intron_at(annotation, i);
        fprintf(out, "[%c%c %d-%d]", 'a' + intron->contig, "-.+"[intron->strand + 1], intron -> bases.start,
                intron->bases.end);
    }
}

/* `expected` is the transcripts and then the introns, or else the error's message. */
static void check_read_as(ShortBedLines short_lines, const char *text, const char *expected) {
    char got[DESCRIPTION_SIZE] = "";
    Annotation annotation;
    Genome genome = two_contigs();
    MissingContigs missing;
    Error error;
    FILE *out = fmemopen(got, sizeof got, "w");
    Source *source = source_open(temporary_file(text_of(text)), DECODE_COMPRESSION, &test_error);
    CHECK(out && source);
    if (annotation_read(&annotation, source, short_lines, &error) &&
        annotation_place(&annotation, &genome, "a\0b", &missing, &error))
        describe(&annotation, out);
    else fputs(error.message, out);
    fclose(out);
    snprintf(test_error.message, sizeof test_error.message, "Got: %s", got);
    CHECK(strcmp(got, expected) == 0);
    source_close(source);
    annotation_free(&annotation);
    genome_free(&genome);
}

static void check_read(const char *text, const char *expected) {
    check_read_as(SHORT_BED_IS_BAD, text, expected);
}

/* clang-format off */

static void gtf_exons_are_gathered_in_any_order(void) {
    check_read("#!genome-build x\n"
               FEATURE(gene, "gene_id \"g\"; transcript_id \"\";")
               EXON("b", 501, 600, -, IDS("g", "t"))
               EXON("a", 1, 1000, ., " note \"x; transcript_id y\"; transcript_id u; gene_id h")
               EXON("b", 101, 200, -, IDS("g", "t"))
               FEATURE(CDS, IDS("g", "t"))
               EXON("b", 151, 210, -, IDS("g", "t"))
               EXON("b", 211, 220, -, IDS("g", "t")),
               "t of g b- 100-220 500-600; u of h a. 0-1000; [b- 220-500]");
}

static void a_transcript_id_may_be_on_two_contigs_or_in_two_genes(void) {
    check_read(EXON("a", 1, 10, +, IDS("g", "t"))
               EXON("b", 51, 60, +, IDS("g", "t"))
               EXON("a", 91, 99, +, IDS("h", "t"))
               EXON("a", 71, 80, -, IDS("g", "t"))
               EXON("a", 21, 30, +, IDS("pseudo", "")),
               "t of g a+ 0-10; t of g b+ 50-60; t of h a+ 90-99; t of g a- 70-80; pseudo of pseudo a+ 20-30; ");
}

static void gff3_genes_are_the_furthest_ancestors(void) {
    check_read("##gff-version 3\n"
               EXON("a", 1, 10, +, "Parent=t1,t%2C2;Note=a \"b")
               EXON("%61", 51, 60, +, "ID=e;Parent=t1")
               FEATURE(mRNA, "ID=t1;Parent=gene:g%3B%09%")
               FEATURE(miRNA, "Parent=primary;ID=t%2c2")
               FEATURE(primary_transcript, "ID=primary;Parent=mir")
               "###\n"
               FEATURE(pseudogene, "ID=p")
               EXON("a", 71, 80, +, "Parent=p")
               FEATURE(mRNA, "ID=r;geneID=s")
               EXON("a", 81, 90, ?, "Parent=r")
               FEATURE(mRNA, "ID=loop;Parent=loop")
               EXON("a", 91, 99, +, "Parent=loop")
               "##FASTA\n>a\nACGT\n",
               "t1 of gene:g;%09% a+ 0-10 50-60; t,2 of mir a+ 0-10; p of p a+ 70-80; r of s a. 80-90; "
               "loop of loop a+ 90-99; [a+ 10-50]");
}

static void an_attribute_without_a_value_hides_no_other(void) {
    check_read(EXON("a", 1, 10, +, "ID=e;;Parent=t")
               EXON("a", 51, 60, +, "ID=f;partial;Parent=t")
               FEATURE(mRNA, "ID=t;;Parent=g")
               EXON("b", 1, 10, +, "transcript_id \"u\";;gene_id \"h\";"),
               "t of g a+ 0-10 50-60; u of h b+ 0-10; [a+ 10-50]");
}

/* clang-format on */

static void each_line_of_bed12_is_a_transcript(void) {
    check_read("browser position a:1-9\ntrack name=\"x y\"\n"
               "a\t100\t400\tt\t0\t-\t100\t400\t0\t2\t50,100,\t0,200,\n"
               "a 100  400 t 0 - 100 400 255,0,0 2 50,100 0,200 more\n",
               "t of t a- 100-150 300-400; t of t a- 100-150 300-400; [a- 150-300]");
}

static void shorter_bed_lines_are_introns_only_if_asked(void) {
    const char *text = "b\t100\t400\t.\t9\t-\nb\t500\t600\n";
    check_read_as(SHORT_BED_IS_INTRON, text, "[b- 100-400][b. 500-600]");
    check_read(text, "line 1: BED needs 12 columns to give a transcript's exons, but this line has 6");
}

static void a_bad_annotation_line_is_named(void) {
    check_read("\n" EXON("a", 0, 9, +, IDS("g", "t")),
               "line 2: the exon starts at 0, but bases count from 1");
    check_read(EXON("a", 9, 8, +, IDS("g", "t")), "line 1: the exon starts at 9, after its end at 8");
    check_read(EXON("a", 1, 1e3, +, IDS("g", "t")), "line 1: the end is '1e3', not a whole number");
    check_read(EXON("a", 1, 2147483648, +, IDS("g", "t")), "line 1: the end is over 2147483647");
    check_read(EXON("a", 1, 9, 1, IDS("g", "t")), "line 1: the strand is '1', not +, - or .");
    check_read(EXON("a", 1, 9, +, "gene_id \"g\"; transcript_id \"cut"),
               "line 1: the exon has no transcript_id");
    check_read(EXON("a", 1, 9, +, "Name=e"), "line 1: the exon has no Parent");
    check_read(EXON("a", 1, 9, +, IDS("g\th", "t")), "line 1: the name 'g?h' has a control character");
    check_read("a\tx\texon\t1", "line 1: GTF and GFF3 have 9 columns, but this line has 4");
    check_read("a 0 90 t 0 + 0 90 0 2 10 0",
               "line 1: there are not 2 sizes and 2 starts, one for each block");
    check_read(
        "a 50 90 t 0 + 50 90 0 1 40 50",
        "line 1: a block reaches past the transcript's end; blocks' starts count from the transcript's");
    check_read(FEATURE(CDS, IDS("g", "t")), "it has no exons");
    check_read("", "it has no exons");
}

static void an_annotation_must_fit_the_reference(void) {
    check_read(EXON("c", 1, 9, +, IDS("h", "u")) EXON("c", 51, 5000, +, IDS("h", "u"))
                   EXON("b", 1, 9, +, IDS("g", "t")),
               "t of g b+ 0-9; ");
    check_read(
        EXON("1", 1, 9, +, IDS("g", "t")),
        "none of its contigs is in the reference: it has names such as '1', and the reference such as 'a'");
    check_read(
        "#\n" EXON("b", 1, 1001, +, IDS("g", "t")),
        "line 2: it ends at 1001, but 'b' has only 1000 bases; is the annotation for another assembly?");
}

/* The lines have three bytes or two, so that some line end meets the end of a block of input. */
static void annotation_lines_are_numbered_alike_whatever_ends_them(void) {
    enum { LINES = 300000 };
    static const char *const COMMENTS[] = {"#\n", "#\r\n", "#\r"};
    for (size_t kind = 0; kind < sizeof COMMENTS / sizeof *COMMENTS; kind++) {
        Buffer text = {0};
        CHECK(buffer_append(&text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK), &test_error));
        for (int i = 0; i < LINES; i++)
            CHECK(buffer_append(&text, COMMENTS[kind], strlen(COMMENTS[kind]), &test_error));
        CHECK(buffer_append(&text, "x\r", sizeof "x\r", &test_error));
        check_read(text.data, "line 300001: GTF and GFF3 have 9 columns, but this line has 1");
        buffer_free(&text);
    }
}

static const Test TESTS[] = {TEST(gtf_exons_are_gathered_in_any_order),
                             TEST(a_transcript_id_may_be_on_two_contigs_or_in_two_genes),
                             TEST(gff3_genes_are_the_furthest_ancestors),
                             TEST(an_attribute_without_a_value_hides_no_other),
                             TEST(each_line_of_bed12_is_a_transcript),
                             TEST(shorter_bed_lines_are_introns_only_if_asked),
                             TEST(a_bad_annotation_line_is_named),
                             TEST(an_annotation_must_fit_the_reference),
                             TEST(annotation_lines_are_numbered_alike_whatever_ends_them),
                             {0}};
REGISTER_TESTS(TESTS)
