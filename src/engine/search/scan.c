/* The scans of search.h: which kernels, in which order. */
#include "engine/search/hit_cigar.h"
#include "engine/search/search.h"
#include "engine/search/search_kernels.h"
#include "engine/search/strands.h"

enum {
    /* A thread in a repeat verifies at every letter while its warp waits, so segments of text are short. They
     * are no shorter than this, because each starts with a look-up that a shift might have spared. */
    LEAST_SEGMENT = 32,
    SEGMENTS_PER_TEAM = 256,    /* eight for each of a warp's threads, which evens out their work */
    HEAVY_SLICES_PER_TEAM = 32, /* with more, every thread has a heavy bucket of its own to verify */
    LETTERS_PER_HIT = 8,        /* many patterns from a human genome hit nearly so often, in its repeats */
    LETTERS_PER_BLOCK = 4,      /* many patterns list a block for every tenth letter of a genome */
    LEAST_SWEEP = 512,          /* letters for a thread, beside which its start costs little */
    LEAST_HITS = 1 << 14,       /* keeps a small batch from overflowing its list again and again */
    LEAST_PART = 16,            /* in drifts; a narrower part would mostly repeat its neighbours' work */
    NARROWING = 4, /* after an overflow of the list, a scan covers this many times fewer starts */
};

/* Kernels read whole words, and past the text's end, so the spare bytes are given a value too. */
DeviceText borrow_search_text(Queue *queue, size_t size) {
    const DeviceText text = {BORROW(U64, queue, letter_words_for(size)), size};
    if (text.words.items)
        queue_clear(queue,
                    (DeviceMemory){(char *)text.words.items + size, MEMORY_OF(text.words).size - size});
    return text;
}

DeviceText upload_search_text(Queue *queue, HostBuffer letters) {
    const DeviceText text = borrow_search_text(queue, letters.size);
    queue_upload(queue, MEMORY_OF(bytes_of(text)), letters);
    return text;
}

static ScanArgs start_scan(const Scan *scan, ScanMode mode) {
    const Matcher *matcher = scan->matcher;
    Queue *queue = scan->queue;
    const bool nucleotides = matcher->facts.params.nucleotides;
    ScanArgs args = {.tables = matcher->tables,
                     .text.length = (uint32_t)scan->text.size,
                     .starts = scan->starts,
                     .mode = mode,
                     .strand_bits = bits_for(matcher->tables.strands.length),
                     .shift_bits = bits_for(2 * most_drift(matcher->facts.params) + 1)};
    args.text.letters = scan->text.words;
    args.text.packed =
        nucleotides ? BORROW(U64, queue, packed_words_for(scan->text.size)) : args.text.letters;
    args.list_sizes = BORROW(ListSizes, queue, 1);
    if (matcher->facts.has_heavy_buckets) {
        args.heavy = BORROW(CandidateKeys, queue, HEAVY_SLICES_PER_TEAM * matcher->traits->teams);
        args.control = BORROW(LoopControl, queue, 1);
    }
    if (matcher->facts.encodes)
        launch_encode_text(queue, (Grid){(uint32_t)packed_words_for(scan->text.size), 0},
                           &(EncodeArgs){args.text, matcher->codes, nucleotides});
    if (allows_gaps(matcher->facts.params) && matcher->facts.params.pam_length > 0) {
        args.pams = BORROW(U64, queue, matcher->facts.params.strands_each * pam_words_for(scan->text.size));
        launch_mark_pams(queue, (Grid){(uint32_t)args.pams.length, 0}, &args);
    }
    return args;
}

static void launch_scan(Scan *scan, ScanArgs *args) {
    const Matcher *matcher = scan->matcher;
    const bool heavy = matcher->facts.has_heavy_buckets, with_gaps = allows_gaps(matcher->facts.params);
    const int64_t starts = args->starts.end - args->starts.first,
                  threads = (int64_t)matcher->traits->teams * SEGMENTS_PER_TEAM;
    args->segments = (uint32_t)min64((starts + matcher->facts.last_offset) / LEAST_SEGMENT + 1, threads);
    if (heavy || with_gaps || args->mode == SCAN_HITS) queue_clear(scan->queue, MEMORY_OF(args->list_sizes));
    (with_gaps ? launch_scan_text_with_gaps : launch_scan_text)(
        scan->queue, (Grid){args->segments * (uint32_t)matcher->tables.groups.length, 0}, args);
    if (heavy)
        scan->child_launches +=
            loop_drain_heavy_buckets(scan->queue, (LoopStyle)matcher->facts.launch, 0, args);
    const int64_t swept = (int64_t)matcher->tables.swept.length;
    if (swept == 0) return;
    args->segments = (uint32_t)min64(starts / LEAST_SWEEP, threads / swept) + 1;
    (has_bulges(matcher->facts.params) ? launch_sweep_pams : launch_sweep_text)(
        scan->queue, (Grid){args->segments * (uint32_t)swept, 0}, args);
}

static void confirm_blocks(const Scan *scan, ScanArgs args, uint32_t count) {
    Queue *queue = scan->queue;
    const SearchParams params = args.tables.params;
    args.blocks.length = count;
    queue_sort_keys(queue, args.blocks,
                    (int)(args.strand_bits + bits_for(args.text.length / ends_per_block(params) + 1)));
    if (has_bulges(params)) launch_confirm_bulges(queue, (Grid){count, 0}, &args);
    else launch_confirm_edits(queue, (Grid){count, confirming_scratch_size(params)}, &args);
}

/* Where listed hits go. */
typedef struct {
    HitSink *sink;
    void *context;
    CigarWork cigars;
} Delivery;

static wfagpu_hit public_hit(const PatternTables *strands, Hit found) {
    const SearchParams params = strands->facts.params;
    return (wfagpu_hit){.start = found.start,
                        .end = found.start + strand_length(strands, found.strand) + (uint32_t)found.shift,
                        .pattern = found.strand >> (params.strands_each - 1),
                        .mismatches = found.mismatches,
                        .strand = (char)(params.nucleotides ? "+-"[is_minus(params, found.strand)] : '.')};
}

/* A CIGAR lasts only until the next is made, so hits that have one go singly. */
static bool deliver_fetched(const Scan *scan, const ScanArgs *args, const uint64_t *keys,
                            const uint32_t *mismatches, size_t count, Delivery *delivery, Error *error) {
    const PatternTables *strands = &scan->matcher->on_host;
    wfagpu_hit hits[MOST_HITS_AT_ONCE];
    size_t held = 0;
    for (size_t i = 0; i < count; i++) {
        const Hit found = hit_of_key(args, keys[i], mismatches[i]);
        wfagpu_hit *hit = &hits[held++];
        *hit = public_hit(strands, found);
        if (scan->letters &&
            !find_hit_cigar(&delivery->cigars, strands, found.strand,
                            (Text){scan->letters + hit->start, hit->end - hit->start}, hit, error))
            return false;
        if (!scan->letters && held < MOST_HITS_AT_ONCE && i + 1 < count) continue;
        if (!delivery->sink(delivery->context, hits, held, error)) return false;
        held = 0;
    }
    return true;
}

static bool deliver_hits(const Scan *scan, const ScanArgs *args, size_t count, Delivery *delivery,
                         Error *error) {
    const U64Span hits = SUBSPAN(U64, args->hits, 0, count);
    const U32Span mismatches = SUBSPAN(U32, args->mismatches, 0, count);
    HostBuffer fetched;
    queue_sort(
        scan->queue, hits, mismatches,
        (int)(args->shift_bits + args->strand_bits + bits_for(args->starts.end - args->starts.first + 1)));
    if (!queue_borrow_host(scan->queue, MEMORY_OF(hits).size, &fetched, error)) return false;
    queue_download(scan->queue, fetched, MEMORY_OF(hits));
    const uint32_t *fetched_mismatches = queue_fetch(scan->queue, MEMORY_OF(mismatches), error);
    return fetched_mismatches &&
           deliver_fetched(scan, args, fetched.data, fetched_mismatches, count, delivery, error);
}

/* Scans for the hits that start in `args->starts`, unless a list overflows. */
static const ListSizes *try_part(Scan *scan, ScanArgs *args, Error *error) {
    launch_scan(scan, args);
    const ListSizes *sizes = queue_fetch(scan->queue, MEMORY_OF(args->list_sizes), error);
    if (!sizes || sizes->blocks == 0 || sizes->blocks > args->blocks.length) return sizes;
    confirm_blocks(scan, *args, sizes->blocks);
    return queue_fetch(scan->queue, MEMORY_OF(args->list_sizes), error);
}

static size_t list_capacity(const Scan *scan, size_t letters_per_entry) {
    return larger(LEAST_HITS, matcher_batch_size(scan->matcher) / letters_per_entry);
}

/* A scan that overflows a list stops early, and is repeated over fewer start positions. The list of hits
 * grows only if a single position overflows it. That of blocks grows sooner, as a part is filtered beyond its
 * own starts. There is no delivery unless hits are listed. */
static bool scan_in_parts(Scan *scan, ScanArgs args, Delivery *delivery, Error *error) {
    const QueueMark mark = queue_mark(scan->queue);
    const int64_t end = scan->starts.end, widest = 1LL << min64(62 - args.strand_bits - args.shift_bits, 31);
    size_t hits = delivery ? list_capacity(scan, LETTERS_PER_HIT) : 0,
           blocks = allows_gaps(args.tables.params) ? list_capacity(scan, LETTERS_PER_BLOCK) : 0;
    for (int64_t first = scan->starts.first, width = min64(end - first, widest); first < end;) {
        queue_recycle_since(scan->queue, mark);
        args.hits = BORROW(U64, scan->queue, hits);
        args.mismatches = BORROW(U32, scan->queue, hits);
        args.blocks = BORROW(U64, scan->queue, blocks);
        args.starts = (Range){(uint32_t)first, (uint32_t)min64(first + width, end)};
        const ListSizes *sizes = try_part(scan, &args, error);
        if (!sizes) return false;
        if (sizes->hits > hits || sizes->blocks > blocks) {
            const int64_t least = sizes->hits > hits ? 1 : LEAST_PART * most_drift(args.tables.params);
            if (width <= least) *(sizes->hits > hits ? &hits : &blocks) *= NARROWING;
            else width = max64(least, width / NARROWING);
            continue;
        }
        if (delivery && sizes->hits > 0 && !deliver_hits(scan, &args, sizes->hits, delivery, error))
            return false;
        first = args.starts.end;
        if (sizes->hits <= hits / NARROWING && sizes->blocks <= blocks / NARROWING)
            width = min64(2 * width, widest);
    }
    return queue_wait(scan->queue, error);
}

/* Without gaps, counts and marks need no list. */
static bool scan_unlisted(Scan *scan, ScanArgs args, Error *error) {
    if (allows_gaps(args.tables.params)) return scan_in_parts(scan, args, NULL, error);
    launch_scan(scan, &args);
    return true;
}

bool scan_for_counts(Scan *scan, U64Span counts, Error *error) {
    ScanArgs args = start_scan(scan, SCAN_COUNTS);
    args.counts = counts;
    return scan_unlisted(scan, args, error) && queue_wait(scan->queue, error);
}

const uint32_t *scan_for_marks(Scan *scan, Error *error) {
    ScanArgs args = start_scan(scan, SCAN_MARKS);
    args.marks = BORROW(U32, scan->queue, scan->text.size / 32 + 1);
    queue_clear(scan->queue, MEMORY_OF(args.marks));
    return scan_unlisted(scan, args, error) ? queue_fetch(scan->queue, MEMORY_OF(args.marks), error) : NULL;
}

bool scan_for_hits(Scan *scan, HitSink *sink, void *context, Error *error) {
    if (scan->matcher->facts.with_cigars) {
        scan->letters = queue_fetch(scan->queue, MEMORY_OF(bytes_of(scan->text)), error);
        if (!scan->letters) return false;
    }
    Delivery delivery = {.sink = sink, .context = context};
    const bool scanned = scan_in_parts(scan, start_scan(scan, SCAN_HITS), &delivery, error);
    cigar_work_free(&delivery.cigars);
    return scanned;
}
