/* The scans of search.h: which kernels, in which order. */
#include "engine/search/search.h"
#include "engine/search/search_kernels.h"

enum {
    /* A thread in a repeat verifies at every letter while its warp waits, so segments of text are short. They
     * are no shorter than this, because each starts with a look-up that a shift might have spared. */
    LEAST_SEGMENT = 32,
    SEGMENTS_PER_TEAM = 256,    /* eight for each of a warp's threads, which evens out their work */
    HEAVY_SLICES_PER_TEAM = 32, /* with more, every thread has a heavy bucket of its own to verify */
    LETTERS_PER_HIT = 16,       /* the list's 12 bytes for a hit then take less memory than the text */
    LEAST_HITS = 1 << 14,       /* keeps a small batch from overflowing its list again and again */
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
                     .starts = {0, (uint32_t)scan->owned},
                     .mode = mode};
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
    return args;
}

static void launch_scan(Scan *scan, ScanArgs *args) {
    const Matcher *matcher = scan->matcher;
    const bool heavy = matcher->facts.has_heavy_buckets;
    args->segments = (uint32_t)min64(
        (args->starts.end - args->starts.first + matcher->facts.last_offset) / LEAST_SEGMENT + 1,
        (int64_t)matcher->traits->teams * SEGMENTS_PER_TEAM);
    if (heavy || args->mode == SCAN_HITS) queue_clear(scan->queue, MEMORY_OF(args->list_sizes));
    launch_scan_text(scan->queue, (Grid){args->segments * (uint32_t)matcher->tables.groups.length, 0}, args);
    if (heavy)
        scan->child_launches +=
            loop_drain_heavy_buckets(scan->queue, (LoopStyle)matcher->facts.launch, 0, args);
}

bool scan_for_counts(Scan *scan, U64Span counts, Error *error) {
    ScanArgs args = start_scan(scan, SCAN_COUNTS);
    args.counts = counts;
    launch_scan(scan, &args);
    return queue_wait(scan->queue, error);
}

const uint32_t *scan_for_marks(Scan *scan, Error *error) {
    ScanArgs args = start_scan(scan, SCAN_MARKS);
    args.marks = BORROW(U32, scan->queue, scan->text.size / 32 + 1);
    queue_clear(scan->queue, MEMORY_OF(args.marks));
    launch_scan(scan, &args);
    return queue_fetch(scan->queue, MEMORY_OF(args.marks), error);
}

static bool deliver_hits(const Scan *scan, const ScanArgs *args, size_t count, HitSink *sink, void *context,
                         Error *error) {
    const SearchParams params = args->tables.params;
    const U64Span hits = SUBSPAN(U64, args->hits, 0, count);
    const U32Span mismatches = SUBSPAN(U32, args->mismatches, 0, count);
    HostBuffer fetched;
    queue_sort(scan->queue, hits, mismatches,
               (int)(args->strand_bits + bits_for(args->starts.end - args->starts.first + 1)));
    if (!queue_borrow_host(scan->queue, MEMORY_OF(hits).size, &fetched, error)) return false;
    queue_download(scan->queue, fetched, MEMORY_OF(hits));
    const uint32_t *fetched_mismatches = queue_fetch(scan->queue, MEMORY_OF(mismatches), error);
    if (!fetched_mismatches) return false;
    for (size_t i = 0; i < count; i++) {
        const uint64_t key = ((const uint64_t *)fetched.data)[i],
                       strand = key & ((1ULL << args->strand_bits) - 1);
        const wfagpu_hit hit = {
            .start = args->starts.first + (key >> args->strand_bits),
            .pattern = strand >> (params.strands_each - 1),
            .mismatches = (int32_t)fetched_mismatches[i],
            .strand = (char)(params.nucleotides ? "+-"[strand & (params.strands_each - 1)] : '.'),
        };
        if (!sink(context, &hit, error)) return false;
    }
    return true;
}

/* A scan whose hits overflow the list stops early, and is repeated over fewer start positions. The list grows
 * only if the hits at a single position overflow it. */
bool scan_for_hits(Scan *scan, HitSink *sink, void *context, Error *error) {
    ScanArgs args = start_scan(scan, SCAN_HITS);
    const QueueMark mark = queue_mark(scan->queue);
    int64_t capacity = max64(LEAST_HITS, (int64_t)matcher_batch_size(scan->matcher) / LETTERS_PER_HIT);
    args.strand_bits = bits_for(args.tables.strands.length);
    for (int64_t first = 0, width = (int64_t)scan->owned; first < (int64_t)scan->owned;) {
        queue_recycle_since(scan->queue, mark);
        args.hits = BORROW(U64, scan->queue, capacity);
        args.mismatches = BORROW(U32, scan->queue, capacity);
        args.starts = (Range){(uint32_t)first, (uint32_t)min64(first + width, (int64_t)scan->owned)};
        launch_scan(scan, &args);
        const ListSizes *list_sizes = queue_fetch(scan->queue, MEMORY_OF(args.list_sizes), error);
        if (!list_sizes) return false;
        if (list_sizes->hits > capacity) {
            if (width == 1) capacity *= NARROWING;
            width = max64(1, width / NARROWING);
            continue;
        }
        if (list_sizes->hits > 0 && !deliver_hits(scan, &args, list_sizes->hits, sink, context, error))
            return false;
        first = args.starts.end;
        if (list_sizes->hits < capacity / NARROWING) width *= 2;
    }
    return queue_wait(scan->queue, error);
}
