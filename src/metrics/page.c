#include "metrics/page.h"

#include <math.h>
#include <stdio.h>

#include "wfagpu.h"

void page_print(MetricsPage *page, const char *format, ...) {
    va_list values, again;
    va_start(values, format);
    va_copy(again, values);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, values);
    if (page->error.status == STATUS_OK && buffer_reserve(&page->text, size + 1, &page->error))
        page->text.size += (size_t)vsnprintf(page->text.data + page->text.size, size + 1, format, again);
    va_end(again);
    va_end(values);
}

void page_print_decimal(MetricsPage *page, double number) {
    char digits[64] = "?";
    int size = isfinite(number) ? snprintf(digits, sizeof digits, "%.6f", number) : 1;
    while (digits[size - 1] == '0') size--;
    page_print(page, "\t%.*s", size - (digits[size - 1] == '.'), digits);
}

void page_print_picard_head(MetricsPage *page, const char *tool, Text sample) {
    static const char HEAD[] = "## htsjdk.samtools.metrics.StringHeader\n";
    page_print(page, "%s# %s INPUT=", HEAD, tool);
    for (const char *c = sample.data; c < sample.data + sample.size; c++)
        page_print(page, "%c", is_control(*c) || *c == ' ' ? '_' : *c);
    page_print(page, "\n%s# Written by wfagpu %s\n\n", HEAD, WFAGPU_VERSION);
}

void page_tally(MetricsPage *page, Histogram *histogram, Bin bin) {
    Error error;
    if (page->error.status == STATUS_OK && !histogram_add(histogram, bin, &error)) page->error = error;
}

Bins page_drain(MetricsPage *page, Histogram *histogram, Buffer *bins) {
    const bool drained = page->error.status == STATUS_OK && histogram_drain(histogram, bins, &page->error);
    return drained ? bins_in(bins) : (Bins){NULL, 0};
}
