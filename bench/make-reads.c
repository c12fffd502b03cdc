/* make-reads ref.fa short|hifi|ont COUNT LENGTH SEED out1.fq [out2.fq]
 *
 * Simulates reads, or pairs if given two outputs. A name holds the truth:
 * id!contig!start1!end1!start2!end2!strand1.
 *
 * The donor differs from the reference by 0.1% SNPs and 0.02% indels of up to 40 bases. Short reads
 * have errors rising from 0.1% to 1% along the read; 2% of their fragments are shorter than a read,
 * which then runs into the adapter. A base's quality is drawn first, and its error from that
 * quality. 0.5% of reads come from nowhere (contig "*"). */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "workload.h"

enum {
    CHUNK_BASES = 1 << 22, /* a thread makes this much before it waits for its turn to write */
    MAX_READ = 4000000,    /* keeps the longest nanopore reads under wfagpu's limit of 5 Mbp */
};

static const char ADAPTER[] = "AGATCGGAAGAGCACACGTCTGAACTCCAGTCAC";

typedef struct {
    const char *name;
    double first_error, last_error, indel_share;
    double length_spread; /* of the logarithm; 0 for reads of one length */
} Platform;

static const Platform PLATFORMS[] = {
    {"short", .001, .01, .02, 0}, {"hifi", .003, .003, .8, .15}, {"ont", .04, .04, .6, .7}};

typedef struct {
    PlainGenome genome;
    const Platform *platform;
    long length, seed;
    int mates;
    FILE *files[2];
} Simulation;

typedef struct {
    char name[512], *bases;
    long length, read_length;
} Fragment;

static long copy_with_variants(const char *from, long length, Random *random, char *to) {
    long copied = 0;
    for (long i = 0; i < length; i++) {
        const double u = uniform(random);
        long gap = u < .0002 ? 1 + (long)(40 * pow(uniform(random), 6)) : 0;
        if (gap && i + gap < length - 1 && below(random, 2)) i += gap;
        else
            while (gap--) to[copied++] = any_base(random);
        to[copied++] = (char)(u > .999 ? other_base(random, from[i]) : from[i]);
    }
    return copied;
}

/* Draws Q11, Q25 or Q37, mixed so that they average to this error rate. */
static char draw_quality(double error, Random *random) {
    return (char)(uniform(random) < (error - .0004) / .079 ? ',' : below(random, 16) ? 'F' : ':');
}

static double error_at(char quality) { return quality == ',' ? .079 : quality == ':' ? .0032 : .0002; }

static char template_base(const Fragment *fragment, long i, Random *random) {
    if (i < fragment->length) return fragment->bases[i];
    return (char)(i - fragment->length < (long)strlen(ADAPTER) ? ADAPTER[i - fragment->length]
                                                               : any_base(random));
}

static void write_read(FILE *out, const Fragment *fragment, const Platform *platform, Random *random) {
    const long length = fragment->read_length;
    char *bases = allocate(2 * (size_t)length), *qualities = bases + length;
    for (long in_fragment = 0, i = 0; i < length; i++) {
        qualities[i] = draw_quality(platform->first_error + (platform->last_error - platform->first_error) *
                                                                (double)i / (double)length,
                                    random);
        const bool wrong = uniform(random) < error_at(qualities[i]);
        const bool indel = wrong && uniform(random) < platform->indel_share;
        const bool inserted = indel && below(random, 2);
        in_fragment += indel && !inserted;
        const char base = template_base(fragment, in_fragment, random);
        bases[i] = (char)(inserted ? any_base(random) : wrong && !indel ? other_base(random, base) : base);
        in_fragment += !inserted;
    }
    fprintf(out, "@%s\n%.*s\n+\n%.*s\n", fragment->name, (int)length, bases, (int)length, qualities);
    free(bases);
}

/* Draws a fragment's length, in bases of the reference. */
static long draw_fragment_length(const Simulation *simulation, Random *random) {
    const double length = (double)simulation->length, spread = simulation->platform->length_spread;
    const double long_read = fmin(MAX_READ, fmax(200, length * exp(spread * normal(random))));
    if (spread > 0) return (long)long_read;
    return (long)(uniform(random) < .02 ? length * (.5 + .5 * uniform(random))
                                        : fmax(length, length + 250 + 80 * normal(random)));
}

static void write_fragment(const Simulation *simulation, long id, FILE **out) {
    const PlainGenome *genome = &simulation->genome;
    Random random = random_for(simulation->seed, id);
    const long span = draw_fragment_length(simulation, &random);
    const bool flipped = below(&random, 2);
    const bool foreign = uniform(&random) < .005;
    int contig = 0;
    const long start = pick_span(genome, span, &random, &contig);

    Fragment fragment = {.bases = allocate(2 * (size_t)span + 1000),
                         .read_length = simulation->platform->length_spread > 0 ? span : simulation->length};
    fragment.length = copy_with_variants(genome->bases + start, span, &random, fragment.bases);
    for (long i = 0; foreign && i < fragment.length; i++) fragment.bases[i] = any_base(&random);
    const long covered = span < fragment.read_length ? span : fragment.read_length;
    const long left = start - genome->starts[contig], right = left + span - covered;
    const long first = flipped ? right : left, second = flipped ? left : right;
    snprintf(fragment.name, sizeof fragment.name, "r%ld!%s!%ld!%ld!%ld!%ld!%c", id,
             foreign ? "*" : genome->names[contig], first, first + covered, second, second + covered,
             flipped ? '-' : '+');
    for (int mate = 0; mate < simulation->mates; mate++) {
        if (flipped || mate) reverse_complement(fragment.bases, fragment.length);
        write_read(out[mate], &fragment, simulation->platform, &random);
    }
    free(fragment.bases);
}

static void simulate(const Simulation *simulation, long count) {
    const long step = CHUNK_BASES / simulation->length + 1;
#pragma omp parallel for ordered schedule(dynamic)
    for (long first = 0; first < count; first += step) {
        char *text[2] = {0};
        size_t size[2] = {0};
        FILE *chunk[2] = {open_memstream(&text[0], &size[0]), open_memstream(&text[1], &size[1])};
        if (!chunk[0] || !chunk[1]) die("out of memory");
        for (long id = first; id < first + step && id < count; id++) write_fragment(simulation, id, chunk);
#pragma omp ordered
        for (int mate = 0; mate < 2; mate++) {
            fclose(chunk[mate]);
            if (size[mate] > 0 && fwrite(text[mate], 1, size[mate], simulation->files[mate]) != size[mate])
                die("cannot write: %m");
            free(text[mate]);
        }
    }
}

int main(int argc, char **argv) {
    Simulation simulation = {.mates = argc - 6};
    for (size_t i = 0; argc > 2 && i < sizeof PLATFORMS / sizeof *PLATFORMS; i++)
        if (strcmp(argv[2], PLATFORMS[i].name) == 0) simulation.platform = &PLATFORMS[i];
    if (!simulation.platform || argc < 7 || argc > 8)
        die("usage: make-reads ref.fa short|hifi|ont COUNT LENGTH SEED out1.fq [out2.fq]");
    simulation.genome = load_genome(argv[1]);
    simulation.length = whole_argument(argv[4], 10, MAX_READ);
    simulation.seed = whole_argument(argv[5], 0, 1e15);
    for (int mate = 0; mate < simulation.mates; mate++) {
        simulation.files[mate] = fopen(argv[6 + mate], "w");
        if (!simulation.files[mate]) die("%s: %m", argv[6 + mate]);
    }
    simulate(&simulation, whole_argument(argv[3], 0, 1e12));
    for (int mate = 0; mate < simulation.mates; mate++)
        if (fclose(simulation.files[mate]) != 0) die("%s: %m", argv[6 + mate]);
    return 0;
}
