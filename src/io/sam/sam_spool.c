#include "io/sam/sam_spool.h"

#include <stdlib.h>
#include <unistd.h>

#include "io/file/descriptor.h"
#include "io/file/temporary.h"
#include "io/sam/bam_records.h"
#include "pipeline/pipeline.h"

enum {
    PIECE_SIZE = 1 << 20, /* enough to make a system call cheap, and to fill 16 BGZF blocks */
    NO_MAPQ = 255,
};

/* Some whole records, as BAM. */
typedef struct {
    off_t start, end;
    Buffer stored, packed;
} Piece;

struct SamSpool {
    const char *folder;
    SamFileOptions options;
    int descriptor;
    bam1_t *record;
    Buffer pending;
    Buffer piece_ends; /* of off_t */
    off_t size;
    size_t pieces_taken;
    SamFile *file;
    Piece *pieces; /* for each slot */
};

SamSpool *sam_spool_open(const char *folder, SamFileOptions options, Error *error) {
    SamSpool *spool = malloc(sizeof *spool);
    if (!spool) return fail_out_of_memory(error), NULL;
    *spool = (SamSpool){.folder = temporary_folder(folder), .options = options};
    spool->descriptor = temporary_create_nameless(spool->folder);
    if (spool->descriptor < 0) return fail_on_temporary(spool->folder, error), free(spool), NULL;
    spool->record = bam_init1();
    return spool->record ? spool : (sam_spool_close(spool), fail_out_of_memory(error), NULL);
}

void sam_spool_close(SamSpool *spool) {
    if (!spool) return;
    for (int i = 0; spool->pieces && i < pipeline_slots(spool->options.threads); i++) {
        buffer_free(&spool->pieces[i].stored);
        buffer_free(&spool->pieces[i].packed);
    }
    free(spool->pieces);
    sam_file_close(spool->file);
    bam_destroy1(spool->record);
    buffer_free(&spool->pending);
    buffer_free(&spool->piece_ends);
    close(spool->descriptor);
    free(spool);
}

static bool flush(SamSpool *spool, Error *error) {
    if (!write_all(spool->descriptor, text_in_buffer(&spool->pending), AT_THE_END))
        return fail_on_temporary(spool->folder, error);
    spool->size += (off_t)spool->pending.size;
    spool->pending.size = 0;
    return buffer_append(&spool->piece_ends, &spool->size, sizeof spool->size, error);
}

bool sam_spool_add(SamSpool *spool, const SamRecord *r, Error *error) {
    bam1_t *record = spool->record;
    const bool mapped = !(r->flags & BAM_FUNMAP);
    if (bam_set1(record, r->name.size, r->name.data, r->flags, mapped ? r->contig : -1,
                 mapped ? r->position : -1, mapped ? NO_MAPQ : 0, r->cigar_ops, r->cigar, -1, -1, 0,
                 r->letters.size, r->letters.data, r->qualities, r->tags.size) < 0)
        return fail_out_of_memory(error);
    if (r->tags.size > 0) memcpy(record->data + record->l_data, r->tags.data, r->tags.size);
    record->l_data += (int)r->tags.size;
    return append_bam_record(record, &spool->pending, error) &&
           (spool->pending.size < PIECE_SIZE || flush(spool, error));
}

static bool take_piece(void *job, int slot, bool *ended, Error *error) {
    (void)error;
    SamSpool *spool = job;
    const off_t *ends = (const off_t *)spool->piece_ends.data;
    const size_t i = spool->pieces_taken++;
    *ended = i >= spool->piece_ends.size / sizeof *ends;
    if (*ended) return true;
    spool->pieces[slot].start = i > 0 ? ends[i - 1] : 0;
    spool->pieces[slot].end = ends[i];
    return true;
}

static bool pack_piece(void *job, int slot, int worker, Error *error) {
    (void)worker;
    const SamSpool *spool = job;
    Piece *piece = &spool->pieces[slot];
    const size_t size = (size_t)(piece->end - piece->start);
    piece->stored.size = piece->packed.size = 0;
    if (!buffer_reserve(&piece->stored, size, error)) return false;
    if (!read_range(spool->descriptor, piece->start, piece->stored.data, size, error))
        return fail_on_temporary(spool->folder, error);
    const Text records = {piece->stored.data, size};
    return spool->options.format == SAM_TEXT
               ? append_bam_as_sam(spool->file->header, records, &piece->packed, error)
               : append_bgzf(records, spool->options.level, &piece->packed, error);
}

static bool write_piece(void *job, int slot, Error *error) {
    const SamSpool *spool = job;
    return sam_file_write(spool->file, &spool->pieces[slot].packed, error);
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
