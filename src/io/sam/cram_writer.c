#include "io/sam/cram_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <htslib/cram.h>
#include <htslib/hfile.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/resources.h"
#include "io/sam/bam_records.h"

struct CramWriter {
    Output *output;
    const sam_hdr_t *header;
    int descriptor; /* `file` owns this */
    htsFile *file;
    bam1_t *record;
};

static bool fail_in_htslib(const CramWriter *writer, Error *error) {
    return errno == 0 || errno == ENOMEM ? fail_out_of_memory(error) : fail_to_write(writer->output, error);
}

/* htslib goes on after some failed allocations, and writes a damaged file. Only errno shows them, and only
 * on this thread. So where memory is limited, htslib gets no threads of its own. */
static bool succeeded(bool htslib_reports_success) { return htslib_reports_success && errno != ENOMEM; }

static bool open_stream(CramWriter *writer) {
    writer->descriptor = dup(output_descriptor(writer->output));
    hFILE *stream = writer->descriptor >= 0 ? hdopen(writer->descriptor, "w") : NULL;
    writer->file = stream ? hts_hopen(stream, "-", "wc") : NULL;
    if (writer->file) return true;
    if (stream) hclose_abruptly(stream);
    else if (writer->descriptor >= 0) close(writer->descriptor);
    return false;
}

/* Version 3.0 is what Picard and GATK read. The reference is named after the header is written, or its
 * path would go into every @SQ line. */
static bool start_file(htsFile *file, sam_hdr_t *header, const SamFileOptions *options, const char *index) {
    return hts_set_opt(file, CRAM_OPT_VERSION, "3.0") == 0 &&
           hts_set_opt(file, CRAM_OPT_NO_REF, !options->reference) == 0 &&
           (options->level == DEFAULT_LEVEL ||
            hts_set_opt(file, HTS_OPT_COMPRESSION_LEVEL, options->level) == 0) &&
           sam_hdr_write(file, header) == 0 && (!index || sam_idx_init(file, header, 0, index) == 0) &&
           (!options->reference || hts_set_opt(file, CRAM_OPT_REFERENCE, options->reference) == 0) &&
           (options->threads == 1 || memory_is_rationed() || hts_set_threads(file, options->threads) == 0);
}

CramWriter *cram_writer_open(Output *output, sam_hdr_t *header, const SamFileOptions *options, Error *error) {
    CramWriter *writer = malloc(sizeof *writer);
    if (!writer) return fail_out_of_memory(error), NULL;
    *writer = (CramWriter){.output = output, .header = header, .record = bam_init1()};
    errno = 0;
    if (succeeded(writer->record && open_stream(writer) &&
                  start_file(writer->file, header, options, output_index_path(output))))
        return writer;
    fail_in_htslib(writer, error);
    cram_writer_close(writer);
    return NULL;
}

bool cram_writer_add(CramWriter *writer, Text bam_bytes, Error *error) {
    while (bam_bytes.size > 0) {
        if (!take_bam_record(&bam_bytes, writer->record, error)) return false;
        errno = 0;
        if (!succeeded(sam_write1(writer->file, writer->header, writer->record) >= 0))
            return fail_in_htslib(writer, error);
    }
    output_start_write_back(writer->output);
    return true;
}

bool cram_writer_finish(CramWriter *writer, Error *error) {
    errno = 0;
    if (output_index_path(writer->output) && sam_idx_save(writer->file) != 0)
        return fail_in_htslib(writer, error);
    const int closed = hts_close(writer->file);
    writer->file = NULL;
    return succeeded(closed == 0) || fail_in_htslib(writer, error);
}

/* Closing writes the EOF container, so an unfinished file is first redirected to /dev/null. */
void cram_writer_close(CramWriter *writer) {
    if (!writer) return;
    const int nowhere = writer->file ? open("/dev/null", O_WRONLY | O_CLOEXEC) : -1;
    if (nowhere >= 0 && dup2(nowhere, writer->descriptor) >= 0) hts_close(writer->file);
    if (nowhere >= 0) close(nowhere);
    bam_destroy1(writer->record);
    free(writer);
}
