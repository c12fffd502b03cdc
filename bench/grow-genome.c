/* grow-genome real.fa CONTIGS SEED > big.fa
 *
 * Grows a human-sized reference out of a piece of real human sequence. Each contig is two copies
 * of it. A copy keeps the real repeats (Alu, L1, satellites), aged at random, and scrambles what lies
 * between them. So repeat families reach genome-wide copy numbers while unique sequence stays unique. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "workload.h"

enum {
    K = 18,            /* long enough that few k-mers recur by chance in the real sequence */
    BIN = 100,         /* bases that are kept or scrambled together; an Alu covers about three bins */
    LINE = 80,         /* bases in a line of the output */
    COUNTER_BITS = 30, /* many more counters than k-mers, so that few k-mers share one */
    REPEAT_COPIES = 4, /* a k-mer seen so often is a repeat; shared counters seldom get this high */
};

typedef struct {
    uint64_t forward, reverse;
} Kmer;

/* Moves the k-mer on by a base, and returns its counter, the same for both strands. */
static size_t next_counter(Kmer *kmer, char base) {
    kmer->forward = (kmer->forward << 2 | (uint64_t)base_code(base)) & ((1ULL << 2 * K) - 1);
    kmer->reverse = kmer->reverse >> 2 | (uint64_t)(base_code(base) ^ 2) << 2 * (K - 1);
    return scramble(kmer->forward < kmer->reverse ? kmer->forward : kmer->reverse) >> (64 - COUNTER_BITS);
}

/* Returns a flag for each bin: whether at least a fifth of its k-mers are repeats. */
static uint8_t *find_repeats(const PlainGenome *genome) {
    uint8_t *counts = allocate((size_t)1 << COUNTER_BITS),
            *repeats = allocate((size_t)genome->length / BIN + 1);
    Kmer counting = {0}, checking = {0};
    for (long i = 0; i < genome->length; i++) {
        uint8_t *count = counts + next_counter(&counting, genome->bases[i]);
        *count += *count < UINT8_MAX;
    }
    for (long i = 0; i < genome->length; i++)
        repeats[i / BIN] += counts[next_counter(&checking, genome->bases[i])] >= REPEAT_COPIES;
    for (long bin = 0; bin <= genome->length / BIN; bin++) repeats[bin] = repeats[bin] >= BIN / 5;
    free(counts);
    return repeats;
}

/* Draws the share of a repeat's bases that have changed. */
static double repeat_age(Random *random) {
    const double u = uniform(random);
    return u < 0.03 ? 0.002 : u < 0.15 ? 0.03 : 0.10;
}

static char aged(char base, double age, Random *random) {
    return (char)(base != 'N' && uniform(random) < age ? other_base(random, base) : base);
}

static void write_copy(const PlainGenome *genome, const uint8_t *repeats, Random *random, char *out) {
    double age = 0;
    for (long i = 0; i < genome->length; i++) {
        const long bin = i / BIN;
        if (i % BIN == 0 && (bin == 0 || !repeats[bin - 1])) age = repeat_age(random);
        const char base = genome->bases[i],
                   nearby = genome->bases[(i + below(random, 1024)) % genome->length];
        if (base == 'N' || repeats[bin]) out[i] = aged(base, age, random);
        else out[i] = (char)(nearby == 'N' ? any_base(random) : nearby);
    }
}

/* Overwrites 2% of the genome with blocks of 5 to 100 kb from elsewhere, up to 3% diverged. */
static void add_segmental_duplications(char *bases, long length, Random *random) {
    for (long done = 0; done < length / 50;) {
        const long size = 5000 + below(random, 95000);
        const long from = below(random, length - size);
        const long to = below(random, length - size);
        const double age = 0.03 * pow(uniform(random), 2);
        for (long i = 0; i < size; i++) bases[to + i] = aged(bases[from + i], age, random);
        done += size;
    }
}

static void print_contig(long number, const char *bases, long length) {
    printf(">chr%ld\n", number);
    for (long i = 0; i < length; i += LINE) {
        fwrite_unlocked(bases + i, 1, (size_t)(length - i < LINE ? length - i : LINE), stdout);
        putchar_unlocked('\n');
    }
}

int main(int argc, char **argv) {
    if (argc != 4) die("usage: grow-genome real.fa CONTIGS SEED > big.fa");
    const PlainGenome real = load_genome(argv[1]);
    if (real.length < 100000) die("the real sequence must have 100 kb or more");
    const long contigs = whole_argument(argv[2], 1, 1000), seed = whole_argument(argv[3], 0, 1e15),
               contig_length = 2 * real.length;
    const uint8_t *repeats = find_repeats(&real);
    char *bases = memcpy(allocate((size_t)(contigs * contig_length)), real.bases, (size_t)real.length);
#pragma omp parallel for schedule(dynamic)
    for (long copy = 1; copy < 2 * contigs; copy++) {
        Random random = random_for(seed, copy);
        write_copy(&real, repeats, &random, bases + copy * real.length);
    }
    Random random = random_for(seed, 0);
    add_segmental_duplications(bases, contigs * contig_length, &random);
    for (long contig = 0; contig < contigs; contig++)
        print_contig(contig + 1, bases + contig * contig_length, contig_length);
    return ferror(stdout) || fclose(stdout) != 0;
}
