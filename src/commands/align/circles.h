/* Finds the circular contigs: those that --circular names, and those whose @SQ line in -H has TP:circular. */
#ifndef COMMANDS_ALIGN_CIRCLES_H
#define COMMANDS_ALIGN_CIRCLES_H

#include "commands/align/header.h"

/* Closes them in the genome, and says so in the header. The splice presets take all contigs as linear. */
MUST_CHECK bool close_circles(const AlignOptions *options, const AlignHeader *header, Genome *genome,
                              Error *error);

#endif
