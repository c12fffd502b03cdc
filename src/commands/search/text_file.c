#include "commands/search/text_file.h"

#include <ctype.h>

enum {
    FIRST_BYTES = 64 << 10,  /* that tell what a file is */
    PROTEIN_SHARE = 20,      /* one letter in so many is no nucleotide; in most proteins one in three */
    NEAR_LINE_END = 4 << 10, /* a longer line is seldom a FASTA header */
};

static bool looks_like_protein(Text fasta) {
    size_t letters = 0, others = 0;
    bool in_header = false;
    for (size_t i = 0; i < fasta.size; i++) {
        const int c = toupper((unsigned char)fasta.data[i]);
        if (c == '>' || c == '\n' || c == '\r') in_header = c == '>';
        if (in_header || !isalpha(c)) continue;
        letters++;
        others += strchr("EFIJLOPQZ", c) != NULL;
    }
    return others * PROTEIN_SHARE > letters;
}

static Text without_blank_start(Text text) {
    size_t at = starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    while (at < text.size && (is_white(text.data[at]) || text.data[at] == '\r')) at++;
    return (Text){text.data + at, text.size - at};
}

static bool is_named_as_sequence(const char *path) {
    static const char *const ENDINGS[] = {".fa", ".fasta", ".fna", ".faa", ".fq", ".fastq", ".bam", ".cram"};
    const char *name = strrchr(path, '/');
    for (size_t i = 0; i < sizeof ENDINGS / sizeof *ENDINGS; i++)
        for (const char *at = name ? name : path; (at = strstr(at, ENDINGS[i])); at++) {
            const char *rest = at + strlen(ENDINGS[i]);
            if (!*rest || strcmp(rest, ".gz") == 0) return true;
        }
    return false;
}

static bool take_as_text(TextFile *file, Text start, const SearchOptions *options, Error *error) {
    Error other;
    file->kind = TEXT_PLAIN;
    file->cut = options->selection == SELECT_LINES ? CUT_AT_LINES : CUT_ANYWHERE;
    if (wants_sequence(options))
        return check_is_text(start, error) &&
               fail_on_format(error, "FASTA or FASTQ", without_blank_start(start).data[0]);
    if (options->as != AS_AUTO) return true;
    if (!check_is_text(start, &other))
        options->notify("warning: %s: %s. Its bytes are searched as they are", source_name(file->path),
                        other.message);
    else if (!wants_text(options) && start.size > 0 && is_named_as_sequence(file->path))
        options->notify("warning: %s starts with neither '>' nor '@', and is searched as plain text",
                        file->path);
    return true;
}

/* An empty file is whatever the options need. */
static bool recognise(TextFile *file, Text start, const SearchOptions *options, Error *error) {
    const Text content = without_blank_start(start);
    const bool needs_sequence =
        wants_sequence(options) || options->matching.pam[0] || shows_alignments(options);
    const bool fastq = starts_with(content, "@"),
               fasta = starts_with(content, ">") || (content.size == 0 && needs_sequence);
    if (wants_text(options) || !(fasta || fastq)) return take_as_text(file, start, options, error);
    const bool protein =
        options->as == AS_PROTEIN || (options->as != AS_NUCLEOTIDES && fasta && looks_like_protein(content));
    file->kind = protein ? TEXT_PROTEIN : TEXT_NUCLEOTIDES;
    file->cut = fasta && options->selection != SELECT_RECORDS ? CUT_FASTA : CUT_AT_RECORDS;
    if (file->cut != CUT_FASTA || !starts_with(start, BYTE_ORDER_MARK)) return true;
    Slice mark = {0};
    const bool skipped = slicer_take(&file->slicer, strlen(BYTE_ORDER_MARK), 0, &mark, error);
    slice_release(&mark);
    buffer_free(&mark.bytes);
    return skipped;
}

static bool check_kind(const TextFile *file, const SearchOptions *options, Error *error) {
    const char *what = options->matching.pam[0] ? "--pam" : shows_alignments(options) ? "SAM or BAM" : NULL;
    return !what || file->kind == TEXT_NUCLEOTIDES ||
           fail(error, STATUS_BAD_INPUT, "this is %s, and %s is for nucleotides",
                file->kind == TEXT_PLAIN ? "plain text" : "protein", what);
}

static bool open_file(TextFile *file, const SearchOptions *options, Error *error) {
    const Decoding decoding = options->as == AS_BYTES ? DECODE_NOTHING
                              : !wants_text(options)  ? DECODE_ALIGNMENTS
                                                      : DECODE_COMPRESSION;
    const int threads = stops_early(options) ? 1 : options->threads; /* more would run far past the answer */
    Text start;
    Source *source = file->chunker.source = source_open(file->path, decoding, threads, error);
    if (!source || !source_peek(source, FIRST_BYTES, &start, error)) return false;
    file->slicer = slicer_of(source);
    return recognise(file, start, options, error) && check_kind(file, options, error);
}

bool text_file_open(TextFile *file, const char *path, const SearchOptions *options, Error *error) {
    const Chunking chunking = {.kind = options->interleaved ? FILE_OF_MATES : FILE_OF_SEQUENCES,
                               .max_record_size = MAX_SELECTED_SIZE};
    *file = (TextFile){.path = path, .chunker = {.path = path, .chunking = chunking}};
    return open_file(file, options, error) || fail_in(error, "%s", source_name(path));
}

void text_file_close(TextFile *file) {
    slicer_free(&file->slicer);
    chunker_close(&file->chunker);
    *file = (TextFile){0};
}

bool text_file_measure(TextFile *file, size_t enough, uint64_t *size, Error *error) {
    Text ahead;
    if (source_plain_file(file->chunker.source, size) >= 0) return true;
    if (!source_peek(file->chunker.source, enough, &ahead, error))
        return fail_in(error, "%s", source_name(file->path));
    *size = ahead.size;
    return true;
}

double text_file_share_read(const TextFile *file) {
    const Slicer *slicer = &file->slicer;
    return file->cut != CUT_AT_RECORDS && slicer->descriptor >= 0
               ? (double)slicer->offset / (double)slicer->file_size
               : source_share_read(file->chunker.source);
}

/* Where the line that holds the last of so many bytes starts. */
static bool find_line_start(Slicer *slicer, size_t size, size_t *start, Error *error) {
    Text before;
    if (!slicer_look(slicer, 0, size - 1, &before, error)) return false;
    const char *newline = memrchr(before.data, '\n', before.size);
    *start = newline ? (size_t)(newline + 1 - before.data) : 0;
    return true;
}

static bool cut_lines(Slicer *slicer, size_t size, Slice *slice, Error *error) {
    size_t start = 0;
    bool found = false;
    if (!slicer_find_line_end(slicer, &size, NEAR_LINE_END, &found, error)) return false;
    if (!found && (!find_line_start(slicer, size, &start, error) ||
                   !slicer_find_line_end(slicer, &size, start + MAX_SELECTED_SIZE - size, &found, error)))
        return false;
    return found ? slicer_take(slicer, size, 0, slice, error)
                 : fail(error, STATUS_BAD_INPUT,
                        "a line is over %d MiB long; without --lines there is no limit",
                        MAX_SELECTED_SIZE >> 20);
}

static bool cut_fasta(TextFile *file, size_t size, SearchBatch *batch, Error *error) {
    bool found = false;
    batch->guess = file->inside_line ? FASTA_LETTERS : FASTA_LINE_START;
    if (!slicer_find_line_end(&file->slicer, &size, size < NEAR_LINE_END ? size : NEAR_LINE_END, &found,
                              error))
        return false;
    file->inside_line = !found;
    return slicer_take(&file->slicer, size, 0, &batch->slice, error);
}

static bool cut_records(TextFile *file, size_t size, SearchBatch *batch, Error *error) {
    file->chunker.chunking.weight = size;
    batch->number = file->chunker.records + 1;
    if (!chunker_next(&file->chunker, &batch->chunk, error))
        return file->chunker.malformed && advise_as_text(error);
    batch->last = records_in(&batch->chunk) == 0;
    return true;
}

bool text_file_cut(TextFile *file, size_t size, SearchBatch *batch, Error *error) {
    batch->cut = file->cut;
    batch->first = !file->started;
    file->started = true;
    if (file->cut == CUT_AT_RECORDS) return cut_records(file, size, batch, error);
    const bool cut = file->cut == CUT_FASTA ? cut_fasta(file, size, batch, error)
                     : file->cut == CUT_AT_LINES
                         ? cut_lines(&file->slicer, size, &batch->slice, error)
                         : slicer_take(&file->slicer, size, batch->patterns->tables.facts.longest - 1,
                                       &batch->slice, error);
    batch->last = batch->slice.last;
    return cut || fail_in(error, "%s", source_name(file->path));
}
