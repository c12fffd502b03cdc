/* Reads the reference: from a FASTA file, or from the sequences in an index of bwa or minimap2. */
#ifndef COMMANDS_ALIGN_REFERENCE_FILE_H
#define COMMANDS_ALIGN_REFERENCE_FILE_H

#include "engine/map/genome.h"
#include "io/compress/device_gunzip.h"

typedef struct {
    Genome genome;
    Buffer names; /* of the contigs; each ends in NUL */
    /* The bases may differ from the FASTA file's letters: U and X were taken as T and N, or an index has N
     * for other letters. */
    bool respelled;
} ReferenceFile;

typedef struct {
    int threads;
    Notify *notify;
    bool takes_fastq; /* otherwise FASTQ is taken for reads that were named in the reference's place */
    GunzipDevice gunzip_device;
} ReferenceReading;

/* The file is FASTA or minimap2's .mmi, as its content says. Free it even if loading fails. */
MUST_CHECK bool reference_file_load(ReferenceFile *file, const char *path, ReferenceReading reading,
                                    Error *error);

/* The same, from the .ann, .amb and .pac files of an index of bwa or bwa-mem2. */
MUST_CHECK bool reference_file_load_bwa(ReferenceFile *file, const char *prefix, Notify *notify,
                                        Error *error);

void reference_file_free(ReferenceFile *file);

#endif
