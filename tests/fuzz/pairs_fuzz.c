/* Parses a .seq file, or targets and queries, and checks that the batch size changes nothing. */
#include "commands/pairs/pair_input.h"
#include "fuzz.h"

static void add_pair(Outcome *outcome, const wfagpu_pair *pair, const PairLabels *labels) {
    add_bytes(outcome, pair->target, pair->target_length);
    add_bytes(outcome, pair->query, pair->query_length);
    add_bytes(outcome, labels->target.data, labels->target.size);
    add_bytes(outcome, labels->query.data, labels->query.size);
    add_bytes(outcome, labels->qualities.data, labels->qualities.size);
    assert(labels->qualities.size == 0 || labels->qualities.size == pair->query_length);
}

static Outcome parse(const char *path, const char *queries, size_t batch_letters) {
    Outcome outcome = {0};
    PairInput input;
    PairList list = {0};
    ReadRange range;
    bool good = pair_input_open(&input, path, queries, fuzz_chunking(batch_letters), &outcome.error);
    while (good) {
        good = reads_take(&input.reads, batch_letters, &range, &outcome.error);
        if (!good || range.records == 0) break;
        good = pair_list_read(&list, &input, &range, &outcome.error);
        for (size_t i = 0; good && i < pair_count(&list); i++)
            add_pair(&outcome, pair_at(&list, i), labels_at(&list, i));
        if (good) reads_release(&input.reads, &range);
    }
    pair_list_free(&list);
    pair_input_close(&input);
    return finished(outcome, good);
}

void fuzz(uint8_t choice, Text input) {
    const char *path = numbered_file(0, take_part(&input)),
               *queries = input.size ? numbered_file(1, input) : NULL;
    assert_alike(parse(path, queries, LARGE_BATCH), parse(path, queries, small_batch(choice)));
}
