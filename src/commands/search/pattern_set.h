/* A file's patterns, prepared for one kind of text. Each pattern keeps the number that it has in the file. */
#ifndef COMMANDS_SEARCH_PATTERN_SET_H
#define COMMANDS_SEARCH_PATTERN_SET_H

#include "commands/search/options.h"
#include "device/device_set.h"
#include "engine/search/search.h"

/* A set is all zero until it is built. */
typedef struct {
    const PatternFile *file;
    TextKind kind;
    wfagpu_pattern *patterns; /* empty where a line is blank, or repeats an earlier one */
    PatternTables tables;     /* after the upload, only `facts` is left */
    Matcher matchers[MOST_DEVICES];
    bool uploaded;
} PatternSet;

/* Free the set even if these fail. A second upload does nothing. */
MUST_CHECK bool pattern_set_build(PatternSet *set, const PatternFile *file, TextKind kind,
                                  const SearchOptions *options, Error *error);
MUST_CHECK bool pattern_set_upload(PatternSet *set, const DeviceSet *devices, Error *error);
void pattern_set_free(PatternSet *set);

/* A pattern's name, or its text if it has no name. */
static inline Text pattern_label(const PatternSet *set, size_t i) {
    const PatternEntry *entry = entry_at(set->file, i);
    return entry->name_size > 0
               ? (Text){set->file->text.data + entry->first - entry->name_size, entry->name_size}
               : (Text){set->patterns[i].letters, set->patterns[i].length};
}

static inline size_t length_with_pam(const PatternSet *set, size_t pattern) {
    return set->patterns[pattern].length + set->tables.facts.params.pam_length;
}

#endif
