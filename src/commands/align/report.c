#include "commands/align/report.h"

static void add_counts(ReadCounts *total, const ReadCounts *part) {
    uint64_t sums[sizeof *total / sizeof(uint64_t)], added[sizeof sums / sizeof *sums];
    memcpy(sums, total, sizeof sums);
    memcpy(added, part, sizeof added);
    for (size_t i = 0; i < sizeof sums / sizeof *sums; i++) sums[i] += added[i];
    memcpy(total, sums, sizeof sums);
}

static void add_times(AlignTimes *total, const AlignTimes *part) {
    total->insert_size += part->insert_size;
    total->mapping += part->mapping;
    total->read += part->read;
    total->parse += part->parse;
    total->device += part->device;
    total->encode += part->encode;
    total->write += part->write;
}

static void add_sort(SortReport *total, const SortReport *part) {
    total->memory = larger(total->memory, part->memory);
    add_duplicate_counts(&total->duplicates, &part->duplicates);
    total->spills.runs += part->spills.runs;
    total->spills.bytes += part->spills.bytes;
    total->marking += part->marking;
    total->merging += part->merging;
}

void add_report(AlignReport *total, const AlignReport *part) {
    add_counts(&total->counts, &part->counts);
    add_times(&total->times, &part->times);
    add_sort(&total->sort, &part->sort);
}
