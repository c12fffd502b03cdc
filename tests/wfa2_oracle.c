/* wfa2_oracle X,O,E[,O2,E2] < pairs.seq: each pair's global penalty, by WFA2-lib with no heuristic. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "wavefront/wavefront_align.h"

int main(int argc, char **argv) {
    int p[5] = {0}, count = 0;
    for (char *at = argv[argc - 1]; count < 5 && *at; at += *at == ',') p[count++] = (int)strtol(at, &at, 10);
    wavefront_aligner_attr_t attributes = wavefront_aligner_attr_default;
    attributes.distance_metric = count == 5 ? gap_affine_2p : gap_affine;
    attributes.affine_penalties = (affine_penalties_t){0, p[0], p[1], p[2]};
    attributes.affine2p_penalties = (affine2p_penalties_t){0, p[0], p[1], p[2], p[3], p[4]};
    attributes.alignment_scope = compute_score;
    attributes.heuristic.strategy = wf_heuristic_none;
    wavefront_aligner_t *aligner = wavefront_aligner_new(&attributes);

    char *target = NULL, *query = NULL;
    size_t target_room = 0, query_room = 0;
    while (getline(&target, &target_room, stdin) > 0 && getline(&query, &query_room, stdin) > 0) {
        if (wavefront_align(aligner, target + 1, (int)strlen(target) - 2, query + 1,
                            (int)strlen(query) - 2) != 0)
            return 1;
        printf("%d\n", abs(aligner->cigar->score));
    }
    return 0;
}
