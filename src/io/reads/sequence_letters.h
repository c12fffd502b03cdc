/* The letters of sequence records, gathered into one run with a newline between records. FASTA may
 * come in parts that are cut anywhere. */
#ifndef IO_READS_SEQUENCE_LETTERS_H
#define IO_READS_SEQUENCE_LETTERS_H

#include <stdint.h>

#include "base/buffer.h"
#include "base/text.h"

enum { LETTERS_SLACK = 16, NO_BAD_BYTE = -1 };

/* What the run has of one record. */
typedef struct {
    size_t first;           /* letter */
    size_t name, name_size; /* among the names */
} Passage;

typedef enum { FASTA_LINE_START, FASTA_LETTERS, FASTA_BEFORE_NAME, FASTA_NAME, FASTA_COMMENT } FastaState;

typedef struct {
    char *letters; /* with room for all text that is given, and LETTERS_SLACK */
    size_t length;
    Buffer passages, names;
    FastaState state;
    int bad_byte; /* is in the last passage, and ends the gathering */
} SequenceLetters;

static inline size_t passage_count(const SequenceLetters *run) {
    return run->passages.size / sizeof(Passage);
}
static inline Passage *passage_at(const SequenceLetters *run, size_t i) {
    return (Passage *)run->passages.data + i;
}

static inline size_t passage_end(const SequenceLetters *run, size_t i) {
    return i + 1 < passage_count(run) ? passage_at(run, i + 1)->first - 1 : run->length;
}

static inline Text passage_name(const SequenceLetters *run, size_t i) {
    return (Text){run->names.data + passage_at(run, i)->name, passage_at(run, i)->name_size};
}

/* Empties the run, and keeps its buffers. */
void sequence_letters_start(SequenceLetters *run, char *letters, FastaState state);
void sequence_letters_free(SequenceLetters *run);

/* Adds a whole record. Its lines may have white space in them. */
MUST_CHECK bool gather_record(SequenceLetters *run, Text name, Text lines, Error *error);

/* Adds the next part of a FASTA file. The first passage is of the record that was open before the
 * run, if only one of no letters and no name. */
MUST_CHECK bool gather_fasta(SequenceLetters *run, Text part, Error *error);

#endif
