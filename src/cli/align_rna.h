/* Align's options for RNA-seq: the files that they ask for, and what each option needs. */
#ifndef CLI_ALIGN_RNA_H
#define CLI_ALIGN_RNA_H

#include "cli/command.h"
#include "commands/align/options.h"

/* Among the command's side outputs. */
enum { JUNCTIONS_OUTPUT, GENE_COUNTS_OUTPUT, TRANSCRIPTOME_OUTPUT };

void name_rna_outputs(Command *command);

/* Call this once the command's files are open. */
RnaOutputs rna_outputs_of(const Command *command);

/* Fails if an option lacks the splice preset or the annotation that it needs. */
MUST_CHECK bool check_rna_options(const Command *command, const AlignOptions *options, Error *error);

/* Sets the error for an option that needs a splice preset. Returns false. */
bool fail_without_splicing(const char *option, Error *error);

#endif
