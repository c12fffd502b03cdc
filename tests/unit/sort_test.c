/* Tests the sorter against qsort(), and how much memory it finds usable by default. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/resources.h"
#include "check.h"
#include "io/file/temporary.h"
#include "sort/sorter.h"

enum { MOST_THREADS = 5, MOST_ITEMS = 30000, LARGEST_ITEM = 300000 };

typedef struct {
    Item items[MOST_ITEMS];
    size_t count, checked;
    Sorter *sorter;
    Buffer slots[2 * MOST_THREADS]; /* of SortKey */
} Trial;

/* An item's last key word says where in this array its bytes start. */
static char noise[MOST_ITEMS + LARGEST_ITEM];

static int by_key(const void *a, const void *b) {
    for (int i = 0; i < KEY_WORDS; i++) {
        const uint64_t x = ((const Item *)a)->key.words[i], y = ((const Item *)b)->key.words[i];
        if (x != y) return x < y ? -1 : 1;
    }
    return 0;
}

static size_t size_for(const SortKey *key) {
    const uint64_t hash = mix64(key->words[2] + 1);
    return hash % 1000 == 0 ? (hash >> 10) % LARGEST_ITEM : (hash >> 10) % 200;
}

/* The keys' first two words range from all alike to all different, and differ in any of their bits. */
static void draw_items(Trial *trial) {
    const uint32_t kinds[2] = {1U << random_below(16), 1U << random_below(16)}, shift = random_below(49);
    trial->count = random_below(MOST_ITEMS) >> random_below(3) * 7;
    for (size_t i = 0; i < trial->count; i++) {
        const SortKey key = {{(uint64_t)random_below(kinds[0]) << shift, mix64(random_below(kinds[1])), i}};
        trial->items[i] = (Item){key, {noise + i, size_for(&key)}};
    }
}

static bool add_item(void *job, size_t i, int worker, Error *error) {
    const Trial *trial = job;
    return sorter_add(trial->sorter, worker, trial->items[i].key, trial->items[i].bytes, error);
}

static bool check_bytes(void *job, Items slice, int slot, int worker, Error *error) {
    (void)worker;
    Buffer *keys = &((Trial *)job)->slots[slot];
    keys->size = 0;
    for (const Item *item = slice.items; item < slice.items + slice.count; item++) {
        CHECK(same_text(item->bytes, (Text){noise + item->key.words[2], size_for(&item->key)}));
        CHECK(buffer_append(keys, &item->key, sizeof item->key, error));
    }
    return true;
}

static bool check_order(void *job, int slot, Error *error) {
    (void)error;
    Trial *trial = job;
    for (size_t at = 0; at < trial->slots[slot].size; at += sizeof(SortKey))
        CHECK(trial->checked < trial->count &&
              memcmp(trial->slots[slot].data + at, &trial->items[trial->checked++].key, sizeof(SortKey)) ==
                  0);
    return true;
}

static void sorter_agrees_with_qsort(void) {
    static Trial trial;
    SpillCounts spills = {0};
    for (size_t i = 0; i < sizeof noise; i++) noise[i] = (char)random_below(16);
    for (int cases = case_count(60); cases > 0; cases--) {
        const SortLimits limits = {(size_t)8192 << cases % 12, temporary_folder(NULL),
                                   1 + (int)random_below(MOST_THREADS)};
        draw_items(&trial);
        trial.sorter = sorter_open(limits, &test_error);
        CHECK(trial.sorter && pipeline_for_each(trial.count, limits.threads, add_item, &trial, &test_error));
        qsort(trial.items, trial.count, sizeof(Item), by_key);
        trial.checked = 0;
        CHECK(sorter_drain(trial.sorter, &(SliceSink){&trial, check_bytes, check_order, NULL}, &spills,
                           &test_error));
        CHECK_EQUAL(trial.checked, trial.count);
        sorter_close(trial.sorter);
    }
    CHECK(spills.runs > 0 || case_count(60) < 10);
}

/* Few distinct values in each word make large groups of ties, which the next word must order. */
static void items_are_sorted_by_every_word_of_their_keys(void) {
    static Item items[MOST_ITEMS], expected[MOST_ITEMS];
    Buffer workspace = {0};
    for (int cases = case_count(40); cases > 0; cases--) {
        const size_t count = random_below(MOST_ITEMS) >> random_below(3) * 4;
        const uint32_t kinds = 1U << random_below(6);
        for (size_t i = 0; i < count; i++)
            items[i] = (Item){{{mix64(random_below(kinds)), (uint64_t)random_below(kinds) << 58, mix64(i)}},
                              {noise + i, 0}};
        qsort(memcpy(expected, items, sizeof items), count, sizeof(Item), by_key);
        CHECK(sort_items(items, count, &workspace, &test_error));
        CHECK(memcmp(items, expected, count * sizeof(Item)) == 0);
    }
    buffer_free(&workspace);
}

/* Writes a file under the test's own folder, and makes the folders that lead to it. */
static void put_file(const char *path, const char *text) {
    char folder[PATH_MAX];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0777);
    }
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void usable_memory_is_within_the_jobs_cgroup(void) {
    put_file("root/proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n");
    put_file("root/proc/self/status", "VmSize:\t 5000 kB\nVmRSS:\t    1000 kB\n");
    put_file("root/proc/self/cgroup", "0::/slurm/job/step\n");
    put_file("root/sys/fs/cgroup/slurm/job/step/memory.max", "max\n");
    CHECK_EQUAL(usable_memory_under("root"), 8000 * 1024);
    put_file("root/sys/fs/cgroup/slurm/job/memory.max", "4096000\n");
    CHECK_EQUAL(usable_memory_under("root"), 3000 * 1024);
    put_file("root/sys/fs/cgroup/slurm/memory.high", "3072000\n");
    CHECK_EQUAL(usable_memory_under("root"), 2000 * 1024);

    put_file("root/proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/slurm/job\n0::/\n");
    put_file("root/sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put_file("root/sys/fs/cgroup/memory/slurm/job/memory.limit_in_bytes", "2048000\n");
    CHECK_EQUAL(usable_memory_under("root"), 1000 * 1024);
}

static const Test TESTS[] = {TEST(sorter_agrees_with_qsort),
                             TEST(items_are_sorted_by_every_word_of_their_keys),
                             TEST(usable_memory_is_within_the_jobs_cgroup),
                             {0}};
REGISTER_TESTS(TESTS)
