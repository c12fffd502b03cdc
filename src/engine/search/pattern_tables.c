#include "engine/search/pattern_tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "engine/search/filters.h"
#include "engine/search/strands.h"
#include "engine/search/windows.h"
#include "kernels/search/heavy.h"

enum {
    /* A block is made long enough that there are this many times more possible blocks than the keys contain.
     * Wu and Manber's 2 suits random letters. Other text is far from random, and needs more. */
    NUCLEOTIDE_MARGIN = 2,
    LITERAL_MARGIN = 16,
    CHEAP_SHIFT_BITS = 18, /* a SHIFT table this large stays in a core's cache, however few keys it has */
    /* The entries for each key in a larger SHIFT table. Shifts then average 6, and a million patterns fit a
     * GPU's cache. */
    SHIFTS_PER_KEY = 8,
    MAX_TABLE_BITS = 30, /* a table is indexed by the high bits of a 32-bit fingerprint */
    LOOK_AHEAD = 32,     /* as many cache misses as a core can overlap */
};

/* Rough nanoseconds on one core: to read a letter, to pass a group's window over it with SHIFT in or out of
 * the cache, to verify a key, and to filter a key or a letter. */
static const double READ_COST = 1, PASS_COST = 1.5, UNCACHED_PASS_COST = 8, VERIFY_COST = 10,
                    FILTER_COST = 100, SWEEP_COST = 4;

/* One expansion of a window into plain letters, packed as the text is. */
typedef struct {
    uint64_t words[MAX_FINGERPRINT_BITS / 64 + 1];
} PackedWindow;

typedef struct {
    uint32_t window; /* its index in the WindowPlan */
    uint32_t bucket, prefix;
} UnsortedKey;

/* An upper limit for one entry of SHIFT. */
typedef struct {
    size_t slot;
    uint8_t shift;
} ShiftLimit;

/* The state of building one group's tables. */
typedef struct {
    PatternTables *tables;
    const Window *windows;
    size_t window_count;
    Group group;
    UnsortedKey *entries;
    size_t entry_count;
    ShiftLimit pending[LOOK_AHEAD];
    size_t limit_count;
} Builder;

static bool reserve_table(Buffer *buffer, size_t size, Error *error) {
    if (!buffer_reserve(buffer, size, error)) return false;
    prefer_huge_pages(buffer->data, buffer->capacity);
    return true;
}

static bool append_filled(Buffer *buffer, int byte, size_t size, Error *error) {
    if (!reserve_table(buffer, size, error)) return false;
    memset(buffer->data + buffer->size, byte, size);
    buffer->size += size;
    return true;
}

/* Expands the window's IUPAC codes into every combination of bases, and returns how many there are. Each
 * further base of a code adds a copy of the expansions so far. */
static size_t expand_window(const PatternTables *tables, const Window *window, PackedWindow expansions[]) {
    const uint8_t *codes = strand_codes(tables, window->strand) + window->offset;
    size_t count = 1;
    expansions[0] = (PackedWindow){{0}};
    if (!tables->facts.params.nucleotides) {
        memcpy(expansions[0].words, codes, window->length);
        return count;
    }
    for (uint32_t i = 0; i < window->length; i += 8)
        expansions[0].words[0] |=
            pack_codes(probe_at(strand_words(tables, window->strand), window->offset + i))
            << NUCLEOTIDE_BITS * i;
    for (uint32_t i = 0; tables->facts.ambiguous && i < window->length; i++) {
        const unsigned bases = codes[i] & CODE_BASES;
        const size_t so_far = count;
        for (unsigned further = bases & (bases - 1); further; further &= further - 1) {
            const uint64_t step = (uint64_t)(trailing_zeros(further) - trailing_zeros(bases))
                                  << NUCLEOTIDE_BITS * i;
            for (size_t s = 0; s < so_far; s++)
                expansions[count++] = (PackedWindow){{expansions[s].words[0] + step}};
        }
    }
    return count;
}

static size_t count_keys(const Builder *builder) {
    PackedWindow expansions[1 << MAX_EXPANSION_BITS];
    size_t keys = 0;
    for (size_t i = 0; i < builder->window_count; i++)
        if (builder->windows[i].length == builder->group.window)
            keys += builder->tables->facts.ambiguous
                        ? expand_window(builder->tables, &builder->windows[i], expansions)
                        : 1;
    return keys;
}

static void shape_group(Builder *builder, double alphabet, size_t keys) {
    const PatternTables *tables = builder->tables;
    Group *group = &builder->group;
    const double blocks = (double)keys * (group->window + 1) *
                          (tables->facts.params.nucleotides ? NUCLEOTIDE_MARGIN : LITERAL_MARGIN);
    group->block = (uint32_t)fmin(group->window, ceil(log(blocks) / log(alphabet)));
    const int64_t roomy = min64(bits_for((uint64_t)blocks * SHIFTS_PER_KEY), CHEAP_SHIFT_BITS);
    group->shift_bits = (uint32_t)min64(max64(roomy, bits_for(keys * SHIFTS_PER_KEY)), MAX_TABLE_BITS);
    group->bucket_bits = (uint32_t)min64(bits_for(keys) + 1, MAX_TABLE_BITS);
    group->needs_known_bases = tables->facts.params.nucleotides && group->window > 0;
    group->first_shift = tables->shifts.size;
    group->first_bucket = tables->buckets.size / sizeof(uint32_t);
}

/* The limit takes effect LOOK_AHEAD calls later, once its entry has been prefetched. */
static void limit_shift(Builder *builder, ShiftLimit limit) {
    uint8_t *shifts = (uint8_t *)builder->tables->shifts.data;
    ShiftLimit *due = &builder->pending[builder->limit_count % LOOK_AHEAD];
    if (builder->limit_count++ >= LOOK_AHEAD)
        shifts[due->slot] = (uint8_t)min32(shifts[due->slot], due->shift);
    prefetch(&shifts[limit.slot]);
    *due = limit;
}

/* A block that ends `shift` letters before a key's end lets the window move only so far. */
static void enter_expansion(Builder *builder, uint32_t window, PackedWindow *expansion) {
    const Group *group = &builder->group;
    const U64View packed = {expansion->words, sizeof expansion->words / sizeof *expansion->words};
    const uint32_t bits = bits_per_letter(builder->tables->facts.params), last = group->window - group->block;
    uint32_t block = 0;
    for (uint32_t at = 0; at <= last; at++) {
        block = fingerprint(packed, bits * at, bits * group->block);
        limit_shift(builder, (ShiftLimit){shift_slot(group, block), (uint8_t)(last - at)});
    }
    builder->entries[builder->entry_count++] =
        (UnsortedKey){window, (uint32_t)(bucket_slot(group, block) - group->first_bucket),
                      fingerprint(packed, 0, bits * group->window)};
}

static void list_keys(Builder *builder) {
    PackedWindow expansions[1 << MAX_EXPANSION_BITS];
    for (uint32_t i = 0; i < builder->window_count; i++) {
        const Window *window = &builder->windows[i];
        if (window->length != builder->group.window) continue;
        const size_t count = expand_window(builder->tables, window, expansions);
        for (size_t s = 0; s < count; s++) enter_expansion(builder, i, &expansions[s]);
        builder->group.needs_known_bases &=
            count_ones(strand_codes(builder->tables, window->strand)[window->offset]) == 1;
        if (window->offset > builder->group.last_offset) builder->group.last_offset = window->offset;
    }
    for (int i = 0; i < LOOK_AHEAD; i++) limit_shift(builder, (ShiftLimit){0, UINT8_MAX});
}

/* The leading letters that two strands have in common. Only an exact search can use them. */
static uint32_t shared_letters(const PatternTables *tables, const Window *a, const Window *b) {
    if (a->offset != b->offset || pieces_each(tables->facts.params) > 1) return 0;
    const int64_t limit = min64(strand_length(tables, a->strand), strand_length(tables, b->strand));
    return (uint32_t)count_equal_letters(strand_words(tables, a->strand), 0, strand_words(tables, b->strand),
                                         0, (int32_t)limit);
}

/* Orders a bucket by PREFIX, and then by letters, so that neighbours have the longest common prefix. */
static int compare_keys(const void *left, const void *right, void *context) {
    const Builder *builder = context;
    const UnsortedKey *a = left, *b = right;
    if (a->prefix != b->prefix) return order_of(a->prefix, b->prefix);
    const Window *windows[] = {&builder->windows[a->window], &builder->windows[b->window]};
    if (windows[0]->offset != windows[1]->offset) return order_of(windows[0]->offset, windows[1]->offset);
    const uint32_t shared = shared_letters(builder->tables, windows[0], windows[1]);
    int next[2];
    for (int i = 0; i < 2; i++)
        next[i] = shared < strand_length(builder->tables, windows[i]->strand)
                      ? strand_codes(builder->tables, windows[i]->strand)[shared]
                      : -1;
    return next[0] != next[1] ? order_of(next[0], next[1]) : order_of(a->window, b->window);
}

/* Two expansions of one window may hash alike. They make one key, or a hit would be found twice. */
static void add_bucket(Builder *builder, UnsortedKey *entries, size_t count) {
    PatternTables *tables = builder->tables;
    size_t same_prefix = 0;
    if (count > 1) qsort_r(entries, count, sizeof *entries, compare_keys, builder);
    for (size_t i = 0; i < count; i++) {
        const bool continues = i > 0 && entries[i].prefix == entries[i - 1].prefix;
        if (continues && entries[i].window == entries[i - 1].window) continue;
        const Window *window = &builder->windows[entries[i].window];
        const uint32_t shared =
            continues ? shared_letters(tables, &builder->windows[entries[i - 1].window], window) : 0;
        *(Key *)(tables->keys.data + tables->keys.size) =
            (Key){window->strand, window->offset, window->piece, shared};
        *(uint32_t *)(tables->prefixes.data + tables->prefixes.size) = entries[i].prefix;
        tables->keys.size += sizeof(Key);
        tables->prefixes.size += sizeof(uint32_t);
        same_prefix = continues ? same_prefix + 1 : 1;
        tables->facts.has_heavy_buckets |= same_prefix >= HEAVY_KEYS;
    }
}

/* A counting sort, with the HASH table as its counters. Each counter is left at its bucket's end. */
static void sort_into_buckets(const UnsortedKey *entries, size_t count, uint32_t *buckets,
                              size_t bucket_count, UnsortedKey *sorted) {
    for (size_t i = 0; i < count; i++) buckets[entries[i].bucket + 1]++;
    for (size_t b = 0; b < bucket_count; b++) buckets[b + 1] += buckets[b];
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) prefetch(&buckets[entries[i + LOOK_AHEAD].bucket]);
        if (i + LOOK_AHEAD / 2 < count) prefetch(&sorted[buckets[entries[i + LOOK_AHEAD / 2].bucket]]);
        sorted[buckets[entries[i].bucket]++] = entries[i];
    }
}

static void fill_buckets(Builder *builder, UnsortedKey *sorted) {
    uint32_t *buckets = (uint32_t *)builder->tables->buckets.data + builder->group.first_bucket;
    const size_t count = (size_t)1 << builder->group.bucket_bits;
    sort_into_buckets(builder->entries, builder->entry_count, buckets, count, sorted);
    for (size_t b = 0, first = 0; b <= count; b++) {
        const size_t end = buckets[b];
        for (size_t ahead = first + LOOK_AHEAD; ahead < end + LOOK_AHEAD && ahead < builder->entry_count;
             ahead++)
            prefetch(&builder->windows[sorted[ahead].window]);
        buckets[b] = (uint32_t)(builder->tables->keys.size / sizeof(Key));
        add_bucket(builder, sorted + first, end - first);
        first = end;
    }
}

static bool add_group(PatternTables *tables, const WindowPlan *plan, uint32_t length, Error *error) {
    Builder builder = {.tables = tables,
                       .windows = (const Window *)plan->windows.data,
                       .window_count = plan->windows.size / sizeof(Window),
                       .group.window = length};
    const Group *group = &builder.group;
    const size_t keys = count_keys(&builder);
    if (keys == 0) return true;
    shape_group(&builder, plan->alphabet, keys);
    if (!append_filled(&tables->shifts, (int)(length - group->block + 1), (size_t)1 << group->shift_bits,
                       error) ||
        !append_filled(&tables->buckets, 0, (((size_t)1 << group->bucket_bits) + 1) * sizeof(uint32_t),
                       error) ||
        !reserve_table(&tables->keys, keys * sizeof(Key), error) ||
        !reserve_table(&tables->prefixes, keys * sizeof(uint32_t), error))
        return false;
    builder.entries = calloc(2 * keys, sizeof(UnsortedKey));
    if (!builder.entries) return fail_out_of_memory(error);
    prefer_huge_pages(builder.entries, 2 * keys * sizeof(UnsortedKey));
    list_keys(&builder);
    fill_buckets(&builder, builder.entries + keys);
    free(builder.entries);
    tables->facts.cpu_nanoseconds += (group->shift_bits > CHEAP_SHIFT_BITS ? UNCACHED_PASS_COST : PASS_COST) +
                                     (allows_gaps(tables->facts.params) ? FILTER_COST : VERIFY_COST) *
                                         (double)keys / pow(plan->alphabet, length);
    if (group->last_offset > tables->facts.last_offset) tables->facts.last_offset = group->last_offset;
    return buffer_append(&tables->groups, group, sizeof *group, error);
}

static bool add_groups(PatternTables *tables, const WindowPlan *plan, Error *error) {
    bool in_use[MAX_WINDOW + 1] = {false};
    for (size_t i = 0; i < plan->windows.size / sizeof(Window); i++)
        in_use[((const Window *)plan->windows.data)[i].length] = true;
    for (uint32_t length = 0; length <= MAX_WINDOW; length++)
        if (in_use[length] && !add_group(tables, plan, length, error)) return false;
    return true;
}

bool pattern_tables_build(PatternTables *tables, const wfagpu_search_options *options,
                          const wfagpu_pattern *patterns, size_t count, size_t *bad_pattern, Error *error) {
    WindowPlan plan = {0};
    *tables = (PatternTables){.facts.cpu_nanoseconds = READ_COST};
    const bool built = make_strands(tables, options, patterns, count, bad_pattern, error) &&
                       plan_windows(&plan, tables, error) && add_groups(tables, &plan, error) &&
                       (!allows_gaps(tables->facts.params) || make_filters(tables, error));
    tables->swept = plan.swept;
    tables->facts.cpu_nanoseconds +=
        SWEEP_COST * filter_words(tables->facts.params) * (double)plan.swept.size / sizeof(uint32_t);
    buffer_free(&plan.windows);
    return built;
}

void pattern_tables_free(PatternTables *tables) {
    Buffer *const buffers[] = {&tables->strands, &tables->letters, &tables->groups,
                               &tables->shifts,  &tables->buckets, &tables->prefixes,
                               &tables->keys,    &tables->filters, &tables->swept};
    for (size_t i = 0; i < sizeof buffers / sizeof(Buffer *); i++) buffer_free(buffers[i]);
}

size_t pattern_tables_size(const PatternTables *tables) {
    return tables->strands.size + tables->letters.size + tables->shifts.size + tables->buckets.size +
           tables->prefixes.size + tables->keys.size + tables->filters.size + tables->swept.size;
}
