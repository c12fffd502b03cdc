/* What the user asked of `wfagpu align`. */
#ifndef COMMANDS_ALIGN_OPTIONS_H
#define COMMANDS_ALIGN_OPTIONS_H

#include "engine/map/presets.h"
#include "io/compress/compression.h"
#include "io/sam/sam_file.h"
#include "metrics/metrics.h"

/* One or two files of reads that share a read group and an insert size, such as those of one sequencing
 * lane. */
typedef struct {
    const char *reads, *mates; /* paths; `mates` may be NULL */
    Text read_group;           /* its ID, if every record gets it. With several read sets, each has one. */
    Text typed_group;          /* with several, the value of its -R, within the command line */
} ReadSet;

/* The files of an RNA-seq run beside its records. Each is NULL unless it is asked for. */
typedef struct {
    Output *junctions, *gene_counts, *transcriptome;
} RnaOutputs;

typedef struct {
    Output *output; /* NULL unless it is asked for */
    Compression compression;
} UnmappedFile;

typedef struct {
    const char *reference;
    const char *annotation; /* or NULL */
    RnaOutputs rna;
    UnmappedFile unmapped[2];
    MetricsOutputs metrics;
    bool reference_is_bwa_prefix, reference_may_be_fastq;
    bool takes_bed_introns; /* in the annotation, a line of BED with under 12 columns is an intron */
    const ReadSet *read_sets;
    int read_set_count;
    const char *alts;    /* NULL for REF.alt, if there is one */
    const char *circles; /* the names of circular contigs, between commas, or NULL */
    bool ignores_alts, interleaved, keeps_comments;
    bool may_lack_mates; /* nobody said that the interleaved reads are paired, so none need be */
    MapOptions map;
    InsertSize insert_size; /* is measured if its standard deviation is 0 */
    RecordStyle style;
    bool marks_duplicates;
    const char *umi_tag; /* its name, if the style says so */
    int umi_edits, optical_distance;
    size_t sort_memory; /* 0 for half of what is free */
    Text header_lines;  /* as header_lines.h gathers them */
    int level;          /* of compression */
    const char *temp_dir;
    int threads;
    size_t batch_bases;    /* 0 for the device's choice */
    const char *explained; /* the name of the read to explain, or NULL */
    int argc;              /* the command line, for the header */
    char *const *argv;
    Notify *notify;
    void (*show_explanation)(Text lines);
    ShowProgress *progress, *sort_progress; /* in reads mapped, and in sorted records written */
} AlignOptions;

#endif
