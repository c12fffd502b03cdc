#include "cli/align_options.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/messages.h"
#include "commands/align/header_file.h"
#include "engine/map/insert_size.h"
#include "io/reads/source.h"
#include "io/sam/header_lines.h"
#include "sort/umi_clusters.h"

enum { GIVEN_STD_DEVS = 4 }; /* as in bwa */

bool parse_preset(const char *text, void *value, Error *error) {
    return parse_choice(text, PRESET_NAMES, value, error);
}

bool parse_bisulfite(const char *text, void *value, Error *error) {
    static const char *const KINDS[] = {"directional", "pbat", "non-directional", NULL};
    int kind = 0;
    if (text && !parse_choice(text, KINDS, &kind, error)) return false;
    *(Bisulfite *)value = (Bisulfite)(BISULFITE_DIRECTIONAL + kind);
    return true;
}

bool parse_circles(const char *text, void *value, Error *error) {
    return !*(const char **)value
               ? parse_word(text, value, error)
               : fail(error, STATUS_BAD_INPUT, "give it once, with commas between the names");
}

bool parse_max_intron(const char *text, void *value, Error *error) {
    size_t bases = 0;
    if (!parse_count(text, &bases, error) || bases < LEAST_INTRON || bases > LONGEST_INTRON)
        return fail(error, STATUS_BAD_INPUT, "'%s' is not a length from %d to %d, such as 5000 or 200K", text,
                    LEAST_INTRON, LONGEST_INTRON);
    *(int32_t *)value = (int32_t)bases;
    return true;
}

bool parse_secondaries(const char *text, void *value, Error *error) {
    const bool yes = strcmp(text, "yes") == 0;
    if (!yes && strcmp(text, "no") != 0) return parse_number(text, value, error);
    *(int *)value = yes ? MINIMAP2_SECONDARIES : 0;
    return true;
}

bool parse_cs(const char *text, void *value, Error *error) {
    static const char *const FORMS[] = {"none", "short", "long", NULL};
    return parse_choice(text ? text : FORMS[CS_SHORT], FORMS, value, error);
}

/* Gives it in units of which `one` make 1. */
static bool parse_fraction(const char *text, int32_t one, int32_t *units, Error *error) {
    char *end = NULL;
    const double fraction = strtod(text, &end);
    if (end == text || *end || !(fraction >= 0 && fraction <= 1))
        return fail(error, STATUS_BAD_INPUT, "'%s' is not a number from 0 to 1", text);
    *units = (int32_t)lround(one * fraction);
    return true;
}

bool parse_share(const char *text, void *value, Error *error) {
    GivenScore *score = value;
    score->count = 1;
    return parse_fraction(text, 100, &score->values[0], error);
}

bool parse_threshold(const char *text, void *value, Error *error) {
    return parse_fraction(text, THRESHOLD_ONE, value, error);
}

bool parse_umi_source(const char *text, void *value, Error *error) {
    AlignOptions *options = value;
    const bool is_tag =
        strlen(text) == 2 && isalpha((unsigned char)text[0]) && isalnum((unsigned char)text[1]);
    options->style.umi = is_tag ? UMI_IN_TAG : UMI_IN_NAME;
    options->umi_tag = text;
    return is_tag || strcmp(text, "name") == 0 ||
           fail(error, STATUS_BAD_INPUT, "'%s' is neither name nor a tag such as RX", text);
}

bool parse_umi_edits(const char *text, void *value, Error *error) {
    return parse_within(text, 0, MOST_UMI_EDITS, value, error);
}

bool parse_score(const char *text, void *value, Error *error) {
    GivenScore *score = value;
    score->count = 1;
    return parse_number(text, &score->values[0], error);
}

/* Returns how many unsigned numbers the text has between commas, or 0 if it is not such a list. */
static int parse_list(const char *text, double *values, int most) {
    for (int count = 0; count < most && isdigit((unsigned char)*text);) {
        char *end = NULL;
        values[count++] = strtod(text, &end);
        if (*end != ',') return *end ? 0 : count;
        text = end + 1;
    }
    return 0;
}

bool parse_scores(const char *text, void *value, Error *error) {
    double values[2] = {0};
    const int count = strspn(text, "0123456789,") == strlen(text) ? parse_list(text, values, 2) : 0;
    if (count == 0 || values[0] > INT32_MAX || values[1] > INT32_MAX)
        return fail(error, STATUS_BAD_INPUT, "'%s' is not a whole number, or two with a comma", text);
    *(GivenScore *)value = (GivenScore){count, {(int32_t)values[0], (int32_t)values[count - 1]}};
    return true;
}

bool parse_insert_size(const char *text, void *value, Error *error) {
    double values[4] = {0};
    const int count = parse_list(text, values, 4);
    const double mean = values[0], std_dev = count > 1 ? values[1] : mean / 10,
                 high = count > 2 ? values[2] : mean + GIVEN_STD_DEVS * std_dev,
                 low = fmax(count > 3 ? values[3] : mean - GIVEN_STD_DEVS * std_dev, 1);
    if (count == 0)
        return fail(error, STATUS_BAD_INPUT, "'%s' is not MEAN[,SD[,MAX[,MIN]]], such as 400,50", text);
    if (mean < low || mean > high)
        return fail(error, STATUS_BAD_INPUT, "the mean must be from 1 up, and between MIN and MAX");
    if (high > LONGEST_INSERT || std_dev > LONGEST_INSERT)
        return fail(error, STATUS_BAD_INPUT, "inserts may be %d bases at most", LONGEST_INSERT);
    *(InsertSize *)value = (InsertSize){.mean = (int32_t)lround(mean),
                                        .std_dev = max32((int32_t)lround(std_dev), 1),
                                        .low = (int32_t)lround(low),
                                        .high = (int32_t)lround(high)};
    return true;
}

bool parse_verbosity(const char *text, void *value, Error *error) {
    int level = 0;
    if (!parse_number(text, &level, error)) return false;
    *(int *)value = min32(max32(level, SHOW_ERRORS), SHOW_NOTICES);
    return true;
}

bool parse_read_group(const char *text, void *value, Error *error) {
    HeaderOptions *header = value;
    const size_t start = header->group_ids.size;
    return header_lines_add_read_group(&header->lines, text, &header->group_ids, error) &&
           buffer_append(&header->groups,
                         &(ReadGroup){start, header->group_ids.size - start, header->operands->count, text},
                         sizeof(ReadGroup), error);
}

bool parse_header(const char *text, void *value, Error *error) {
    HeaderOptions *header = value;
    if (text[0] == '@') return header_lines_add_typed(&header->lines, text, error);
    if (header->file_count == MOST_HEADER_FILES)
        return fail(error, STATUS_BAD_INPUT, "it takes %d files at most", MOST_HEADER_FILES);
    header->files[header->file_count++] = text;
    return source_check(text, error) && header_lines_add_file(&header->lines, text, error);
}

void header_options_free(HeaderOptions *header) {
    buffer_free(&header->lines);
    buffer_free(&header->group_ids);
    buffer_free(&header->groups);
}

bool check_not_bwas_y(int argc, char *const *argv, Error *error) {
    for (int i = 0; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (strncmp(argv[i], "-y", 2) != 0) continue;
        const char *number = argv[i][2] || i + 1 == argc ? argv[i] + 2 : argv[i + 1];
        if (number[0] && strspn(number, "0123456789") == strlen(number) && access(number, F_OK) != 0)
            return fail(error, STATUS_BAD_INPUT,
                        "bwa's -y, which takes a number, has no counterpart here; leave it out");
    }
    return true;
}
