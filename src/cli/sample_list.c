#include "cli/sample_list.h"

#include <stdio.h>
#include <stdlib.h>

#include "io/file/file_list.h"
#include "io/file/identity.h"
#include "io/sam/header_lines.h"

static const char PLACEHOLDER[] = "{sample}";

bool has_sample_placeholder(const char *path) { return path && strstr(path, PLACEHOLDER); }

bool names_samples(const Command *command) {
    bool named = has_sample_placeholder(command->output_path) || has_sample_placeholder(command->stats_path);
    for (int i = 0; i < MOST_SIDE_OUTPUTS; i++) named |= has_sample_placeholder(command->sides[i].path);
    return named;
}

/* Replaces `*path` by its text for the sample, which it writes to `room`. */
static bool fill_in(const char **path, Text name, char room[PATH_MAX], Error *error) {
    if (!has_sample_placeholder(*path)) return true;
    size_t size = 0;
    for (const char *rest = *path; *rest;) {
        const bool is_placeholder = strncmp(rest, PLACEHOLDER, strlen(PLACEHOLDER)) == 0;
        const Text part = is_placeholder ? name : (Text){rest, 1};
        if (size + part.size >= PATH_MAX)
            return fail(error, STATUS_BAD_INPUT, "%s: the name gets too long", *path);
        for (size_t i = 0; i < part.size; i++) room[size++] = part.data[i];
        rest += is_placeholder ? strlen(PLACEHOLDER) : 1;
    }
    room[size] = '\0';
    *path = room;
    return true;
}

bool sample_command_start(SampleCommand *own, const Command *command, const Sample *sample, Error *error) {
    own->command = *command;
    own->command.stats = NULL;
    if (!has_sample_placeholder(command->stats_path)) own->command.stats_path = NULL;
    for (int i = 0; i < MOST_SIDE_OUTPUTS; i++)
        if (!fill_in(&own->command.sides[i].path, sample->name, own->side_paths[i], error)) return false;
    return fill_in(&own->command.output_path, sample->name, own->output_path, error) &&
           fill_in(&own->command.stats_path, sample->name, own->stats_path, error);
}

bool append_lines_of_sample(Text lines, const Sample *sample, Buffer *out, Error *error) {
    while (lines.size > 0) {
        const Text line = take_until(&lines, '\n'), name = header_field(line, "SM");
        if (starts_with(line, "@RG") && name.size > 0 && !same_text(name, sample->name)) continue;
        if (!buffer_append(out, line.data, line.size, error) || !buffer_append(out, "\n", 1, error))
            return false;
    }
    return true;
}

bool append_words_of_sample(const SampleList *list, const Command *command, const Sample *sample, Buffer *out,
                            Error *error) {
    for (int i = 0; i < command->argc; i++)
        if ((!list->owners[i] || list->owners[i] == sample) &&
            !buffer_append(out, &command->argv[i], sizeof(char *), error))
            return false;
    return true;
}

/* The name must neither leave its folder, nor be hidden, nor be taken for an option. */
static bool check_sample_name(Text group, Text name, Error *error) {
    if (name.size == 0)
        return fail(error, STATUS_BAD_INPUT, "the read group '%.*s' has no SM to put in place of %s",
                    printed_size(group), group.data, PLACEHOLDER);
    return (!memchr(name.data, '/', name.size) && name.data[0] != '.' && name.data[0] != '-') ||
           fail(error, STATUS_BAD_INPUT,
                "the sample '%.*s' cannot name a file: its SM has a '/', or starts with '.' or '-'",
                printed_size(name), name.data);
}

/* A read set finds its sample by its group's ID. */
static bool check_ids_differ(const ReadGroups *groups, Error *error) {
    const DeclaredGroup *by_id = (const DeclaredGroup *)groups->groups.data;
    for (size_t i = 1; i < groups->groups.size / sizeof *by_id; i++)
        if (same_text(by_id[i - 1].id, by_id[i].id) && !same_text(by_id[i - 1].sample, by_id[i].sample))
            return fail(error, STATUS_BAD_INPUT, "two @RG lines have the ID '%.*s', but differ",
                        printed_size(by_id[i].id), by_id[i].id.data);
    return true;
}

/* `owners` gets the number of each read set's sample. */
static bool find_samples(SampleList *list, const AlignOptions *options, size_t *owners, Error *error) {
    for (int i = 0; i < options->read_set_count; i++) {
        const Text group = options->read_sets[i].read_group;
        if (group.size == 0)
            return fail(error, STATUS_BAD_INPUT, "%s needs -R, with an SM for each sample", PLACEHOLDER);
        const Text name = find_read_group(&list->groups, group)->sample;
        if (!check_sample_name(group, name, error)) return false;
        size_t owner = 0;
        while (owner < list->count && !same_text(list->items[owner].name, name)) owner++;
        if (owner == list->count) list->items[list->count++].name = name;
        owners[i] = owner;
    }
    return true;
}

static bool group_read_sets(SampleList *list, const AlignOptions *options, Error *error) {
    const size_t sets = (size_t)options->read_set_count;
    size_t *owners = calloc(sets, sizeof *owners), placed = 0;
    list->items = calloc(sets, sizeof *list->items);
    list->read_sets = calloc(sets, sizeof *list->read_sets);
    const bool found = owners && list->items && list->read_sets ? find_samples(list, options, owners, error)
                                                                : fail_out_of_memory(error);
    for (size_t i = 0; found && i < list->count; i++) {
        list->items[i].read_sets = list->read_sets + placed;
        for (size_t set = 0; set < sets; set++)
            if (owners[set] == i) list->read_sets[placed++] = options->read_sets[set];
        list->items[i].read_set_count = (int)(list->read_sets + placed - list->items[i].read_sets);
    }
    free(owners);
    return found;
}

/* An option's value is the next word, or the rest of its own. */
static bool find_owners(SampleList *list, const Command *command, Error *error) {
    list->owners = calloc((size_t)command->argc, sizeof(const Sample *));
    if (!list->owners) return fail_out_of_memory(error);
    for (int i = 1; list->count > 1 && i < command->argc; i++) {
        const char *word = command->argv[i], *end = word + strlen(word);
        for (const Sample *sample = list->items; sample < list->items + list->count; sample++)
            for (const ReadSet *set = sample->read_sets; set < sample->read_sets + sample->read_set_count;
                 set++) {
                if (word == set->reads || word == set->mates ||
                    set->typed_group.data + set->typed_group.size == end)
                    list->owners[i] = sample;
                if (word == set->typed_group.data) list->owners[i - 1] = sample;
            }
    }
    return true;
}

/* The samples can share only an output that is thrown away. */
static bool check_is_for_each(const char *option, const char *path, Error *error) {
    return has_sample_placeholder(path) || is_null_device(path) ||
           fail(error, STATUS_BAD_INPUT, "%s needs %s in its name, as another output has it", option,
                PLACEHOLDER);
}

static bool check_all_are_for_each(const Command *command, Error *error) {
    for (const SideOutput *side = command->sides; side < command->sides + MOST_SIDE_OUTPUTS; side++)
        if (side->path && !check_is_for_each(side->option, side->path, error)) return false;
    return check_is_for_each("-o", command->output_path, error);
}

static bool list_outputs(const Command *command, FileList *files, Error *error) {
    char index[PATH_MAX + NAME_MAX];
    for (const SideOutput *side = command->sides; side < command->sides + MOST_SIDE_OUTPUTS; side++)
        if (!file_list_add_output(files, side->path, error)) return false;
    for (int kind = 0; command->writes_index && !is_null_device(command->output_path) && kind < INDEX_KINDS;
         kind++) {
        snprintf(index, sizeof index, "%s%s", command->output_path, index_ending((IndexKind)kind));
        if (!file_list_add_output(files, index, error)) return false;
    }
    return file_list_add_output(files, command->output_path, error) &&
           file_list_add_output(files, command->stats_path, error);
}

static bool check_no_file_twice(const SampleList *list, const Command *command, const char *const *inputs,
                                int input_count, Error *error) {
    FileList files = {0};
    SampleCommand own;
    bool good = has_sample_placeholder(command->stats_path) ||
                file_list_add_output(&files, command->stats_path, error);
    for (int i = 0; good && i < input_count; i++) good = file_list_add_input(&files, inputs[i], error);
    for (size_t i = 0; good && i < list->count; i++)
        good = sample_command_start(&own, command, &list->items[i], error) &&
               list_outputs(&own.command, &files, error);
    good = good && file_list_check(&files, error);
    file_list_free(&files);
    return good;
}

bool sample_list_build(SampleList *list, const Command *command, const AlignOptions *options,
                       const char *const *inputs, int input_count, Error *error) {
    return check_all_are_for_each(command, error) &&
           read_groups_parse(&list->groups, options->header_lines, error) &&
           check_ids_differ(&list->groups, error) && group_read_sets(list, options, error) &&
           find_owners(list, command, error) &&
           check_no_file_twice(list, command, inputs, input_count, error);
}

void sample_list_free(SampleList *list) {
    read_groups_free(&list->groups);
    free(list->owners);
    free(list->items);
    free(list->read_sets);
}
