#include "workload.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CONTIGS = 1 << 20, MAX_TRIES = 100000 };

void die(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    exit(2);
}

void *allocate(size_t size) {
    void *memory = calloc(size + 1, 1);
    if (!memory) die("out of memory");
    return memory;
}

double real_argument(const char *text, double least, double most) {
    char *end = NULL;
    const double value = strtod(text, &end);
    if (end == text || *end || !(value >= least && value <= most))
        die("'%s' is not a number from %g to %g", text, least, most);
    return value;
}

/* Box and Muller's method. */
double normal(Random *random) {
    const double radius = sqrt(-2 * log(1 - uniform(random)));
    return radius * cos(2 * M_PI * uniform(random));
}

static char complement(char base) { return (char)(base == 'N' ? base : "TGAC"[base_code(base)]); }

void reverse_complement(char *bases, long length) {
    for (long i = 0, j = length - 1; i <= j; i++, j--) {
        const char left = complement(bases[i]);
        bases[i] = complement(bases[j]);
        bases[j] = left;
    }
}

static void begin_contig(PlainGenome *genome, const char *header) {
    if (genome->contigs == MAX_CONTIGS) die("too many contigs");
    const size_t size = strcspn(header + 1, " \t\r\n");
    genome->names[genome->contigs] = memcpy(allocate(size), header + 1, size);
    genome->starts[genome->contigs++] = genome->length;
}

PlainGenome load_genome(const char *path) {
    FILE *in = fopen(path, "r");
    if (!in) die("%s: %m", path);
    if (getc(in) != '>' || fseek(in, 0, SEEK_END)) die("the reference must be a plain FASTA file");
    PlainGenome genome = {allocate((size_t)ftell(in)), allocate(MAX_CONTIGS * sizeof(char *)),
                          allocate((MAX_CONTIGS + 1) * sizeof(long)), 0, 0};
    rewind(in);
    char clean[256], *line = NULL;
    for (int c = 0; c < 256; c++) clean[c] = (char)(c && strchr("ACGT", toupper(c)) ? toupper(c) : 'N');
    for (size_t capacity = 0; getline(&line, &capacity, in) > 0;) {
        if (line[0] == '>') begin_contig(&genome, line);
        else
            for (const char *c = line; *c > ' '; c++)
                genome.bases[genome.length++] = clean[(unsigned char)*c];
    }
    genome.starts[genome.contigs] = genome.length;
    fclose(in);
    free(line);
    if (genome.length == 0) die("the reference is empty");
    return genome;
}

static int contig_holding(const PlainGenome *genome, long position) {
    int low = 0, high = genome->contigs;
    while (high - low > 1) {
        const int middle = (low + high) / 2;
        if (genome->starts[middle] <= position) low = middle;
        else high = middle;
    }
    return low;
}

long pick_span(const PlainGenome *genome, long length, Random *random, int *contig) {
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        const long start = below(random, genome->length);
        *contig = contig_holding(genome, start);
        if (start + length <= genome->starts[*contig + 1] &&
            !memchr(genome->bases + start, 'N', (size_t)length))
            return start;
    }
    die("the reference has no region that long without N");
}
