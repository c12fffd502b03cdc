#include "commands/align/rna_batch.h"

static bool fetch_bases(RnaBatch *batch, ReadBatch *reads, Error *error) {
    Queue *queue = reads->text.queue;
    batch->letters = queue_fetch(queue, MEMORY_OF(reads->letters), error);
    if (batch->letters) batch->qualities = queue_fetch(queue, MEMORY_OF(reads->qualities), error);
    return batch->qualities && range_text_fetch(&reads->text, error);
}

bool rna_batch_fetch(RnaBatch *batch, ReadBatch *reads, const Results *results, bool with_bases,
                     Error *error) {
    *batch = (RnaBatch){.reads = reads};
    return fetch_results(reads->text.queue, results, &batch->mapped, error) &&
           (!with_bases || fetch_bases(batch, reads, error));
}

static FragmentRead read_at(const RnaBatch *batch, size_t number) {
    const ParsedRead *parsed = &batch->reads->reads[number];
    const Mapping *primary = &batch->mapped.mappings[number];
    FragmentRead read = {.primary = is_mapped(primary) ? primary : NULL};
    if (batch->letters) read.letters = (Text){batch->letters + parsed->first_letter, parsed->length};
    if (batch->qualities && parsed->has_qualities)
        read.qualities = (Text){batch->qualities + parsed->first_letter, parsed->length};
    return read;
}

Fragment fragment_at(const RnaBatch *batch, size_t read) {
    const ParsedRead *first = &batch->reads->reads[read];
    Fragment fragment = {.batch = &batch->mapped, .read_count = first->mate > 0 ? 2 : 1, .hash = first->hash};
    for (int i = 0; i < fragment.read_count; i++) fragment.reads[i] = read_at(batch, read + (size_t)i);
    if (batch->letters) fragment.name = name_of_read(batch->reads, first);
    return fragment;
}
