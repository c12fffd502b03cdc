#include "fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

#include "io/reads/source.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size);

/* CRAM is parsed by htslib alone, which opens whatever its header names as the reference. */
int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    if (size > 0 && !memmem(data, size, "CRAM", 4)) fuzz((uint8_t)data[0], (Text){data + 1, size - 1});
    return 0;
}

Device *fuzz_device(void) {
    static Device *device;
    Error error;
    if (!device) device = device_open(DEVICE_CPU, &error);
    return device;
}

Queue *fuzz_queue(void) {
    static Queue *queue;
    Error error;
    if (!queue) queue = queue_open(fuzz_device(), &error);
    queue_free_borrowed(queue);
    return queue;
}

Chunking fuzz_chunking(size_t batch_bases) {
    Chunking chunking = chunking_on(fuzz_device(), 1, batch_bases);
    chunking.chunk_size = 8 * batch_bases;
    chunking.segment_size = batch_bases;
    return chunking;
}

const char *numbered_file(int number, Text contents) {
    static const char *const PATHS[] = {"/proc/self/fd/200", "/proc/self/fd/201", "/proc/self/fd/202"};
    const int descriptor = memfd_create("fuzz", 0);
    const bool made = write(descriptor, contents.data, contents.size) == (ssize_t)contents.size &&
                      dup2(descriptor, 200 + number) >= 0;
    assert(made);
    close(descriptor);
    return PATHS[number];
}

Text take_part(Text *input) {
    const char *end = memchr(input->data, '\f', input->size);
    const Text part = {input->data, end ? (size_t)(end - input->data) : input->size};
    const size_t used = part.size + (end != NULL);
    *input = (Text){input->data + used, input->size - used};
    return part;
}

Text with_crlf(Text text) {
    static Buffer copy;
    Error error;
    copy.size = 0;
    if (!check_is_text(text, &error) || !buffer_reserve(&copy, 2 * text.size, &error)) return text;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\n' && (i == 0 || text.data[i - 1] != '\r')) copy.data[copy.size++] = '\r';
        copy.data[copy.size++] = text.data[i];
    }
    return (Text){copy.data, copy.size};
}

void add_number(Outcome *outcome, uint64_t number) { outcome->digest = mix64(outcome->digest + number + 1); }

void add_bytes(Outcome *outcome, const void *data, size_t size) {
    add_number(outcome, hash_text((Text){data, size}) + size);
}

static bool lacked_memory(const Outcome *outcome) { return strstr(outcome->error.message, "out of memory"); }

Outcome finished(Outcome outcome, bool succeeded) {
    if (succeeded) return (Outcome){.digest = outcome.digest};
    assert(outcome.error.status == STATUS_BAD_INPUT || lacked_memory(&outcome));
    assert(outcome.error.message[0] && !strchr(outcome.error.message, '\n'));
    return (Outcome){.error = outcome.error};
}

/* A compressed file can ask for a window of gigabytes, which a fuzzer is not granted. */
void assert_alike(Outcome a, Outcome b) {
    assert((a.error.status == b.error.status && a.digest == b.digest) || lacked_memory(&a) ||
           lacked_memory(&b));
}

Outcome digest_reference(Outcome outcome, ReferenceFile *file, bool loaded) {
    for (size_t i = 0; loaded && i < contig_count(&file->genome); i++) {
        const Interval contig = contig_interval(&file->genome, i);
        assert(contig.start < contig.end && contig.end < file->genome.length);
        assert(i == 0 || contig.start >= contig_interval(&file->genome, i - 1).end + CONTIG_SPACING);
    }
    add_bytes(&outcome, file->names.data, file->names.size);
    add_bytes(&outcome, file->genome.contigs.data, file->genome.contigs.size);
    add_bytes(&outcome, file->genome.words.data, file->genome.words.size);
    reference_file_free(file);
    return finished(outcome, loaded);
}
