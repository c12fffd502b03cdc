/* Which options go with which assay, and which assay the reads seem to be of. */
#ifndef CLI_ALIGN_ASSAYS_H
#define CLI_ALIGN_ASSAYS_H

#include "commands/align/options.h"
#include "commands/align/report.h"

MUST_CHECK bool check_assay_options(const AlignOptions *options, Error *error);

/* Gives one warning at most, if the reads do not suit the options. */
void warn_of_assay(const MapOptions *options, const ReadCounts *counts);

#endif
