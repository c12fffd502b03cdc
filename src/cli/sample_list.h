/* The samples of a run whose outputs' names have {sample}: which reads are whose, and what their files are
 * called. */
#ifndef CLI_SAMPLE_LIST_H
#define CLI_SAMPLE_LIST_H

#include "cli/command.h"
#include "commands/align/options.h"

typedef struct {
    Text name; /* its SM */
    const ReadSet *read_sets;
    int read_set_count;
} Sample;

/* All zero to begin with. Samples are in the order of their first -R. */
typedef struct {
    Sample *items;
    size_t count;
    ReadSet *read_sets;    /* those of each sample together */
    const Sample **owners; /* of each word of the command line: NULL, or whose -R or reads it gives */
    ReadGroups groups;     /* which hold the names */
} SampleList;

/* The path may be NULL. */
bool has_sample_placeholder(const char *path);

/* Whether any output's name has it. */
bool names_samples(const Command *command);

/* Also checks the names of all the samples' outputs against each other, and against the inputs. Free the list
 * even if this fails. */
MUST_CHECK bool sample_list_build(SampleList *list, const Command *command, const AlignOptions *options,
                                  const char *const *inputs, int input_count, Error *error);
void sample_list_free(SampleList *list);

/* A command whose outputs are one sample's. It has --stats only if that name has {sample} too. */
typedef struct {
    Command command;
    char output_path[PATH_MAX], stats_path[PATH_MAX], side_paths[MOST_SIDE_OUTPUTS][PATH_MAX];
} SampleCommand;

MUST_CHECK bool sample_command_start(SampleCommand *own, const Command *command, const Sample *sample,
                                     Error *error);

/* A sample's file may go to its owner alone, so its header names no other. These two append the header's
 * lines, and the words of the command line, without other samples'. */
MUST_CHECK bool append_lines_of_sample(Text lines, const Sample *sample, Buffer *out, Error *error);
MUST_CHECK bool append_words_of_sample(const SampleList *list, const Command *command, const Sample *sample,
                                       Buffer *out, Error *error);

#endif
