#include "sort/merge_to_file.h"

#include <stdlib.h>

typedef struct {
    const Merge *merge;
    Run *merged;
    SpillCodec *codecs;   /* for each worker */
    PackedBlocks *packed; /* for each slot */
} SpillJob;

static bool pack_slice(void *job, Items slice, int slot, int worker, Error *error) {
    const SpillJob *spilling = job;
    return spill_pack(&spilling->codecs[worker], slice, spilling->merge->block_size, &spilling->packed[slot],
                      error);
}

static bool write_slice(void *job, int slot, Error *error) {
    const SpillJob *spilling = job;
    return spill_append(spilling->merge->file, &spilling->packed[slot], spilling->merged, error);
}

bool merge_to_file(const Merge *merge, Run *merged, Error *error) {
    const int slots = pipeline_slots(merge->threads);
    SpillJob spilling = {.merge = merge,
                         .merged = merged,
                         .codecs = calloc((size_t)merge->threads, sizeof(SpillCodec)),
                         .packed = calloc((size_t)slots, sizeof(PackedBlocks))};
    *merged = (Run){0};
    const bool done = spilling.codecs && spilling.packed
                          ? merge_runs(merge, &(SliceSink){&spilling, pack_slice, write_slice, NULL}, error)
                          : fail_out_of_memory(error);
    for (int i = 0; spilling.codecs && i < merge->threads; i++) spill_codec_free(&spilling.codecs[i]);
    for (int i = 0; spilling.packed && i < slots; i++) {
        buffer_free(&spilling.packed[i].bytes);
        buffer_free(&spilling.packed[i].blocks);
    }
    free(spilling.codecs);
    free(spilling.packed);
    return done;
}
