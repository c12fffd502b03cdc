#include "engine/deflate/gunzip.h"

#include <math.h>
#include <stdlib.h>

#include "base/sizes.h"
#include "engine/deflate/deflate_kernels.h"

/* The bytes of input for each slot of the lists. Of random bits, one in 1,000 is guessed to be a block's
 * start. Pieces that do not fit go unfound, which only shortens what can be inflated. */
enum { BYTES_PER_GUESS = 64, BYTES_PER_PIECE = 128, SPARE_SLOTS = 64 };

static int by_start(const void *a, const void *b) {
    return ((const GzipPiece *)a)->start - ((const GzipPiece *)b)->start;
}

bool find_pieces(Queue *queue, HostBuffer input, PieceLimits limits, FoundPieces *found, Error *error) {
    PieceSearch search = {.input.bits = 8 * (int32_t)input.size,
                          .known_start = limits.known_start,
                          .most_bits = limits.most_bits,
                          .most_text = limits.most_text};
    search.input.words = BORROW(U64, queue, (input.size + INPUT_OVERRUN) / 8 + 1);
    search.guesses = BORROW(I32, queue, input.size / BYTES_PER_GUESS + SPARE_SLOTS);
    search.starts = BORROW(I32, queue, input.size / BYTES_PER_PIECE + SPARE_SLOTS);
    search.pieces = BORROW(GzipPiece, queue, input.size / BYTES_PER_PIECE + SPARE_SLOTS);
    search.counts = BORROW(PieceCounts, queue, 1);
    queue_clear(queue, MEMORY_OF(SUBSPAN(U64, search.input.words, input.size / 8, INPUT_OVERRUN / 8 + 1)));
    queue_upload(queue, (DeviceMemory){search.input.words.items, input.size}, input);
    queue_clear(queue, MEMORY_OF(search.counts));
    launch_guess_block_starts(queue, (Grid){(uint32_t)(input.size + 3) / 4, 0}, &search);
    launch_check_headers(queue, (Grid){(uint32_t)search.guesses.length, CHECKING_SCRATCH}, &search);
    const PieceCounts *counts = queue_fetch(queue, MEMORY_OF(search.counts), error);
    if (!counts) return false;
    launch_measure_pieces(
        queue, (Grid){1 + (uint32_t)smaller(counts->starts, search.starts.length), INFLATER_SCRATCH},
        &search);
    counts = queue_fetch(queue, MEMORY_OF(search.counts), error);
    if (!counts) return false;

    const size_t count = smaller(counts->pieces, search.pieces.length);
    GzipPiece *pieces =
        (GzipPiece *)queue_fetch(queue, MEMORY_OF(SUBSPAN(GzipPiece, search.pieces, 0, count)), error);
    if (!pieces) return false;
    qsort(pieces, count, sizeof *pieces, by_start);
    *found = (FoundPieces){search.input, pieces, count};
    return true;
}

const GzipPiece *piece_at(const FoundPieces *found, int32_t start) {
    return bsearch(&(GzipPiece){.start = start}, found->pieces, found->count, sizeof(GzipPiece), by_start);
}

static bool upload_pieces(Queue *queue, ChosenPieces chosen, const GunzipBatch *batch, Error *error) {
    HostBuffer bounds, history;
    if (!queue_send(queue, MEMORY_OF(batch->pieces), chosen.pieces, error) ||
        !queue_borrow_host(queue, MEMORY_OF(batch->bounds).size, &bounds, error) ||
        !queue_borrow_host(queue, HISTORY * sizeof(uint16_t), &history, error))
        return false;
    int32_t *bound = bounds.data;
    bound[0] = HISTORY;
    for (size_t i = 0; i < chosen.count; i++) bound[i + 1] = bound[i] + chosen.pieces[i].size;
    for (size_t i = 0; i < HISTORY; i++) ((uint16_t *)history.data)[i] = chosen.history[i];
    queue_upload(queue, MEMORY_OF(batch->bounds), bounds);
    queue_upload(queue, MEMORY_OF(SUBSPAN(U16, batch->symbols, 0, HISTORY)), history);
    return true;
}

bool start_gunzip(Queue *queue, const FoundPieces *found, ChosenPieces chosen, PieceCrcSpan *crcs,
                  Error *error) {
    const uint32_t count = (uint32_t)chosen.count, group = (uint32_t)ceil(sqrt(count));
    GunzipBatch batch = {.input = found->input, .text = chosen.text, .group = (int32_t)group};
    batch.pieces = BORROW(GzipPiece, queue, count);
    batch.bounds = BORROW(I32, queue, count + 1);
    batch.symbols = BORROW(U16, queue, HISTORY + chosen.text.length);
    batch.crcs = BORROW(PieceCrc, queue, count);
    if (!upload_pieces(queue, chosen, &batch, error)) return false;
    launch_inflate_pieces(queue, (Grid){count, INFLATER_SCRATCH}, &batch);
    launch_resolve_in_groups(queue, (Grid){(count + group - 1) / group, 0}, &batch);
    launch_resolve_across_groups(queue, (Grid){1, 0}, &batch);
    launch_finish_pieces(queue, (Grid){count, CRC_SCRATCH}, &batch);
    *crcs = batch.crcs;
    return true;
}
