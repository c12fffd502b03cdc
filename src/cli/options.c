#include "cli/options.h"

#include <ctype.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

enum {
    MAX_OPTIONS = 64,      /* of one command, with the common ones */
    FIRST_LONG_CODE = 256, /* getopt codes of options without a letter lie past every char */
    MAX_THREADS = 1024,    /* catches a slip before each thread is given its batches' memory */
    HELP_WIDTH = 100,      /* where --help wraps an option's description */
    HELP_COLUMN = 28,      /* where --help starts an option's description */
};

bool parse_flag(const char *text, void *value, Error *error) {
    (void)text, (void)error;
    *(bool *)value = true;
    return true;
}

bool parse_path(const char *text, void *value, Error *error) {
    *(const char **)value = text;
    return text[0] || fail(error, STATUS_BAD_INPUT, "the file name is empty");
}

bool parse_word(const char *text, void *value, Error *error) {
    (void)error;
    *(const char **)value = text;
    return true;
}

static bool parse_within(const char *text, int least, int most, int *value, Error *error) {
    char *end = NULL;
    const long number = strtol(text, &end, 10);
    if (end == text || *end || number < least || number > most)
        return fail(error, STATUS_BAD_INPUT, "'%s' is not a number from %d to %d", text, least, most);
    *value = (int)number;
    return true;
}

bool parse_number(const char *text, void *value, Error *error) {
    return parse_within(text, 0, INT_MAX, value, error);
}
bool parse_level(const char *text, void *value, Error *error) {
    return parse_within(text, 0, 9, value, error);
}
bool parse_threads(const char *text, void *value, Error *error) {
    return parse_within(text, 1, MAX_THREADS, value, error);
}

bool parse_choice(const char *text, const char *const *names, int *choice, Error *error) {
    char all[256] = "";
    for (int i = 0; names[i]; i++) {
        if (strcasecmp(text, names[i]) == 0) return *choice = i, true;
        snprintf(all + strlen(all), sizeof all - strlen(all), "%s%s",
                 i == 0         ? ""
                 : names[i + 1] ? ", "
                                : " or ",
                 names[i]);
    }
    return fail(error, STATUS_BAD_INPUT, "'%s' is not %s", text, all);
}

static bool parse_size(const char *text, int kilo, size_t *value, Error *error) {
    static const char SUFFIXES[] = "KMG";
    char *end = NULL;
    double count = strtod(text, &end);
    const char *suffix = *end ? strchr(SUFFIXES, toupper((unsigned char)*end)) : NULL;
    for (const char *s = SUFFIXES; suffix && s <= suffix; s++) count *= kilo;
    if (end[suffix != NULL] || !(count >= 1 && count < 1e18))
        return fail(error, STATUS_BAD_INPUT, "'%s' is not a size such as 500000 or 10M", text);
    *value = (size_t)count;
    return true;
}

bool parse_count(const char *text, void *value, Error *error) { return parse_size(text, 1000, value, error); }
bool parse_memory(const char *text, void *value, Error *error) {
    return parse_size(text, 1024, value, error);
}

bool fail_with_usage(const Usage *usage, Error *error) {
    char advice[64];
    snprintf(advice, sizeof advice, "see `wfagpu %s --help`", usage->name);
    return advise(error, advice);
}

/* Prints a description from HELP_COLUMN on, in as many lines as it needs. */
static void print_description(Text rest) {
    for (size_t column = HELP_COLUMN; rest.size > 0;) {
        const Text word = take_until(&rest, ' ');
        if (column > HELP_COLUMN && column + 1 + word.size > HELP_WIDTH)
            column = (size_t)printf("\n%*s", HELP_COLUMN, "") - 1;
        column += (size_t)printf("%s%.*s", column > HELP_COLUMN ? " " : "", (int)word.size, word.data);
    }
    putchar('\n');
}

static void print_options(const Option *options) {
    for (const Option *option = options; option->name; option++) {
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->value_name ? option->value_name : "");
        printf("%*s", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "");
        print_description(text_of(option->help));
    }
}

static void print_help(const Usage *usage) {
    printf("Usage: wfagpu %s [options] %s\n\n%s\n\nOptions:\n", usage->name, usage->operands, usage->purpose);
    print_options(usage->own);
    print_options(usage->common);
    printf("%-*s%s\n\nExamples:\n%s", HELP_COLUMN, "  -h, --help", "Show this help", usage->examples);
}

/* The tables as getopt_long() wants them. */
typedef struct {
    const Option *options[MAX_OPTIONS];
    struct option long_options[MAX_OPTIONS + 2];
    char letters[2 * MAX_OPTIONS + 4];
    int count;
    const char *bwas_letters;
} Grammar;

static void add_options(Grammar *grammar, const Option *options) {
    for (const Option *option = options; option->name; option++) {
        const int code = option->letter ? option->letter : FIRST_LONG_CODE + grammar->count;
        grammar->options[grammar->count] = option;
        grammar->long_options[grammar->count++] =
            (struct option){option->name, option->value_name ? required_argument : no_argument, NULL, code};
        char *end = grammar->letters + strlen(grammar->letters);
        if (option->letter) *end++ = option->letter;
        if (option->letter && option->value_name) *end = ':';
    }
}

static const Option *option_with_code(const Grammar *grammar, int code) {
    for (int i = 0; i < grammar->count; i++)
        if (grammar->long_options[i].val == code) return grammar->options[i];
    return NULL;
}

static bool apply_option(const Grammar *grammar, int code, const char *word, Error *error) {
    const Option *option = option_with_code(grammar, code == ':' || code == '?' ? optopt : code);
    if (code == 'h') return fail(error, STATUS_BAD_INPUT, "-h asks for help, and takes no other arguments");
    if (!option && optopt && grammar->bwas_letters && strchr(grammar->bwas_letters, optopt))
        return fail(error, STATUS_BAD_INPUT,
                    "there is no option -%c: bwa's has no counterpart here, so leave it out", optopt);
    if (!option && optopt) return fail(error, STATUS_BAD_INPUT, "there is no option -%c", optopt);
    if (!option) return fail(error, STATUS_BAD_INPUT, "there is no option %s", word);
    if (code == ':' || code == '?')
        return fail(error, STATUS_BAD_INPUT, "--%s %s", option->name,
                    code == ':' ? "needs a value" : "takes no value");
    if (option->parse(optarg, option->value, error)) return true;
    return option->letter ? fail_in(error, "-%c, --%s", option->letter, option->name)
                          : fail_in(error, "--%s", option->name);
}

bool parse_command_line(const Usage *usage, int argc, char **argv, Operands *operands, Error *error) {
    enum { OPERAND_CODE = 1, HELP_CODE = FIRST_LONG_CODE - 1 };
    Grammar grammar = {.letters = "-:h", .bwas_letters = usage->bwas_letters};
    add_options(&grammar, usage->own);
    add_options(&grammar, usage->common);
    grammar.long_options[grammar.count] = (struct option){"help", no_argument, NULL, HELP_CODE};
    *operands = (Operands){.items = argv + 1};
    for (int code; (code = getopt_long(argc, argv, grammar.letters, grammar.long_options, NULL)) != -1;) {
        operands->help_shown = code == HELP_CODE || (code == 'h' && argc == 2);
        if (operands->help_shown) return print_help(usage), true;
        if (code == OPERAND_CODE) operands->items[operands->count++] = optarg;
        else if (!apply_option(&grammar, code, argv[optind - 1], error)) return fail_with_usage(usage, error);
    }
    while (optind < argc) operands->items[operands->count++] = argv[optind++];
    return true;
}
