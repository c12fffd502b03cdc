#include "io/sam/read_groups.h"

#include <stdlib.h>

#include "io/sam/header_lines.h"

static int compare_texts(Text a, Text b) {
    if (a.size != b.size) return a.size < b.size ? -1 : 1;
    return a.size > 0 ? memcmp(a.data, b.data, a.size) : 0;
}

static int by_id(const void *a, const void *b) {
    return compare_texts(((const DeclaredGroup *)a)->id, ((const DeclaredGroup *)b)->id);
}

static int by_library_and_sample(const void *first, const void *second) {
    const DeclaredGroup *a = first, *b = second;
    const int order = compare_texts(a->library_name, b->library_name);
    return order != 0 ? order : compare_texts(a->sample, b->sample);
}

static size_t group_count(const ReadGroups *groups) { return groups->groups.size / sizeof(DeclaredGroup); }

static bool copy_lines(Buffer *lines, Text header, Error *error) {
    while (header.size > 0) {
        const Text line = take_until(&header, '\n');
        if (starts_with(line, "@RG") &&
            !(buffer_append(lines, line.data, line.size, error) && buffer_append(lines, "\n", 1, error)))
            return false;
    }
    return true;
}

/* The groups are in the order of by_library_and_sample(), which puts empty names first. */
static void number_libraries(ReadGroups *groups) {
    DeclaredGroup *each = (DeclaredGroup *)groups->groups.data, before = {0};
    for (size_t i = 0; i < group_count(groups); before = each[i++]) {
        const bool same_library = same_text(before.library_name, each[i].library_name);
        groups->libraries += !same_library;
        each[i].library = groups->libraries - 1;
        if (same_library && before.sample.size > 0 && !same_text(before.sample, each[i].sample)) {
            groups->mixed[0] = before;
            groups->mixed[1] = each[i];
        }
    }
}

bool read_groups_parse(ReadGroups *groups, Text header, Error *error) {
    if (!copy_lines(&groups->lines, header, error)) return false;
    for (Text rest = text_in_buffer(&groups->lines); rest.size > 0;) {
        const Text line = take_until(&rest, '\n');
        const DeclaredGroup group = {.id = header_field(line, "ID"),
                                     .library_name = header_field(line, "LB"),
                                     .sample = header_field(line, "SM")};
        if (!buffer_append(&groups->groups, &group, sizeof group, error)) return false;
    }
    groups->libraries = 1;
    if (group_count(groups) == 0) return true;
    qsort(groups->groups.data, group_count(groups), sizeof(DeclaredGroup), by_library_and_sample);
    number_libraries(groups);
    qsort(groups->groups.data, group_count(groups), sizeof(DeclaredGroup), by_id);
    return true;
}

void read_groups_free(ReadGroups *groups) {
    buffer_free(&groups->lines);
    buffer_free(&groups->groups);
}

const DeclaredGroup *find_read_group(const ReadGroups *groups, Text id) {
    if (group_count(groups) == 0 || id.size == 0) return NULL;
    return bsearch(&(DeclaredGroup){.id = id}, groups->groups.data, group_count(groups),
                   sizeof(DeclaredGroup), by_id);
}

Text name_of_library(const ReadGroups *groups, uint32_t library) {
    const DeclaredGroup *each = (const DeclaredGroup *)groups->groups.data;
    for (size_t i = 0; i < group_count(groups); i++)
        if (each[i].library == library) return each[i].library_name;
    return (Text){NULL, 0};
}
