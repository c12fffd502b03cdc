/* hyperscan-count THREADS PATTERNS FILE...: the peer for `wfagpu search -c`. Counts every occurrence of
 * each line of PATTERNS with Hyperscan, and prints the total, with the seconds of compiling and of
 * scanning. It knows nothing of FASTA, so give it a genome's bases as one line. */
#include <fcntl.h>
#include <hs/hs.h>
#include <inttypes.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK_SIZE = 256 << 10, MOST_PATTERNS = 1 << 20 };

typedef struct {
    char *letters[MOST_PATTERNS];
    size_t lengths[MOST_PATTERNS], longest;
    unsigned numbers[MOST_PATTERNS], count;
} Patterns;

static Patterns patterns;

static void require(int holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "hyperscan-count: cannot %s\n", what);
    exit(2);
}

static void read_patterns(const char *path) {
    FILE *file = fopen(path, "r");
    require(file != NULL, "open the patterns");
    for (unsigned i = 0;; patterns.count = ++i) {
        size_t room = 0;
        require(i < MOST_PATTERNS, "take so many patterns");
        if (getline(&patterns.letters[i], &room, file) < 0) break;
        patterns.lengths[i] = strcspn(patterns.letters[i], "\n");
        patterns.numbers[i] = i;
        if (patterns.lengths[i] > patterns.longest) patterns.longest = patterns.lengths[i];
    }
    fclose(file);
}

/* A hit belongs to the block in which it starts. */
static int count_hit(unsigned pattern, unsigned long long from, unsigned long long to, unsigned flags,
                     void *hits) {
    (void)from, (void)flags;
    *(uint64_t *)hits += to - patterns.lengths[pattern] < BLOCK_SIZE;
    return 0;
}

/* All threads call this together. A thread that is done goes on to the next file. */
static void scan_file(const char *path, const hs_database_t *database, hs_scratch_t *scratch, char *block,
                      uint64_t *hits) {
    const int descriptor = open(path, O_RDONLY);
    require(descriptor >= 0, "open a text");
    const off_t size = lseek(descriptor, 0, SEEK_END);
#pragma omp for schedule(dynamic) nowait
    for (off_t at = 0; at < size; at += BLOCK_SIZE) {
        const ssize_t got = pread(descriptor, block, BLOCK_SIZE + patterns.longest - 1, at);
        require(got > 0 && hs_scan(database, block, (unsigned)got, 0, scratch, count_hit, hits) == HS_SUCCESS,
                "scan");
    }
    close(descriptor);
}

int main(int argc, char **argv) {
    hs_database_t *database = NULL;
    hs_compile_error_t *problem = NULL;
    uint64_t hits = 0;
    require(argc > 3, "do without THREADS PATTERNS FILE...");
    const double start = omp_get_wtime();
    read_patterns(argv[2]);
    require(hs_compile_lit_multi((const char *const *)patterns.letters, NULL, patterns.numbers,
                                 patterns.lengths, patterns.count, HS_MODE_BLOCK, NULL, &database,
                                 &problem) == HS_SUCCESS,
            "compile the patterns");
    const double compiled = omp_get_wtime();
#pragma omp parallel num_threads((int)strtol(argv[1], NULL, 10)) reduction(+ : hits)
    {
        hs_scratch_t *scratch = NULL;
        char *block = malloc(BLOCK_SIZE + patterns.longest);
        require(block && hs_alloc_scratch(database, &scratch) == HS_SUCCESS, "allocate");
        for (int i = 3; i < argc; i++) scan_file(argv[i], database, scratch, block, &hits);
        free(block);
    }
    printf("%" PRIu64 " hits; compiling %.2f s, scanning %.2f s\n", hits, compiled - start,
           omp_get_wtime() - compiled);
    return 0;
}
