#include "cli/file_checks.h"

#include <limits.h>
#include <stdio.h>

#include "io/reads/source.h"

/* The outputs that are asked for beside -o. */
typedef struct {
    SideOutput items[1 + MOST_SIDE_OUTPUTS];
    int count;
} OtherOutputs;

static OtherOutputs other_outputs(const Command *command) {
    OtherOutputs others = {{{.option = "--stats", .path = command->stats_path}}, command->stats_path != NULL};
    for (int i = 0; i < MOST_SIDE_OUTPUTS; i++)
        if (command->sides[i].path) others.items[others.count++] = command->sides[i];
    return others;
}

static bool collides_with_first(const OtherOutputs *others, int count, const char *path) {
    for (int i = 0; i < count; i++)
        if (outputs_collide(others->items[i].path, path)) return true;
    return false;
}

static bool check_input(const Command *command, const OtherOutputs *others, const char *input, Error *error) {
    if (!source_check(input, error)) return false;
    bool replaced = output_would_replace(command->output_path, input);
    for (int i = 0; i < others->count; i++) replaced |= output_would_replace(others->items[i].path, input);
    return !replaced ||
           fail(error, STATUS_BAD_INPUT, "%s: this is both an input and an output", source_name(input));
}

/* The kind of index is not known yet, so the name of every kind is checked. */
static bool check_index_names(const Command *command, const OtherOutputs *others, const char *const *inputs,
                              int input_count, Error *error) {
    char path[PATH_MAX];
    for (int kind = 0; command->output_path && kind < INDEX_KINDS; kind++) {
        snprintf(path, sizeof path, "%s%s", command->output_path, index_ending((IndexKind)kind));
        bool taken = collides_with_first(others, others->count, path);
        for (int i = 0; i < input_count; i++) taken |= output_would_replace(path, inputs[i]);
        if (taken)
            return fail(error, STATUS_BAD_INPUT, "%s: this name is needed for the output's index", path);
    }
    return true;
}

bool check_files(const Command *command, const char *const *inputs, int input_count, Error *error) {
    const OtherOutputs others = other_outputs(command);
    int from_standard_input = 0;
    for (int i = 0; i < input_count; i++) {
        if (!check_input(command, &others, inputs[i], error)) return false;
        from_standard_input += strcmp(inputs[i], "-") == 0;
    }
    if (from_standard_input > 1) return fail(error, STATUS_BAD_INPUT, "only one input can be standard input");
    for (int i = 0; i < others.count; i++)
        if (outputs_collide(others.items[i].path, command->output_path) ||
            collides_with_first(&others, i, others.items[i].path))
            return fail(error, STATUS_BAD_INPUT, "%s needs a file of its own", others.items[i].option);
    return !command->writes_index || check_index_names(command, &others, inputs, input_count, error);
}
