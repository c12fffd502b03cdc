#include "commands/search/text_format.h"

#include <ctype.h>

#include "kernels/core/bam_layout.h"

/* FASTA is protein if over one letter in this many is no nucleotide. In most proteins one in three is not. */
enum { PROTEIN_SHARE = 20 };

/* A header that has lost the newline before it must not make DNA look like protein, so any '>' starts one. */
static bool looks_like_protein(Text fasta) {
    size_t letters = 0, others = 0;
    for (FastaScanner scanner = {fasta, FASTA_LINE_START, HEADERS_ANYWHERE}; scanner.rest.size > 0;) {
        const Text sequence = fasta_next_piece(&scanner).sequence;
        for (size_t i = 0; i < sequence.size; i++) {
            const int c = toupper((unsigned char)sequence.data[i]);
            if (!isalpha(c)) continue;
            letters++;
            others += strchr("EFIJLOPQZ", c) != NULL;
        }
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

static bool take_as_text(const char *path, Text start, const SearchOptions *options, TextFormat *format,
                         Error *error) {
    Error other;
    format->kind = TEXT_PLAIN;
    format->cut = options->selection == SELECT_LINES ? CUT_AT_LINES : CUT_ANYWHERE;
    if (wants_sequence(options))
        return check_is_text(start, error) &&
               fail_on_format(error, "FASTA or FASTQ", without_blank_start(start).data[0]);
    if (options->as != AS_AUTO) return true;
    if (!check_is_text(start, &other))
        options->notify("warning: %s: %s. Its bytes are searched as they are", source_name(path),
                        other.message);
    else if (!wants_text(options) && start.size > 0 && is_named_as_sequence(path))
        options->notify("warning: %s starts with neither '>' nor '@', and is searched as plain text", path);
    return true;
}

/* An empty file counts as FASTA if the options need sequence. */
static bool recognise(const char *path, Text start, const SearchOptions *options, TextFormat *format,
                      Error *error) {
    const Text content = without_blank_start(start);
    const bool needs_sequence =
        wants_sequence(options) || options->matching.pam[0] || shows_alignments(options);
    const bool reads = starts_with(content, "@") || starts_with(start, BAM_MAGIC),
               fasta = fasta_starts_with_header(content) || (content.size == 0 && needs_sequence);
    if (wants_text(options) || !(fasta || reads)) return take_as_text(path, start, options, format, error);
    const bool protein =
        options->as == AS_PROTEIN || (options->as != AS_NUCLEOTIDES && fasta && looks_like_protein(content));
    format->kind = protein ? TEXT_PROTEIN : TEXT_NUCLEOTIDES;
    format->cut = fasta && options->selection != SELECT_RECORDS ? CUT_FASTA : CUT_AT_RECORDS;
    return true;
}

static bool check_kind(const TextFormat *format, const SearchOptions *options, Error *error) {
    const char *what = options->matching.pam[0] ? "--pam" : shows_alignments(options) ? "SAM or BAM" : NULL;
    return !what || format->kind == TEXT_NUCLEOTIDES ||
           fail(error, STATUS_BAD_INPUT, "this is %s, and %s is for nucleotides",
                format->kind == TEXT_PLAIN ? "plain text" : "protein", what);
}

bool recognise_text(const char *path, Text start, const SearchOptions *options, TextFormat *format,
                    Error *error) {
    return recognise(path, start, options, format, error) && check_kind(format, options, error);
}
