#include "engine/reads/splitter.h"

#include "device/device_text.h"
#include "engine/reads/read_kernels.h"

enum {
    USUAL_LEAST_RECORD = 32, /* in bytes; a chunk of smaller records is split in several turns */
    MATES_LOOK_AHEAD = 2,    /* the records after one that pairing it looks at */
};

/* A record that has a mate already starts no pair. Returns how many records are settled: unless the chunk is
 * the last, its last two depend on what follows. */
static size_t choose_pairs(RecordStart *starts, size_t count, bool is_last) {
    size_t i = 0;
    for (; i + (is_last ? 0 : MATES_LOOK_AHEAD) < count; i++)
        if (starts[i].starts_pair) starts[++i].starts_pair = false;
    return i;
}

static const Walk *find_starts(Queue *queue, const SplitArgs *args, Error *error) {
    const uint32_t segments = segment_count(args);
    queue_clear(queue, MEMORY_OF(args->segments));
    if (args->syntax.format != READS_BAM) launch_unify_newlines(queue, (Grid){segments, 0}, args);
    if (segments > 1) {
        launch_guess_segments(queue, (Grid){segments, 0}, args);
        launch_join_segments(queue, (Grid){1, 0}, args);
    }
    launch_list_records(queue, (Grid){segments, 0}, args);
    return queue_fetch(queue, MEMORY_OF(SUBSPAN(Walk, args->segments, segments, 1)), error);
}

bool split_records(Queue *queue, Unsplit chunk, Buffer *starts, SplitRest *rest, Error *error) {
    const size_t size = chunk.text.length, segment_size = within(size, 1, chunk.segment_size);
    SplitArgs args = {.text = chunk.text,
                      .syntax = chunk.syntax,
                      .mate_rule = chunk.mate_rule,
                      .segment_size = (uint32_t)segment_size};
    args.segments = BORROW(Walk, queue, (size + segment_size - 1) / segment_size + 1);
    args.starts = BORROW(RecordStart, queue, size / USUAL_LEAST_RECORD + MATES_LOOK_AHEAD + 1);
    const Walk *last = find_starts(queue, &args, error);
    if (!last) return false;
    *rest = (SplitRest){last->end, last->end, last->next, (char)last->next_byte};

    const size_t found = args.starts.length = last->records_before + last->records;
    const bool seeks_mates = chunk.mate_rule != MATES_NOT_SOUGHT;
    if (seeks_mates) launch_link_mates(queue, (Grid){(uint32_t)left_of(found, 1), 0}, &args);
    starts->size = 0;
    if (!queue_append(queue, MEMORY_OF(args.starts), starts, error)) return false;
    if (!seeks_mates) return true;

    RecordStart *each = (RecordStart *)starts->data;
    const size_t settled =
        choose_pairs(each, found, is_fault(rest->result) || (chunk.syntax.ended && rest->start == size));
    if (settled < found) rest->start = each[settled].start;
    starts->size = settled * sizeof *each;
    return true;
}
