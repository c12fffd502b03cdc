#include "engine/map/genome.h"

#include <stdlib.h>
#include <string.h>

#include "engine/map/pack_bases.h"

static bool append_bases(Genome *genome, const uint64_t *words, size_t length, Error *error) {
    const size_t first = (size_t)genome->length / BASES_PER_WORD, count = length / BASES_PER_WORD + 1;
    const int used_bits = (int)(genome->length % BASES_PER_WORD) * BITS_PER_BASE;
    genome->words.size = (first + 1) * sizeof *words;
    if (!buffer_reserve(&genome->words, count * sizeof *words, error)) return false;
    uint64_t *restrict to = (uint64_t *)genome->words.data + first;
    to[0] |= words[0] >> used_bits;
    for (size_t w = 1; w < count; w++) to[w] = words[w - 1] << 1 << (63 - used_bits) | words[w] >> used_bits;
    to[count] = words[count - 1] << 1 << (63 - used_bits);
    genome->length += (int64_t)length;
    return true;
}

/* Appends at least `least` N, and as many more as fill the last word. */
static bool append_spacing(Genome *genome, size_t least, Error *error) {
    const size_t used = (size_t)genome->length % BASES_PER_WORD;
    const size_t first = (size_t)genome->length / BASES_PER_WORD,
                 count = (used + least + BASES_PER_WORD - 1) / BASES_PER_WORD;
    genome->words.size = (first + 1) * sizeof(uint64_t);
    if (!buffer_reserve(&genome->words, count * sizeof(uint64_t), error)) return false;
    uint64_t *to = (uint64_t *)genome->words.data + first;
    to[0] |= UINT64_MAX >> used * BITS_PER_BASE;
    for (size_t w = 1; w < count; w++) to[w] = UINT64_MAX;
    to[count] = 0;
    genome->open_start = genome->length = (int64_t)(first + count) * BASES_PER_WORD;
    return true;
}

bool genome_start(Genome *genome, Error *error) {
    const uint64_t empty_word = 0;
    *genome = (Genome){0};
    return buffer_append(&genome->words, &empty_word, sizeof empty_word, error) &&
           append_spacing(genome, REFERENCE_MARGIN, error);
}

bool check_genome_size(int64_t contig_bases, int64_t all_bases, Error *error) {
    if (contig_bases > INT32_MAX)
        return fail(error, STATUS_BAD_INPUT, "the contig has over %d bases, which SAM cannot hold; split it",
                    INT32_MAX);
    return all_bases >> POSITION_BITS == 0 ||
           fail(error, STATUS_BAD_INPUT, "the reference has over 2^%d bases", POSITION_BITS);
}

bool genome_add_bases(Genome *genome, const uint64_t *words, size_t length, Error *error) {
    return append_bases(genome, words, length, error) &&
           check_genome_size(genome->length - genome->open_start, genome->length, error);
}

bool genome_end_contig(Genome *genome, Error *error) {
    const Interval contig = {genome->open_start, genome->length};
    return buffer_append(&genome->contigs, &contig, sizeof contig, error) &&
           buffer_append(&genome->alts, &(char){false}, 1, error) &&
           append_spacing(genome, CONTIG_SPACING, error);
}

static bool check_contig(const PackedBases *packed, Error *error) {
    if (packed->has_bad_byte)
        return fail_on_byte(error, "the sequence", packed->bad_byte, ", which is no base");
    return packed->length > 0 || fail(error, STATUS_BAD_INPUT, "the contig has no bases");
}

bool genome_add_contig(Genome *genome, Text letters, Error *error) {
    Buffer words = {0};
    PackedBases packed;
    const bool added = pack_bases(letters, WHITE_SPACE_IS_BAD, &words, &packed, error) &&
                       check_contig(&packed, error) &&
                       genome_add_bases(genome, (const uint64_t *)words.data, packed.length, error) &&
                       genome_end_contig(genome, error);
    buffer_free(&words);
    return added;
}

bool genome_finish(Genome *genome, Error *error) {
    if (!append_spacing(genome, REFERENCE_MARGIN, error)) return false;
    genome->words.size = (size_t)genome->length / BASES_PER_WORD * sizeof(uint64_t);
    return contig_count(genome) > 0 || fail(error, STATUS_BAD_INPUT, "the reference is empty");
}

/* Holds a short read, or the region in which a mate is rescued. */
enum { LONGEST_OVERLAP = 2 * 1024, OVERLAP_WORDS = LONGEST_OVERLAP / BASES_PER_WORD };

static void repeat_start(U64View words, Interval contig, int32_t overlap) {
    for (int64_t to = contig.end; to < contig.end + overlap; to++) {
        const int shift = (BASES_PER_WORD - 1 - (int)(to % BASES_PER_WORD)) * BITS_PER_BASE;
        AT(words, to / BASES_PER_WORD) &=
            ~((uint64_t)(CODE_N ^ base_at(words, (uint64_t)(contig.start + to - contig.end))) << shift);
    }
}

/* Contigs start at whole words. Each circular one gets OVERLAP_WORDS more N after it, the last contig first.
 */
bool genome_close_circles(Genome *genome, const bool *circular, Error *error) {
    const size_t count = contig_count(genome);
    size_t added = 0, end = genome->words.size / sizeof(uint64_t);
    for (size_t i = 0; i < count; i++) added += circular[i] ? OVERLAP_WORDS : 0;
    if (added == 0) return true;
    if (!buffer_reserve(&genome->words, added * sizeof(uint64_t), error) ||
        !buffer_reserve(&genome->overlaps, count * sizeof(int32_t), error))
        return false;
    genome->words.size += added * sizeof(uint64_t);
    genome->overlaps.size = count * sizeof(int32_t);
    genome->length += (int64_t)added * BASES_PER_WORD;
    const U64View words = {(uint64_t *)genome->words.data, genome->words.size / sizeof(uint64_t)};
    for (size_t i = count; i-- > 0;) {
        Interval *contig = (Interval *)genome->contigs.data + i;
        const size_t first = (size_t)contig->start / BASES_PER_WORD, room = circular[i] ? OVERLAP_WORDS : 0;
        const int32_t overlap =
            circular[i] ? (int32_t)min64(contig->end - contig->start, LONGEST_OVERLAP) : 0;
        added -= room;
        if (added > 0)
            memmove(words.items + first + added, words.items + first, (end - first) * sizeof(uint64_t));
        memset(words.items + end + added, 0xff, room * sizeof(uint64_t));
        *contig = (Interval){contig->start + (int64_t)added * BASES_PER_WORD,
                             contig->end + (int64_t)added * BASES_PER_WORD};
        ((int32_t *)genome->overlaps.data)[i] = overlap;
        repeat_start(words, *contig, overlap);
        end = first;
    }
    return check_genome_size(0, genome->length, error);
}

bool genome_add_intron(Genome *genome, size_t contig, Interval intron, bool reverse, Error *error) {
    const int64_t length = intron.end - intron.start;
    if (length < LEAST_INTRON || length > LONGEST_INTRON) return true;
    const Intron added = {contig_interval(genome, contig).start + intron.start, (int32_t)length, reverse};
    return buffer_append(&genome->introns, &added, sizeof added, error);
}

static int by_start(const void *first, const void *second) {
    const Intron *a = first, *b = second;
    return a->start != b->start ? order_of(a->start, b->start)
                                : order_of(2 * a->length + a->reverse, 2 * b->length + b->reverse);
}

static int by_end(const void *first, const void *second) {
    const Intron *a = first, *b = second;
    const int order = order_of(a->start + a->length, b->start + b->length);
    return order != 0 ? order : by_start(a, b);
}

bool genome_sort_introns(Genome *genome, Error *error) {
    Intron *introns = (Intron *)genome->introns.data;
    const size_t count = genome->introns.size / sizeof *introns;
    if (count == 0) return true;
    qsort(introns, count, sizeof *introns, by_start);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (introns[i].start != introns[kept - 1].start || introns[i].length != introns[kept - 1].length)
            introns[kept++] = introns[i];
    genome->introns.size = kept * sizeof *introns;
    if (!buffer_append(&genome->introns_by_end, introns, genome->introns.size, error)) return false;
    qsort(genome->introns_by_end.data, kept, sizeof *introns, by_end);
    return true;
}

void genome_free(Genome *genome) {
    buffer_free(&genome->introns_by_end);
    buffer_free(&genome->introns);
    buffer_free(&genome->contigs);
    buffer_free(&genome->overlaps);
    buffer_free(&genome->alts);
    buffer_free(&genome->words);
}
