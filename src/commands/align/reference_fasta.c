#include "commands/align/reference_fasta.h"

#include <stdlib.h>

#include "base/system.h"
#include "io/reads/fasta_block.h"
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
    ReferenceBuilder *builder;
    int threads;
    FastaCutter cutter;
    Block *blocks;
} Loader;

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
    if (piece->starts_record && !reference_builder_begin_contig(loader->builder, piece->name, error))
        return false;
    if (loader->builder->records == 0) return check_before_first_header(bases, error);
    if (bases->has_bad_byte && bases->bad_byte == FASTA_MARKER)
        return fail_on_byte(error, "the sequence", FASTA_MARKER, " inside a line; is a newline missing?");
    return reference_builder_add_bases(loader->builder, bases, words, error);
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

static bool touch_piece(void *job, size_t piece, int worker, Error *error) {
    (void)worker, (void)error;
    const Buffer *words = job;
    touch_pages(words->data + words->size + piece * LARGE_MEMORY, LARGE_MEMORY);
    return true;
}

/* Blocks are joined by one thread at a time, which would spend most of that time on page faults. So once the
 * first block of a plain file has proved to be FASTA, all threads touch the genome's pages in advance. */
static bool make_room_ahead(Loader *loader, Error *error) {
    Genome *genome = &loader->builder->file->genome;
    const size_t pieces = smaller(loader->cutter.slicer.file_size / 2, MOST_ROOM_AHEAD) / LARGE_MEMORY;
    if (loader->cutter.slicer.descriptor < 0 || pieces == 0) return true;
    genome->words.size = ((size_t)genome->length / BASES_PER_WORD + 1) * sizeof(uint64_t);
    if (!buffer_reserve(&genome->words, (pieces + 1) * LARGE_MEMORY, error)) return false;
    prefer_huge_pages(genome->words.data, genome->words.capacity);
    return pipeline_for_each(pieces, loader->threads, touch_piece, &genome->words, error);
}

static bool add_block(void *job, int slot, Error *error) {
    Loader *loader = job;
    const Block *block = &loader->blocks[slot];
    for (size_t i = 0; i < block->pieces.size / sizeof(Piece); i++)
        if (!add_piece(loader, (const Piece *)block->pieces.data + i, (const uint64_t *)block->words.data,
                       error))
            return loader->builder->records > 0 && fail_in(error, "record %zu", loader->builder->records);
    return block->fasta.slice.offset > 0 || make_room_ahead(loader, error);
}

bool read_reference_fasta(ReferenceBuilder *builder, Source *source, int threads, Error *error) {
    Loader loader = {.builder = builder, .threads = threads};
    const Pipeline pipeline = {
        .job = &loader, .workers = threads, .read = read_block, .work = pack_block, .write = add_block};
    loader.blocks = calloc((size_t)pipeline_slots(threads), sizeof *loader.blocks);
    if (!loader.blocks) return fail_out_of_memory(error);
    const bool read = fasta_cutter_start(&loader.cutter, source, error) && pipeline_run(&pipeline, error);
    for (int slot = 0; slot < pipeline_slots(threads); slot++) {
        fasta_block_free(&loader.blocks[slot].fasta);
        buffer_free(&loader.blocks[slot].pieces);
        buffer_free(&loader.blocks[slot].words);
    }
    free(loader.blocks);
    slicer_free(&loader.cutter.slicer);
    return read;
}
