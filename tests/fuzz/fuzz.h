/* What the fuzz targets share. Each *_fuzz.c is a program that defines fuzz(). */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <assert.h>

#include "base/buffer.h"
#include "base/text.h"
#include "commands/align/reference_file.h"
#include "io/reads/chunker.h"

/* `choice` is the first byte of libFuzzer's input, for options and batch sizes. */
void fuzz(uint8_t choice, Text input);

enum { LARGE_BATCH = 100000 };

/* From 1 to 125, by the bits of a choice above the lowest three. */
static inline size_t small_batch(uint8_t choice) { return 1 + 4 * (choice >> 3); }

/* The CPU, and a queue on it that has borrowed nothing. */
Device *fuzz_device(void);
Queue *fuzz_queue(void);

/* A small batch has chunks of several segments, as on a GPU. */
Chunking fuzz_chunking(size_t batch_bases);

/* The path of a file with these contents. It lasts until that number, from 0 to 2, is used again. */
const char *numbered_file(int number, Text contents);

/* Takes what comes before the first form feed, and leaves what follows it. */
Text take_part(Text *input);

/* Valid until the next call. What is compressed, or no text, stays as it is. */
Text with_crlf(Text text);

/* What a parser gave. */
typedef struct {
    uint64_t digest;
    Error error;
} Outcome;

void add_bytes(Outcome *outcome, const void *data, size_t size);
void add_number(Outcome *outcome, uint64_t number);

/* Asserts that a parser which returned false has said why. */
Outcome finished(Outcome outcome, bool succeeded);

/* Asserts that the contigs lie apart and have bases, adds them to the outcome, and frees the file. */
Outcome digest_reference(Outcome outcome, ReferenceFile *file, bool loaded);

/* Both gave the same, or both refused the input. */
void assert_alike(Outcome a, Outcome b);

#endif
