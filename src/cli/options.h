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

/* Sets `*choice` to the text's index in `names`, which end with NULL. */
MUST_CHECK bool parse_choice(const char *text, const char *const *names, int *choice, Error *error);

/* A table ends with an option that has no name. */
typedef struct {
    const char *name;
    char letter;            /* or 0 */
    const char *value_name; /* NULL if the option takes no value */
    OptionParser *parse;
    void *value;
    const char *help;
} Option;

typedef struct {
    const char *name, *operands, *purpose, *examples;
    const Option *own, *common;
    const char *bwas_letters; /* bwa's options that the command lacks, for a clearer error; or NULL */
} Usage;

/* What is left of a command line after its options. */
typedef struct {
    char **items;
    int count;
    bool help_shown; /* if so, the command has nothing more to do */
} Operands;

/* `argv[0]` is the command's name. Overwrites the rest of `argv`. An option's parser may look at the
 * operands that came before it. */
MUST_CHECK bool parse_command_line(const Usage *usage, int argc, char **argv, Operands *operands,
                                   Error *error);

/* Adds where to find help to an error. Returns false. */
bool fail_with_usage(const Usage *usage, Error *error);

#endif
