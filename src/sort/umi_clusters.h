/* Tells which UMIs of one locus are sequencing errors of others, by UMI-tools' directional rule: a UMI
 * absorbs one within so many substitutions if it has at least twice that one's reads less one, and goes on
 * from there. The commonest UMIs go first. */
#ifndef SORT_UMI_CLUSTERS_H
#define SORT_UMI_CLUSTERS_H

#include "base/buffer.h"
#include "kernels/reads/umi.h"

enum { MOST_UMI_EDITS = 3 }; /* with more, nearly all UMIs of a usual length would be neighbours */

typedef struct {
    Umi umi;
    uint32_t reads;
    uint32_t molecule; /* the result: the index of its cluster's first UMI */
} UmiNode;

/* The UMIs must differ. Among those with equal reads, the earlier goes first. */
MUST_CHECK bool cluster_umis(UmiNode *nodes, size_t count, int edits, Buffer *scratch, Error *error);

#endif
