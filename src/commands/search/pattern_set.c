#include "commands/search/pattern_set.h"

#include <ctype.h>
#include <stdlib.h>

#include "io/reads/source.h"

/* Drops repeated lines, and refuses repeated names. A hash table holds the labels seen so far. An entry has
 * the top of the label's hash in its high half, and the pattern's number plus one in its low half. */
static bool handle_duplicates(PatternSet *set, Error *error) {
    const size_t count = entry_count(set->file), slots = 2 * count;
    uint64_t *seen = calloc(slots, sizeof *seen);
    if (!seen) return fail_out_of_memory(error);
    size_t i = 0;
    for (; i < count; i++) {
        const Text line = pattern_label(set, i);
        if (line.size == 0) continue;
        const uint64_t hash = hash_text(line);
        size_t slot = (hash & UINT32_MAX) * slots >> 32;
        for (; seen[slot]; slot = slot + 1 < slots ? slot + 1 : 0) {
            if (seen[slot] >> 32 != hash >> 32) continue;
            const Text earlier = pattern_label(set, (uint32_t)seen[slot] - 1);
            if (earlier.size == line.size && memcmp(earlier.data, line.data, line.size) == 0) break;
        }
        if (seen[slot] && set->file->is_fasta) break;
        if (seen[slot]) set->patterns[i].length = 0;
        else seen[slot] = hash >> 32 << 32 | (i + 1);
    }
    free(seen);
    return i == count ||
           fail(error, STATUS_BAD_INPUT, "an earlier pattern has this name, which SAM does not allow") ||
           fail_in_pattern(set->file, i, error);
}

static bool check_protein(Text letters, Error *error) {
    for (size_t i = 0; i < letters.size; i++)
        if (!isalpha((unsigned char)letters.data[i]) && letters.data[i] != '*' && letters.data[i] != '-')
            return fail_on_byte(error, "the pattern", letters.data[i], ", which is no amino acid");
    return true;
}

static bool fail_on_pattern(const PatternSet *set, size_t i, Error *error) {
    const bool too_short = set->patterns[i].length < pieces_each(set->tables.facts.params);
    const bool fastq = i == 0 && set->patterns[0].letters[0] == '@';
    if (set->kind != TEXT_PLAIN && fastq)
        advise(error, "patterns are lines or FASTA; are the files in the right order?");
    else if (set->kind != TEXT_PLAIN && !too_short) advise(error, PLAIN_TEXT_ADVICE);
    return fail_in_pattern(set->file, i, error);
}

static bool list_patterns(PatternSet *set, const SearchOptions *options, Error *error) {
    const PatternFile *file = set->file;
    set->patterns = calloc(entry_count(file), sizeof *set->patterns);
    if (!set->patterns) return fail_out_of_memory(error);
    for (size_t i = 0; i < entry_count(file); i++) {
        Text letters = {file->text.data + entry_at(file, i)->first, entry_at(file, i)->length};
        if (set->kind != TEXT_PLAIN) letters = trimmed(letters);
        set->patterns[i] = (wfagpu_pattern){letters.data, letters.size};
        if (set->kind == TEXT_PROTEIN && !check_protein(letters, error))
            return fail_on_pattern(set, i, error);
    }
    return (file->is_fasta && !shows_alignments(options)) || handle_duplicates(set, error);
}

bool pattern_set_build(PatternSet *set, const PatternFile *file, TextKind kind, const SearchOptions *options,
                       Error *error) {
    wfagpu_search_options matching = options->matching;
    size_t bad_pattern = SIZE_MAX;
    matching.alphabet = kind == TEXT_NUCLEOTIDES ? WFAGPU_NUCLEOTIDES : WFAGPU_BYTES;
    matching.with_cigars = options->with_alignments || (shows_alignments(options) && has_gaps(&matching));
    matching.ignore_case |= kind == TEXT_PROTEIN;
    matching.within_lines = kind == TEXT_PROTEIN || options->selection == SELECT_LINES;
    *set = (PatternSet){.file = file, .kind = kind};
    if (!list_patterns(set, options, error)) return false;
    if (pattern_tables_build(&set->tables, &matching, set->patterns, entry_count(file), &bad_pattern, error))
        return true;
    return bad_pattern != SIZE_MAX ? fail_on_pattern(set, bad_pattern, error)
                                   : fail_in(error, "%s", source_name(file->path));
}

bool pattern_set_upload(PatternSet *set, const DeviceSet *devices, Error *error) {
    if (set->uploaded) return true;
    set->uploaded = true;
    bool opened = true;
    for (int i = 0; opened && i < devices->count; i++)
        opened = matcher_open(&set->matchers[i], devices->devices[i], &set->tables, error);
    pattern_tables_free(&set->tables);
    return opened;
}

void pattern_set_free(PatternSet *set) {
    for (int i = 0; i < MOST_DEVICES; i++) matcher_close(&set->matchers[i]);
    pattern_tables_free(&set->tables);
    free(set->patterns);
}
