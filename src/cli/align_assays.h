/* Which options go with which assay, and which assay the reads seem to be of. */
#ifndef CLI_ALIGN_ASSAYS_H
#define CLI_ALIGN_ASSAYS_H

#include "commands/align/options.h"
#include "commands/align/report.h"

MUST_CHECK bool check_assay_options(const AlignOptions *options, Error *error);

/* For reads that were mapped as plain DNA. It gives one warning at most. */
void warn_of_other_assay(const ReadCounts *counts);

#endif
