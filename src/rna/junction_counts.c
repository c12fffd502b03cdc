#include "rna/junction_counts.h"

#include <htslib/khash.h>
#include <stdlib.h>

int compare_junctions(const void *first, const void *second) {
    const SpliceJunction *a = first, *b = second;
    if (a->contig != b->contig) return a->contig - b->contig;
    return a->intron.start != b->intron.start ? a->intron.start - b->intron.start
                                              : a->intron.end - b->intron.end;
}

static khint_t hash_junction(SpliceJunction junction) {
    return (khint_t)mix64(((uint64_t)junction.intron.start << 32 | (uint32_t)junction.intron.end) ^
                          mix64((uint64_t)junction.contig));
}

static bool same_junction(SpliceJunction a, SpliceJunction b) { return compare_junctions(&a, &b) == 0; }

/* A set, so that a junction's position and its counts share a cache line. */
/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an empty table grows before it is used */
KHASH_INIT(junctions, SpliceJunction, char, false, hash_junction, same_junction)

/* Returns the junction's entry, which is made if there is none, or NULL on an error. */
static SpliceJunction *entry_for(JunctionCounts *counts, int32_t contig, BaseRange intron, Error *error) {
    if (!counts->table) counts->table = kh_init(junctions);
    int outcome = -1;
    const SpliceJunction empty = {.contig = contig, .intron = intron};
    const khint_t slot = counts->table ? kh_put(junctions, counts->table, empty, &outcome) : 0;
    return outcome >= 0 ? &kh_key(counts->table, slot) : (fail_out_of_memory(error), NULL);
}

static bool add_alignment(JunctionCounts *counts, const Fragment *fragment, const Mapping *mapping,
                          Error *error) {
    Blocks blocks = blocks_of(fragment, mapping);
    for (BaseRange before = take_block(&blocks), after; has_blocks(&blocks); before = after) {
        after = take_block(&blocks);
        SpliceJunction *junction =
            entry_for(counts, mapping->contig, (BaseRange){before.end, after.start}, error);
        if (!junction) return false;
        junction->overhang =
            max32(junction->overhang, min32(before.end - before.start, after.end - after.start));
        if (junction->last_fragment == counts->fragments) continue;
        junction->last_fragment = counts->fragments;
        if (is_multimapping(fragment) || mapping->role == ROLE_SECONDARY) junction->multimapping++;
        else junction->unique++;
    }
    return true;
}

bool junction_counts_add(JunctionCounts *counts, const Fragment *fragment, Error *error) {
    counts->fragments++;
    for (int i = 0; i < fragment->read_count; i++)
        for (const Mapping *mapping = fragment->reads[i].primary; mapping;
             mapping = mapping_after(fragment->batch, mapping))
            if (!add_alignment(counts, fragment, mapping, error)) return false;
    return true;
}

bool junction_counts_merge(JunctionCounts *total, const JunctionCounts *part, Error *error) {
    for (khint_t slot = 0; part->table && slot < kh_end(part->table); slot++) {
        if (!kh_exist(part->table, slot)) continue;
        const SpliceJunction *added = &kh_key(part->table, slot);
        SpliceJunction *junction = entry_for(total, added->contig, added->intron, error);
        if (!junction) return false;
        junction->overhang = max32(junction->overhang, added->overhang);
        junction->unique += added->unique;
        junction->multimapping += added->multimapping;
    }
    return true;
}

bool list_junctions(const JunctionCounts *counts, Buffer *junctions, Error *error) {
    if (!buffer_reserve(junctions, 0, error)) return false;
    for (khint_t slot = 0; counts->table && slot < kh_end(counts->table); slot++)
        if (kh_exist(counts->table, slot) &&
            !buffer_append(junctions, &kh_key(counts->table, slot), sizeof(SpliceJunction), error))
            return false;
    qsort(junctions->data, junctions->size / sizeof(SpliceJunction), sizeof(SpliceJunction),
          compare_junctions);
    return true;
}

void junction_counts_free(JunctionCounts *counts) {
    kh_destroy(junctions, counts->table);
    *counts = (JunctionCounts){0};
}
