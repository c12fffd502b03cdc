/* The values of align's options, which are spelled as bwa and minimap2 spell them. */
#ifndef CLI_ALIGN_OPTIONS_H
#define CLI_ALIGN_OPTIONS_H

#include "cli/options.h"
#include "commands/align/options.h"

enum { MOST_HEADER_FILES = 8, MINIMAP2_SECONDARIES = 5 /* its -N */ };

/* One -R. */
typedef struct {
    size_t id_start, id_size;
    int files_before;  /* on the command line */
    const char *typed; /* points into that */
} ReadGroup;

/* What -R and -H have given so far. Set `operands`, and zero the rest. */
typedef struct {
    const Operands *operands;

    Buffer lines, group_ids;
    Buffer groups;                        /* of ReadGroup */
    const char *files[MOST_HEADER_FILES]; /* that lines came from */
    int file_count;
} HeaderOptions;

static inline int read_group_count(const HeaderOptions *header) {
    return (int)(header->groups.size / sizeof(ReadGroup));
}

static inline ReadGroup read_group_at(const HeaderOptions *header, int i) {
    return ((const ReadGroup *)header->groups.data)[i];
}

static inline Text read_group_id(const HeaderOptions *header, int i) {
    return (Text){header->group_ids.data + read_group_at(header, i).id_start,
                  read_group_at(header, i).id_size};
}

void header_options_free(HeaderOptions *header);

OptionParser parse_preset;      /* int, a Preset */
OptionParser parse_bisulfite;   /* Bisulfite */
OptionParser parse_circles;     /* const char * */
OptionParser parse_max_intron;  /* int32_t */
OptionParser parse_secondaries; /* int */
OptionParser parse_cs;          /* int, a CsForm */
OptionParser parse_share;       /* GivenScore, with one value in percent */
OptionParser parse_threshold;   /* int32_t, as in Thresholds */
OptionParser parse_umi_source;  /* AlignOptions */
OptionParser parse_umi_edits;   /* int */
OptionParser parse_score;       /* GivenScore, with one value */
OptionParser parse_scores;      /* GivenScore */
OptionParser parse_insert_size; /* InsertSize */
OptionParser parse_verbosity;   /* int, a Verbosity */
OptionParser parse_read_group;  /* HeaderOptions */
OptionParser parse_header;      /* HeaderOptions */

/* Fails if the line, as typed, has bwa's -y, which takes a number; ours is minimap2's. */
MUST_CHECK bool check_not_bwas_y(int argc, char *const *argv, Error *error);

#endif
