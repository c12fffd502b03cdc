#include "io/sam_spool.h"

#include <errno.h>
#include <fcntl.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct SamSpool {
    const char *folder;
    int descriptor;
    BGZF *file;
};

static bool fail_on_spool(const SamSpool *spool, Error *error) {
    return fail(error, STATUS_SYSTEM, "%s: cannot keep a temporary file: %s; try --temp-dir", spool->folder,
                strerror(errno));
}

static bool open_stream(SamSpool *spool, const char *mode, Error *error) {
    if (spool->descriptor >= 0 && lseek(spool->descriptor, 0, SEEK_SET) == 0)
        spool->file = bgzf_dopen(dup(spool->descriptor), mode);
    return spool->file || fail_on_spool(spool, error);
}

SamSpool *sam_spool_open(const char *folder, Error *error) {
    char path[PATH_MAX];
    SamSpool *spool = calloc(1, sizeof *spool);
    if (!spool) return fail_out_of_memory(error), NULL;
    if (!folder) folder = getenv("TMPDIR");
    spool->folder = folder && folder[0] ? folder : "/tmp";
    snprintf(path, sizeof path, "%s/.wfagpu-XXXXXX", spool->folder);
    spool->descriptor = mkstemp(path);
    if (spool->descriptor >= 0) unlink(path);
    if (open_stream(spool, "w0", error)) return spool;
    sam_spool_close(spool);
    return NULL;
}

void sam_spool_close(SamSpool *spool) {
    if (spool && spool->file) bgzf_close(spool->file);
    if (spool && spool->descriptor >= 0) close(spool->descriptor);
    free(spool);
}

bool sam_spool_add(SamSpool *spool, const bam1_t *record, Error *error) {
    return bam_write1(spool->file, record) >= 0 || fail_on_spool(spool, error);
}

static bool copy_records(const SamSpool *spool, const sam_hdr_t *header, htsFile *to, const Output *output,
                         Error *error) {
    bam1_t *record = bam_init1();
    int got = 0;
    bool written = record && sam_hdr_write(to, header) == 0;
    while (written && (got = bam_read1(spool->file, record)) >= 0)
        written = sam_write1(to, header, record) >= 0;
    bam_destroy1(record);
    return written ? got == -1 || fail_on_spool(spool, error) : fail_to_write(output, error);
}

/* Closing a BAM writes its end block. After a failure that goes nowhere. */
static void disconnect(int descriptor) {
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0) return;
    dup2(nowhere, descriptor);
    close(nowhere);
}

bool sam_spool_write(SamSpool *spool, sam_hdr_t *header, bool as_bam, int threads, Output *output,
                     Error *error) {
    const int closed = bgzf_close(spool->file);
    spool->file = NULL;
    if (closed != 0) return fail_on_spool(spool, error);
    if (!open_stream(spool, "r", error)) return false;

    const int descriptor = dup(output_descriptor(output));
    hFILE *stream = descriptor >= 0 ? hdopen(descriptor, "w") : NULL;
    htsFile *to = stream ? hts_hopen(stream, "-", as_bam ? "wb1" : "w") : NULL;
    if (!to) {
        if (stream) hclose_abruptly(stream);
        return fail_to_write(output, error);
    }
    if (as_bam && threads > 1) hts_set_threads(to, threads);
    const bool copied = copy_records(spool, header, to, output, error);
    if (!copied) disconnect(descriptor);
    return (hts_close(to) == 0 || !copied || fail_to_write(output, error)) && copied;
}
