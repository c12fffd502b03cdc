#include "sort/record_sort.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/system.h"
#include "io/sam/sorted_writer.h"

enum { COORDINATE, FRAGMENT, RECORD }; /* the words of a key */

/* Duplicate marking gets one part in this many of the memory, which is about its signatures' share for reads
 * of 100 bases. */
enum { MEMORY_PARTS = 8 };

struct RecordSort {
    SortLimits limits;
    int32_t contig_count;
    Sorter *sorter;
    Duplicates *duplicates;         /* NULL unless duplicates are to be marked */
    _Atomic uint64_t added, merged; /* counts of records */

    SortedWriter *writer;
    ShowProgress *progress;
    PipelineState *running;
};

static bool open_sorters(RecordSort *sort, sam_hdr_t *header, bool marks_duplicates, Error *error) {
    SortLimits for_records = sort->limits, for_signatures = sort->limits;
    if (marks_duplicates) {
        const char *text = sam_hdr_str(header);
        if (!text) return fail_out_of_memory(error);
        for_signatures.memory /= MEMORY_PARTS;
        for_records.memory -= for_signatures.memory;
        sort->duplicates = duplicates_open(text_of(text), for_signatures, error);
        if (!sort->duplicates) return false;
    }
    sort->sorter = sorter_open(for_records, error);
    return sort->sorter != NULL;
}

RecordSort *record_sort_open(sam_hdr_t *header, bool marks_duplicates, SortLimits limits, Error *error) {
    RecordSort *sort = calloc(1, sizeof *sort);
    if (!sort) return fail_out_of_memory(error), NULL;
    sort->limits = limits;
    sort->contig_count = sam_hdr_nref(header);
    if (open_sorters(sort, header, marks_duplicates, error)) return sort;
    record_sort_close(sort);
    return NULL;
}

void record_sort_close(RecordSort *sort) {
    if (!sort) return;
    sorted_writer_close(sort->writer);
    duplicates_close(sort->duplicates);
    sorter_close(sort->sorter);
    free(sort);
}

/* Orders records by contig, then by position, then forward before reverse. Unplaced records come last, under
 * the next contig number: a larger one would cost the radix sort more passes. */
static uint64_t coordinate_of(const RecordSort *sort, const BamHead *head) {
    return (uint64_t)(head->contig < 0 ? sort->contig_count : head->contig) << 32 |
           ((uint32_t)head->position + 1) << 1 | (head->flags & BAM_FREVERSE ? 1 : 0);
}

static bool is_primary(const BamHead *head) { return !(head->flags & (BAM_FSECONDARY | BAM_FSUPPLEMENTARY)); }

static bool fragment_goes_on(Text records) {
    if (records.size == 0) return false;
    const BamHead next = bam_head_at(records.data);
    return !is_primary(&next) || next.flags & BAM_FREAD2;
}

/* Takes the first fragment off the records, and advances `*read` and `*added` by its reads and records. */
static bool add_fragment(RecordSort *sort, int thread, Text *records, uint64_t *read, uint64_t *added,
                         Error *error) {
    const uint64_t fragment = *read;
    BamView ends[2];
    int end_count = 0;
    do {
        const BamView record = take_bam_view(records);
        const SortKey key = {
            {[COORDINATE] = coordinate_of(sort, &record.head), [FRAGMENT] = fragment, [RECORD] = (*added)++}};
        if (!sorter_add(sort->sorter, thread, key, record.bytes, error)) return false;
        *read += is_primary(&record.head);
        if (is_primary(&record.head) && !(record.head.flags & BAM_FUNMAP)) ends[end_count++] = record;
    } while (fragment_goes_on(*records));
    return !sort->duplicates || end_count == 0 ||
           duplicates_add(sort->duplicates, thread, fragment, ends, end_count, error);
}

bool record_sort_add(RecordSort *sort, int thread, uint64_t first_read, Text records, Error *error) {
    uint64_t added = 0;
    for (uint64_t read = first_read; records.size > 0;)
        if (!add_fragment(sort, thread, &records, &read, &added, error)) return false;
    sort->added += added;
    return true;
}

static bool pack_slice(void *job, Items slice, int slot, int worker, Error *error) {
    RecordSort *sort = job;
    size_t size = 0;
    for (size_t i = 0; i < slice.count; i++) size += slice.items[i].bytes.size;
    char *to = sorted_writer_room(sort->writer, worker, size, error);
    if (!to) return false;
    for (size_t i = 0; i < slice.count; i++) {
        const Text record = bytes_with_prefetch(slice, i);
        memcpy(to, record.data, record.size);
        if (sort->duplicates && is_duplicate(sort->duplicates, slice.items[i].key.words[FRAGMENT]))
            add_bam_flags(to, BAM_FDUP);
        to += record.size;
    }
    sort->merged += slice.count;
    return sorted_writer_pack(sort->writer, sort->running, slot, worker, error);
}

static bool write_slice(void *job, int slot, Error *error) {
    const RecordSort *sort = job;
    if (!sorted_writer_write(sort->writer, slot, error)) return false;
    const uint64_t merged = sort->merged;
    sort->progress(merged, (double)merged / (double)sort->added);
    return true;
}

bool record_sort_write(RecordSort *sort, uint64_t reads, SamFile *file, ShowProgress *progress,
                       SortReport *report, Error *error) {
    double clock = now();
    report->memory = sort->limits.memory;
    if (sort->duplicates &&
        !duplicates_find(sort->duplicates, reads, &report->duplicates, &report->spills, error))
        return false;
    report->marking = lap(&clock);
    sort->progress = progress;
    sort->writer = sorted_writer_open(file, error);
    const bool written =
        sort->writer &&
        sorter_drain(sort->sorter, &(SliceSink){sort, pack_slice, write_slice, &sort->running},
                     &report->spills, error) &&
        sorted_writer_finish(sort->writer, error);
    report->merging = lap(&clock);
    return written;
}
