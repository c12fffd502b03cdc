#include "io/sam/sam_spool.h"

#include <stdlib.h>
#include <unistd.h>

#include "io/file/descriptor.h"
#include "io/file/temporary.h"
#include "pipeline/pipeline.h"

enum { PIECE_SIZE = 1 << 20 }; /* enough to make a system call cheap, and to fill 16 BGZF blocks */

typedef struct {
    off_t start;
    Buffer bytes, spare;
} Piece;

struct SamSpool {
    const char *folder;
    SamFileOptions options;
    int descriptor;
    Buffer pending;
    off_t size, given;
    SamFile *file;
    Piece *pieces; /* for each slot */
};

SamSpool *sam_spool_open(const char *folder, SamFileOptions options, Error *error) {
    SamSpool *spool = malloc(sizeof *spool);
    if (!spool) return fail_out_of_memory(error), NULL;
    *spool = (SamSpool){.folder = temporary_folder(folder), .options = options};
    spool->descriptor = temporary_create_nameless(spool->folder);
    if (spool->descriptor >= 0) return spool;
    fail_on_temporary(spool->folder, error);
    free(spool);
    return NULL;
}

void sam_spool_close(SamSpool *spool) {
    if (!spool) return;
    for (int i = 0; spool->pieces && i < pipeline_slots(spool->options.threads); i++) {
        buffer_free(&spool->pieces[i].bytes);
        buffer_free(&spool->pieces[i].spare);
    }
    free(spool->pieces);
    sam_file_close(spool->file);
    buffer_free(&spool->pending);
    close(spool->descriptor);
    free(spool);
}

static bool flush(SamSpool *spool, Error *error) {
    if (!write_all(spool->descriptor, text_in_buffer(&spool->pending), AT_THE_END))
        return fail_on_temporary(spool->folder, error);
    spool->size += (off_t)spool->pending.size;
    spool->pending.size = 0;
    return true;
}

bool sam_spool_add(SamSpool *spool, const SamRecord *record, Error *error) {
    return append_record(spool->options.format, record, &spool->pending, error) &&
           (spool->pending.size < PIECE_SIZE || flush(spool, error));
}

static bool take_piece(void *job, int slot, bool *ended, Error *error) {
    (void)error;
    SamSpool *spool = job;
    spool->pieces[slot].start = spool->given;
    *ended = spool->given >= spool->size;
    spool->given += PIECE_SIZE;
    return true;
}

static bool pack_piece(void *job, int slot, int worker, Error *error) {
    (void)worker;
    const SamSpool *spool = job;
    Piece *piece = &spool->pieces[slot];
    piece->bytes.size = 0;
    if (!buffer_reserve(&piece->bytes, PIECE_SIZE, error)) return false;
    piece->bytes.size = (size_t)min64(spool->size - piece->start, PIECE_SIZE);
    if (!read_range(spool->descriptor, piece->start, piece->bytes.data, piece->bytes.size, error))
        return fail_on_temporary(spool->folder, error);
    return sam_file_pack(spool->file, &piece->bytes, &piece->spare, error);
}

static bool write_piece(void *job, int slot, Error *error) {
    const SamSpool *spool = job;
    return sam_file_write(spool->file, &spool->pieces[slot].bytes, error);
}

bool sam_spool_write(SamSpool *spool, sam_hdr_t *header, Output *output, Error *error) {
    spool->pieces = calloc((size_t)pipeline_slots(spool->options.threads), sizeof *spool->pieces);
    if (!spool->pieces) return fail_out_of_memory(error);
    if (!flush(spool, error)) return false;
    spool->file = sam_file_open(output, header, spool->options, error);
    return spool->file &&
           pipeline_run(&(Pipeline){.job = spool,
                                    .workers = spool->options.threads,
                                    .read = take_piece,
                                    .work = pack_piece,
                                    .write = write_piece},
                        error) &&
           sam_file_finish(spool->file, error);
}
