/* The job behind `wfagpu align`. */
#ifndef COMMANDS_ALIGN_ALIGN_H
#define COMMANDS_ALIGN_ALIGN_H

#include "commands/align/options.h"
#include "device/device_set.h"
#include "io/file/output.h"
#include "sort/record_sort.h"

typedef struct {
    uint64_t reads, long_reads, mapped, paired, properly_paired;
    uint64_t mapped_with_mate;
    uint64_t orphans; /* that lack the mate which -p or their flags promise */
} ReadCounts;

/* In seconds. */
typedef struct {
    double reference, index, insert_size, mapping; /* one after another */
    double read, parse, device, encode, write;     /* the parts of mapping, summed over threads */
} AlignTimes;

typedef struct {
    ReadCounts counts;
    AlignTimes times;
    SortReport sort;
} AlignReport;

/* Writes every read's record, or fails. The caller commits the output. */
MUST_CHECK bool align(const AlignOptions *options, DeviceSet *devices, Output *output, AlignReport *report,
                      Error *error);

#endif
