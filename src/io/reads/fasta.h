/* FASTA's grammar, which every reader of FASTA gets from here. Limits, alphabets and messages are theirs.
 *
 * A line ends at LF or CR. A line that starts with '>' is a header, and its first word is the record's name.
 * All text from there to the next header is the record's sequence, white space included. HeaderRule says
 * what a '>' inside a line is. The text may come in parts that are cut anywhere. */
#ifndef IO_READS_FASTA_H
#define IO_READS_FASTA_H

#include "base/text.h"

enum { FASTA_MARKER = '>' };

/* Where in a line the scanner is. This is all that one part of the text hands on to the next. */
typedef enum {
    FASTA_LINE_START,
    FASTA_IN_SEQUENCE,
    FASTA_BEFORE_NAME, /* this state and the next two are in a header */
    FASTA_IN_NAME,
    FASTA_IN_COMMENT,
} FastaState;

/* Where a '>' starts a header. Anywhere else it is a byte of the sequence. */
typedef enum {
    HEADERS_AT_LINE_START, /* for references, reads and patterns */
    HEADERS_AFTER_BLANKS,  /* also on an indented line, for a searched text */
    HEADERS_ANYWHERE,      /* for guessing whether a text is protein */
} HeaderRule;

typedef struct {
    Text rest; /* of the part: not yet scanned */
    FastaState state;
    HeaderRule rule;
} FastaScanner;

/* What one part of the text has of one record. */
typedef struct {
    bool starts_record;      /* if not, the piece continues the record that the last part ended in */
    FastaState header_state; /* where `header` starts, or just after its '>' */
    Text header;             /* with its '>' if the piece starts a record, and without its line end */
    Text sequence;           /* from after the header's line end up to the next header */
} FastaPiece;

static inline bool is_line_end(char c) { return (c == '\n') | (c == '\r'); }
static inline bool fasta_in_header(FastaState state) { return state >= FASTA_BEFORE_NAME; }
static inline bool fasta_starts_with_header(Text text) {
    return text.size > 0 && text.data[0] == FASTA_MARKER;
}

/* Takes the next piece off the scanner's text, which must not be empty. Text is left afterwards only if
 * another header follows. */
FastaPiece fasta_next_piece(FastaScanner *scanner);

/* What the piece has of its record's name. */
Text fasta_name(const FastaPiece *piece);

/* The name in a whole header line of FASTA or FASTQ: its first word, after the '>' or '@'. */
static inline Text name_in_header(Text header) {
    return fasta_name(
        &(FastaPiece){.starts_record = true, .header_state = FASTA_BEFORE_NAME, .header = header});
}

#endif
