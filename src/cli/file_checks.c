#include "cli/file_checks.h"

#include <limits.h>
#include <stdio.h>

#include "io/reads/source.h"

static bool check_input(const Command *command, const char *input, Error *error) {
    if (!source_check(input, error)) return false;
    if (output_would_replace(command->output_path, input) ||
        (command->stats_path && output_would_replace(command->stats_path, input)))
        return fail(error, STATUS_BAD_INPUT, "%s: this is both an input and an output", source_name(input));
    return true;
}

/* The kind of index is not known yet, so the name of every kind is checked. */
static bool check_index_names(const Command *command, const char *const *inputs, int input_count,
                              Error *error) {
    char path[PATH_MAX];
    for (int kind = 0; command->output_path && kind < INDEX_KINDS; kind++) {
        snprintf(path, sizeof path, "%s%s", command->output_path, index_ending((IndexKind)kind));
        bool taken = command->stats_path && outputs_collide(command->stats_path, path);
        for (int i = 0; i < input_count; i++) taken |= output_would_replace(path, inputs[i]);
        if (taken)
            return fail(error, STATUS_BAD_INPUT, "%s: this name is needed for the output's index", path);
    }
    return true;
}

bool check_files(const Command *command, const char *const *inputs, int input_count, Error *error) {
    int from_standard_input = 0;
    for (int i = 0; i < input_count; i++) {
        if (!check_input(command, inputs[i], error)) return false;
        from_standard_input += strcmp(inputs[i], "-") == 0;
    }
    if (from_standard_input > 1) return fail(error, STATUS_BAD_INPUT, "only one input can be standard input");
    if (command->stats_path && outputs_collide(command->stats_path, command->output_path))
        return fail(error, STATUS_BAD_INPUT, "--stats needs a file of its own");
    return !command->writes_index || check_index_names(command, inputs, input_count, error);
}
