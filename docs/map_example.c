/* Maps the reads of one plain FASTQ file, or the pairs of two, from several threads. For each primary or
 * supplementary alignment it prints: read, mate, contig, position, strand, MAPQ and CIGAR.
 * It takes no pipe, and trusts the mates to be in step.
 *
 *     cc -O2 map_example.c -o map_example $(pkg-config --cflags --libs wfagpu)
 *     ./map_example auto ref.fa reads_1.fq reads_2.fq
 */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wfagpu.h>

enum { THREADS = 16, BATCH_READS = 20000, BATCH_BASES = 6000000 };

typedef struct {
    pthread_mutex_t lock;
    const char *next, *end;
} Fastq;

static Fastq files[2];
static int paired;
static wfagpu_reference *reference;
static wfagpu_insert_size insert_size;

static void check(wfagpu_status status, const wfagpu_error *error) {
    if (status != WFAGPU_OK) errx((int)status, "%s", error->message);
}

static Fastq open_fastq(const char *path) {
    const int file = open(path, O_RDONLY);
    const off_t size = file < 0 ? -1 : lseek(file, 0, SEEK_END);
    if (size == 0) errx(2, "%s is empty", path);
    const char *text = size < 0 ? MAP_FAILED : mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, file, 0);
    if (text == MAP_FAILED) err(2, "%s", path);
    close(file);
    return (Fastq){PTHREAD_MUTEX_INITIALIZER, text, text + size};
}

static const char *take_line(Fastq *file, size_t *length) {
    const char *line = file->next, *end = memchr(line, '\n', (size_t)(file->end - line));
    if (!end) errx(2, "a FASTQ file ends too soon, or without a newline");
    *length = (size_t)(end - line);
    file->next = end + 1;
    return line;
}

static wfagpu_read take_read(Fastq *file) {
    wfagpu_read read;
    size_t length;
    const char *header = take_line(file, &length);
    if (*header != '@') errx(2, "a FASTQ record does not start with @");
    read.name = header + 1;
    read.name_length = strcspn(read.name, " \t\n");
    read.bases = take_line(file, &read.length);
    take_line(file, &length);
    read.qualities = take_line(file, &length);
    if (length != read.length) errx(2, "a FASTQ record has more or fewer qualities than bases");
    return read;
}

/* A thread locks the second file before it lets go of the first, so that the mates stay in step. */
static wfagpu_batch take_batch(wfagpu_read *reads) {
    wfagpu_read *mates = paired ? reads + BATCH_READS : NULL;
    size_t count = 0;
    pthread_mutex_lock(&files[0].lock);
    for (size_t bases = 0; count < BATCH_READS && bases < BATCH_BASES && files[0].next < files[0].end;
         count++) {
        reads[count] = take_read(&files[0]);
        bases += reads[count].length;
    }
    if (mates) pthread_mutex_lock(&files[1].lock);
    pthread_mutex_unlock(&files[0].lock);
    for (size_t i = 0; mates && i < count; i++) mates[i] = take_read(&files[1]);
    if (mates) pthread_mutex_unlock(&files[1].lock);
    return (wfagpu_batch){reads, mates, count};
}

static void print_read(FILE *out, const wfagpu_read *read, int mate, const wfagpu_mapping *mapping) {
    for (; mapping; mapping = mapping->next) {
        if (mapping->role == WFAGPU_SECONDARY) continue;
        fprintf(out, "%.*s\t%d\t%s\t%d\t%c\t%d\t", (int)read->name_length, read->name, mate,
                wfagpu_reference_contig(reference, mapping->contig)->name, mapping->start + 1,
                mapping->strand, mapping->mapq);
        for (size_t i = 0; i < mapping->cigar_length; i++)
            fprintf(out, "%u%c", mapping->cigar[i] >> 4, "MIDNSHP=X"[mapping->cigar[i] & 15]);
        fputc('\n', out);
    }
}

/* A batch is printed in one piece, so that the threads' lines do not mix. */
static void map_and_print(const wfagpu_batch *batch) {
    wfagpu_error error;
    wfagpu_mappings *mappings;
    char *text;
    size_t size;
    check(wfagpu_map(reference, batch, &insert_size, &mappings, &error), &error);
    FILE *out = open_memstream(&text, &size);
    if (!out) err(3, "cannot print");
    for (size_t i = 0; i < batch->count; i++) {
        print_read(out, &batch->reads[i], paired, wfagpu_mappings_at(mappings, i, 0));
        if (paired) print_read(out, &batch->mates[i], 2, wfagpu_mappings_at(mappings, i, 1));
    }
    if (fclose(out) != 0 || fwrite(text, 1, size, stdout) != size) err(3, "cannot print");
    free(text);
    wfagpu_mappings_free(mappings);
}

static void *map_batches(void *room) {
    for (wfagpu_batch batch; (batch = take_batch(room)).count > 0;) map_and_print(&batch);
    return NULL;
}

/* One estimate serves all batches, as in the command. */
static void estimate_insert_size(wfagpu_read *room) {
    wfagpu_error error;
    const char *starts[] = {files[0].next, files[1].next};
    const wfagpu_batch first = take_batch(room);
    check(wfagpu_insert_size_estimate(reference, &first, &insert_size, &error), &error);
    for (int i = 0; i < 2; i++) files[i].next = starts[i];
}

int main(int argc, char **argv) {
    static wfagpu_read rooms[THREADS][2 * BATCH_READS];
    pthread_t threads[THREADS];
    wfagpu_device *device;
    wfagpu_error error;
    wfagpu_map_options options = WFAGPU_MAP_OPTIONS_DEFAULT;
    if (argc != 4 && argc != 5) errx(2, "usage: map_example PRESET REFERENCE READS [MATES]");
    snprintf(options.preset, sizeof options.preset, "%s", argv[1]);
    options.threads = THREADS;
    paired = argc == 5;
    for (int i = 0; i <= paired; i++) files[i] = open_fastq(argv[3 + i]);

    check(wfagpu_device_open(WFAGPU_DEVICE_AUTO, &device, &error), &error);
    check(wfagpu_reference_open(device, &options, argv[2], &reference, &error), &error);
    if (paired) estimate_insert_size(rooms[0]);
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, map_batches, rooms[i]) != 0) errx(3, "cannot start a thread");
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    wfagpu_reference_close(reference);
    wfagpu_device_close(device);
    if (files[1].next != files[1].end) errx(2, "there are more mates than reads");
    if (fclose(stdout) != 0) err(3, "cannot print");
    return 0;
}
