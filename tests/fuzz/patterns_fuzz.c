/* Pattern files: no pattern is empty, and line ends change neither patterns nor line numbers. */
#include "commands/search/pattern_file.h"
#include "fuzz.h"

static Outcome parse(Text text, PatternSyntax syntax) {
    Outcome outcome = {0};
    PatternFile file;
    const bool read = pattern_file_read(&file, numbered_file(0, text), syntax, &outcome.error);
    for (size_t i = 0; read && i < entry_count(&file); i++) {
        const PatternEntry *entry = entry_at(&file, i);
        assert(entry->length > 0 && entry->first + entry->length <= file.text.size);
        add_bytes(&outcome, file.text.data + entry->first - entry->name_size, entry->name_size);
        add_bytes(&outcome, file.text.data + entry->first, entry->length);
        add_number(&outcome, entry->line);
    }
    pattern_file_free(&file);
    return finished(outcome, read);
}

void fuzz(uint8_t choice, Text input) {
    const PatternSyntax syntax = choice % (PATTERNS_HEX + 1);
    assert_alike(parse(input, syntax), parse(with_crlf(input), syntax));
}
