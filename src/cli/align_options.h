/* The values of align's options, which are spelled as bwa and minimap2 spell them. */
#ifndef CLI_ALIGN_OPTIONS_H
#define CLI_ALIGN_OPTIONS_H

#include "align/options.h"
#include "cli/options.h"

enum { MOST_HEADER_FILES = 8 };

/* All zero to begin with. */
typedef struct {
    Buffer lines, read_group;
    const char *files[MOST_HEADER_FILES]; /* that lines came from */
    int file_count;
} HeaderOptions;

OptionParser parse_preset;      /* int, a Preset */
OptionParser parse_secondaries; /* int */
OptionParser parse_score;       /* Numbers, of one */
OptionParser parse_scores;      /* Numbers */
OptionParser parse_insert_size; /* InsertSize */
OptionParser parse_verbosity;   /* int, a Verbosity */
OptionParser parse_read_group;  /* HeaderOptions */
OptionParser parse_header;      /* HeaderOptions */

/* Fails if the line, as typed, has bwa's -y, which takes a number; ours is minimap2's. */
MUST_CHECK bool check_not_bwas_y(int argc, char *const *argv, Error *error);

/* Fails if there is no such file, but there is a bwa index with that prefix. */
MUST_CHECK bool check_not_bwa_prefix(const char *reference, Error *error);

#endif
