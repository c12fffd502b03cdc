/* Which files of align's command line go with which -R. */
#ifndef CLI_READ_SETS_H
#define CLI_READ_SETS_H

#include "cli/align_options.h"
#include "commands/align/options.h"

/* Sets the options' reference and read sets, which are kept in `read_sets`. With one -R or none, all reads
 * are one set. With more, each -R takes the files that follow it. */
MUST_CHECK bool take_read_sets(Operands files, const HeaderOptions *header, Buffer *read_sets,
                               AlignOptions *options, Error *error);

#endif
