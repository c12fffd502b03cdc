#include "commands/search/letters.h"

#include <inttypes.h>

#include "commands/search/record_letters.h"

enum { PART_SIZE = 128 << 10 }; /* so much FASTA stays in the cache from being read to being gathered */

static bool borrow_letters(const Loader *loader, size_t size, char **letters, Error *error) {
    HostBuffer buffer;
    if (!queue_borrow_host(loader->queue, size + LETTERS_SLACK, &buffer, error)) return false;
    *letters = buffer.data;
    return true;
}

static bool number_lines(const Loader *loader, SearchBatch *batch, Error *error) {
    const uint64_t lines = count_newlines((Text){batch->sequences.letters, batch->sequences.length});
    if (!pipeline_enter_ordered(loader->pipeline, loader->slot, error)) return false;
    batch->number = batch->first ? 1 : loader->carry->number;
    loader->carry->number = batch->number + lines;
    pipeline_leave_ordered(loader->pipeline, loader->slot);
    return true;
}

static bool load_bytes(const Loader *loader, SearchBatch *batch, Error *error) {
    const Slice *slice = &batch->slice;
    char *letters = NULL;
    if (!borrow_letters(loader, slice->size, &letters, error)) return false;
    const char *bytes = slice_bytes(slice, 0, slice->size, letters, error);
    if (!bytes) return false;
    if (bytes != letters) memcpy(letters, bytes, slice->size);
    sequence_letters_start(&batch->sequences, letters, FASTA_LINE_START);
    batch->sequences.length = slice->size;
    batch->position = slice->offset;
    batch->owned = slice->size - slice->overlap;
    const size_t lead = batch->cut == CUT_ANYWHERE ? letters_before_start(&batch->patterns->tables.facts) : 0;
    batch->starts = (Range){batch->first ? 0 : (uint32_t)smaller(lead, slice->size),
                            (uint32_t)smaller(batch->owned + lead, slice->size)};
    return !loader->options->with_line_numbers || number_lines(loader, batch, error);
}

static bool gather_slice(const Loader *loader, SearchBatch *batch, char *letters, FastaState state,
                         Error *error) {
    sequence_letters_start(&batch->sequences, letters, state);
    if (!buffer_reserve(loader->scratch, PART_SIZE, error)) return false;
    for (size_t at = 0; at == 0 || at < batch->slice.size; at += PART_SIZE) {
        const size_t size = smaller(PART_SIZE, batch->slice.size - at);
        const char *part = slice_bytes(&batch->slice, at, size, loader->scratch->data, error);
        if (!part || !gather_fasta(&batch->sequences, (Text){part, size}, error)) return false;
    }
    return true;
}

/* Puts the open record's tail and name in front of what the batch has of them. */
static bool prepend_carry(Carry *carry, SearchBatch *batch, Error *error) {
    SequenceLetters *gathered = &batch->sequences;
    const Text own_name = part_name(gathered, 0);
    const size_t tail = carry->tail.size;
    if (!buffer_append(&carry->name, own_name.data, own_name.size, error)) return false;
    *part_at(gathered, 0) = (RecordPart){0, gathered->names.size, carry->name.size};
    for (size_t i = 1; i < part_count(gathered); i++) part_at(gathered, i)->first += tail;
    gathered->letters -= tail;
    gathered->length += tail;
    if (tail > 0) memcpy(gathered->letters, carry->tail.data, tail);
    batch->number = carry->number;
    batch->position = carry->position;
    return buffer_append(&gathered->names, carry->name.data, carry->name.size, error);
}

/* Hands the open record's last letters on, since a hit that starts in them may end in the next batch. */
static bool save_carry(Carry *carry, SearchBatch *batch, size_t longest_tail, Error *error) {
    const SequenceLetters *gathered = &batch->sequences;
    const size_t last = part_count(gathered) - 1, first = part_at(gathered, last)->first;
    const size_t tail = batch->last ? 0 : smaller(longest_tail, gathered->length - first);
    const Text name = part_name(gathered, last);
    batch->owned = gathered->length - tail;
    batch->starts.first = (uint32_t)carry->searched;
    carry->searched = left_of(tail, letters_after_start(&batch->patterns->tables.facts));
    batch->starts.end = (uint32_t)(batch->owned + carry->searched);
    carry->number += last;
    carry->position = (last == 0 ? carry->position : 0) + batch->owned - first;
    carry->state = gathered->state;
    carry->name.size = carry->tail.size = 0;
    return buffer_append(&carry->name, name.data, name.size, error) &&
           buffer_append(&carry->tail, gathered->letters + batch->owned, tail, error);
}

/* Batches are gathered side by side, on a guess that they start outside a header. In the ordered section a
 * batch learns its true state, and is gathered again if the guess was wrong. */
static bool load_fasta(const Loader *loader, SearchBatch *batch, Error *error) {
    const size_t longest_tail = batch_overlap(&batch->patterns->tables.facts);
    Carry *carry = loader->carry;
    char *room = NULL;
    if (!borrow_letters(loader, longest_tail + batch->slice.size, &room, error) ||
        !gather_slice(loader, batch, room + longest_tail, batch->guess, error) ||
        !pipeline_enter_ordered(loader->pipeline, loader->slot, error))
        return false;
    if (batch->first) {
        carry->number = carry->position = carry->name.size = carry->tail.size = carry->searched = 0;
        carry->state = FASTA_LINE_START;
    }
    carry->tail.size = smaller(carry->tail.size, longest_tail); /* after a failed batch */
    carry->searched = smaller(carry->searched, carry->tail.size);
    const bool passed = (carry->state == batch->guess ||
                         gather_slice(loader, batch, room + longest_tail, carry->state, error)) &&
                        prepend_carry(carry, batch, error) && save_carry(carry, batch, longest_tail, error);
    pipeline_leave_ordered(loader->pipeline, loader->slot);
    return passed;
}

static bool check_records(const SearchBatch *batch, Error *error) {
    const SequenceLetters *gathered = &batch->sequences;
    for (size_t i = 0; i < part_count(gathered); i++) {
        if (part_at(gathered, i)->name_size > MAX_NAME_SIZE)
            set_error(error, STATUS_BAD_INPUT, "its name is over %d bytes long", MAX_NAME_SIZE);
        else if (i + 1 == part_count(gathered) && gathered->bad_byte != NO_BAD_BYTE)
            fail_on_byte(error, "its sequence", (char)gathered->bad_byte, "");
        else continue;
        locate_error(error, "record %" PRIu64, batch->number + i);
        return advise(error, PLAIN_TEXT_ADVICE);
    }
    return true;
}

static bool load_slice(const Loader *loader, SearchBatch *batch, Error *error) {
    if (!(batch->cut == CUT_FASTA ? load_fasta : load_bytes)(loader, batch, error)) return false;
    batch->text =
        upload_search_text(loader->queue, (HostBuffer){batch->sequences.letters, batch->sequences.length});
    return true;
}

bool load_letters(const Loader *loader, SearchBatch *batch, Error *error) {
    const bool loaded = batch->cut == CUT_AT_RECORDS ? load_records(loader->queue, batch, error)
                                                     : load_slice(loader, batch, error);
    slice_release(&batch->slice);
    return (loaded && check_records(batch, error)) ||
           fail_in(error, "%s", source_name(loader->options->files[batch->file]));
}
