#include "metrics/metrics.h"

#include <stdlib.h>

const char *metrics_ending(MetricsFile file) {
    static const char *const ENDINGS[METRICS_FILES] = {".flagstat",
                                                       ".idxstats",
                                                       ".insert_size_metrics",
                                                       ".mosdepth.summary.txt",
                                                       ".mosdepth.global.dist.txt",
                                                       ".duplicate_metrics"};
    return ENDINGS[file];
}

Metrics *metrics_open(size_t contigs, Error *error) {
    Metrics *metrics = calloc(1, sizeof *metrics);
    if (!metrics) return fail_out_of_memory(error), NULL;
    metrics->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    metrics->flags.contigs = calloc(contigs + 1, sizeof(ContigCounts));
    if (metrics->flags.contigs) return metrics;
    free(metrics);
    return fail_out_of_memory(error), NULL;
}

void metrics_close(Metrics *metrics) {
    if (!metrics) return;
    free(metrics->flags.contigs);
    insert_sizes_free(&metrics->inserts);
    depths_free(&metrics->depths);
    free(metrics);
}

bool metrics_add(Metrics *metrics, RecordFactsView records, Error *error) {
    bool added = true;
    pthread_mutex_lock(&metrics->lock);
    for (size_t i = 0; added && i < records.length; i++) {
        count_flags(&metrics->flags, &records.items[i]);
        added = count_insert(&metrics->inserts, &records.items[i], error);
    }
    pthread_mutex_unlock(&metrics->lock);
    return added;
}

static void print_file(MetricsPage *page, MetricsFile file, Metrics *metrics, const MetricsContext *context) {
    const FlagCounts *flags = &metrics->flags;
    if (file == METRICS_FLAGSTAT) print_flagstat(page, flags);
    else if (file == METRICS_IDXSTATS) print_idxstats(page, flags, context->header);
    else if (file == METRICS_INSERT_SIZES)
        print_insert_sizes(page, &metrics->inserts, context->outputs->sample);
    else if (file == METRICS_DEPTH_SUMMARY)
        print_depth_summary(page, &metrics->depths, flags, context->header);
    else if (file == METRICS_DEPTH_DISTRIBUTION)
        print_depth_distribution(page, &metrics->depths, flags, context->header);
    else print_duplicate_metrics(page, context->duplicates, context->groups, context->outputs->sample);
}

bool metrics_write(Metrics *metrics, const MetricsContext *context, Error *error) {
    MetricsPage page = {0};
    bool written = depths_finish(&metrics->depths, error);
    for (MetricsFile file = 0; written && file < METRICS_FILES; file++) {
        if (!context->outputs->files[file]) continue;
        page.text.size = 0;
        print_file(&page, file, metrics, context);
        if (page.error.status != STATUS_OK) *error = page.error;
        written = page.error.status == STATUS_OK &&
                  output_write(context->outputs->files[file], page.text.data, page.text.size, error);
    }
    buffer_free(&page.text);
    return written;
}
