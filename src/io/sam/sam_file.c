#include "io/sam/sam_file.h"

#include <stdlib.h>

#include "io/sam/cram_writer.h"
#include "kernels/core/bam_layout.h"

bool sam_file_pack_from_device(const SamFile *file, Queue *queue, DeviceText records, Buffer *out,
                               Error *error) {
    return file->options.format == SAM_BAM
               ? append_bgzf_from_device(queue, records, file->options.level, out, error)
               : queue_append(queue, MEMORY_OF(bytes_of(records)), out, error);
}

bool sam_file_write(SamFile *file, const Buffer *packed, Error *error) {
    file->size += packed->size;
    return file->cram ? cram_writer_add(file->cram, text_in_buffer(packed), error)
                      : output_write(file->output, packed->data, packed->size, error);
}

static bool append_count(Buffer *out, int64_t count, Error *error) {
    return buffer_append(out, &(uint32_t){(uint32_t)count}, sizeof(uint32_t), error);
}

static bool encode_header(SamFormat format, sam_hdr_t *header, Buffer *out, Error *error) {
    const char *text = sam_hdr_str(header);
    if (!text) return fail_out_of_memory(error);
    const size_t size = sam_hdr_length(header);
    if (format == SAM_TEXT) return buffer_append(out, text, size, error);
    if (size > INT32_MAX)
        return fail(error, STATUS_BAD_INPUT, "the header is over 2 GiB, which BAM cannot hold; write SAM");
    bool encoded = buffer_append(out, BAM_MAGIC, strlen(BAM_MAGIC), error) &&
                   append_count(out, (int64_t)size, error) && buffer_append(out, text, size, error) &&
                   append_count(out, sam_hdr_nref(header), error);
    for (int i = 0; encoded && i < sam_hdr_nref(header); i++) {
        const char *name = sam_hdr_tid2name(header, i);
        encoded = append_count(out, (int64_t)strlen(name) + 1, error) &&
                  buffer_append(out, name, strlen(name) + 1, error) &&
                  append_count(out, sam_hdr_tid2len(header, i), error);
    }
    return encoded;
}

static bool write_header(SamFile *file, sam_hdr_t *header, Error *error) {
    Buffer bytes = {0}, blocks = {0};
    const bool is_bam = file->options.format == SAM_BAM,
               written =
                   encode_header(file->options.format, header, &bytes, error) &&
                   (!is_bam || append_bgzf(text_in_buffer(&bytes), file->options.level, &blocks, error)) &&
                   sam_file_write(file, is_bam ? &blocks : &bytes, error);
    buffer_free(&bytes);
    buffer_free(&blocks);
    return written;
}

SamFile *sam_file_open(Output *output, sam_hdr_t *header, SamFileOptions options, Error *error) {
    SamFile *file = malloc(sizeof *file);
    if (!file) return fail_out_of_memory(error), NULL;
    *file = (SamFile){.output = output, .header = header, .options = options};
    if (options.format == SAM_CRAM) file->cram = cram_writer_open(output, header, &options, error);
    if (options.format == SAM_CRAM ? file->cram != NULL : write_header(file, header, error)) return file;
    free(file);
    return NULL;
}

bool sam_file_finish(SamFile *file, Error *error) {
    if (file->options.format != SAM_BAM) return !file->cram || cram_writer_finish(file->cram, error);
    Buffer end = {0};
    const bool written = append_bgzf_end(&end, error) && sam_file_write(file, &end, error);
    buffer_free(&end);
    return written;
}

void sam_file_close(SamFile *file) {
    if (file) cram_writer_close(file->cram);
    free(file);
}
