/* The files that an RNA-seq run may write beside its records: the junction table, the gene counts, and the
 * records on transcripts. Each worker counts by itself, and the counts are summed at the end. */
#ifndef COMMANDS_ALIGN_RNA_FILES_H
#define COMMANDS_ALIGN_RNA_FILES_H

#include "commands/align/header.h"
#include "commands/align/rna_batch.h"
#include "rna/transcriptome.h"

/* All zero until they are opened. */
typedef struct {
    const AlignOptions *options;
    const Annotation *annotation;
    const Genome *genome;
    ExonIndex exons;
    Transcriptome transcriptome;
    sam_hdr_t *transcript_header;
    SamFile *transcript_bam;
    struct RnaWorker *workers;
    int worker_count; /* 0 if none of the files is asked for */
} RnaFiles;

/* The files must stay where they are. Close them even if this fails. */
MUST_CHECK bool rna_files_open(RnaFiles *files, const AlignOptions *options, const Annotation *annotation,
                               const Genome *genome, int workers, Error *error);
void rna_files_close(RnaFiles *files);

/* Fetches what the files need of a batch, which is nothing if there are none. Call this in the batch's
 * attempt. */
MUST_CHECK bool rna_files_fetch(const RnaFiles *files, ReadBatch *reads, const Results *results,
                                RnaBatch *batch, Error *error);

/* Counts the batch, so call this once, after its attempt. `pending` ends up with what is left to write. */
MUST_CHECK bool rna_files_add(const RnaFiles *files, int worker, const RnaBatch *batch, Buffer *pending,
                              Error *error);

/* Batches must come in order. */
MUST_CHECK bool rna_files_write(const RnaFiles *files, const Buffer *pending, Error *error);

/* Writes the tables, and ends the BAM file. The engine is any worker's. */
MUST_CHECK bool rna_files_finish(const RnaFiles *files, const AlignHeader *header, const MapWorker *engine,
                                 Error *error);

#endif
