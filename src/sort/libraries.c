#include "sort/libraries.h"

#include <stdlib.h>

#include "io/sam/header_lines.h"
#include "io/sam/sam_tags.h"

typedef struct {
    Text id, library_name;
    uint32_t library;
} ReadGroup;

static int compare_texts(Text a, Text b) {
    return a.size != b.size ? (a.size < b.size ? -1 : 1) : memcmp(a.data, b.data, a.size);
}

static int by_id(const void *a, const void *b) {
    return compare_texts(((const ReadGroup *)a)->id, ((const ReadGroup *)b)->id);
}

static int by_library_name(const void *a, const void *b) {
    return compare_texts(((const ReadGroup *)a)->library_name, ((const ReadGroup *)b)->library_name);
}

bool libraries_find(Libraries *libraries, Text header, Error *error) {
    while (header.size > 0) {
        const Text line = take_until(&header, '\n');
        if (!starts_with(line, "@RG")) continue;
        const ReadGroup group = {header_field(line, "ID"), header_field(line, "LB"), 0};
        if (group.library_name.size > 0 && !buffer_append(&libraries->groups, &group, sizeof group, error))
            return false;
    }
    ReadGroup *groups = (ReadGroup *)libraries->groups.data;
    const size_t count = libraries->groups.size / sizeof *groups;
    libraries->count = 1;
    if (count == 0) return true;
    qsort(groups, count, sizeof *groups, by_library_name);
    for (size_t i = 0; i < count; i++) {
        libraries->count += i == 0 || by_library_name(&groups[i - 1], &groups[i]) != 0;
        groups[i].library = libraries->count - 1;
    }
    qsort(groups, count, sizeof *groups, by_id);
    return true;
}

void libraries_free(Libraries *libraries) { buffer_free(&libraries->groups); }

uint32_t library_of(const Libraries *libraries, Text tags) {
    if (libraries->groups.size == 0) return 0;
    const ReadGroup wanted = {.id = text_of_tag(tags, "RG")},
                    *found = bsearch(&wanted, libraries->groups.data, libraries->groups.size / sizeof wanted,
                                     sizeof wanted, by_id);
    return found ? found->library : 0;
}
