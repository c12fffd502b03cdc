/* What align tells of a run once it is done. */
#ifndef CLI_ALIGN_REPORT_H
#define CLI_ALIGN_REPORT_H

#include "cli/command.h"
#include "commands/align/align.h"

/* Calls command_commit() with align's --stats. */
MUST_CHECK bool commit_alignment(const Command *command, const AlignOptions *options,
                                 const AlignReport *report, Error *error);

/* Shows the closing lines and warnings. */
void summarise_alignment(const Command *command, const AlignOptions *options, const AlignReport *report);

#endif
