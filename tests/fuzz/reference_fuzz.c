/* The reference: contigs lie apart and have bases, and line ends change nothing. */
#include "commands/align/reference_file.h"
#include "fuzz.h"

static Outcome load(Text fasta) {
    Outcome outcome = {0};
    ReferenceFile file;
    const bool loaded = reference_file_load(&file, numbered_file(0, fasta), 1, ignore_notice, &outcome.error);
    for (size_t i = 0; loaded && i < contig_count(&file.genome); i++) {
        const Interval contig = contig_interval(&file.genome, i);
        assert(contig.start < contig.end && contig.end < file.genome.length);
        assert(i == 0 || contig.start >= contig_interval(&file.genome, i - 1).end + CONTIG_SPACING);
    }
    add_bytes(&outcome, file.names.data, file.names.size);
    add_bytes(&outcome, file.genome.contigs.data, file.genome.contigs.size);
    add_bytes(&outcome, file.genome.words.data, file.genome.words.size);
    reference_file_free(&file);
    return finished(outcome, loaded);
}

void fuzz(uint8_t choice, Text input) {
    (void)choice;
    assert_alike(load(input), load(with_crlf(input)));
}
