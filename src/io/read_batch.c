#include "io/read_batch.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { PHRED_OFFSET = '!', MAX_PHRED = '~' - '!' };

/* Each conversion has a loop that the compiler vectorises, for clean text, and a careful one. */

static bool copy_clean_letters(Text from, char *restrict to) {
    unsigned char other = 0;
    for (size_t i = 0; i < from.size; i++) {
        const char c = to[i] = from.data[i];
        other |= (unsigned char)((c != 'A') & (c != 'C') & (c != 'G') & (c != 'T') & (c != 'N'));
    }
    return !other;
}

static bool convert_letters(Text from, char *to, uint32_t *length, Error *error) {
    *length = (uint32_t)from.size;
    if (copy_clean_letters(from, to)) return true;
    *length = 0;
    for (size_t i = 0; i < from.size; i++) {
        const char c = (char)toupper((unsigned char)from.data[i]);
        if (is_white(c)) continue;
        if (c == '\0' || !strchr("ACGTUNRYSWKMBDHVX.", c))
            return fail_on_byte(error, "the sequence", from.data[i], ", which is no base");
        to[(*length)++] = (char)(c == 'U' ? 'T' : strchr("ACGT", c) ? c : 'N');
    }
    return true;
}

static bool copy_clean_qualities(Text from, unsigned char *restrict to) {
    unsigned char other = 0;
    for (size_t i = 0; i < from.size; i++) {
        to[i] = (unsigned char)(from.data[i] - PHRED_OFFSET);
        other |= to[i] > MAX_PHRED;
    }
    return !other;
}

static bool convert_qualities(Text from, unsigned char *to, uint32_t length, Error *error) {
    if (from.size == length && copy_clean_qualities(from, to)) return true;
    size_t count = 0;
    for (size_t i = 0; i < from.size; i++) {
        if (is_white(from.data[i])) continue;
        const unsigned char quality = (unsigned char)(from.data[i] - PHRED_OFFSET);
        if (quality > MAX_PHRED) return fail_on_byte(error, "the quality line", from.data[i], "");
        if (count < length) to[count] = quality;
        count++;
    }
    return count == length || fail(error, STATUS_BAD_INPUT, "the qualities and the bases differ in length");
}

static bool parse_read(ReadBatch *batch, ReadCursor *cursor, uint32_t max_length, Error *error) {
    const Frame *frame = take_frame(cursor);
    const Text bases = text_in(cursor->chunk->text.data, frame->bases),
               qualities = text_in(cursor->chunk->text.data, frame->qualities);
    if (!buffer_reserve(&batch->reads, sizeof(ParsedRead), error) ||
        !buffer_reserve(&batch->letters, bases.size, error) ||
        !buffer_reserve(&batch->qualities, bases.size, error))
        return false;

    ParsedRead *read = (ParsedRead *)batch->reads.data + read_count(batch);
    *read = (ParsedRead){name_at(cursor->chunk, cursor->index - 1), (uint32_t)batch->letters.size, 0, 0,
                         frame->qualities.end > 0};
    if (!check_read_name(read->name, error) ||
        !convert_letters(bases, batch->letters.data + read->first_letter, &read->length, error))
        return false;
    if (read->length > max_length)
        return fail(error, STATUS_BAD_INPUT, "the read has %" PRIu32 " bases; the limit is %" PRIu32,
                    read->length, max_length);
    if (read->has_qualities &&
        !convert_qualities(qualities, (unsigned char *)batch->qualities.data + read->first_letter,
                           read->length, error))
        return false;
    batch->reads.size += sizeof *read;
    batch->letters.size += read->length;
    batch->qualities.size += read->length;
    return true;
}

/* Makes mates of the last two reads, if the earlier has none yet and their names agree. */
static bool join_last_two(const ReadBatch *batch) {
    if (read_count(batch) < 2) return false;
    ParsedRead *first = (ParsedRead *)batch->reads.data + read_count(batch) - 2, *second = first + 1;
    const size_t shared = first->mate == 0 ? shared_name_size(first->name, second->name) : 0;
    if (shared == 0) return false;
    first->name.size = second->name.size = shared;
    first->mate = 1;
    second->mate = -1;
    return true;
}

static bool fail_out_of_step(const ReadBatch *batch, const Reads *reads, Error *error) {
    const Text first = read_at(batch, read_count(batch) - 2)->name,
               second = read_at(batch, read_count(batch) - 1)->name;
    return fail(error, STATUS_BAD_INPUT, "the mate files are out of step: this is '%.*s', but %s has '%.*s'",
                printed_size(second), second.data, source_name(reads->paths[0]), printed_size(first),
                first.data);
}

bool read_batch_parse(ReadBatch *batch, const Reads *reads, const ReadRange *range, uint32_t max_length,
                      Error *error) {
    ReadRange rest = *range;
    batch->reads.size = batch->letters.size = batch->qualities.size = 0;
    for (size_t record = 0; record < range->records; record++) {
        for (int file = 0; file < reads->files; file++) {
            bool good = parse_read(batch, &rest.start[file], max_length, error);
            if (good && reads->interleaved && rest.start[0].index > 1 &&
                starts_pair(rest.start[0].chunk, rest.start[0].index - 2))
                join_last_two(batch);
            if (good && file == 1) good = join_last_two(batch) || fail_out_of_step(batch, reads, error);
            if (!good)
                return fail_in(error, "%s: record %" PRIu64, source_name(reads->paths[file]),
                               range->first_record + record + 1);
        }
    }
    return true;
}

void read_batch_free(ReadBatch *batch) {
    buffer_free(&batch->reads);
    buffer_free(&batch->letters);
    buffer_free(&batch->qualities);
}
