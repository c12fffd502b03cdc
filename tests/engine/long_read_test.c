/* The long-read kernels, against planted structural variants. map_reads() re-scores every CIGAR. */
#include <stdlib.h>

#include "kernels/map/long/chain.h"
#include "map_fixture.h"

enum {
    LEAST_FLANK = 1500, /* pays for the longest variant, even in a noisy read */
    LEAST_VARIANT = 20, /* longer than any gap that sequencing errors make here */
    LONGEST_VARIANT = 2000,
    CLEAN_END = 40, /* each end of a piece has no errors, so that one alignment of its breakpoint is best */
    END_SLACK = 40, /* by chance, an alignment may run on a little past a breakpoint */
};

/* A part of a read that comes from the reference. */
typedef struct {
    int32_t contig, start, end;
    bool reverse;
} Piece;

typedef struct {
    Preset preset;
    uint32_t errors_per_mille;
    bool reverse; /* the strand that is sequenced */
    char letters[CONTIG_LENGTH];
    int32_t length;
} LongCase;

static Reads reads;

/* Starts an empty read. Any four cases in a row have both strands of an accurate and of a noisy one. */
static LongCase *start_case(int number) {
    static LongCase c;
    c.preset = number / 2 % 2 ? PRESET_ONT : PRESET_HIFI;
    c.errors_per_mille = c.preset == PRESET_ONT ? 50 : 3;
    c.reverse = number % 2;
    c.length = 0;
    return &c;
}

static Piece piece_at(int32_t contig, int32_t start) {
    return (Piece){
        .contig = contig, .start = start, .end = start + random_between(LEAST_FLANK, 2 * LEAST_FLANK)};
}

/* It leaves room on its contig for the rest of a read. */
static Piece draw_piece(int32_t contig) { return piece_at(contig, random_between(0, CONTIG_LENGTH / 2)); }

/* The errors are mismatches, and insertions and deletions of one base, in equal shares. */
static void append_piece(LongCase *c, const Fixture *fixture, Piece piece) {
    static char source[CONTIG_LENGTH];
    const int32_t length = piece.end - piece.start;
    copy_strand(source, fixture->contigs[piece.contig] + piece.start, length, piece.reverse);
    for (int32_t i = 0; i < length; i++) {
        const bool wrong =
            i >= CLEAN_END && i < length - CLEAN_END && random_below(1000) < c->errors_per_mille;
        const int error = wrong ? "XID"[random_below(3)] : '=';
        if (error == 'I' || error == 'X') c->letters[c->length++] = another_base(source[i]);
        if (error == 'I' || error == '=') c->letters[c->length++] = source[i];
    }
}

static MappedBatch map_case(Fixture *fixture, const LongCase *c) {
    reads.count = reads.size = 0;
    add_read(&reads, c->letters, c->length, c->reverse);
    use_options(fixture, (MapOptions){.preset = c->preset});
    return map_reads(fixture, &reads);
}

/* Checks that the read has one sure alignment for each piece, and no other. */
static void check_pieces(MappedBatch mapped, const LongCase *c, const Piece *pieces, int count) {
    int alignments = 0;
    CHECK(is_mapped(mapped.mappings));
    for (const Mapping *m = mapped.mappings; m; m = next_mapping(mapped, m), alignments++) {
        CHECK_EQUAL(m->role, alignments == 0 ? ROLE_PRIMARY : ROLE_SUPPLEMENTARY);
        CHECK_EQUAL(m->mapq, MAX_MAPQ);
    }
    CHECK_EQUAL(alignments, count);
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        int found = 0;
        for (const Mapping *m = mapped.mappings; m; m = next_mapping(mapped, m))
            found += m->contig == piece->contig && m->reverse == (piece->reverse != c->reverse) &&
                     abs(m->start - piece->start) <= END_SLACK && abs(m->end - piece->end) <= END_SLACK;
        CHECK_EQUAL(found, 1);
    }
}

static void check_planted_gaps(CigarKind kind) {
    Fixture *fixture = draw_fixture();
    index_fixture(fixture);
    for (int i = 0; i < 4 * case_count(6); i++) {
        LongCase *c = start_case(i);
        const uint32_t op =
            cigar_op(kind, random_between(LEAST_VARIANT, i % 3 ? LONGEST_VARIANT : LONGEST_VARIANT / 20));
        const Piece left = draw_piece(i % CONTIGS),
                    right = piece_at(left.contig, left.end + target_bases_in(op));
        append_piece(c, fixture, left);
        draw_bases(c->letters + c->length, query_bases_in(op));
        c->length += query_bases_in(op);
        append_piece(c, fixture, right);
        const MappedBatch mapped = map_case(fixture, c);
        check_pieces(mapped, c, &(Piece){.contig = left.contig, .start = left.start, .end = right.end}, 1);
        check_only_gap(mapped, mapped.mappings, LEAST_VARIANT, op, left.end);
    }
}

static void a_long_deletion_is_one_operation(void) { check_planted_gaps(CIGAR_DELETION); }
static void a_long_insertion_is_one_operation(void) { check_planted_gaps(CIGAR_INSERTION); }

static void an_inversion_splits_a_long_read_in_three(void) {
    Fixture *fixture = draw_fixture();
    index_fixture(fixture);
    for (int i = 0; i < 4 * case_count(6); i++) {
        LongCase *c = start_case(i);
        const Piece left = draw_piece(i % CONTIGS);
        const int32_t end = left.end + random_between(SUBSEQUENCE_LENGTH, LONGEST_VARIANT);
        const Piece pieces[] = {left,
                                {.contig = left.contig, .start = left.end, .end = end, .reverse = true},
                                piece_at(left.contig, end)};
        for (int j = 0; j < 3; j++) append_piece(c, fixture, pieces[j]);
        check_pieces(map_case(fixture, c), c, pieces, 3);
    }
}

/* The second piece lies on another contig, or further along than one chain may skip. */
static void a_chimera_splits_a_long_read_in_two(void) {
    Fixture *fixture = draw_fixture();
    index_fixture(fixture);
    for (int i = 0; i < 4 * case_count(6); i++) {
        LongCase *c = start_case(i);
        const Piece first = piece_at(0, random_between(0, LEAST_FLANK));
        Piece pieces[] = {first,
                          i % 3 ? draw_piece(i % 3) : piece_at(0, first.end + LONGEST_INDEL + LEAST_FLANK)};
        CHECK(pieces[1].end <= CONTIG_LENGTH);
        pieces[1].reverse = random_below(2);
        for (int j = 0; j < 2; j++) append_piece(c, fixture, pieces[j]);
        check_pieces(map_case(fixture, c), c, pieces, 2);
    }
}

/* The lengths lie at and around multiples of a subsequence's. */
static void subsequences_cover_a_long_read(void) {
    Fixture *fixture = draw_fixture();
    index_fixture(fixture);
    use_options(fixture, (MapOptions){.preset = PRESET_HIFI});
    for (int i = 0; i < 3 * case_count(8); i++) {
        const int32_t length = (1 + i / 3) * SUBSEQUENCE_LENGTH + i % 3 - 1;
        const int32_t start = i % 4 < 2 ? 0 : CONTIG_LENGTH - length;
        add_read(&reads, fixture->contigs[1] + start, length, i % 2);
        const Explanation explanation = explain_read(fixture, &reads, reads.count - 1);
        int32_t covered = 0;
        for (size_t j = 0; j < count_notes(explanation, NOTE_SUBSEQUENCE); j++) {
            const SubsequenceNote own = note_of(explanation, NOTE_SUBSEQUENCE, j)->subsequence;
            CHECK(own.start == covered && own.end > own.start && own.end - own.start <= SUBSEQUENCE_LENGTH);
            CHECK(own.ungapped > 0 || own.end - own.start < SIGNIFICANT_MATCHES);
            covered = own.end;
        }
        CHECK_EQUAL(covered, length);
        const LongChainNote chain = note_of(explanation, NOTE_LONG_CHAIN, 0)->long_chain;
        CHECK(chain.start == 0 && chain.end > length - SIGNIFICANT_MATCHES && chain.end <= length);
    }
    const Mapping *primaries = map_reads(fixture, &reads).mappings;
    for (size_t i = 0; i < reads.count; i++) {
        CHECK(is_mapped(&primaries[i]) && primaries[i].cigar_ops == 1 && primaries[i].edit_distance == 0);
        CHECK_EQUAL(primaries[i].end - primaries[i].start, reads.queries[i].length);
    }
}

/* Chaining looks back over all of so few nodes, so its best chain is the best of all. */
enum { MOST_NODES = LOOK_BACK / 2, NODES_READ_LENGTH = 4000 };

/* The nodes come in the order of strand and reference. Half of them lie near one diagonal. */
static ChainNodeView draw_nodes(ChainNode *nodes, bool has_common) {
    const int32_t count = random_between(1, MOST_NODES), first_reverse = random_between(0, count),
                  second_contig = random_between(0, 2 * NODES_READ_LENGTH);
    for (int32_t i = 0, position = 0; i < count; i++) {
        position = (i == first_reverse ? 0 : position) + random_between(0, 100);
        const int32_t half = random_between(6, 60),
                      drawn = random_below(2) ? position + random_between(-20, 20)
                                              : random_between(0, NODES_READ_LENGTH),
                      pivot = min32(max32(drawn, half), NODES_READ_LENGTH - half);
        nodes[i] = (ChainNode){.pivot = {position, pivot},
                               .start = pivot - half,
                               .end = pivot + half,
                               .contig = position >= second_contig,
                               .score = (int16_t)(2 * half),
                               .reverse = i >= first_reverse,
                               .previous = -1,
                               .next = -1,
                               .last = -1};
        nodes[i].common = (int16_t)(has_common ? random_between(0, 2 * half) : 0);
        nodes[i].total = linking_score(&nodes[i]);
        nodes[i].total_common = nodes[i].common;
    }
    return (ChainNodeView){nodes, (size_t)count};
}

static bool are_colinear(const ChainNode *last, const ChainNode *next) {
    return last->reverse == next->reverse && last->contig == next->contig &&
           last->pivot.in_read < next->pivot.in_read && last->pivot.in_reference < next->pivot.in_reference;
}

/* Tries every predecessor of every node. The nodes lie so close that any two which are colinear may link. */
static int32_t best_chain_score(const ChainNode *nodes, size_t count) {
    int32_t totals[MOST_NODES], best = 0;
    for (size_t i = 0; i < count; i++) {
        totals[i] = linking_score(&nodes[i]);
        for (size_t j = 0; j < i; j++) {
            const int32_t gain =
                within_reach(&nodes[j], &nodes[i], 0) ? chain_gain(&nodes[j], &nodes[i], 0) : NO_GAIN;
            CHECK_EQUAL(gain != NO_GAIN, are_colinear(&nodes[j], &nodes[i]));
            totals[i] = max32(totals[i], totals[j] + gain);
        }
        best = max32(best, totals[i]);
    }
    return best;
}

static void long_chains_are_colinear_disjoint_and_include_the_best(void) {
    const Index index = {.seed_length = 12};
    for (int i = 0; i < case_count(1000); i++) {
        ChainNode nodes[MOST_NODES] = {0};
        LongChain chains[MOST_NODES] = {0};
        bool taken[MOST_NODES] = {false};
        const ChainNodeView drawn = draw_nodes(nodes, i % 2);
        const int32_t expected = best_chain_score(nodes, drawn.length),
                      count = find_chains(one_lane_team(), &(Mapper){.index = index}, drawn,
                                          NODES_READ_LENGTH, (LongChainView){chains, drawn.length});
        int32_t best = 0;
        for (int32_t j = 0; j < count; j++) {
            int32_t score = linking_score(&nodes[chains[j].first]), common = 0;
            for (int32_t node = chains[j].first; node >= 0; node = nodes[node].next) {
                CHECK(!taken[node]);
                taken[node] = true;
                common += nodes[node].common;
                if (nodes[node].next < 0) continue;
                CHECK(are_colinear(&nodes[node], &nodes[nodes[node].next]));
                score += chain_gain(&nodes[node], &nodes[nodes[node].next], 0);
            }
            const int32_t rare = (score - common) / COMMON_SCORE_RATIO;
            CHECK_EQUAL(chains[j].score, rare + common);
            CHECK_EQUAL(chains[j].rare_score, max32(rare, 0));
            best = max32(best, score);
        }
        /* A chain with a common part may be reported with a lower linking score. */
        const bool significant = expected >= COMMON_SCORE_RATIO * (index.seed_length + MIN_CHAIN_LEAD);
        if (significant || i % 2 == 0) CHECK_EQUAL(best, significant ? expected : 0);
    }
}

/* A hash of all that is reported for a read. */
static uint64_t digest_of(MappedBatch mapped, size_t read) {
    uint64_t digest = 0;
    for (const Mapping *m = &mapped.mappings[read]; m && is_mapped(m); m = next_mapping(mapped, m)) {
        const int32_t fields[] = {m->role,  m->mapq, m->reverse, m->contig,
                                  m->start, m->end,  m->score,   m->suboptimal_score};
        const size_t details = (size_t)m->cigar_ops * sizeof(uint32_t) + (size_t)m->md_length;
        digest = mix64(digest ^ hash_text((Text){(const char *)fields, sizeof fields}));
        digest = mix64(digest ^ hash_text((Text){(const char *)(mapped.details + m->first_op), details}));
    }
    return digest;
}

/* The batch mixes chimeras, short reads and reads from nowhere. Part of contig 0 has an exact copy, so some
 * reads have ties to break. */
static void a_read_maps_alike_alone_and_in_any_batch(void) {
    static Reads others;
    uint64_t digests[MOST_READS];
    Fixture *fixture = draw_fixture();
    copy_strand(fixture->contigs[2], fixture->contigs[0], CONTIG_LENGTH / 3, true);
    index_fixture(fixture);
    for (int i = 0; i < 5 * case_count(4); i++) {
        LongCase *c = start_case(i);
        append_piece(c, fixture, draw_piece(0));
        if (i % 5 == 0) append_piece(c, fixture, draw_piece(1));
        if (i % 5 == 1) c->length = READ_LENGTH;
        if (i % 5 == 2) draw_bases(c->letters, c->length);
        add_read(&reads, c->letters, c->length, c->reverse);
    }
    const size_t count = reads.count;
    const MappedBatch together = map_reads(fixture, &reads);
    for (size_t i = 0; i < count; i++) {
        CHECK_EQUAL(is_mapped(&together.mappings[i]), i % 5 != 2);
        digests[i] = digest_of(together, i);
    }
    for (size_t i = 0; i < count; i++) {
        others.count = others.size = 0;
        add_read(&others, reads.letters + reads.queries[i].first_letter, (int32_t)reads.queries[i].length,
                 false);
        CHECK_EQUAL(digest_of(map_reads(fixture, &others), 0), digests[i]);
    }
    others.count = others.size = 0;
    for (size_t i = count; i-- > 0;)
        add_read(&others, reads.letters + reads.queries[i].first_letter, (int32_t)reads.queries[i].length,
                 false);
    const MappedBatch backwards = map_reads(fixture, &others);
    for (size_t i = 0; i < count; i++) CHECK_EQUAL(digest_of(backwards, count - 1 - i), digests[i]);
}

static const Test TESTS[] = {TEST(subsequences_cover_a_long_read),
                             TEST(long_chains_are_colinear_disjoint_and_include_the_best),
                             TEST(a_long_deletion_is_one_operation),
                             TEST(a_long_insertion_is_one_operation),
                             TEST(an_inversion_splits_a_long_read_in_three),
                             TEST(a_chimera_splits_a_long_read_in_two),
                             TEST(a_read_maps_alike_alone_and_in_any_batch),
                             {0}};
REGISTER_TESTS(TESTS)
