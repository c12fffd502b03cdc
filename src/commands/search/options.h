/* What the user asked of a search. */
#ifndef COMMANDS_SEARCH_OPTIONS_H
#define COMMANDS_SEARCH_OPTIONS_H

#include "commands/search/pattern_file.h"
#include "engine/search/pattern_tables.h"

typedef enum { AS_AUTO, AS_SEQUENCE, AS_TEXT, AS_BYTES, AS_NUCLEOTIDES, AS_PROTEIN } ReadAs;

/* The kind of letters that a file is found to hold. */
typedef enum { TEXT_PLAIN, TEXT_NUCLEOTIDES, TEXT_PROTEIN, TEXT_KINDS } TextKind;

typedef enum { SELECT_HITS, SELECT_LINES, SELECT_RECORDS } Selection;

/* What a search prints. The first three values are the choices of --format. */
typedef enum {
    SHOW_ALL, /* the selected lines or records, or hits as BED */
    SHOW_SAM,
    SHOW_BAM,
    SHOW_COUNTS,
    SHOW_FILES,   /* the names of the files in which anything is selected */
    SHOW_NOTHING, /* the search stops once anything is selected */
} Showing;

typedef struct {
    const char *patterns;
    PatternSyntax syntax;
    const char *const *files;
    int file_count;
    ReadAs as;
    wfagpu_search_options matching; /* its alphabet is ignored: each file's kind decides that */
    Selection selection;
    Showing showing;
    bool inverted, interleaved, with_file_names, with_line_numbers;
    bool with_alignments; /* in BED */
    const char *temp_dir;
    int threads, level;
    size_t batch_size; /* 0 for the device's choice */
    int argc;          /* the command line, for a SAM header */
    char *const *argv;
    Notify *notify;
    ShowProgress *progress; /* is given the number of letters searched */
} SearchOptions;

#define PLAIN_TEXT_ADVICE "to search plain text, give --as text"

static inline bool has_gaps(const wfagpu_search_options *matching) {
    return matching->edits > 0 || asks_for_bulges(matching);
}

/* With -l or -q, the first thing found settles a file's answer. */
static inline bool stops_early(const SearchOptions *options) {
    return options->showing == SHOW_FILES || options->showing == SHOW_NOTHING;
}

static inline bool wants_sequence(const SearchOptions *options) {
    return options->as == AS_SEQUENCE || options->as == AS_NUCLEOTIDES || options->as == AS_PROTEIN ||
           options->selection == SELECT_RECORDS;
}

static inline bool wants_text(const SearchOptions *options) {
    return options->as == AS_TEXT || options->as == AS_BYTES || options->selection == SELECT_LINES ||
           options->syntax == PATTERNS_HEX;
}

static inline bool shows_alignments(const SearchOptions *options) {
    return options->showing == SHOW_SAM || options->showing == SHOW_BAM;
}

#endif
