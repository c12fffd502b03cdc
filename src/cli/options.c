#include "cli/options.h"

#include <getopt.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"

enum {
    MAX_OPTIONS = 192,     /* of one command, with the common ones and a dialect's */
    FIRST_LONG_CODE = 256, /* getopt codes of options without a letter lie past every char */
    SPELLING_SIZE = 64,
    HELP_WIDTH = 100, /* where --help wraps an option's description */
    HELP_COLUMN = 28, /* where --help starts an option's description */
};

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

static bool is_option(const Option *option) { return option->name || option->letter; }
static bool has_optional_value(const Option *option) {
    return option->value_name && option->value_name[0] == '[';
}

/* Writes "-t, --threads", or as much of that as the option has, and returns it. */
static const char *spelling_of(const Option *option, char spelling[SPELLING_SIZE]) {
    const int size =
        option->letter ? sprintf(spelling, "-%c%s", option->letter, option->name ? ", " : "") : 0;
    if (option->name) snprintf(spelling + size, (size_t)(SPELLING_SIZE - size), "--%s", option->name);
    return spelling;
}

/* The letter if there is one, else the name. */
static const char *short_spelling_of(Option option, char spelling[SPELLING_SIZE]) {
    if (option.letter) option.name = NULL;
    return spelling_of(&option, spelling);
}

static void print_option(const Option *option) {
    char spelling[SPELLING_SIZE];
    const int width =
        printf("%s%s%s%s", option->letter ? "  " : "      ", spelling_of(option, spelling),
               has_optional_value(option) ? "" : " ", option->value_name ? option->value_name : "");
    printf("%*s", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "");
    print_description(text_of(option->help));
}

/* An option of a command's tables, as that command has it. */
typedef struct {
    Option option;
    enum { HONOURED, IGNORED, REFUSED } use;
    bool borrowed; /* by a dialect, from the other tables */
    bool given;
} Entry;

/* All of a command's options, also as getopt_long() wants them. */
typedef struct {
    Entry entries[MAX_OPTIONS];
    struct option long_options[MAX_OPTIONS + 2];
    char letters[2 * MAX_OPTIONS + 4];
    int count, long_count;
    const Usage *usage;
} Grammar;

static bool has_name(const Grammar *grammar, const char *name) {
    for (int i = 0; i < grammar->long_count; i++)
        if (strcmp(grammar->long_options[i].name, name) == 0) return true;
    return false;
}

static int code_of(const Grammar *grammar, int entry) {
    const char letter = grammar->entries[entry].option.letter;
    return letter ? letter : FIRST_LONG_CODE + entry;
}

static void add_entry(Grammar *grammar, Entry entry) {
    const Option *option = &entry.option;
    const int argument = !option->value_name          ? no_argument
                         : has_optional_value(option) ? optional_argument
                                                      : required_argument;
    grammar->entries[grammar->count] = entry;
    if (option->name)
        grammar->long_options[grammar->long_count++] =
            (struct option){option->name, argument, NULL, code_of(grammar, grammar->count)};
    char *end = grammar->letters + strlen(grammar->letters);
    if (option->letter) *end++ = option->letter;
    if (option->letter && option->value_name) *end = ':';
    grammar->count++;
}

static void add_dialect(Grammar *grammar, const Dialect *dialect) {
    const Option *const tables[] = {
        [HONOURED] = dialect->honoured, [IGNORED] = dialect->ignored, [REFUSED] = dialect->refused};
    for (int use = HONOURED; use <= REFUSED; use++)
        for (const Option *option = tables[use]; is_option(option); option++)
            add_entry(grammar, (Entry){.option = *option, .use = use});
}

static void add_options(Grammar *grammar, const Option *options) {
    const Dialect *dialect = grammar->usage->dialect;
    for (; is_option(options); options++) {
        Option option = *options;
        if (dialect && !strchr(dialect->shared_letters, option.letter)) option.letter = 0;
        if (!has_name(grammar, option.name))
            add_entry(grammar, (Entry){.option = option, .borrowed = dialect != NULL});
    }
}

static void print_names(const Grammar *grammar, const char *title, unsigned use) {
    char spelling[SPELLING_SIZE];
    printf("\n%s:\n ", title);
    for (int i = 0, column = 1; i < grammar->count; i++) {
        if (grammar->entries[i].use != use) continue;
        short_spelling_of(grammar->entries[i].option, spelling);
        if (column + 1 + (int)strlen(spelling) > HELP_WIDTH) column = printf("\n ") - 1;
        column += printf(" %s", spelling);
    }
    putchar('\n');
}

/* Of the options that a dialect borrows, only those with a letter are the other program's. */
static void print_help(const Grammar *grammar, bool has_letter) {
    const Usage *usage = grammar->usage;
    printf("Usage: wfagpu %s [options] %s\n\n%s\n\nOptions:\n", usage->name, usage->operands, usage->purpose);
    for (const Entry *entry = grammar->entries; entry < grammar->entries + grammar->count; entry++)
        if (entry->use == HONOURED && (!entry->borrowed || entry->option.letter))
            print_option(&entry->option);
    print_option(&(Option){.name = "help", .letter = has_letter ? 'h' : '\0', .help = "Show this help"});
    if (usage->dialect) print_names(grammar, "Ignored", IGNORED);
    if (usage->dialect) print_names(grammar, "Refused", REFUSED);
    printf("\nExamples:\n%s", usage->examples);
}

static Entry *entry_with_code(Grammar *grammar, int code) {
    for (int i = 0; i < grammar->count; i++)
        if (code_of(grammar, i) == code) return &grammar->entries[i];
    return NULL;
}

static bool fail_as_unknown(const Grammar *grammar, int code, const char *word, Error *error) {
    const char *bwas_letters = grammar->usage->bwas_letters;
    if (code == 'h') return fail(error, STATUS_BAD_INPUT, "-h asks for help, and takes no other arguments");
    if (optopt && bwas_letters && strchr(bwas_letters, optopt))
        return fail(
            error, STATUS_BAD_INPUT,
            "there is no option -%c: bwa's has no counterpart here, so leave it out, or run `wfagpu bwa mem`",
            optopt);
    return optopt ? fail(error, STATUS_BAD_INPUT, "there is no option -%c", optopt)
                  : fail(error, STATUS_BAD_INPUT, "there is no option %s", word);
}

static bool apply_option(Grammar *grammar, int code, const char *word, Error *error) {
    char spelling[SPELLING_SIZE];
    Entry *entry = entry_with_code(grammar, code == ':' || code == '?' ? optopt : code);
    if (!entry) return fail_as_unknown(grammar, code, word, error);
    const Option *option = &entry->option;
    entry->given = true;
    if (entry->use == REFUSED)
        return fail(error, STATUS_BAD_INPUT, "%s is refused: %s", spelling_of(option, spelling),
                    option->help);
    if (code == ':' || code == '?')
        return fail(
            error, STATUS_BAD_INPUT, "%s %s",
            spelling_of(&(Option){.name = option->name, .letter = option->name ? '\0' : option->letter},
                        spelling),
            code == ':' ? "needs a value" : "takes no value");
    return entry->use == IGNORED || option->parse(optarg, option->value, error) ||
           fail_in(error, "%s", spelling_of(option, spelling));
}

/* getopt takes an optional value only after '=', and would leave it as the first file's name. */
static bool check_not_detached(Grammar *grammar, int code, const char *next, Error *error) {
    const Entry *entry = entry_with_code(grammar, code);
    const Option *option = &entry->option;
    Error not_a_value;
    if (entry->use != HONOURED || !has_optional_value(option) || optarg || !next || access(next, F_OK) == 0 ||
        !option->parse(next, option->value, &not_a_value))
        return true;
    return fail(error, STATUS_BAD_INPUT, "write --%s=%s, with an equals sign", option->name, next);
}

static void list_ignored(const Grammar *grammar, Operands *operands) {
    char spelling[SPELLING_SIZE];
    for (const Entry *entry = grammar->entries; entry < grammar->entries + grammar->count; entry++) {
        const size_t size = strlen(operands->ignored);
        if (entry->use == IGNORED && entry->given)
            snprintf(operands->ignored + size, sizeof operands->ignored - size, " %s",
                     short_spelling_of(entry->option, spelling));
    }
}

bool parse_command_line(const Usage *usage, int argc, char **argv, Operands *operands, Error *error) {
    enum { OPERAND_CODE = 1, HELP_CODE = FIRST_LONG_CODE - 1 };
    Grammar grammar = {.letters = "-:", .usage = usage};
    if (usage->dialect) add_dialect(&grammar, usage->dialect);
    add_options(&grammar, usage->own);
    add_options(&grammar, usage->common);
    const bool h_helps = !strchr(grammar.letters, 'h');
    if (h_helps) grammar.letters[strlen(grammar.letters)] = 'h';
    grammar.long_options[grammar.long_count] = (struct option){"help", no_argument, NULL, HELP_CODE};
    *operands = (Operands){.items = argv + 1};
    for (int code; (code = getopt_long(argc, argv, grammar.letters, grammar.long_options, NULL)) != -1;) {
        operands->help_shown = code == HELP_CODE || (code == 'h' && h_helps && argc == 2);
        if (operands->help_shown) return print_help(&grammar, h_helps), true;
        if (code == OPERAND_CODE) operands->items[operands->count++] = optarg;
        else if (!apply_option(&grammar, code, argv[optind - 1], error) ||
                 !check_not_detached(&grammar, code, argv[optind], error))
            return fail_with_usage(usage, error);
    }
    while (optind < argc) operands->items[operands->count++] = argv[optind++];
    list_ignored(&grammar, operands);
    return true;
}
