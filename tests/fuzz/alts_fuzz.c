/* The list of ALT contigs: line ends change nothing. */
#include "align/alts.h"
#include "fuzz.h"
#include "io/sam_writer.h"

static Outcome mark(Text list) {
    Outcome outcome = {0};
    Buffer alts = {0};
    const AlignOptions options = {.reference = "", .alts = numbered_file(0, list), .notify = ignore_notice};
    sam_hdr_t *header = sam_header_start(&outcome.error);
    const bool marked = header && sam_header_add_contig(header, "a", 100, &outcome.error) &&
                        sam_header_add_contig(header, "a_alt", 100, &outcome.error) &&
                        mark_alts(&options, header, &alts, &outcome.error);
    if (marked) assert((strstr(sam_hdr_str(header), "AH:*") != NULL) == (alts.data[0] || alts.data[1]));
    add_bytes(&outcome, alts.data, alts.size);
    sam_hdr_destroy(header);
    buffer_free(&alts);
    return finished(outcome, marked);
}

void fuzz(uint8_t choice, Text input) {
    (void)choice;
    assert_alike(mark(input), mark(with_crlf(input)));
}
