/* GTF, GFF3 and BED: exons lie in order within their contig, and line ends change nothing. */
#include "fuzz.h"
#include "io/annotation/annotation_file.h"
#include "rna/exon_index.h"

enum { CONTIG_LENGTH = 5000 };

static const Genome *two_contigs(void) {
    static Genome genome;
    char letters[CONTIG_LENGTH];
    const Text contig = {memset(letters, 'A', sizeof letters), sizeof letters};
    Error error;
    const bool made =
        genome.length > 0 || (genome_start(&genome, &error) && genome_add_contig(&genome, contig, &error) &&
                              genome_add_contig(&genome, contig, &error));
    assert(made);
    return &genome;
}

static void add_name(Outcome *outcome, const char *name) {
    assert(name[0] && !strpbrk(name, "\t\r\n"));
    add_bytes(outcome, name, strlen(name));
}

static void digest(Outcome *outcome, const Annotation *annotation) {
    for (size_t i = 0; i < transcript_count(annotation); i++) {
        const Transcript *transcript = transcript_at(annotation, i);
        const BaseRange *exons = exons_of(annotation, transcript);
        assert(transcript->exon_count > 0 && exons[transcript->exon_count - 1].end <= CONTIG_LENGTH);
        for (uint32_t e = 0; e < transcript->exon_count; e++)
            assert(exons[e].start > (e > 0 ? exons[e - 1].end : -1) && exons[e].start < exons[e].end);
        add_bytes(outcome, exons, transcript->exon_count * sizeof *exons);
        add_name(outcome, name_at(&annotation->ids, transcript->name));
        add_name(outcome, name_at(&annotation->genes, transcript->gene));
    }
    for (size_t i = 0; i < intron_count(annotation); i++) {
        const BaseRange bases = intron_at(annotation, i)->bases;
        assert(bases.start >= 0 && bases.start < bases.end && bases.end <= CONTIG_LENGTH);
        add_bytes(outcome, &bases, sizeof bases);
    }
}

static Outcome load(Text text, ShortBedLines short_lines) {
    Outcome outcome = {0};
    Annotation annotation = {0};
    ExonIndex index = {0};
    MissingContigs missing;
    Source *source = source_open(numbered_file(0, text), DECODE_COMPRESSION, &outcome.error);
    const bool loaded = source && annotation_read(&annotation, source, short_lines, &outcome.error) &&
                        annotation_place(&annotation, two_contigs(), "a\0b", &missing, &outcome.error) &&
                        exon_index_build(&index, &annotation, two_contigs(), &outcome.error);
    if (loaded) digest(&outcome, &annotation);
    exon_index_free(&index);
    annotation_free(&annotation);
    source_close(source);
    return finished(outcome, loaded);
}

void fuzz(uint8_t choice, Text input) {
    const ShortBedLines short_lines = choice & 1 ? SHORT_BED_IS_INTRON : SHORT_BED_IS_BAD;
    assert_alike(load(input, short_lines), load(with_crlf(input), short_lines));
}
