/* The list of ALT contigs: line ends change nothing. */
#include "align/alts.h"
#include "fuzz.h"

static const Genome *two_contigs(void) {
    static Genome genome;
    Error error;
    const bool loaded =
        genome.length > 0 ||
        genome_load(&genome, numbered_file(1, text_of(">a\nACGT\n>a_alt\nACGT\n")), 1, ignore_notice, &error);
    assert(loaded);
    return &genome;
}

static Outcome mark(Text list) {
    Outcome outcome = {0};
    Genome genome = *two_contigs();
    AlignHeader header = {0};
    const AlignOptions options = {.reference = "", .alts = numbered_file(0, list), .notify = ignore_notice};
    const bool marked = header_start(&header, &genome, &options, &outcome.error) &&
                        mark_alts(&options, &header, &genome, &outcome.error);
    if (marked)
        assert((strstr(sam_hdr_str(header.lines), "AH:*") != NULL) ==
               (genome.alts.data[0] || genome.alts.data[1]));
    add_bytes(&outcome, genome.alts.data, genome.alts.size);
    header_free(&header);
    buffer_free(&genome.alts);
    return finished(outcome, marked);
}

void fuzz(uint8_t choice, Text input) {
    (void)choice;
    assert_alike(mark(input), mark(with_crlf(input)));
}
