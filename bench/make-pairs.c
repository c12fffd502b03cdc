/* make-pairs ref.fa COUNT LENGTH ERROR SEED > pairs.seq
 *
 * Prints substrings of the reference, each beside a copy with that share of edits: a third each of
 * substitutions, insertions and deletions. A pair is a '>' line and a '<' line. */
#include <stdio.h>

#include "workload.h"

typedef enum { NO_EDIT, SUBSTITUTION, INSERTION, DELETION } Edit;

static void print_pair(const char *bases, long length, double error, Random *random) {
    printf(">%.*s\n<", (int)length, bases);
    for (long i = 0; i < length; i++) {
        const Edit edit = uniform(random) < error ? (Edit)(1 + below(random, 3)) : NO_EDIT;
        if (edit == INSERTION) putchar_unlocked(any_base(random));
        if (edit != DELETION)
            putchar_unlocked(edit == SUBSTITUTION ? other_base(random, bases[i]) : bases[i]);
    }
    putchar_unlocked('\n');
}

int main(int argc, char **argv) {
    if (argc != 6) die("usage: make-pairs ref.fa COUNT LENGTH ERROR SEED > pairs.seq");
    const PlainGenome genome = load_genome(argv[1]);
    const long count = whole_argument(argv[2], 0, 1e12), length = whole_argument(argv[3], 1, 1e9);
    const double error = real_argument(argv[4], 0, 1);
    Random random = random_for(whole_argument(argv[5], 0, 1e15), 0);
    for (long pair = 0; pair < count; pair++) {
        int contig = 0;
        print_pair(genome.bases + pick_span(&genome, length, &random, &contig), length, error, &random);
    }
    return ferror(stdout) || fclose(stdout) != 0;
}
