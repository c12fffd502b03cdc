/* The spill file holds all of a sort's spilled runs, as compressed blocks. So one descriptor serves any
 * number of runs, and since the file has no name, nothing is left of it however the process ends. */
#ifndef SORT_SPILL_H
#define SORT_SPILL_H

#include <zstd.h>

#include "sort/run.h"

typedef struct {
    const char *folder;
    int descriptor;
    uint64_t size;
} SpillFile;

MUST_CHECK bool spill_open(SpillFile *file, const char *folder, Error *error);
void spill_close(SpillFile *file);

/* Part of a run, compressed and ready to be written. Start with all fields zero. */
typedef struct {
    Buffer bytes, blocks;
} PackedBlocks;

/* One thread's zstd contexts. Start with all fields zero. */
typedef struct {
    ZSTD_CCtx *packer;
    ZSTD_DCtx *unpacker;
    Buffer block;
} SpillCodec;

void spill_codec_free(SpillCodec *codec);

/* Cuts sorted items into blocks and compresses those, in place of what `packed` held. */
MUST_CHECK bool spill_pack(SpillCodec *codec, Items sorted, size_t block_size, PackedBlocks *packed,
                           Error *error);

/* Writes the blocks at the end of the file, and adds them to the run. */
MUST_CHECK bool spill_append(SpillFile *file, PackedBlocks *packed, Run *run, Error *error);

/* Appends a block's items to a buffer of Item. Their bytes go in `room`, which must be as large as the
 * block's footprint. */
MUST_CHECK bool spill_load(const SpillFile *file, SpillCodec *codec, const Block *block, char *room,
                           Buffer *items, Error *error);

/* Gives a run's space back, if the file system can take it. */
void spill_discard(const SpillFile *file, const Run *run);

#endif
