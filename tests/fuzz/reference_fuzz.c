/* The reference: contigs lie apart and have bases, and line ends change nothing. */
#include "align/genome.h"
#include "fuzz.h"

static Outcome load(Text fasta) {
    Outcome outcome = {0};
    Genome genome;
    const bool loaded = genome_load(&genome, numbered_file(0, fasta), 1, ignore_notice, &outcome.error);
    for (size_t i = 0; loaded && i < contig_count(&genome); i++) {
        const Interval contig = contig_interval(&genome, i);
        assert(contig.start < contig.end && contig.end < genome.length);
        assert(i == 0 || contig.start >= contig_interval(&genome, i - 1).end + CONTIG_SPACING);
    }
    add_bytes(&outcome, genome.names.data, genome.names.size);
    add_bytes(&outcome, genome.contigs.data, genome.contigs.size);
    add_bytes(&outcome, genome.words.data, genome.words.size);
    genome_free(&genome);
    return finished(outcome, loaded);
}

void fuzz(uint8_t choice, Text input) {
    (void)choice;
    assert_alike(load(input), load(with_crlf(input)));
}
