#include "commands/align/reference_file.h"

#include <htslib/khash_str2int.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "engine/map/pack_bases.h"
#include "io/reads/fasta_block.h"
#include "io/sam/names.h"
#include "pipeline/pipeline.h"

/* At most this many bytes are reserved on the strength of a file's size. They hold 17 billion bases. */
static const int64_t MOST_ROOM_AHEAD = (int64_t)8 << 30;

/* What a block has of one record. */
typedef struct {
    bool starts_record;
    Text name;
    PackedBases bases;
} Piece;

typedef struct {
    FastaBlock fasta;
    Buffer pieces; /* of Piece */
    Buffer words;  /* the packed bases of all the pieces */
} Block;

typedef struct {
    ReferenceFile *file;
    const char *path;
    Notify *notify;
    int threads;
    FastaCutter cutter;
    Block *blocks;
    void *names_seen;
    size_t records; /* begun so far */
    size_t name;    /* the offset of the open record's name in the file's `names` */
    size_t empty_contigs;
} Loader;

static const char *open_name(const Loader *loader) { return loader->file->names.data + loader->name; }

static bool end_contig(Loader *loader, Error *error) {
    Genome *genome = &loader->file->genome;
    if (loader->records == 0) return true;
    if (genome->length > genome->open_start) return genome_end_contig(genome, error);
    if (loader->empty_contigs++ == 0)
        loader->notify("warning: %s: record %zu: skipping '%s', which has no bases", loader->path,
                       loader->records, open_name(loader));
    loader->file->names.size = loader->name;
    return true;
}

static bool remember_name(Loader *loader, Error *error) {
    if (khash_str2int_has_key(loader->names_seen, open_name(loader)))
        return fail(error, STATUS_BAD_INPUT, "an earlier contig is also named '%s'", open_name(loader));
    char *name = strdup(open_name(loader));
    if (name && khash_str2int_inc(loader->names_seen, name) >= 0)
        return true; /* NOLINT(clang-analyzer-unix.Malloc): the table owns it */
    free(name);
    return fail_out_of_memory(error);
}

static bool begin_contig(Loader *loader, Text name, Error *error) {
    Buffer *names = &loader->file->names;
    if (!end_contig(loader, error)) return false;
    loader->records++;
    loader->name = names->size;
    return check_contig_name(name, error) && buffer_append(names, name.data, name.size, error) &&
           buffer_append(names, "", 1, error) && remember_name(loader, error);
}

static bool check_before_first_header(const PackedBases *bases, Error *error) {
    if (bases->length > 0)
        return fail(error, STATUS_BAD_INPUT, "not FASTA: it does not start with a '>' line");
    if (bases->bad_byte == '@')
        return fail(error, STATUS_BAD_INPUT,
                    "this is FASTQ, not FASTA; the reference comes first, then the reads");
    return !bases->has_bad_byte || fail_on_format(error, "FASTA", bases->bad_byte);
}

static bool add_piece(Loader *loader, const Piece *piece, const uint64_t *words, Error *error) {
    const PackedBases *bases = &piece->bases;
    if (piece->starts_record && !begin_contig(loader, piece->name, error)) return false;
    if (loader->records == 0) return check_before_first_header(bases, error);
    if (bases->has_bad_byte)
        return fail_on_byte(error, "the sequence", bases->bad_byte,
                            bases->bad_byte == FASTA_MARKER ? " inside a line; is a newline missing?"
                                                            : ", which is no base");
    loader->file->respelled |= bases->respelled;
    return genome_add_bases(&loader->file->genome, words + bases->first_word, bases->length, error);
}

static bool read_block(void *job, int slot, bool *ended, Error *error) {
    Loader *loader = job;
    return fasta_cut(&loader->cutter, &loader->blocks[slot].fasta, ended, error);
}

static bool pack_block(void *job, int slot, int worker, Error *error) {
    (void)worker;
    Block *block = &((Loader *)job)->blocks[slot];
    FastaScanner scanner;
    if (!fasta_block_load(&block->fasta, &scanner, error)) return false;
    block->pieces.size = block->words.size = 0;
    while (scanner.rest.size > 0) {
        const FastaPiece text = fasta_next_piece(&scanner);
        Piece piece = {.starts_record = text.starts_record, .name = fasta_name(&text)};
        if (!pack_bases(text.sequence, WHITE_SPACE_IS_SKIPPED, &block->words, &piece.bases, error) ||
            !buffer_append(&block->pieces, &piece, sizeof piece, error))
            return false;
    }
    return true;
}

static bool touch_pages(void *job, size_t piece, int worker, Error *error) {
    enum { PAGE = 4096 };
    (void)worker, (void)error;
    const Buffer *words = job;
    const size_t first = words->size + piece * LARGE_MEMORY;
    for (size_t at = first; at < first + LARGE_MEMORY; at += PAGE) words->data[at] = 0;
    return true;
}

/* Blocks are joined by one thread at a time, which would spend most of that time on page faults. So once the
 * first block of a plain file has proved to be FASTA, all threads touch the genome's pages in advance. */
static bool make_room_ahead(Loader *loader, Error *error) {
    Genome *genome = &loader->file->genome;
    const size_t pieces = smaller(loader->cutter.slicer.file_size / 2, MOST_ROOM_AHEAD) / LARGE_MEMORY;
    if (loader->cutter.slicer.descriptor < 0 || pieces == 0) return true;
    genome->words.size = ((size_t)genome->length / BASES_PER_WORD + 1) * sizeof(uint64_t);
    if (!buffer_reserve(&genome->words, (pieces + 1) * LARGE_MEMORY, error)) return false;
    prefer_huge_pages(genome->words.data, genome->words.capacity);
    return pipeline_for_each(pieces, loader->threads, touch_pages, &genome->words, error);
}

static bool add_block(void *job, int slot, Error *error) {
    Loader *loader = job;
    const Block *block = &loader->blocks[slot];
    for (size_t i = 0; i < block->pieces.size / sizeof(Piece); i++)
        if (!add_piece(loader, (const Piece *)block->pieces.data + i, (const uint64_t *)block->words.data,
                       error))
            return loader->records > 0 && fail_in(error, "record %zu", loader->records);
    return block->fasta.slice.offset > 0 || make_room_ahead(loader, error);
}

static bool load(Loader *loader, Error *error) {
    Genome *genome = &loader->file->genome;
    const Pipeline pipeline = {.job = loader,
                               .workers = loader->threads,
                               .read = read_block,
                               .work = pack_block,
                               .write = add_block};
    if (!loader->blocks || !loader->names_seen) return fail_out_of_memory(error);
    if (!genome_start(genome, error) || !pipeline_run(&pipeline, error) || !end_contig(loader, error))
        return false;
    if (loader->empty_contigs > 1)
        loader->notify("warning: %s: skipped %zu contigs with no bases", loader->path, loader->empty_contigs);
    return genome_finish(genome, error);
}

bool reference_file_load(ReferenceFile *file, const char *path, int threads, Notify *notify, Error *error) {
    *file = (ReferenceFile){0};
    Loader loader = {.file = file,
                     .path = source_name(path),
                     .notify = notify,
                     .threads = threads,
                     .names_seen = khash_str2int_init()};
    loader.blocks = calloc((size_t)pipeline_slots(threads), sizeof *loader.blocks);
    Source *source = source_open(path, DECODE_COMPRESSION, threads, error);
    const bool loaded = source && fasta_cutter_start(&loader.cutter, source, error) && load(&loader, error);

    for (int slot = 0; loader.blocks && slot < pipeline_slots(threads); slot++) {
        fasta_block_free(&loader.blocks[slot].fasta);
        buffer_free(&loader.blocks[slot].pieces);
        buffer_free(&loader.blocks[slot].words);
    }
    free(loader.blocks);
    khash_str2int_destroy_free(loader.names_seen);
    slicer_free(&loader.cutter.slicer);
    source_close(source);
    return loaded || fail_in(error, "%s", loader.path);
}

void reference_file_free(ReferenceFile *file) {
    genome_free(&file->genome);
    buffer_free(&file->names);
}
