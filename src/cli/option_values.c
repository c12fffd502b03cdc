/* The parsers of options.h that any command may use. */
#include "cli/options.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_THREADS = 1024 }; /* catches a slip before each thread is given its batches' memory */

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

bool parse_within(const char *text, int least, int most, int *value, Error *error) {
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
