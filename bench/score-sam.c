/* score-sam [--calibration FILE] READS < out.sam
 *
 * Scores primary records against the truth that make-reads wrote into their names. READS counts both
 * mates, and each must be there exactly once. A read is right if it is on the true contig and strand
 * with either end, clips undone, within 20 bases plus a tenth of its length of the truth. A mapped
 * read from nowhere is wrong. Shares are of the reads that come from the reference.
 *
 * --calibration appends a line to FILE for each ten of MAPQ: the range, its mapped reads, and the
 * wrong ones among them. With - for FILE, those lines are printed in place of the shares. */
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "workload.h"

enum { NAME, FLAG, CONTIG, POSITION, MAPQ, CIGAR, SAM_FIELDS };
enum { TRUE_ID, TRUE_CONTIG, TRUE_START, TRUE_END, TRUE_STRAND = 6, TRUTH_FIELDS };
enum { UNMAPPED = 0x4, REVERSE = 0x10, SECOND_MATE = 0x80, NOT_PRIMARY = 0x900 };
enum { CUTS = 3, TENS = 7 /* the last has MAPQ 60 and above */ };

static const int LEAST_MAPQ[CUTS] = {0, 10, 30};

typedef struct {
    long expected, found, from_reference, right[CUTS], wrong[CUTS];
    long mapped_by_ten[TENS], wrong_by_ten[TENS];
    bool *seen;
} Tally;

static long number(const char *text) { return strtol(text, NULL, 10); }

static void unclipped_span(const char *cigar, long *start, long *end) {
    bool aligned = false;
    *end = *start;
    for (char *kind = NULL; isdigit(*cigar); cigar = kind + 1) {
        const long length = strtol(cigar, &kind, 10);
        if (!*kind) die("bad CIGAR");
        const bool clip = *kind == 'S' || *kind == 'H';
        if (clip && !aligned) *start -= length;
        else if (*kind != 'I') *end += length;
        aligned |= !clip;
    }
}

static bool is_right(char *const *field, char *const *truth, long flag) {
    const int mate = (flag & SECOND_MATE) != 0;
    const long from = number(truth[TRUE_START + 2 * mate]), to = number(truth[TRUE_END + 2 * mate]),
               slack = 20 + (to - from) / 10;
    long start = number(field[POSITION]) - 1, end = 0;
    unclipped_span(field[CIGAR], &start, &end);
    return strcmp(field[CONTIG], truth[TRUE_CONTIG]) == 0 &&
           ((flag & REVERSE) != 0) == ((truth[TRUE_STRAND][0] == '-') ^ mate) &&
           (labs(start - from) <= slack || labs(end - to) <= slack);
}

static void split(char *text, const char *separator, char **fields, int count) {
    for (int i = 0; i < count; i++) {
        fields[i] = strsep(&text, separator);
        if (!fields[i]) die("not a SAM record of a simulated read");
    }
}

static void score_record(Tally *tally, char *line) {
    char *field[SAM_FIELDS], *truth[TRUTH_FIELDS];
    split(line, "\t", field, SAM_FIELDS);
    split(field[NAME], "!", truth, TRUTH_FIELDS);
    const long flag = number(field[FLAG]), mapq = whole_argument(field[MAPQ], 0, 254);
    if (flag & NOT_PRIMARY) return;
    bool *seen = &tally->seen[2 * whole_argument(truth[TRUE_ID] + 1, 0, (double)tally->expected - 1) +
                              ((flag & SECOND_MATE) != 0)];
    if (*seen) die("a read has two primary records");
    *seen = true;
    tally->found++;
    tally->from_reference += strcmp(truth[TRUE_CONTIG], "*") != 0;
    if (flag & UNMAPPED) return;
    const bool right = is_right(field, truth, flag);
    const long ten = mapq / 10 < TENS ? mapq / 10 : TENS - 1;
    tally->mapped_by_ten[ten]++;
    tally->wrong_by_ten[ten] += !right;
    long *counts = right ? tally->right : tally->wrong;
    for (int cut = 0; cut < CUTS; cut++) counts[cut] += mapq >= LEAST_MAPQ[cut];
}

static void write_calibration(const Tally *tally, FILE *out) {
    for (int ten = 0; ten < TENS; ten++) {
        fprintf(out, "%d", 10 * ten);
        if (ten + 1 < TENS) fprintf(out, "-%d", 10 * ten + 9);
        fprintf(out, "\t%ld\t%ld\n", tally->mapped_by_ten[ten], tally->wrong_by_ten[ten]);
    }
}

static void append_calibration(const Tally *tally, const char *path) {
    FILE *out = fopen(path, "a");
    if (!out) die("%s: %m", path);
    write_calibration(tally, out);
    if (fclose(out) != 0) die("%s: %m", path);
}

int main(int argc, char **argv) {
    const char *calibration = argc == 4 && strcmp(argv[1], "--calibration") == 0 ? argv[2] : NULL;
    if (argc != 2 && !calibration) die("usage: score-sam [--calibration FILE] READS < out.sam");
    Tally tally = {.expected = whole_argument(argv[argc - 1], 1, 1e10)};
    tally.seen = allocate(2 * (size_t)tally.expected);
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0;)
        if (line[0] != '@') score_record(&tally, line);
    if (tally.found != tally.expected) die("%ld of %ld: reads are missing", tally.found, tally.expected);
    if (calibration && strcmp(calibration, "-") == 0) {
        write_calibration(&tally, stdout);
        return 0;
    }
    if (calibration) append_calibration(&tally, calibration);
    for (int cut = 0; cut < CUTS; cut++)
        printf("Q%d right %.3f%% wrong %.4f%%%s", LEAST_MAPQ[cut],
               100.0 * (double)tally.right[cut] / (double)tally.from_reference,
               100.0 * (double)tally.wrong[cut] / (double)tally.from_reference, cut + 1 < CUTS ? "  " : "\n");
    return 0;
}
