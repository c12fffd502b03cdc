/* What the workload tools share: arguments, seeded random numbers and a plain FASTA loader.
 * They use none of the aligner's code, so that they cannot share its faults. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <stddef.h>
#include <stdint.h>

__attribute__((format(printf, 1, 2))) _Noreturn void die(const char *format, ...);

/* Returns zeroed memory, or ends the program if there is none. */
void *allocate(size_t size);

double real_argument(const char *text, double least, double most);
static inline long whole_argument(const char *text, double least, double most) {
    return (long)real_argument(text, least, most);
}

/* SplitMix64. Each item has a generator of its own, so that threads do not change the output. */
typedef struct {
    uint64_t state;
} Random;

static inline uint64_t scramble(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

static inline Random random_for(long seed, long item) {
    return (Random){scramble(scramble((uint64_t)seed) + (uint64_t)item)};
}
static inline uint64_t random_bits(Random *random) { return scramble(random->state += 0x9e3779b97f4a7c15U); }
static inline long below(Random *random, long limit) { return (long)(random_bits(random) % (uint64_t)limit); }
static inline double uniform(Random *random) {
    return (double)(random_bits(random) >> 11) / (double)(1ULL << 53);
}
double normal(Random *random);

/* Returns 0 for A, 1 for C, 2 for T and 3 for G. */
static inline int base_code(char base) { return base >> 1 & 3; }
static inline char any_base(Random *random) { return "ACGT"[below(random, 4)]; }
static inline char other_base(Random *random, char base) {
    return "ACTG"[(base_code(base) + 1 + below(random, 3)) & 3];
}
void reverse_complement(char *bases, long length);

/* Contigs end to end, in upper case, with every ambiguous base as N. */
typedef struct {
    char *bases, **names;
    long *starts, length;
    int contigs;
} PlainGenome;

PlainGenome load_genome(const char *path);

/* Returns the start of a random region that lies in one contig and holds no N. */
long pick_span(const PlainGenome *genome, long length, Random *random, int *contig);

#endif
