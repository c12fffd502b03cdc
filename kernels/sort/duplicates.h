/* Finds duplicates by sorting a signature of each read.
 *
 * A pair's first mate signs with both 5' ends, the lower first, and its second with the higher end and a
 * marker. Once sorted, equal fragments lie together with the best first, and unpaired reads come after any
 * pair that shares their end. So the signature before it tells whether a fragment is a duplicate. */
#ifndef KERNELS_SORT_DUPLICATES_H
#define KERNELS_SORT_DUPLICATES_H

#include "kernels/sort/items.h"

/* A signature is a key with no payload. Its last word is twice the fragment's number, plus 1 for a second
 * mate. */
enum { LIBRARY, OWN_END, OTHER_END, RANK, SIGNER, SIGNATURE_WORDS };
enum { SIGNATURE_SIZE = SIGNATURE_WORDS * sizeof(uint64_t) + sizeof(uint32_t) };

/* An unmapped read has NO_END. The other two are values of OTHER_END. */
enum { NO_END = 0, MARKER = 0 };
#define UNPAIRED UINT64_MAX

/* This is more than a read's qualities can add up to, so a read that failed QC loses to any that passed. */
enum { QC_FAIL_PENALTY = 1 << 29 };

typedef struct {
    uint64_t end;
    int32_t score;
    uint32_t
        library; /* twice its number, plus 1 for a bisulfite read from the reverse strand of the genome */
} ReadEnd;

/* Packs the contig, the unclipped position and the strand into a word that is none of the values above. The
 * position is biased, since clips may reach past the contig's ends. */
KERNEL_FUNCTION uint64_t five_prime_end(int32_t contig, int64_t position, bool reverse) {
    return (uint64_t)contig << 34 | (uint64_t)(position - INT32_MIN) << 1 | reverse;
}

KERNEL_FUNCTION SortKey signature_of(ReadEnd own, ReadEnd mate, uint64_t fragment, bool is_second) {
    const uint64_t signer = 2 * fragment + is_second,
                   rank = (uint64_t)((int64_t)INT32_MAX - own.score - mate.score),
                   lower = own.end < mate.end ? own.end : mate.end,
                   higher = own.end < mate.end ? mate.end : own.end;
    if (own.end == NO_END) return (SortKey){{0, NO_END, MARKER, 0, signer}};
    if (mate.end == NO_END) return (SortKey){{own.library, own.end, UNPAIRED, rank, signer}};
    return is_second ? (SortKey){{mate.library, higher, MARKER, 0, signer}}
                     : (SortKey){{own.library, lower, higher, rank, signer}};
}

KERNEL_FUNCTION void put_signature(ByteView room, SortKey signature) {
    for (size_t i = 0; i < SIGNATURE_WORDS; i++)
        set_number_at(room, i * sizeof(uint64_t), sizeof(uint64_t), signature.words[i]);
    set_number_at(room, SIGNATURE_WORDS * sizeof(uint64_t), sizeof(uint32_t), 0);
}

KERNEL_FUNCTION bool duplicates_the_one_before(const SortKey *own, const SortKey *before) {
    const uint64_t other_end = own->words[OTHER_END];
    return own->words[LIBRARY] == before->words[LIBRARY] && own->words[OWN_END] == before->words[OWN_END] &&
           other_end != MARKER && (other_end == UNPAIRED || other_end == before->words[OTHER_END]);
}

/* A duplicate as it is listed: twice the fragment's number, plus 1 if it is unpaired. */
KERNEL_FUNCTION uint64_t listed_duplicate(const SortKey *signature) {
    return signature->words[SIGNER] / 2 * 2 + (signature->words[OTHER_END] == UNPAIRED);
}

/* Of a slice of the sorted signatures. Its first is left to the host, which has the slice before. */
typedef struct {
    SortKey first, last;
    uint32_t pairs, unpaired_reads, duplicates;
} Verdicts;
DEFINE_SPAN(Verdicts, Verdicts);

typedef struct {
    ItemList signatures;
    VerdictsSpan verdicts; /* one, cleared */
    U64Span duplicates;
} JudgeArgs;

KERNEL_FUNCTION void judge_signatures(Team team, const JudgeArgs *args, uint32_t item) {
    (void)team;
    const ItemList *list = &args->signatures;
    Verdicts *verdicts = &AT(args->verdicts, 0);
    const SortKey own = key_at(list, AT(list->starts, item));
    if (own.words[OTHER_END] == UNPAIRED) atomic_add(&verdicts->unpaired_reads, 1);
    else if (own.words[OTHER_END] != MARKER) atomic_add(&verdicts->pairs, 1);
    if (item + 1 == list->starts.length) verdicts->last = own;
    if (item == 0) {
        verdicts->first = own;
        return;
    }
    const SortKey before = key_at(list, AT(list->starts, item - 1));
    if (duplicates_the_one_before(&own, &before))
        AT(args->duplicates, atomic_add(&verdicts->duplicates, 1)) = listed_duplicate(&own);
}

#endif
