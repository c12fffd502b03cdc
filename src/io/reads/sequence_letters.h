/* Gathers the letters of sequence records into one string, with a newline between records. FASTA may
 * come in parts that are cut anywhere. */
#ifndef IO_READS_SEQUENCE_LETTERS_H
#define IO_READS_SEQUENCE_LETTERS_H

#include "base/buffer.h"
#include "io/reads/fasta.h"

enum {
    LETTERS_SLACK = 16, /* letters are copied a vector at a time, which may write past their end */
    NO_BAD_BYTE = -1,
};

/* Where one record, or the part of it that was gathered, lies in the letters. */
typedef struct {
    size_t first;           /* the offset of its first letter */
    size_t name, name_size; /* in `names` */
} RecordPart;

typedef struct {
    char *letters; /* must have room for all the text that is given, plus LETTERS_SLACK */
    size_t length;
    Buffer parts, names;
    FastaState state;
    int bad_byte; /* a byte of the last record that belongs in no sequence; gathering stops there */
} SequenceLetters;

static inline size_t part_count(const SequenceLetters *gathered) {
    return gathered->parts.size / sizeof(RecordPart);
}
static inline RecordPart *part_at(const SequenceLetters *gathered, size_t i) {
    return (RecordPart *)gathered->parts.data + i;
}

static inline size_t part_end(const SequenceLetters *gathered, size_t i) {
    return i + 1 < part_count(gathered) ? part_at(gathered, i + 1)->first - 1 : gathered->length;
}

static inline Text part_name(const SequenceLetters *gathered, size_t i) {
    return (Text){gathered->names.data + part_at(gathered, i)->name, part_at(gathered, i)->name_size};
}

/* Starts afresh, but keeps the buffers. */
void sequence_letters_start(SequenceLetters *gathered, char *letters, FastaState state);
void sequence_letters_free(SequenceLetters *gathered);

/* Adds the next part of a FASTA file. Entry 0 always continues the record that was open before the first
 * part. It may have no letters and no name. */
MUST_CHECK bool gather_fasta(SequenceLetters *gathered, Text part, Error *error);

#endif
