/* Finds duplicates by sorting a signature of each read.
 *
 * A pair's first mate signs with both 5' ends, the lower first, and its second with the higher end and a
 * marker. Once sorted, equal fragments lie together with the best first, and unpaired reads come after any
 * pair that shares their end. Most signatures are alone at their end, and so are no duplicates. The kernels
 * count all, and pick out the others for the host (src/sort/locus.h):
 *
 *     survey_signatures   counts each in its library, and flags those that share their end
 *     copy_signatures     after a scan of the flags, packs those together */
#ifndef KERNELS_SORT_DUPLICATES_H
#define KERNELS_SORT_DUPLICATES_H

#include "kernels/reads/umi.h"
#include "kernels/sort/items.h"
#include "kernels/sort/location.h"

/* The words of a signature's key. RANK has the score, then the tile and x. SIGNER has y, and then twice the
 * fragment's number, plus 1 for a second mate. */
enum { LIBRARY, OWN_END, OTHER_END, RANK, SIGNER, SIGNATURE_WORDS };
enum { SIGNER_BITS = 48 };

/* An unmapped read has NO_END. The other two are values of OTHER_END. */
enum { NO_END = 0, MARKER = 0 };
#define UNPAIRED UINT64_MAX

/* This is more than a read's qualities can add up to, so a read that failed QC loses to any that passed. */
enum { QC_FAIL_PENALTY = 1 << 29 };

/* A signature's payload. It ends before the UMI unless the run has UMIs. */
typedef struct {
    uint32_t records; /* how many the read has in the output */
    uint16_t read_group;
    uint16_t reverse; /* 1 if the read's primary is on the reverse strand */
    Umi umi;
} SignatureDetails;

typedef struct {
    SortKey key;
    SignatureDetails details;
} Signature;
DEFINE_SPAN(Signature, Signature);

KERNEL_FUNCTION uint32_t signature_size(bool with_umi) {
    return head_size(SIGNATURE_WORDS) +
           (uint32_t)(with_umi ? sizeof(SignatureDetails) : offsetof(SignatureDetails, umi));
}

typedef struct {
    uint64_t end;
    int32_t score;
    /* Twice the library's number, plus 1 for a bisulfite read from the reverse strand of the genome. */
    uint32_t library;
} ReadEnd;

/* Packs the contig, the unclipped position and the strand into a word that is none of the values above. The
 * position is biased, since clips may reach past the contig's ends. */
KERNEL_FUNCTION uint64_t five_prime_end(int32_t contig, int64_t position, bool reverse) {
    return (uint64_t)contig << 34 | (uint64_t)(position - INT32_MIN) << 1 | reverse;
}

KERNEL_FUNCTION uint64_t in_key(int16_t number) { return (uint64_t)(number - INT16_MIN); }
KERNEL_FUNCTION int16_t from_key(uint64_t bits) {
    return (int16_t)((int32_t)(bits & UINT16_MAX) + INT16_MIN);
}

KERNEL_FUNCTION SortKey signature_key(ReadEnd own, ReadEnd mate, Location location, uint64_t fragment,
                                      bool is_second) {
    const uint64_t number = 2 * fragment + is_second, signer = in_key(location.y) << SIGNER_BITS | number,
                   rank = (uint64_t)((int64_t)INT32_MAX - own.score - mate.score) << 32 |
                          in_key(location.tile) << 16 | in_key(location.x),
                   lower = own.end < mate.end ? own.end : mate.end,
                   higher = own.end < mate.end ? mate.end : own.end;
    if (own.end == NO_END) return (SortKey){{own.library, NO_END, MARKER, 0, number}};
    if (mate.end == NO_END) return (SortKey){{own.library, own.end, UNPAIRED, rank, signer}};
    return is_second ? (SortKey){{mate.library, higher, MARKER, 0, number}}
                     : (SortKey){{own.library, lower, higher, rank, signer}};
}

KERNEL_FUNCTION uint64_t library_in_key(const SortKey *key) { return key->words[LIBRARY] / 2; }

KERNEL_FUNCTION uint64_t fragment_in_key(const SortKey *key) {
    return (key->words[SIGNER] & (((uint64_t)1 << SIGNER_BITS) - 1)) / 2;
}

KERNEL_FUNCTION Location location_in_key(const SortKey *key) {
    return (Location){from_key(key->words[RANK] >> 16), from_key(key->words[RANK]),
                      from_key(key->words[SIGNER] >> SIGNER_BITS)};
}

KERNEL_FUNCTION void put_signature(ByteView room, const Signature *signature) {
    const size_t head = head_size(SIGNATURE_WORDS), payload = room.length - head;
    memcpy(VIEW(Byte, room, 0, sizeof signature->key).items, &signature->key, sizeof signature->key);
    set_number_at(room, sizeof signature->key, sizeof(uint32_t), payload);
    memcpy(VIEW(Byte, room, head, payload).items, &signature->details, payload);
}

KERNEL_FUNCTION Signature signature_at(const ItemList *list, uint32_t item) {
    const uint32_t start = AT(list->starts, item), payload = payload_size_at(list, start);
    Signature signature = {key_at(list, start), {0, 0, 0, {{0, 0}}}};
    memcpy(&signature.details, VIEW(Byte, list->text, start + head_size(SIGNATURE_WORDS), payload).items,
           payload);
    return signature;
}

/* A locus is the signatures of one library with one 5' end. */
KERNEL_FUNCTION bool same_locus(const SortKey *a, const SortKey *b) {
    return a->words[LIBRARY] == b->words[LIBRARY] && a->words[OWN_END] == b->words[OWN_END];
}

/* The counts of one library in a slice of the sorted signatures. */
typedef struct {
    uint32_t pairs, unpaired_reads, unmapped_reads, non_primary_records;
} LibraryCensus;
DEFINE_SPAN(LibraryCensus, LibraryCensus);

typedef struct {
    ItemList signatures;
    LibraryCensusSpan libraries; /* cleared */
    U32Span picked;              /* a flag for each signature, and a last one that is 0; then their scan */
    SignatureSpan out;
} SurveyArgs;

/* The ends of a slice are picked too, since a locus may go on in the next. */
KERNEL_FUNCTION bool is_picked(const ItemList *list, uint32_t item, const SortKey *own) {
    if (own->words[OWN_END] == NO_END) return false;
    if (item == 0 || item + 1 == list->starts.length) return true;
    return key_word_at(list, AT(list->starts, item - 1), OWN_END) == own->words[OWN_END] ||
           key_word_at(list, AT(list->starts, item + 1), OWN_END) == own->words[OWN_END];
}

KERNEL_FUNCTION void survey_signatures(Team team, const SurveyArgs *args, uint32_t item) {
    (void)team;
    const Signature own = signature_at(&args->signatures, item);
    const uint64_t other_end = own.key.words[OTHER_END];
    LibraryCensus *census = &AT(args->libraries, library_in_key(&own.key));
    if (own.key.words[OWN_END] == NO_END) atomic_add(&census->unmapped_reads, own.details.records);
    else if (other_end != MARKER)
        atomic_add(other_end == UNPAIRED ? &census->unpaired_reads : &census->pairs, 1);
    if (own.details.records > 1) atomic_add(&census->non_primary_records, own.details.records - 1);
    AT(args->picked, item) = is_picked(&args->signatures, item, &own.key);
}

KERNEL_FUNCTION void copy_signatures(Team team, const SurveyArgs *args, uint32_t item) {
    (void)team;
    if (AT(args->picked, item + 1) > AT(args->picked, item))
        AT(args->out, AT(args->picked, item)) = signature_at(&args->signatures, item);
}

#endif
