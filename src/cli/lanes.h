/* Which files of align's command line go with which -R. */
#ifndef CLI_LANES_H
#define CLI_LANES_H

#include "cli/align_options.h"
#include "commands/align/options.h"

/* Sets the reference and the lanes, which are kept in `lanes`. With one -R or none, all reads are one lane.
 * With more, each -R takes the files that follow it. */
MUST_CHECK bool take_lanes(Operands files, const HeaderOptions *header, Buffer *lanes, AlignOptions *options,
                           Error *error);

#endif
