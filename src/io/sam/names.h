/* The names of reads and contigs, and what SAM allows in them. */
#ifndef IO_SAM_NAMES_H
#define IO_SAM_NAMES_H

#include "base/error.h"
#include "base/text.h"
#include "kernels/reads/names.h"

MUST_CHECK bool check_read_name(Text name, Error *error);

/* Fails for a name that SAM's columns cannot hold. */
MUST_CHECK bool check_contig_name(Text name, Error *error);

/* Warns of a name that they can hold but that the specification forbids, unless `*warned` is set already. */
void warn_of_contig_name(Text name, Notify *notify, bool *warned);

#endif
