/* The text of a metrics file, as it is printed. Like a queue, a page remembers its first error and ignores
 * everything after it. */
#ifndef METRICS_PAGE_H
#define METRICS_PAGE_H

#include "base/histogram.h"

/* All zero is an empty page. */
typedef struct {
    Buffer text;
    Error error;
} MetricsPage;

__attribute__((format(printf, 2, 3))) void page_print(MetricsPage *page, const char *format, ...);

/* A tab, and then a number as Picard writes it: with up to six decimals, and as ? if it is not finite. */
void page_print_decimal(MetricsPage *page, double number);

/* Starts a file in the format of one of Picard's tools. MultiQC takes the sample's name from here. */
void page_print_picard_head(MetricsPage *page, const char *tool, Text sample);

/* These are histogram_add() and histogram_drain(), with the page's error. After an error, page_drain()
 * returns no bins. */
void page_tally(MetricsPage *page, Histogram *histogram, Bin bin);
Bins page_drain(MetricsPage *page, Histogram *histogram, Buffer *bins);

#endif
