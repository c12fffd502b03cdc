#include "commands/pairs/pair_text.h"

#include <string.h>

#include "kernels/core/cigar.h"

enum {
    FIXED_SIZE = 320,  /* for a line's numbers and separators */
    OP_SIZE = 10,      /* a CIGAR operation's nine digits and its letter */
    PRETTY_WIDTH = 80, /* a terminal's columns */
};

/* Each put_ function writes into memory that is already reserved, and returns the end of what it wrote. */

static char *put_field(char *at, int64_t number, char after) {
    if (number < 0) *at++ = '-';
    at = put_number(at, (uint64_t)abs64(number));
    *at = after;
    return at + 1;
}

static char *put_name(char *at, Text name) { return stpcpy(mempcpy(at, name.data, name.size), "\t"); }

static char *put_cigar(char *at, const wfagpu_alignment *a, char match) {
    for (size_t i = 0; i < a->cigar_length; i++) {
        const CigarKind kind = op_kind(a->cigar[i]);
        at = put_field(at, op_length(a->cigar[i]), (char)(kind == CIGAR_EQUAL ? match : letter_of_op(kind)));
    }
    return at;
}

Identity identity_of(const wfagpu_alignment *alignment) {
    Identity identity = {0};
    for (size_t i = 0; i < alignment->cigar_length; i++) {
        identity.columns += op_length(alignment->cigar[i]);
        if (op_kind(alignment->cigar[i]) == CIGAR_EQUAL) identity.matches += op_length(alignment->cigar[i]);
    }
    return identity;
}

static char *put_tsv(char *at, AlignedPair p) {
    const wfagpu_alignment *a = p.alignment;
    at = put_name(put_name(at, p.labels->query), p.labels->target);
    if (a->penalty < 0) return stpcpy(at, "*\t*\t*\t*\t*\t*\n");
    at = stpcpy(put_cigar(put_field(at, a->penalty, '\t'), a, '='), a->cigar_length > 0 ? "\t" : "*\t");
    at = put_field(put_field(at, a->query_start, '\t'), a->query_end, '\t');
    return put_field(put_field(at, a->target_start, '\t'), a->target_end, '\n');
}

static char *put_free_ends(char *at, int64_t of_target, int64_t of_query) {
    if (of_target > 0) at = put_field(at, of_target, 'D');
    return of_query > 0 ? put_field(at, of_query, 'I') : at;
}

/* As in WFA2-lib, the CIGAR covers both sequences whole, with free ends as gaps. */
static char *put_wfa(char *at, AlignedPair p) {
    const wfagpu_alignment *a = p.alignment;
    if (a->penalty < 0) return stpcpy(at, "*\t*\n");
    at = put_field(at, -a->penalty, '\t');
    if (!a->cigar) return stpcpy(at, "-\n");
    at = put_cigar(put_free_ends(at, a->target_start, a->query_start), a, 'M');
    return stpcpy(put_free_ends(at, (int64_t)p.pair->target_length - a->target_end,
                                (int64_t)p.pair->query_length - a->query_end),
                  "\n");
}

static char *put_paf(char *at, AlignedPair p) {
    const wfagpu_alignment *a = p.alignment;
    const Identity identity = identity_of(a);
    at = put_field(put_name(at, p.labels->query), (int64_t)p.pair->query_length, '\t');
    if (a->cigar_length == 0) return stpcpy(at, "0\t0\t*\t*\t0\t0\t0\t0\t0\t0\n");
    at = stpcpy(put_field(put_field(at, a->query_start, '\t'), a->query_end, '\t'), "+\t");
    at = put_field(put_name(at, p.labels->target), (int64_t)p.pair->target_length, '\t');
    at = put_field(put_field(at, a->target_start, '\t'), a->target_end, '\t');
    at = put_field(put_field(at, identity.matches, '\t'), identity.columns, '\t');
    at = put_field(stpcpy(at, "255\tNM:i:"), identity.columns - identity.matches, '\t');
    at = put_field(stpcpy(at, "AS:i:"), -a->penalty, '\t');
    return stpcpy(put_cigar(stpcpy(at, "cg:Z:"), a, '='), "\n");
}

/* Blocks of three rows: target, bars and query. Each block is laid out, then filled column by column. */
static char *put_rows(char *at, AlignedPair p) {
    const wfagpu_alignment *a = p.alignment;
    const char *target = p.pair->target + a->target_start, *query = p.pair->query + a->query_start;
    const uint32_t *op = a->cigar;
    int32_t used = 0;
    for (int64_t left = identity_of(a).columns; left > 0; left -= PRETTY_WIDTH) {
        const size_t width = (size_t)min64(left, PRETTY_WIDTH), row = width + 1;
        memset(at, '\n', 3 * row + 1);
        for (size_t column = 0; column < width; column++, used++) {
            if (used == op_length(*op)) op++, used = 0;
            at[column] = (char)(op_kind(*op) == CIGAR_INSERTION ? '-' : *target++);
            at[row + column] = op_kind(*op) == CIGAR_EQUAL ? '|' : ' ';
            at[2 * row + column] = (char)(op_kind(*op) == CIGAR_DELETION ? '-' : *query++);
        }
        at += 3 * row + 1;
    }
    return at;
}

static char *put_interval(char *at, const char *role, Text name, int64_t start, int64_t end) {
    at = stpcpy(mempcpy(stpcpy(at, role), name.data, name.size), " ");
    return end == start ? stpcpy(at, "*,") : put_field(put_field(at, start, '-'), end, ',');
}

static char *put_pretty(char *at, AlignedPair p) {
    const wfagpu_alignment *a = p.alignment;
    at = put_interval(at, "target ", p.labels->target, a->target_start, a->target_end);
    at = stpcpy(put_interval(at, " query ", p.labels->query, a->query_start, a->query_end), " penalty ");
    at = a->penalty < 0 ? stpcpy(at, "*\n") : put_field(at, a->penalty, '\n');
    return a->cigar_length > 0 ? put_rows(at, p) : stpcpy(at, "\n");
}

bool format_pairs(PairFormat format, const PairList *list, const PairResults *results, Buffer *out,
                  Error *error) {
    static char *(*const PUT[])(char *, AlignedPair) = {put_tsv, put_wfa, put_paf, put_pretty};
    out->size = 0;
    for (size_t i = 0; i < pair_count(list); i++) {
        const AlignedPair p = aligned_pair_at(list, results, i);
        const size_t body = format == FORMAT_PRETTY ? 4 * (size_t)identity_of(p.alignment).columns
                                                    : OP_SIZE * p.alignment->cigar_length;
        if (!buffer_reserve(out, FIXED_SIZE + p.labels->query.size + p.labels->target.size + body, error))
            return false;
        out->size = (size_t)(PUT[format](out->data + out->size, p) - out->data);
    }
    return true;
}
