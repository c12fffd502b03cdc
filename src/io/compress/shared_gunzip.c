#include "io/compress/shared_gunzip.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "io/compress/codec.h"
#include "io/compress/gzip_text.h"
#include "pipeline/handover.h"
#include "pipeline/pipeline.h"

typedef struct {
    uint64_t first, end; /* in bits. Its blocks are those between the landmarks that follow these. */
    GzipText text;
} Piece;

struct SharedGunzip {
    SharedFile file;
    PieceSize piece_size;
    GzipWalk *walks; /* one for each thread */
    Piece *pieces;   /* one for each slot */
    PipelineRun *run;
    uint64_t next_piece;

    /* What the relay hands on. */
    _Atomic uint64_t reached;
    uint8_t window[WINDOW_SIZE];

    GzipCheck check;
    Handover handover;
    _Atomic uint64_t handed_over; /* in bits */
};

/* Pieces that an earlier one has already walked through are passed over. */
static bool cut_piece(void *job, int slot, bool *ended, Error *error) {
    (void)error;
    SharedGunzip *gunzip = job;
    Piece *piece = &gunzip->pieces[slot];
    const uint64_t file_end = 8 * gunzip->file.size;
    piece->first = (uint64_t)max64((int64_t)gunzip->next_piece, (int64_t)gunzip->reached);
    piece->end = gunzip->next_piece =
        (uint64_t)min64((int64_t)(piece->first + 8 * gunzip->piece_size.stored), (int64_t)file_end);
    *ended = piece->first == file_end;
    return true;
}

static bool hand_over(void *job, int slot, Error *error) {
    SharedGunzip *gunzip = job;
    GzipText *text = &gunzip->pieces[slot].text;
    const bool handed =
        gzip_text_check(text, &gunzip->check, error) && handover_put(&gunzip->handover, &text->bytes, error);
    if (text->parts.size > 0) gunzip->handed_over = text->position;
    gzip_text_clear(text);
    return handed;
}

/* In the relay. A walk that is full has to be emptied, and to go on, before the next piece can have its turn.
 */
static bool finish_piece(SharedGunzip *gunzip, int slot, GzipWalk *walk, bool arrived, Error *error) {
    Piece *piece = &gunzip->pieces[slot];
    for (SymbolBytes meanings;;) {
        slide_window(gunzip->window, walk, &meanings);
        if (arrived) {
            gunzip->reached = gzip_walk_position(walk);
            pipeline_leave_ordered(gunzip->run, slot);
            return gzip_text_make(&piece->text, walk, &meanings, error);
        }
        if (!gzip_text_make(&piece->text, walk, &meanings, error) ||
            !pipeline_await_writing(gunzip->run, slot, error) || !hand_over(gunzip, slot, error))
            return false;
        gzip_walk_empty(walk);
        if (!gzip_walk_to(walk, piece->end, &arrived, error)) return false;
    }
}

/* A guess that is wrong, or ends in an error, costs only time: the piece is walked again from its true start.
 */
static bool inflate_piece(void *job, int slot, int worker, Error *error) {
    SharedGunzip *gunzip = job;
    const Piece *piece = &gunzip->pieces[slot];
    GzipWalk *walk = &gunzip->walks[worker];
    if (!walk->symbols && !gzip_walk_open(walk, gunzip->file.descriptor, gunzip->file.size,
                                          gunzip->piece_size.most_text, error))
        return false;
    bool arrived = false;
    const bool found = gzip_walk_guess_start(walk, piece->first, piece->end);
    const uint64_t guess = gzip_walk_position(walk);
    const bool walked = found && gzip_walk_to(walk, piece->end, &arrived, &(Error){0});

    if (!pipeline_enter_ordered(gunzip->run, slot, error)) return false;
    const uint64_t start = gunzip->reached;
    if (start >= piece->end) return true;
    if ((!walked || guess != start) &&
        !(gzip_walk_start(walk, start, error) && gzip_walk_to(walk, piece->end, &arrived, error)))
        return false;
    return finish_piece(gunzip, slot, walk, arrived, error);
}

static bool inflate_file(void *job, Error *error) {
    SharedGunzip *gunzip = job;
    return pipeline_run(&(Pipeline){gunzip, gunzip->file.threads, cut_piece, inflate_piece, hand_over, NULL,
                                    &gunzip->run},
                        error) &&
           check_gzip_end(gunzip->check.last_header, error);
}

SharedGunzip *shared_gunzip_open(SharedFile file, PieceSize piece_size, Error *error) {
    SharedGunzip *gunzip = calloc(1, sizeof *gunzip);
    if (!gunzip) return fail_out_of_memory(error), NULL;
    gunzip->file = file;
    gunzip->piece_size = piece_size;
    gunzip->walks = calloc((size_t)file.threads, sizeof *gunzip->walks);
    gunzip->pieces = calloc((size_t)pipeline_slots(file.threads), sizeof *gunzip->pieces);
    if (!gunzip->walks || !gunzip->pieces) fail_out_of_memory(error);
    else if (handover_start(&gunzip->handover, inflate_file, gunzip, error)) return gunzip;
    shared_gunzip_close(gunzip);
    return NULL;
}

void shared_gunzip_close(SharedGunzip *gunzip) {
    if (!gunzip) return;
    handover_stop(&gunzip->handover);
    for (int i = 0; gunzip->walks && i < gunzip->file.threads; i++) gzip_walk_free(&gunzip->walks[i]);
    for (int i = 0; gunzip->pieces && i < pipeline_slots(gunzip->file.threads); i++)
        gzip_text_free(&gunzip->pieces[i].text);
    free(gunzip->walks);
    free(gunzip->pieces);
    free(gunzip);
}

bool shared_gunzip_read(SharedGunzip *gunzip, char *to, size_t size, size_t *got, Error *error) {
    return handover_read(&gunzip->handover, to, size, got, error);
}

uint64_t shared_gunzip_offset(const SharedGunzip *gunzip) { return gunzip->handed_over / 8; }
