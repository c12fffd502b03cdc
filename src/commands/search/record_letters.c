#include "commands/search/record_letters.h"

#include <inttypes.h>

#include "engine/reads/read_kernels.h"

bool record_of_batch(SearchBatch *batch, size_t i, TextRecord *record, Error *error) {
    batch->spelled.size = 0;
    if (!range_text_fetch(&batch->records, error)) return false;
    if (!text_record(batch->records.fetched, batch->records.records[i], &batch->spelled, record, error))
        return fail_in(error, "record %" PRIu64, batch->number + i);
    add_mate_ending(record);
    return true;
}

bool name_record(SearchBatch *batch, size_t i, Error *error) {
    RecordPart *part = part_at(&batch->sequences, i);
    TextRecord record;
    if (part->name_size > 0) return true;
    if (!record_of_batch(batch, i, &record, error)) return false;
    part->name = batch->sequences.names.size;
    part->name_size = record.name.size;
    return buffer_append(&batch->sequences.names, record.name.data, record.name.size, error);
}

/* The parts end with any record that has a bad byte. Only a long record can have too long a name. */
static bool list_parts(SearchBatch *batch, const uint32_t *offsets, int64_t fault, Error *error) {
    SequenceLetters *sequences = &batch->sequences;
    const size_t count = fault ? record_of_fault(fault) + 1 : batch->range.records;
    if (!buffer_reserve(&sequences->parts, count * sizeof(RecordPart), error)) return false;
    sequences->parts.size = count * sizeof(RecordPart);
    sequences->length = batch->owned = offsets[count] - 1;
    batch->starts.end = offsets[count] - 1;
    if (fault) sequences->bad_byte = (uint8_t)fault;
    for (size_t i = 0; i < count; i++) {
        *part_at(sequences, i) = (RecordPart){.first = offsets[i]};
        if (extent_size(batch->records.records[i].extent) > MAX_NAME_SIZE && !name_record(batch, i, error))
            return false;
    }
    return true;
}

static bool join_records(Queue *queue, SearchBatch *batch, Error *error) {
    const uint32_t count = (uint32_t)batch->range.records;
    JoinArgs args = {.list = batch->records.list, .offsets = BORROW(U32, queue, count + 1)};
    args.first_fault = BORROW(I64, queue, 1);
    HostBuffer fault;
    queue_clear(queue, MEMORY_OF(args.offsets));
    queue_clear(queue, MEMORY_OF(args.first_fault));
    launch_measure_letters(queue, (Grid){count, 0}, lanes_to_parse(&args.list), &args);
    queue_scan(queue, args.offsets);
    if (!queue_borrow_host(queue, sizeof(int64_t), &fault, error)) return false;
    queue_download(queue, fault, MEMORY_OF(args.first_fault));
    const uint32_t *offsets = queue_fetch(queue, MEMORY_OF(args.offsets), error);
    if (!offsets) return false;
    batch->text = borrow_search_text(queue, offsets[count] - 1);
    args.letters = bytes_of(batch->text);
    launch_join_letters(queue, (Grid){count, 0}, lanes_to_parse(&args.list), &args);
    return list_parts(batch, offsets, *(const int64_t *)fault.data, error);
}

bool load_records(Queue *queue, SearchBatch *batch, Error *error) {
    sequence_letters_start(&batch->sequences, NULL, FASTA_LINE_START);
    batch->number = batch->range.first_record + 1;
    batch->position = batch->owned = 0;
    batch->starts = (Range){0, 0};
    if (batch->range.records > 0)
        return range_text_load(&batch->records, queue, &batch->range, error) &&
               join_records(queue, batch, error);
    batch->text = borrow_search_text(queue, 0);
    return true;
}
