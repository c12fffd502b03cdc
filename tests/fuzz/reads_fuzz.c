/* FASTQ, FASTA and BAM reads, single, interleaved or in two files: the sizes of batches, chunks and segments
 * change nothing. */
#include "fuzz.h"
#include "io/reads/read_batch.h"

/* The device is the CPU, so its memory can be read here. */
static void add_read(Outcome *outcome, const ReadBatch *batch, const ParsedRead *read) {
    add_bytes(outcome, batch->text.list.text.items + read->name.start, extent_size(read->name));
    add_bytes(outcome, batch->letters.items + read->first_letter, read->length);
    if (read->has_qualities) add_bytes(outcome, batch->qualities.items + read->first_letter, read->length);
    add_bytes(outcome, tags_of(batch, read).data, tags_of(batch, read).size);
    add_number(outcome, (uint64_t)read->mate);
    assert(read->mate == 0 || read[read->mate].mate == -read->mate);
}

static Outcome parse(const char *path, const char *mates, MateRule rule, size_t batch_bases) {
    Outcome outcome = {0};
    Reads reads;
    ReadBatch batch = {.unwanted_tags = "NM", .keeps_comments = true};
    ReadRange range;
    Chunking chunking = fuzz_chunking(batch_bases);
    chunking.mate_rule = chunking.bam_mate_rule = rule;
    chunking.max_record_size = 16 << 20;
    bool good =
        reads_open(&reads, path, mates, chunking, &outcome.error) && reads_recognise(&reads, &outcome.error);
    while (good) {
        good = reads_take(&reads, batch_bases, &range, &outcome.error);
        if (!good || range.records == 0) break;
        good = read_batch_parse(&batch, fuzz_queue(), &reads, &range, (ReadLimit){.length = 1000},
                                &outcome.error);
        for (size_t i = 0; good && i < batch.count; i++) add_read(&outcome, &batch, &batch.reads[i]);
        reads_release(&reads, &range);
    }
    read_batch_free(&batch);
    reads_close(&reads);
    return finished(outcome, good);
}

void fuzz(uint8_t choice, Text input) {
    const char *path = numbered_file(0, take_part(&input)),
               *mates = input.size ? numbered_file(1, input) : NULL;
    const MateRule rule = mates ? MATES_NOT_SOUGHT : (MateRule)(choice % 8 % 3);
    assert_alike(parse(path, mates, rule, LARGE_BATCH), parse(path, mates, rule, small_batch(choice)));
}
