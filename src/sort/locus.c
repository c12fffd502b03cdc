#include "sort/locus.h"

#include <stdlib.h>

#include "sort/optical.h"
#include "sort/umi_clusters.h"

static bool is_unpaired(const Signature *signature) { return signature->key.words[OTHER_END] == UNPAIRED; }

static DuplicateCounts *counts_for(const LocusJudge *judge, const Signature *signature) {
    return &judge->metrics.libraries[library_in_key(&signature->key)];
}

/* Marks and counts a fragment as a duplicate of `kept`. */
static void mark(const LocusJudge *judge, const Signature *duplicate, const Signature *kept) {
    const uint64_t fragment = fragment_in_key(&duplicate->key);
    if (judge->rules->by_umi) judge->marks[fragment] = (uint32_t)fragment_in_key(&kept->key) + 1;
    else judge->marks[fragment / 32] |= 1U << fragment % 32;
    if (is_unpaired(duplicate)) counts_for(judge, duplicate)->duplicate_unpaired_reads++;
    else counts_for(judge, duplicate)->duplicate_pairs++;
}

/* Marks all but the first of a set of duplicates, and counts the optical ones. */
static bool mark_set(LocusJudge *judge, SignatureView set, uint64_t marked_early, Error *error) {
    uint64_t optical = 0;
    for (size_t i = 1; i < set.length; i++) mark(judge, &set.items[i], set.items);
    if (set.length == 1 || is_unpaired(set.items) || judge->rules->optical_distance == NO_OPTICAL_COUNT)
        return true;
    if (!count_optical(set, judge->rules->optical_distance, &judge->scratch, &optical, error)) return false;
    counts_for(judge, set.items)->optical_pairs += optical;
    return count_duplicate_set(&judge->metrics, set.length + marked_early, optical, error);
}

typedef struct {
    const Signature *signature;
    uint32_t molecule;
} Member;

static int compare_umis(const Umi *a, const Umi *b) { return memcmp(a, b, sizeof *a); }

static int by_umi(const void *a, const void *b) {
    return compare_umis(&((const Member *)a)->signature->details.umi,
                        &((const Member *)b)->signature->details.umi);
}

static int by_molecule_and_rank(const void *first, const void *second) {
    const Member *a = first, *b = second;
    if (a->molecule != b->molecule) return order_of(a->molecule, b->molecule);
    return (a->signature > b->signature) - (a->signature < b->signature);
}

/* Leaves the members in the order of by_molecule_and_rank(). */
static bool find_molecules(LocusJudge *judge, Member *members, size_t count, Error *error) {
    if (!buffer_reserve(&judge->nodes, count * sizeof(UmiNode), error)) return false;
    UmiNode *nodes = (UmiNode *)judge->nodes.data;
    uint32_t distinct = 0;
    qsort(members, count, sizeof *members, by_umi);
    for (size_t i = 0; i < count; i++) {
        const Umi *umi = &members[i].signature->details.umi;
        if (distinct == 0 || compare_umis(umi, &nodes[distinct - 1].umi) != 0)
            nodes[distinct++] = (UmiNode){.umi = *umi};
        nodes[distinct - 1].reads++;
        members[i].molecule = distinct - 1;
    }
    if (!cluster_umis(nodes, distinct, judge->rules->umi_edits, &judge->scratch, error)) return false;
    for (size_t i = 0; i < count; i++) members[i].molecule = nodes[members[i].molecule].molecule;
    qsort(members, count, sizeof *members, by_molecule_and_rank);
    return true;
}

/* The copies of a molecule all have their first mates on one strand. */
static bool mark_molecules(LocusJudge *judge, SignatureView alike, bool reverse, Error *error) {
    if (!buffer_reserve(&judge->members, alike.length * sizeof(Member), error) ||
        !buffer_reserve(&judge->molecules, alike.length * sizeof(Signature), error))
        return false;
    Member *members = (Member *)judge->members.data;
    size_t count = 0;
    for (size_t i = 0; i < alike.length; i++)
        if (alike.items[i].details.reverse == reverse) members[count++].signature = &alike.items[i];
    if (count < 2) return true;
    if (!find_molecules(judge, members, count, error)) return false;
    for (size_t i = 0; i < count;) {
        SignatureView copies = {(Signature *)judge->molecules.data, 0};
        for (const uint32_t molecule = members[i].molecule; i < count && members[i].molecule == molecule; i++)
            copies.items[copies.length++] = *members[i].signature;
        if (!mark_set(judge, copies, 0, error)) return false;
    }
    return true;
}

/* Judges fragments that have the same ends. `first` is the first signature of their locus. */
static bool judge_alike(LocusJudge *judge, SignatureView alike, const Signature *first, uint64_t marked_early,
                        Error *error) {
    if (judge->rules->by_umi)
        return alike.length == 1 ||
               (mark_molecules(judge, alike, false, error) && mark_molecules(judge, alike, true, error));
    if (is_unpaired(alike.items) && !is_unpaired(first)) mark(judge, alike.items, first);
    return mark_set(judge, alike, marked_early, error);
}

static uint64_t other_end_at(SignatureView signatures, size_t i) {
    return signatures.items[i].key.words[OTHER_END];
}

bool judge_locus(LocusJudge *judge, Locus locus, Error *error) {
    const SignatureView all = locus.signatures;
    for (size_t first = 0, end = 0; first < all.length; first = end) {
        while (end < all.length && other_end_at(all, end) == other_end_at(all, first)) end++;
        if (other_end_at(all, first) == MARKER) continue;
        if (!judge_alike(judge, VIEW(Signature, all, first, end - first), all.items, locus.marked_early,
                         error))
            return false;
        locus.marked_early = 0;
    }
    return true;
}

/* The pairs before the last set are judged, and one marker replaces them. The last set keeps at most one more
 * signature than an optical count allows, so that a set which is too large for that count stays so. */
bool shorten_locus(LocusJudge *judge, Locus *locus, Error *error) {
    const SignatureView all = locus->signatures;
    size_t last = all.length - 1;
    while (last > 0 && other_end_at(all, last - 1) == other_end_at(all, last) &&
           other_end_at(all, last) != MARKER)
        last--;
    if (!judge_locus(judge, (Locus){VIEW(Signature, all, 0, last), locus->marked_early}, error)) return false;
    const size_t markers = last > 0, size = all.length - last,
                 kept = judge->rules->by_umi ? size : smaller(size, LARGEST_OPTICAL_SET + 1);
    if (markers > 0 && other_end_at(all, last - 1) != MARKER) locus->marked_early = 0;
    if (markers > 0) all.items[0].key.words[OTHER_END] = MARKER;
    for (size_t i = last + kept; i < all.length; i++, locus->marked_early++)
        mark(judge, &all.items[i], &all.items[last]);
    if (last > markers) memmove(all.items + markers, all.items + last, kept * sizeof(Signature));
    locus->signatures.length = markers + kept;
    return true;
}

void locus_judge_free(LocusJudge *judge) {
    duplicate_metrics_free(&judge->metrics);
    buffer_free(&judge->members);
    buffer_free(&judge->nodes);
    buffer_free(&judge->molecules);
    buffer_free(&judge->scratch);
}
