#include "commands/align/cram_reference.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/file/descriptor.h"
#include "io/reads/fasta.h"
#include "pipeline/pipeline.h"

enum { PIECE_BASES = 1 << 16, MD5_SIZE = 16, INDEX_LINE_NUMBERS = 96 };

typedef struct {
    char hex[2 * MD5_SIZE + 1];
} Checksum;

/* A contig lies in the file where it does in the genome, on one line that has no end. */
typedef struct {
    const Genome *genome;
    const char *folder;
    int descriptor;
    Checksum *checksums;
} Copier;

static bool copy_contig(void *job, size_t i, int worker, Error *error) {
    (void)worker;
    const Copier *copier = job;
    const uint64_t *words = (const uint64_t *)copier->genome->words.data;
    const Interval contig = contig_interval(copier->genome, i);
    char letters[PIECE_BASES];
    uint8_t digest[MD5_SIZE];
    hts_md5_context *md5 = hts_md5_init();
    bool copied = md5 || fail_out_of_memory(error);
    for (int64_t first = contig.start; copied && first < contig.end; first += PIECE_BASES) {
        const size_t size = (size_t)min64(contig.end - first, PIECE_BASES);
        for (size_t at = 0; at < size; at += BASES_PER_WORD) {
            uint64_t word = words[((size_t)first + at) / BASES_PER_WORD];
            for (int base = BASES_PER_WORD; base-- > 0; word >>= BITS_PER_BASE)
                letters[at + (size_t)base] = (char)letter_of(word & CODE_N);
        }
        hts_md5_update(md5, letters, size);
        copied = write_all(copier->descriptor, (Text){letters, size}, first) ||
                 fail_on_temporary(copier->folder, error);
    }
    if (copied) hts_md5_final(digest, md5);
    if (copied) hts_md5_hex(copier->checksums[i].hex, digest);
    hts_md5_destroy(md5);
    return copied;
}

/* Writes the text, and closes the file. */
static bool finish_file(int descriptor, Text text, const char *folder, Error *error) {
    const bool written =
        (descriptor >= 0 && write_all(descriptor, text, 0)) || fail_on_temporary(folder, error);
    return descriptor >= 0 && (close(descriptor) == 0 || fail_on_temporary(folder, error)) && written;
}

static bool write_index(CramReference *copy, const Copier *copier, const AlignHeader *header, Error *error) {
    Buffer text = {0};
    bool written = true;
    for (size_t i = 0; written && i < contig_count(copier->genome); i++) {
        const ContigLabel *contig = &header->contigs[i];
        written = buffer_reserve(&text, contig->name.size + INDEX_LINE_NUMBERS, error);
        if (written)
            text.size += (size_t)sprintf(
                text.data + text.size, "%s\t%d\t%" PRId64 "\t%d\t%d\n", name_of_contig(header, i),
                contig->length, contig_interval(copier->genome, i).start, contig->length, contig->length);
    }
    written = written && finish_file(temporary_create_beside(&copy->index, &copy->bases, ".fai"),
                                     text_in_buffer(&text), copier->folder, error);
    buffer_free(&text);
    return written;
}

static bool is_plain_text(const char *text) {
    while (*text >= ' ' && *text <= '~') text++;
    return !*text;
}

/* Readers of CRAM cannot use a compressed reference. */
static bool is_plain_fasta(const char *path) {
    FILE *file = strcmp(path, "-") != 0 && source_stored_size(path) > 0 ? fopen(path, "r") : NULL;
    const bool plain = file && fgetc(file) == FASTA_MARKER;
    if (file) fclose(file);
    return plain;
}

static bool describe_contigs(const Copier *copier, const AlignHeader *header, const char *path,
                             Error *error) {
    char absolute[PATH_MAX];
    errno = 0;
    const bool has_path = is_plain_fasta(path) && realpath(path, absolute) && is_plain_text(absolute);
    if (!has_path && errno == ENOMEM) return fail_out_of_memory(error);
    for (size_t i = 0; i < contig_count(copier->genome); i++)
        if (sam_hdr_update_line(header->lines, "SQ", "SN", name_of_contig(header, i), "M5",
                                copier->checksums[i].hex, has_path ? "UR" : NULL, absolute, NULL) != 0)
            return fail_out_of_memory(error);
    return true;
}

bool cram_reference_write(CramReference *copy, const Genome *genome, const AlignHeader *header,
                          const AlignOptions *options, Error *error) {
    Copier copier = {.genome = genome, .folder = temporary_folder(options->temp_dir)};
    copier.descriptor = temporary_create(&copy->bases, text_of(copier.folder));
    if (copier.descriptor < 0) return fail_on_temporary(copier.folder, error);
    copier.checksums = calloc(contig_count(genome), sizeof *copier.checksums);
    bool written = copier.checksums ? pipeline_for_each(contig_count(genome), options->threads, copy_contig,
                                                        &copier, error)
                                    : fail_out_of_memory(error);
    if (written) written = finish_file(copier.descriptor, text_of(">reference\n"), copier.folder, error);
    else close(copier.descriptor);
    written = written && write_index(copy, &copier, header, error) &&
              describe_contigs(&copier, header, options->reference, error);
    free(copier.checksums);
    return written;
}

void cram_reference_remove(CramReference *copy) {
    temporary_remove(&copy->bases);
    temporary_remove(&copy->index);
}
