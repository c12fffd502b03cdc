/* A file of patterns: one a line, or FASTA. It may be compressed, and UTF-8 or UTF-16. */
#ifndef COMMANDS_SEARCH_PATTERN_FILE_H
#define COMMANDS_SEARCH_PATTERN_FILE_H

#include <stdint.h>

#include "base/buffer.h"
#include "base/text.h"

typedef enum { PATTERNS_LINES_OR_FASTA, PATTERNS_LINES, PATTERNS_HEX } PatternSyntax;

/* A pattern's name lies in the file's text just before its letters. A hex pattern is named by its digits. */
typedef struct {
    uint64_t first, line;
    uint32_t name_size, length;
} PatternEntry;

typedef struct {
    const char *path;
    bool is_fasta;
    Buffer text;
    Buffer entries; /* of PatternEntry; blank lines have none */
} PatternFile;

/* Free the file even if this fails. */
MUST_CHECK bool pattern_file_read(PatternFile *file, const char *path, PatternSyntax syntax, Error *error);
void pattern_file_free(PatternFile *file);

static inline size_t entry_count(const PatternFile *file) {
    return file->entries.size / sizeof(PatternEntry);
}
static inline PatternEntry *entry_at(const PatternFile *file, size_t i) {
    return (PatternEntry *)file->entries.data + i;
}

/* Puts the file and the pattern's line before an error's message. Returns false. */
bool fail_in_pattern(const PatternFile *file, size_t i, Error *error);

#endif
