#include "io/compress/device_gunzip.h"

#include <stdlib.h>

#include "base/resources.h"
#include "base/system.h"
#include "io/file/shared_read.h"
#include "pipeline/handover.h"

enum {
    LARGEST_ROUND = 128 << 20, /* has about a thousand pieces, and takes not much longer than one does */
    MEMORY_PER_ROUND = 40, /* a file takes five times a round's size, and may have an eighth of the memory */
    FETCH_SIZE = 4 << 20,  /* for a reader on the host: outweighs the wait for a copy */
    TEXT_PER_INPUT = 4,    /* about, for FASTQ */
    ROUND_PER_LEAST_FILE = 32, /* the host inflates a smaller file before the GPU has its memory */
    LONGEST_PIECE = 1 << 20,   /* in bytes of input, for which a warp takes a quarter of a second */
    MOST_SHORT_ROUNDS = 8,     /* in a row, after which the host is likely to be faster */
    /* A round waits no longer for a pipe. Its writer may be waiting for another pipe to be read, which in
     * turn waits for this one's text. */
    PIPE_MILLISECONDS = 25,
};

struct DeviceGunzip {
    const StoredFile *file;
    size_t round_size;
    Handover handover;
    _Atomic uint64_t handed_over;

    /* These are the reader's. */
    Queue *fetching;
    Text fetched; /* and not yet read */

    /* The rest is the inflating thread's. */
    Queue *queue, *lender; /* the second only lends the input's memory, which outlasts a round */
    HostBuffer input;      /* as much as has been read; it has room for a round */
    uint64_t input_offset;
    bool file_ended;
    GzipPosition position;
    MemberSum sum;
    uint8_t history[HISTORY];
    PieceChain chain;
    ByteSpan rooms[2]; /* for text; the reader has one while the other is filled */
    ByteSpan text;     /* of the chain */
    int rounds, short_rounds;
};

/* Rounds smaller than a batch would be no faster than the host. */
GunzipDevice gunzip_device_for(Device *device) {
    const DeviceTraits *traits = device_traits(device);
    const size_t round_size = fit_batch(traits, LARGEST_ROUND, MEMORY_PER_ROUND);
    const bool suits = !traits->is_host && round_size >= traits->batch_bytes && !memory_is_rationed();
    return suits ? (GunzipDevice){device, round_size} : (GunzipDevice){0};
}

static size_t input_room(const DeviceGunzip *g) { return g->round_size / TEXT_PER_INPUT; }
static size_t longest_piece(const DeviceGunzip *g) { return smaller(LONGEST_PIECE, input_room(g) / 2); }
static Text input_of(const DeviceGunzip *g) { return (Text){g->input.data, g->input.size}; }

static bool fill_input(DeviceGunzip *g, Error *error) {
    const double deadline = now() + PIPE_MILLISECONDS / 1000.0;
    while (!g->file_ended && g->input.size < input_room(g) && now() < deadline) {
        size_t ready = 0, got = 0;
        if (!stored_poll(g->file, &ready, error)) return false;
        const size_t asked = smaller(ready, input_room(g) - g->input.size);
        if (!shared_read(g->file, (SharedRead){.to = (char *)g->input.data + g->input.size, .size = asked},
                         &got, error))
            return false;
        g->input.size += got;
        g->file_ended = got < asked;
    }
    return true;
}

static void advance_to(DeviceGunzip *g, GzipPosition position) {
    const size_t used = (size_t)position.bit / 8;
    const bool is_short = !g->chain.is_full && g->input.size - used > 3 * used;
    g->short_rounds = is_short ? g->short_rounds + 1 : 0;
    memmove(g->input.data, (char *)g->input.data + used, g->input.size - used);
    g->input.size -= used;
    g->input_offset += used;
    g->position = position;
    g->position.bit %= 8;
}

/* A file that needs a second round is likely to fill it. `tail` gets room for the text's last bytes. */
static bool make_room_for_text(DeviceGunzip *g, HostBuffer *tail, Error *error) {
    ByteSpan *room = &g->rooms[g->rounds % 2];
    queue_reserve(g->queue, room, g->input_offset > 0 ? g->round_size : g->chain.text_size + 1);
    g->text = (ByteSpan){room->items, g->chain.text_size};
    return queue_borrow_host(g->queue, smaller(g->text.length, HISTORY), tail, error);
}

static void extend_history(uint8_t history[HISTORY], HostBuffer tail) {
    memmove(history, history + tail.size, HISTORY - tail.size);
    memcpy(history + HISTORY - tail.size, tail.data, tail.size);
}

/* Finds the pieces that come next, if there are any. */
static bool find_chain(DeviceGunzip *g, GzipPosition *after, FoundPieces *found, Error *error) {
    GzipHeader header;
    const PieceLimits limits = {next_block_start(g->position, input_of(g), &header),
                                8 * (int32_t)longest_piece(g), (int32_t)g->round_size};
    *after = g->position;
    g->chain.pieces.size = 0;
    return limits.known_start < 0 ||
           (find_pieces(g->queue, g->input, limits, found, error) &&
            follow_pieces(after, input_of(g), found, g->round_size, &g->chain, error));
}

/* This is an Attempt, so that other work can take back its device memory. Nothing changes until it has all
 * that it needs. The file is read on while the device inflates. */
static bool inflate_round(void *context, Error *error) {
    DeviceGunzip *g = context;
    GzipPosition after;
    FoundPieces found;
    HostBuffer tail, fetched;
    PieceCrcSpan crcs;
    if (!find_chain(g, &after, &found, error)) return false;
    if (g->chain.pieces.size == 0) return true;
    if (!make_room_for_text(g, &tail, error)) return false;
    const ChosenPieces chosen = {(const GzipPiece *)g->chain.pieces.data,
                                 g->chain.pieces.size / sizeof(GzipPiece), g->history, g->text};
    if (!start_gunzip(g->queue, &found, chosen, &crcs, error) ||
        !queue_borrow_host(g->queue, MEMORY_OF(crcs).size, &fetched, error))
        return false;
    advance_to(g, after);
    if (!fill_input(g, error)) return false;
    queue_download(g->queue, tail, MEMORY_OF(SUBSPAN(Byte, g->text, g->text.length - tail.size, tail.size)));
    queue_download(g->queue, fetched, MEMORY_OF(crcs));
    if (!queue_wait(g->queue, error)) return false;
    extend_history(g->history, tail);
    return check_members(&g->chain, fetched.data, &g->sum, error);
}

static bool hand_over(DeviceGunzip *g, Error *error) {
    g->rounds += g->text.length > 0;
    if (!handover_put(&g->handover, g->text, error)) return false;
    g->handed_over = g->input_offset;
    return true;
}

static bool wait_for_input(DeviceGunzip *g, Error *error) {
    for (const size_t before = g->input.size; g->input.size == before && !g->file_ended;)
        if (!fill_input(g, error)) return false;
    return true;
}

/* An error with a remedy is a lack of device memory, and then the host takes over. */
static bool inflate_file(void *job, Error *error) {
    DeviceGunzip *g = job;
    if (!queue_borrow_host(g->lender, input_room(g), &g->input, error)) return false;
    g->input.size = 0;
    if (!wait_for_input(g, error)) return false;
    while (g->short_rounds < MOST_SHORT_ROUNDS) {
        if (!queue_attempt(g->queue, inflate_round, g, error)) return error->remedy != REMEDY_NONE;
        const bool is_stuck = g->chain.pieces.size == 0;
        if (is_stuck && (g->file_ended || g->input.size >= smaller(input_room(g), 2 * longest_piece(g))))
            break;
        if (!(is_stuck ? wait_for_input(g, error) : hand_over(g, error))) return false;
    }
    return true;
}

bool device_gunzip_open(const StoredFile *file, GunzipDevice device, DeviceGunzip **gunzip, Error *error) {
    *gunzip = NULL;
    if (!device.device || (file->size >= 0 && (size_t)file->size < device.round_size / ROUND_PER_LEAST_FILE))
        return true;
    DeviceGunzip *g = calloc(1, sizeof *g);
    if (!g) return fail_out_of_memory(error);
    g->file = file;
    g->round_size = device.round_size;
    if (!(g->queue = queue_open_urgent(device.device, error)) ||
        !(g->lender = queue_open(device.device, error)) ||
        !(g->fetching = queue_open(device.device, error)) ||
        !handover_start(&g->handover, inflate_file, g, error))
        return device_gunzip_close(g), false;
    *gunzip = g;
    return true;
}

void device_gunzip_close(DeviceGunzip *gunzip) {
    if (!gunzip) return;
    handover_stop(&gunzip->handover);
    for (int i = 0; gunzip->queue && i < 2; i++) queue_free(gunzip->queue, MEMORY_OF(gunzip->rooms[i]));
    queue_close(gunzip->queue);
    queue_close(gunzip->lender);
    queue_close(gunzip->fetching);
    buffer_free(&gunzip->chain.pieces);
    buffer_free(&gunzip->chain.trailers);
    free(gunzip);
}

bool device_gunzip_take(DeviceGunzip *gunzip, size_t most, ByteSpan *bytes, Error *error) {
    handover_put_back(&gunzip->handover, gunzip->fetched.size);
    gunzip->fetched.size = 0;
    return handover_take(&gunzip->handover, most, bytes, error);
}

static bool fetch_more(DeviceGunzip *g, Error *error) {
    ByteSpan bytes;
    if (!handover_take(&g->handover, FETCH_SIZE, &bytes, error)) return false;
    queue_recycle(g->fetching);
    const char *fetched = queue_fetch(g->fetching, MEMORY_OF(bytes), error);
    if (fetched) g->fetched = (Text){fetched, bytes.length};
    return fetched != NULL;
}

bool device_gunzip_read(DeviceGunzip *gunzip, char *to, size_t size, size_t *got, Error *error) {
    for (*got = 0; *got < size;) {
        if (gunzip->fetched.size == 0 && !fetch_more(gunzip, error)) return false;
        const size_t part = smaller(size - *got, gunzip->fetched.size);
        if (part == 0) break;
        memcpy(to + *got, gunzip->fetched.data, part);
        gunzip->fetched = text_after(gunzip->fetched, part);
        *got += part;
    }
    return true;
}

bool device_gunzip_rest(const DeviceGunzip *gunzip, GzipRest *rest, Error *error) {
    const GzipPosition *position = &gunzip->position;
    rest->last_header = position->last_header;
    if (position->inside_member)
        rest->member = resumed_member_open(gunzip->history, gunzip->sum, position->bit);
    return (rest->member || !position->inside_member || fail_out_of_memory(error)) &&
           buffer_append(&rest->input, gunzip->input.data, gunzip->input.size, error);
}

uint64_t device_gunzip_offset(const DeviceGunzip *gunzip) { return gunzip->handed_over; }
