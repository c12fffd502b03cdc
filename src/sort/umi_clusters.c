/* A locus may have very many UMIs, so not all pairs are compared. For K edits, their bases are dealt into
 * K + 1 parts. Two neighbours then agree in some part, and each part has a sorted table. */
#include "sort/umi_clusters.h"

#include <stdlib.h>

enum { FEW_UMIS = 64 }; /* up to so many, comparing all pairs is faster than sorting tables */
#define UNASSIGNED UINT32_MAX

/* An entry of a table has what it is sorted by in its high half, and a node's index in its low half. */
typedef struct {
    UmiNode *nodes;
    size_t count;
    int edits, parts;
    uint64_t *by_reads, *by_part; /* the latter is a table for each part */
    uint64_t *pending;            /* nodes whose neighbours are yet to be sought */
    size_t pending_count, assigned;
    Umi masks[MOST_UMI_EDITS + 1];
} Clustering;

static int by_entry(const void *first, const void *second) {
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static uint64_t hash_of_part(const Clustering *all, const Umi *umi, int part) {
    const Umi *mask = &all->masks[part];
    return mix64(mix64(umi->words[0] & mask->words[0]) ^ (umi->words[1] & mask->words[1])) >> 32;
}

/* Only the bases that vary tell UMIs apart. */
static void deal_bases(Clustering *all) {
    for (int word = 0, dealt = 0; word < UMI_WORDS; word++) {
        uint64_t varying = 0;
        for (size_t i = 1; i < all->count; i++)
            varying |= all->nodes[i].umi.words[word] ^ all->nodes[0].umi.words[word];
        for (uint64_t base = CODE_N; base != 0; base <<= BITS_PER_BASE)
            if (varying & base) all->masks[dealt++ % all->parts].words[word] |= base;
    }
}

/* Up to FEW_UMIS get one part without bases, so that all have one hash and every pair is compared. */
static void build_tables(Clustering *all) {
    if (all->count > FEW_UMIS) deal_bases(all);
    for (size_t i = 0; i < all->count; i++) {
        all->nodes[i].molecule = UNASSIGNED;
        all->by_reads[i] = (uint64_t)~all->nodes[i].reads << 32 | i;
    }
    qsort(all->by_reads, all->count, sizeof(uint64_t), by_entry);
    for (int part = 0; part < all->parts; part++) {
        uint64_t *table = all->by_part + (size_t)part * all->count;
        for (size_t i = 0; i < all->count; i++)
            table[i] = hash_of_part(all, &all->nodes[i].umi, part) << 32 | i;
        if (all->count > FEW_UMIS) qsort(table, all->count, sizeof *table, by_entry);
    }
}

static size_t first_with_hash(const uint64_t *table, size_t count, uint64_t hash) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (table[middle] >> 32 < hash) low = middle + 1;
        else high = middle;
    }
    return low;
}

static void assign(Clustering *all, uint32_t node, uint32_t molecule) {
    all->nodes[node].molecule = molecule;
    all->pending[all->pending_count++] = node;
    all->assigned++;
}

static void absorb_neighbours(Clustering *all, const UmiNode *own, int part) {
    const uint64_t *table = all->by_part + (size_t)part * all->count,
                   hash = hash_of_part(all, &own->umi, part);
    for (size_t i = first_with_hash(table, all->count, hash); i < all->count && table[i] >> 32 == hash; i++) {
        const UmiNode *other = &all->nodes[(uint32_t)table[i]];
        if (other->molecule == UNASSIGNED && (uint64_t)own->reads + 1 >= 2 * (uint64_t)other->reads &&
            umi_distance(&own->umi, &other->umi) <= all->edits)
            assign(all, (uint32_t)table[i], own->molecule);
    }
}

bool cluster_umis(UmiNode *nodes, size_t count, int edits, Buffer *scratch, Error *error) {
    Clustering all = {
        .nodes = nodes, .count = count, .edits = edits, .parts = count > FEW_UMIS ? edits + 1 : 1};
    scratch->size = 0;
    if (!buffer_reserve(scratch, (2 + (size_t)all.parts) * count * sizeof(uint64_t), error)) return false;
    all.by_reads = (uint64_t *)scratch->data;
    all.pending = all.by_reads + count;
    all.by_part = all.pending + count;
    build_tables(&all);
    for (size_t i = 0; all.assigned < count; i++) {
        const uint32_t first = (uint32_t)all.by_reads[i];
        if (nodes[first].molecule == UNASSIGNED) assign(&all, first, first);
        while (all.pending_count > 0 && all.assigned < count) {
            const UmiNode *own = &nodes[all.pending[--all.pending_count]];
            for (int part = 0; part < all.parts; part++) absorb_neighbours(&all, own, part);
        }
    }
    return true;
}
