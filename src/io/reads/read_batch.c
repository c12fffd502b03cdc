/* The kernels look at every byte. The host goes through their findings, and fetches the text only for tags
 * and for messages. */
#include "io/reads/read_batch.h"

#include <inttypes.h>

#include "engine/reads/read_kernels.h"
#include "io/sam/names.h"
#include "io/sam/sam_tags.h"

static bool convert_extras(ReadBatch *batch, ParsedRead *read, Error *error) {
    Buffer *tags = &batch->tags;
    const size_t start = tags->size;
    if (extent_size(read->extras) > 0 &&
        (read->from_bam ? batch->unwanted_tags != NULL : batch->keeps_comments)) {
        if (!range_text_fetch(&batch->text, error)) return false;
        const Text extras = text_in(batch->text.fetched, read->extras);
        if (!(read->from_bam ? buffer_append(tags, extras.data, extras.size, error) &&
                                   filter_tags(tags, start, batch->unwanted_tags, error)
                             : append_comment_as_tags(extras, batch->unwanted_tags, tags, error)))
            return false;
    }
    read->extras = (Extent){(uint32_t)start, (uint32_t)tags->size};
    return tags->size <= UINT32_MAX ||
           fail(error, STATUS_BAD_INPUT, "one batch's tags take over 4 GiB; lower -K");
}

static bool check_read(ReadBatch *batch, const ParsedRead *read, ReadLimit limit, Error *error) {
    if (read->name_is_illegal)
        return range_text_fetch(&batch->text, error) && check_read_name(name_of_read(batch, read), error);
    if (read->verdict == FIELDS_BAD_BASE)
        return fail_on_byte(error, "the sequence", (char)read->bad_byte, ", which is no base");
    if (read->length > limit.length)
        return fail(error, STATUS_BAD_INPUT, "the read has %" PRIu32 " bases; the limit is %" PRIu32,
                    read->length, limit.length) ||
               (limit.advice && advise(error, limit.advice));
    if (read->verdict == FIELDS_BAD_QUALITY)
        return fail_on_byte(error, "the quality line", (char)read->bad_byte, "");
    return read->verdict == FIELDS_SOUND ||
           fail(error, STATUS_BAD_INPUT, "the qualities and the bases differ in length");
}

bool fail_on_read(ReadBatch *batch, const ParsedRead *read, const char *fault, Error *error) {
    if (!range_text_fetch(&batch->text, error)) return false;
    const Text name = name_of_read(batch, read);
    return fail(error, STATUS_BAD_INPUT, "the read '%.*s' %s", printed_size(name), name.data, fault);
}

static bool fail_out_of_step(ReadBatch *batch, const Reads *reads, const ParsedRead pair[2], Error *error) {
    if (!range_text_fetch(&batch->text, error)) return false;
    const Text first = name_of_read(batch, &pair[0]), second = name_of_read(batch, &pair[1]);
    return fail(error, STATUS_BAD_INPUT, "the mate files are out of step: this is '%.*s', but %s has '%.*s'",
                printed_size(second), second.data, reads->names[0], printed_size(first), first.data);
}

/* Only mates from two files can fail this. The first mate by BAM's flags is put first. */
static bool check_pair(ReadBatch *batch, const Reads *reads, ParsedRead pair[2], Error *error) {
    const int first = pair[0].flags & MATE_FLAGS, second = pair[1].flags & MATE_FLAGS;
    if (pair[1].differs_from_mate) return fail_out_of_step(batch, reads, pair, error);
    if (first && second && first + second != MATE_FLAGS)
        return fail(error, STATUS_BAD_INPUT, "its flags and those in %s are not of a first and a second mate",
                    reads->names[0]);
    if (first != FLAG_SECOND_MATE) return true;
    const ParsedRead earlier = pair[0];
    pair[0] = pair[1];
    pair[1] = earlier;
    pair[0].mate = 1;
    pair[1].mate = -1;
    return true;
}

static bool accept_read(ReadBatch *batch, const Reads *reads, ParsedRead *read, ReadLimit limit,
                        Error *error) {
    if (!convert_extras(batch, read, error) || !check_read(batch, read, limit, error)) return false;
    if (reads->interleaved && reads->in_genome_order && read->flags & FLAG_PAIRED)
        return fail(error, STATUS_BAD_INPUT,
                    "the file is sorted by position, which separates the mates; pipe it through `samtools "
                    "collate -O`");
    return read->mate >= 0 || check_pair(batch, reads, read - 1, error);
}

static bool run_kernels(ReadBatch *batch, Queue *queue, Error *error) {
    ParseArgs args = {.list = batch->text.list};
    batch->count = args.list.records.length;
    args.reads = BORROW(ParsedRead, queue, batch->count);
    args.letters = batch->letters = BORROW(Byte, queue, args.list.text.length);
    args.qualities = batch->qualities = BORROW(Byte, queue, args.list.text.length);
    launch_parse_names(queue, (Grid){(uint32_t)batch->count, 0}, &args);
    launch_parse_fields(queue, (Grid){(uint32_t)batch->count, 0}, lanes_to_parse(&args.list), &args);
    batch->reads = (ParsedRead *)queue_fetch(queue, MEMORY_OF(args.reads), error);
    return batch->reads != NULL;
}

bool read_batch_parse(ReadBatch *batch, Queue *queue, const Reads *reads, const ReadRange *range,
                      ReadLimit limit, Error *error) {
    const size_t files = (size_t)range->files;
    batch->tags.size = 0;
    if (!range_text_load(&batch->text, queue, range, error) || !run_kernels(batch, queue, error))
        return false;
    for (size_t i = 0; i < batch->count; i++)
        if (!accept_read(batch, reads, &batch->reads[i], limit, error))
            return fail_in(error, "%s: record %" PRIu64, reads->names[i % files],
                           range->first_record + i / files + 1);
    return true;
}

void read_batch_free(ReadBatch *batch) { buffer_free(&batch->tags); }
