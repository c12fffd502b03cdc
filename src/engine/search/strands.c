#include "engine/search/strands.h"

#include <string.h>

static const char IUPAC[] = "ACMGRSVTWYHKDBN"; /* by set of bases, as bits: A 1, C 2, G 4, T 8 */

/* How the letters of a pattern become the codes of each strand. */
typedef struct {
    uint8_t plus[256], minus[256]; /* in a search of nucleotides, 0 for a letter that is no nucleotide */
    wfagpu_pattern pam;
} PatternEncoding;

static uint8_t code_of_bases(unsigned bases) {
    return (uint8_t)(bases | (count_ones(bases) % 2 == 0 ? CODE_TWO_BASES : 0));
}

static void set_both_cases(uint8_t codes[256], char capital, uint8_t code) {
    codes[(int)capital] = codes[capital - 'A' + 'a'] = code;
}

static void make_nucleotide_codes(PatternFacts *facts, PatternEncoding *encoding) {
    for (unsigned bases = 1; bases <= CODE_BASES; bases++) {
        set_both_cases(encoding->plus, IUPAC[bases - 1], code_of_bases(bases));
        set_both_cases(encoding->minus, IUPAC[bases - 1], code_of_bases(reverse_bits(bases) >> 60));
    }
    set_both_cases(encoding->plus, 'U', encoding->plus['T']);
    set_both_cases(encoding->minus, 'U', encoding->minus['T']);
    for (int byte = 0; byte < 256; byte++)
        facts->codes[byte] = encoding->plus[byte] ? encoding->plus[byte] : CODE_NO_BASE;
    set_both_cases(facts->codes, 'X', encoding->plus['N']); /* how some tools mask a base */
    facts->codes['\n'] = CODE_SEPARATOR;
}

static void make_literal_codes(PatternFacts *facts, PatternEncoding *encoding, bool ignore_case) {
    for (int byte = 0; byte < 256; byte++) facts->codes[byte] = (uint8_t)byte;
    for (char capital = 'A'; ignore_case && capital <= 'Z'; capital++)
        set_both_cases(facts->codes, capital, (uint8_t)capital);
    memcpy(encoding->plus, facts->codes, sizeof encoding->plus);
}

static bool check_nucleotides(const PatternEncoding *encoding, wfagpu_pattern pattern, const char *what,
                              Error *error) {
    for (size_t i = 0; i < pattern.length; i++)
        if (!encoding->plus[(uint8_t)pattern.letters[i]])
            return fail_on_byte(error, what, pattern.letters[i], ", which is no nucleotide");
    return true;
}

/* The struct of release 0.1.0 ends with the PAM. */
static bool complete_options(const wfagpu_search_options *given, wfagpu_search_options *options,
                             Error *error) {
    if (given->size != sizeof *given && given->size != offsetof(wfagpu_search_options, pam_before))
        return fail(error, STATUS_BAD_INPUT, "the options must start from WFAGPU_SEARCH_OPTIONS_DEFAULT");
    *options = (wfagpu_search_options)WFAGPU_SEARCH_OPTIONS_DEFAULT;
    memcpy(options, given, given->size);
    return true;
}

/* What a hit can have at most, if it may have gaps. */
static int64_t most_edits(const wfagpu_search_options *options) {
    const int32_t bulge = max32(options->dna_bulge, options->rna_bulge);
    return bulge > 0 ? (int64_t)options->mismatches + bulge : options->edits;
}

static bool check_gaps(const wfagpu_search_options *options, Error *error) {
    const bool bulges = asks_for_bulges(options);
    if (options->edits < 0 || options->dna_bulge < 0 || options->rna_bulge < 0)
        return fail(error, STATUS_BAD_INPUT, "the edits and the bulges cannot be negative");
    if (options->edits > 0 && (options->mismatches > 0 || bulges))
        return fail(error, STATUS_BAD_INPUT, "edits include mismatches and bulges, and go with neither");
    if (bulges && !options->pam[0]) return fail(error, STATUS_BAD_INPUT, "bulges need a PAM");
    return most_edits(options) <= WFAGPU_MAX_EDITS ||
           fail(error, STATUS_BAD_INPUT, "a hit may have %d edits at most", WFAGPU_MAX_EDITS);
}

static bool check_options(const wfagpu_search_options *options, Error *error) {
    if ((unsigned)options->alphabet > WFAGPU_NUCLEOTIDES ||
        (unsigned)options->launch > WFAGPU_COOPERATIVE_GRID)
        return fail(error, STATUS_BAD_INPUT, "there is no such alphabet or way to launch");
    if (options->mismatches < 0) return fail(error, STATUS_BAD_INPUT, "the mismatches cannot be negative");
    if (!memchr(options->pam, '\0', sizeof options->pam))
        return fail(error, STATUS_BAD_INPUT, "the PAM is over %zu letters long", sizeof options->pam - 1);
    return options->alphabet == WFAGPU_NUCLEOTIDES || !options->pam[0] ||
           fail(error, STATUS_BAD_INPUT, "a PAM is for nucleotides only");
}

static bool apply_options(PatternFacts *facts, PatternEncoding *encoding,
                          const wfagpu_search_options *options, Error *error) {
    if (!check_options(options, error) || !check_gaps(options, error)) return false;
    const bool nucleotides = options->alphabet == WFAGPU_NUCLEOTIDES;
    if (nucleotides) make_nucleotide_codes(facts, encoding);
    else make_literal_codes(facts, encoding, options->ignore_case);
    encoding->pam = (wfagpu_pattern){options->pam, strlen(options->pam)};
    facts->with_cigars = options->with_cigars;
    facts->launch = options->launch;
    facts->encodes = nucleotides || options->ignore_case;
    facts->params = (SearchParams){
        .nucleotides = nucleotides,
        .pam_before = options->pam_before,
        .strands_each = nucleotides && !options->forward_only ? 2 : 1,
        .mismatches = (uint32_t)options->mismatches,
        .pam_length = (uint32_t)encoding->pam.length,
        .dna_bulge = (uint32_t)options->dna_bulge,
        .rna_bulge = (uint32_t)options->rna_bulge,
        .edits = (uint32_t)most_edits(options),
        .separator = nucleotides || options->within_lines ? facts->codes['\n'] : NO_SEPARATOR,
    };
    return check_nucleotides(encoding, encoding->pam, "the PAM", error);
}

static bool check_pattern(SearchParams params, const PatternEncoding *encoding, wfagpu_pattern pattern,
                          Error *error) {
    if (pattern.length > WFAGPU_MAX_PATTERN_LENGTH)
        return fail(error, STATUS_BAD_INPUT, "the pattern is over %d letters long",
                    WFAGPU_MAX_PATTERN_LENGTH);
    if (params.nucleotides && !check_nucleotides(encoding, pattern, "the pattern", error)) return false;
    if (params.separator == '\n' && memchr(pattern.letters, '\n', pattern.length))
        return fail(error, STATUS_BAD_INPUT, "the pattern has a newline, so no line can hold it");
    if (pattern.length >= pieces_each(params)) return true;
    if (has_bulges(params))
        return fail(
            error, STATUS_BAD_INPUT,
            "the mismatches and the larger bulge make %u, and must be fewer than the pattern's %zu letters",
            params.edits, pattern.length);
    return fail(error, STATUS_BAD_INPUT, "with %u %s, a pattern of %zu letters would match everywhere",
                pieces_each(params) - 1, allows_gaps(params) ? "edits" : "mismatches", pattern.length);
}

static void encode_letters(uint8_t *codes, const PatternEncoding *encoding, wfagpu_pattern pattern,
                           bool minus) {
    for (size_t i = 0; i < pattern.length; i++)
        codes[i] = minus ? encoding->minus[(uint8_t)pattern.letters[pattern.length - 1 - i]]
                         : encoding->plus[(uint8_t)pattern.letters[i]];
}

/* Kernels read past a strand's end, into the next strand. So only the last strand needs spare words. */
static bool add_strand(PatternTables *tables, const PatternEncoding *encoding, wfagpu_pattern pattern,
                       bool minus, Error *error) {
    const size_t length = pattern.length ? pattern.length + encoding->pam.length : 0;
    const Strand strand = {(uint32_t)(tables->letters.size / 8), (uint32_t)length};
    const size_t size = 8 * (size_t)words_for_letters((int32_t)length);
    if ((tables->letters.size + size) / 8 > UINT32_MAX)
        return fail(error, STATUS_BAD_INPUT, "the patterns have over 16 billion letters in all");
    if (!buffer_reserve(&tables->letters, size, error)) return false;
    uint8_t *codes = memset(tables->letters.data + tables->letters.size, 0, size);
    if (length > 0) {
        const SearchParams params = tables->facts.params;
        encode_letters(codes + pattern_region(params, minus, strand.length).first, encoding, pattern, minus);
        encode_letters(codes + pam_region(params, minus, strand.length).first, encoding, encoding->pam,
                       minus);
    }
    uint8_t further_bases = 0;
    for (size_t i = 0; i < length; i++) further_bases |= codes[i] & (codes[i] - 1);
    tables->facts.ambiguous |= further_bases && tables->facts.params.nucleotides;
    tables->letters.size += (length + 7) / 8 * 8;
    if (length > tables->facts.longest) tables->facts.longest = strand.length;
    return buffer_append(&tables->strands, &strand, sizeof strand, error);
}

bool make_strands(PatternTables *tables, const wfagpu_search_options *options, const wfagpu_pattern *patterns,
                  size_t count, size_t *bad_pattern, Error *error) {
    static const uint64_t SPARE_WORDS[3] = {0};
    PatternEncoding encoding = {0};
    wfagpu_search_options completed;
    if (!complete_options(options, &completed, error) ||
        !apply_options(&tables->facts, &encoding, &completed, error))
        return false;
    if (count > WFAGPU_MAX_PATTERNS)
        return fail(error, STATUS_BAD_INPUT, "there are over %d patterns", WFAGPU_MAX_PATTERNS);
    tables->facts.patterns = count;
    for (size_t i = 0; i < count; i++) {
        if (patterns[i].length > 0 && !check_pattern(tables->facts.params, &encoding, patterns[i], error)) {
            *bad_pattern = i;
            return false;
        }
        for (uint32_t strand = 0; strand < tables->facts.params.strands_each; strand++)
            if (!add_strand(tables, &encoding, patterns[i], strand == 1, error)) return false;
    }
    if (tables->facts.longest == 0) return fail(error, STATUS_BAD_INPUT, "there are no patterns");
    while (strand_length(tables, tables->facts.first_strand) == 0) tables->facts.first_strand++;
    return buffer_append(&tables->letters, SPARE_WORDS, sizeof SPARE_WORDS, error);
}
