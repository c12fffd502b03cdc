/* A file's patterns as one kind of text needs them. Each keeps its number in the file. */
#ifndef COMMANDS_SEARCH_PATTERN_SET_H
#define COMMANDS_SEARCH_PATTERN_SET_H

#include "commands/search/options.h"
#include "device/device_set.h"
#include "engine/search/search.h"

/* All zero until built. */
typedef struct {
    const PatternFile *file;
    TextKind kind;
    wfagpu_pattern *patterns; /* empty where a line is blank, or repeats an earlier one */
    PatternTables tables;     /* only their facts, once the matchers have them */
    Matcher matchers[MOST_DEVICES];
    bool uploaded;
} PatternSet;

/* Free the set even if these fail. The second does nothing if it has been done. */
MUST_CHECK bool pattern_set_build(PatternSet *set, const PatternFile *file, TextKind kind,
                                  const SearchOptions *options, Error *error);
MUST_CHECK bool pattern_set_upload(PatternSet *set, const DeviceSet *devices, Error *error);
void pattern_set_free(PatternSet *set);

/* Its name, or else its text. */
static inline Text pattern_label(const PatternSet *set, size_t i) {
    const PatternEntry *entry = entry_at(set->file, i);
    return entry->name_size > 0
               ? (Text){set->file->text.data + entry->first - entry->name_size, entry->name_size}
               : (Text){set->patterns[i].letters, set->patterns[i].length};
}

static inline size_t hit_length(const PatternSet *set, size_t pattern) {
    return set->patterns[pattern].length + set->tables.facts.rules.pam_length;
}

#endif
