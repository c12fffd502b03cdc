#include "sort/optical.h"

#include <stdlib.h>

typedef struct {
    uint64_t area; /* the read group, the strand and the tile */
    int32_t x, y;
    size_t parent; /* in a forest that has a tree for each chain */
} Spot;

static int by_location(const void *first, const void *second) {
    const Spot *a = first, *b = second;
    if (a->area != b->area) return order_of((int64_t)a->area, (int64_t)b->area);
    return a->x != b->x ? a->x - b->x : a->y - b->y;
}

static size_t root_of(Spot *spots, size_t i) {
    while (spots[i].parent != i) i = spots[i].parent = spots[spots[i].parent].parent;
    return i;
}

/* Joins a spot to the close ones before it, and returns by how many that lowers the number of chains. */
static uint64_t join_to_earlier(Spot *spots, size_t own, int distance) {
    uint64_t joins = 0;
    spots[own].parent = own;
    for (size_t i = own;
         i-- > 0 && spots[i].area == spots[own].area && spots[own].x - spots[i].x <= distance;) {
        if (abs(spots[own].y - spots[i].y) > distance || root_of(spots, i) == root_of(spots, own)) continue;
        spots[root_of(spots, own)].parent = root_of(spots, i);
        joins++;
        if (by_location(&spots[i], &spots[own]) == 0) break; /* it has the same neighbours */
    }
    return joins;
}

bool count_optical(SignatureView set, int distance, Buffer *scratch, uint64_t *count, Error *error) {
    *count = scratch->size = 0;
    if (set.length > LARGEST_OPTICAL_SET) return true;
    if (!buffer_reserve(scratch, set.length * sizeof(Spot), error)) return false;
    Spot *spots = (Spot *)scratch->data;
    size_t located = 0;
    for (const Signature *pair = set.items; pair < set.items + set.length; pair++) {
        const Location location = location_in_key(&pair->key);
        const uint64_t source = 2 * (uint64_t)pair->details.read_group + pair->details.reverse;
        if (location.tile != NO_TILE)
            spots[located++] = (Spot){source << 16 | (uint16_t)location.tile, location.x, location.y, 0};
    }
    qsort(spots, located, sizeof *spots, by_location);
    for (size_t i = 0; i < located; i++) *count += join_to_earlier(spots, i, distance);
    return true;
}
