#include "commands/align/unmapped_files.h"

/* An unpaired read would put two files out of step. */
static bool check_all_paired(ReadBatch *reads, Error *error) {
    for (const ParsedRead *read = reads->reads; read < reads->reads + reads->count; read++)
        if (read->mate == 0)
            return fail_on_read(reads, read, "has no mate, so give --unmapped one file, not two", error);
    return true;
}

bool unmapped_files_pack(const UnmappedFile files[2], const Encoder *encoder, ReadBatch *reads,
                         Buffer pending[2], Error *error) {
    if (files[1].output && !check_all_paired(reads, error)) return false;
    const QueueMark mark = queue_mark(encoder->queue);
    for (int i = 0; i < 2 && files[i].output; i++, queue_recycle_since(encoder->queue, mark)) {
        const WantedMates wanted = !files[1].output ? BOTH_MATES : i == 0 ? FIRST_MATES : SECOND_MATES;
        DeviceText fastq;
        pending[i].size = 0;
        if (!encoder_write_unmapped(encoder, wanted, &fastq, error) ||
            !append_compressed(files[i].compression, encoder->queue, fastq, &pending[i], error))
            return false;
    }
    return true;
}

bool unmapped_files_write(const UnmappedFile files[2], const Buffer pending[2], Error *error) {
    for (int i = 0; i < 2 && files[i].output; i++)
        if (!output_write(files[i].output, pending[i].data, pending[i].size, error)) return false;
    return true;
}

bool unmapped_files_finish(const UnmappedFile files[2], Error *error) {
    Buffer ends[2] = {{0}};
    const bool written = append_compressed_end(files[0].compression, &ends[0], error) &&
                         append_compressed_end(files[1].compression, &ends[1], error) &&
                         unmapped_files_write(files, ends, error);
    buffer_free(&ends[0]);
    buffer_free(&ends[1]);
    return written;
}
