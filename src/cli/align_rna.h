/* What each of align's options for RNA-seq needs. */
#ifndef CLI_ALIGN_RNA_H
#define CLI_ALIGN_RNA_H

#include "cli/align_outputs.h"

/* Fails if an option lacks the splice preset or the annotation that it needs. */
MUST_CHECK bool check_rna_options(const Command *command, const AlignOptions *options, Error *error);

/* Sets the error for an option that needs a splice preset. Returns false. */
bool fail_without_splicing(const char *option, Error *error);

#endif
