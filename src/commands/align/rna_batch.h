/* A mapped batch, brought to the host for the files of rna_files.h. */
#ifndef COMMANDS_ALIGN_RNA_BATCH_H
#define COMMANDS_ALIGN_RNA_BATCH_H

#include "io/reads/read_batch.h"
#include "rna/fragment.h"

/* It lies in host memory that the reads' queue has borrowed. */
typedef struct {
    const ReadBatch *reads;
    MappedBatch mapped;
    const char *letters, *qualities; /* NULL if the bases were not fetched */
} RnaBatch;

/* `with_bases` also fetches the reads' names, letters and qualities. */
MUST_CHECK bool rna_batch_fetch(RnaBatch *batch, ReadBatch *reads, const Results *results, bool with_bases,
                                Error *error);

/* The read of this number, with its mate if the next read is that. */
Fragment fragment_at(const RnaBatch *batch, size_t read);

#endif
