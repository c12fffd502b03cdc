#include "commands/align/rna_files.h"

#include <stdlib.h>

#include "io/sam/sam_header.h"
#include "rna/gene_counts.h"
#include "rna/junction_table.h"
#include "rna/transcript_records.h"

enum { COMPRESSED_AT_ONCE = 8 * BGZF_TEXT_SIZE }; /* stays in the cache until it is compressed */

typedef struct RnaWorker {
    JunctionCounts junctions;
    GeneCounts genes;
    TranscriptEncoder encoder;
    Buffer records; /* that are yet to be compressed */
} RnaWorker;

static bool open_transcript_bam(RnaFiles *files, Error *error) {
    const AlignOptions *options = files->options;
    const Transcriptome *transcriptome = &files->transcriptome;
    const char *annotation = source_name(options->annotation);
    files->transcript_header = sam_header_start(error);
    if (!files->transcript_header) return false;
    if (!transcriptome_build(&files->transcriptome, &files->exons, files->transcript_header, error))
        return fail_in(error, "%s", annotation);
    if (transcriptome->left_out > 0)
        options->notify("warning: %s: --transcriptome leaves out %zu transcripts, such as '%s', that have an "
                        "earlier one's name but not its length",
                        annotation, transcriptome->left_out, transcriptome->first_left_out);
    if (sam_header_add_program(files->transcript_header, options->argc, options->argv, error))
        files->transcript_bam =
            sam_file_open(options->rna.transcriptome, files->transcript_header,
                          (SamFileOptions){.format = SAM_BAM, .level = options->level}, error);
    return files->transcript_bam != NULL;
}

static bool index_exons(RnaFiles *files, Error *error) {
    if (transcript_count(files->annotation) == 0)
        return fail(error, STATUS_BAD_INPUT,
                    "%s: it has only introns, but --gene-counts and --transcriptome need transcripts",
                    source_name(files->options->annotation));
    return exon_index_build(&files->exons, files->annotation, files->genome, error);
}

static bool start_workers(RnaFiles *files, int count, Error *error) {
    const AlignOptions *options = files->options;
    files->workers = calloc((size_t)count, sizeof *files->workers);
    if (!files->workers) return fail_out_of_memory(error);
    files->worker_count = count;
    for (RnaWorker *worker = files->workers; worker < files->workers + count; worker++) {
        worker->encoder.transcriptome = &files->transcriptome;
        worker->encoder.kind = is_for_long_reads(options->map.preset) ? PROJECT_AS_ALIGNED : PROJECT_UNGAPPED;
        if (options->rna.gene_counts && !gene_counts_start(&worker->genes, &files->exons, error))
            return false;
    }
    return true;
}

bool rna_files_open(RnaFiles *files, const AlignOptions *options, const Annotation *annotation,
                    const Genome *genome, int workers, Error *error) {
    const RnaOutputs *outputs = &options->rna;
    const bool needs_exons = outputs->gene_counts || outputs->transcriptome;
    *files = (RnaFiles){.options = options, .annotation = annotation, .genome = genome};
    if (!needs_exons && !outputs->junctions) return true;
    return (!needs_exons || index_exons(files, error)) &&
           (!outputs->transcriptome || open_transcript_bam(files, error)) &&
           start_workers(files, workers, error);
}

void rna_files_close(RnaFiles *files) {
    for (int i = 0; i < files->worker_count; i++) {
        junction_counts_free(&files->workers[i].junctions);
        gene_counts_free(&files->workers[i].genes);
        transcript_encoder_free(&files->workers[i].encoder);
        buffer_free(&files->workers[i].records);
    }
    free(files->workers);
    sam_file_close(files->transcript_bam);
    sam_hdr_destroy(files->transcript_header);
    transcriptome_free(&files->transcriptome);
    exon_index_free(&files->exons);
}

bool rna_files_fetch(const RnaFiles *files, ReadBatch *reads, const Results *results, RnaBatch *batch,
                     Error *error) {
    return files->worker_count == 0 ||
           rna_batch_fetch(batch, reads, results, files->transcript_bam != NULL, error);
}

static bool compress_records(const RnaFiles *files, RnaWorker *worker, Buffer *pending, Error *error) {
    const Text records = text_in_buffer(&worker->records);
    worker->records.size = 0;
    return append_bgzf(records, files->options->level, pending, error);
}

static bool add_fragment(const RnaOutputs *outputs, RnaWorker *worker, const Fragment *fragment,
                         Error *error) {
    if (outputs->gene_counts) gene_counts_add(&worker->genes, fragment);
    return (!outputs->junctions || junction_counts_add(&worker->junctions, fragment, error)) &&
           (!outputs->transcriptome ||
            append_transcript_records(&worker->encoder, fragment, &worker->records, error));
}

bool rna_files_add(const RnaFiles *files, int worker, const RnaBatch *batch, Buffer *pending, Error *error) {
    if (files->worker_count == 0) return true;
    RnaWorker *own = &files->workers[worker];
    pending->size = 0;
    for (size_t read = 0; read < batch->reads->count;) {
        const Fragment fragment = fragment_at(batch, read);
        if (!add_fragment(&files->options->rna, own, &fragment, error) ||
            (own->records.size >= COMPRESSED_AT_ONCE && !compress_records(files, own, pending, error)))
            return false;
        read += (size_t)fragment.read_count;
    }
    return compress_records(files, own, pending, error);
}

bool rna_files_write(const RnaFiles *files, const Buffer *pending, Error *error) {
    return !files->transcript_bam || sam_file_write(files->transcript_bam, pending, error);
}

static bool write_junctions(const RnaFiles *files, const AlignHeader *header, const MapWorker *engine,
                            Error *error) {
    const JunctionContext context = {.annotation = files->annotation,
                                     .genome = files->genome,
                                     .contigs = header->contigs,
                                     .contig_names = header->contig_names.data,
                                     .queue = engine->queue,
                                     .bases = engine->mapper.reference.bases};
    JunctionCounts *total = &files->workers[0].junctions;
    for (int i = 1; i < files->worker_count; i++)
        if (!junction_counts_merge(total, &files->workers[i].junctions, error)) return false;
    Buffer table = {0};
    const bool written = append_junction_table(total, &context, &table, error) &&
                         output_write(files->options->rna.junctions, table.data, table.size, error);
    buffer_free(&table);
    return written;
}

static bool write_gene_counts(const RnaFiles *files, Error *error) {
    GeneCounts *total = &files->workers[0].genes;
    for (int i = 1; i < files->worker_count; i++) gene_counts_merge(total, &files->workers[i].genes);
    Buffer table = {0};
    const bool written = append_gene_counts(total, &table, error) &&
                         output_write(files->options->rna.gene_counts, table.data, table.size, error);
    buffer_free(&table);
    return written;
}

bool rna_files_finish(const RnaFiles *files, const AlignHeader *header, const MapWorker *engine,
                      Error *error) {
    const RnaOutputs *outputs = &files->options->rna;
    return (!outputs->junctions || write_junctions(files, header, engine, error)) &&
           (!outputs->gene_counts || write_gene_counts(files, error)) &&
           (!outputs->transcriptome || sam_file_finish(files->transcript_bam, error));
}
