/* Packs each read's letters, and their reverse complement. */
#ifndef KERNELS_MAP_SEED_PACK_H
#define KERNELS_MAP_SEED_PACK_H

#include "kernels/map/batch.h"

/* A read has only A, C, G, T and N, which bits 1 to 3 of their ASCII codes tell apart. N gets code 0. */
KERNEL_FUNCTION uint32_t code_of_letter(uint8_t letter) { return 0x4821U >> (letter & 14) * 2 & CODE_N; }

KERNEL_FUNCTION uint64_t pack_word(ByteView letters, int32_t first) {
    const int32_t count = min32((int32_t)letters.length - first, BASES_PER_WORD);
    uint64_t word = 0;
    for (int32_t i = 0; i < count; i++)
        word |= (uint64_t)code_of_letter(AT(letters, first + i)) << (BASES_PER_WORD - 1 - i) * BITS_PER_BASE;
    return word;
}

KERNEL_FUNCTION void pack_reads(Team team, const Batch *batch, uint32_t item) {
    const Read read = AT(batch->reads, item);
    const ByteView letters = VIEW(Byte, batch->letters, read.first_letter, read.length);
    const U64View forward = strand_of(batch, &read, false).words,
                  reverse = strand_of(batch, &read, true).words;
    FOR_LANES (team, w, 0, words_for(read.length))
        AT(forward, w) = allowing_for(conversion_of(&read, false), pack_word(letters, w * BASES_PER_WORD));
    team_sync(team);
    FOR_LANES (team, w, 0, words_for(read.length))
        AT(reverse, w) = bases_before(forward, (uint32_t)max32(read.length - w * BASES_PER_WORD, 0));
}

#endif
