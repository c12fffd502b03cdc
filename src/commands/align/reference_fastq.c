#include "commands/align/reference_fastq.h"

#include "io/reads/text_record.h"

enum { BATCH_BASES = 1 << 20, LONGEST_RECORD = 1 << 29 };

static bool add_record(ReferenceBuilder *builder, const RangeText *text, size_t i, Buffer *words,
                       Error *error) {
    TextRecord record;
    PackedBases bases;
    words->size = 0;
    return text_record(text->fetched, text->records[i], NULL, &record, error) &&
           reference_builder_begin_contig(builder, record.name, error) &&
           pack_bases(record.bases, WHITE_SPACE_IS_SKIPPED, words, &bases, error) &&
           reference_builder_add_bases(builder, &bases, (const uint64_t *)words->data, error);
}

static bool add_records(ReferenceBuilder *builder, Reads *reads, Queue *queue, Buffer *words, Error *error) {
    for (ReadRange range; reads_take(reads, BATCH_BASES, &range, error); reads_release(reads, &range)) {
        RangeText text;
        if (range.records == 0) return true;
        queue_recycle(queue);
        if (!range_text_load(&text, queue, &range, error) || !range_text_fetch(&text, error)) return false;
        for (size_t i = 0; i < range.records; i++)
            if (!add_record(builder, &text, i, words, error))
                return fail_in(error, "%s: record %zu", builder->path, builder->records);
    }
    return false;
}

/* The host packs the bases, so the CPU splits the records too. */
bool read_reference_fastq(ReferenceBuilder *builder, Source *source, Error *error) {
    Device *cpu = device_open(DEVICE_CPU, error);
    Queue *queue = cpu ? queue_open(cpu, error) : NULL;
    if (!queue) {
        source_close(source);
        device_close(cpu);
        return false;
    }
    Chunking chunking = chunking_on(cpu, 1, BATCH_BASES);
    chunking.max_record_size = LONGEST_RECORD;
    Reads reads;
    Buffer words = {0};
    const bool read = reads_open_source(&reads, source, builder->path, chunking, error) &&
                      add_records(builder, &reads, queue, &words, error);
    buffer_free(&words);
    reads_close(&reads);
    queue_close(queue);
    device_close(cpu);
    return read;
}
