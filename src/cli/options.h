/* A command's options are declared once, in tables. Parsing and --help both come from the tables. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stddef.h>

#include "base/error.h"

/* Stores an option's value, of the type that the parser's comment gives. */
typedef bool OptionParser(const char *text, void *value, Error *error);

OptionParser parse_flag;    /* bool */
OptionParser parse_path;    /* const char * */
OptionParser parse_word;    /* const char * */
OptionParser parse_number;  /* int, from 0 */
OptionParser parse_threads; /* int */
OptionParser parse_level;   /* int, of compression */
OptionParser parse_memory;  /* size_t; K, M and G are powers of 1,024 */
OptionParser parse_count;   /* size_t; K, M and G are powers of 1,000 */

MUST_CHECK bool parse_within(const char *text, int least, int most, int *value, Error *error);

/* Sets `*choice` to the text's index in `names`, which end with NULL. */
MUST_CHECK bool parse_choice(const char *text, const char *const *names, int *choice, Error *error);

/* A table ends with an option that has neither name nor letter. */
typedef struct {
    const char *name; /* or NULL */
    char letter;      /* or 0 */
    /* NULL if the option takes no value. One in brackets may be left out, and its parser then gets NULL. */
    const char *value_name;
    OptionParser *parse;
    void *value;
    const char *help;
} Option;

/* Another program's options, for a command that stands in for it. They come before the command's other
 * tables. */
typedef struct {
    const Option *honoured;
    const Option *ignored;      /* these have no parser and no help */
    const Option *refused;      /* these have no parser, and their help says why */
    const char *shared_letters; /* of the other tables' letters, those that mean the same here */
} Dialect;

typedef struct {
    const char *name, *operands, *purpose, *examples;
    const Option *own, *common;
    const Dialect *dialect;   /* or NULL */
    const char *bwas_letters; /* bwa's options that the command lacks, for a clearer error; or NULL */
} Usage;

/* What is left of a command line after its options. */
typedef struct {
    char **items;
    int count;
    char ignored[512]; /* the dialect's ignored options that were given, each after a space */
    bool help_shown;   /* if so, the command has nothing more to do */
} Operands;

/* `argv[0]` is the command's name. Overwrites the rest of `argv`. An option's parser may look at the
 * operands that came before it. */
MUST_CHECK bool parse_command_line(const Usage *usage, int argc, char **argv, Operands *operands,
                                   Error *error);

/* Adds where to find help to an error. Returns false. */
bool fail_with_usage(const Usage *usage, Error *error);

#endif
