#include "commands/align/reference_file.h"

#include "commands/align/bwa_index.h"
#include "commands/align/minimap2_index.h"
#include "commands/align/reference_fasta.h"
#include "commands/align/reference_fastq.h"

/* Errors name the file. */
static bool read_by_content(ReferenceBuilder *builder, const char *path, ReferenceReading reading,
                            Error *error) {
    Text start = {0};
    Source *source = source_open(path, DECODE_COMPRESSION, error);
    if (source) source_speed_up(source, reading.gunzip_device, reading.threads);
    bool read = source && source_peek(source, strlen(MINIMAP2_MAGIC), &start, error);
    if (read && reading.takes_fastq && starts_with(start, "@"))
        return read_reference_fastq(builder, source, error);
    read = read && (starts_with(start, MINIMAP2_MAGIC)
                        ? read_minimap2_index(builder, source, error)
                        : read_reference_fasta(builder, source, reading.threads, error));
    source_close(source);
    return read || fail_in(error, "%s", builder->path);
}

bool reference_file_load(ReferenceFile *file, const char *path, ReferenceReading reading, Error *error) {
    ReferenceBuilder builder;
    const bool loaded = reference_builder_start(&builder, file, source_name(path), reading.notify, error) &&
                        read_by_content(&builder, path, reading, error) &&
                        (reference_builder_finish(&builder, error) || fail_in(error, "%s", builder.path));
    reference_builder_free(&builder);
    return loaded;
}

bool reference_file_load_bwa(ReferenceFile *file, const char *prefix, Notify *notify, Error *error) {
    ReferenceBuilder builder;
    const bool loaded = reference_builder_start(&builder, file, prefix, notify, error) &&
                        read_bwa_index(&builder, prefix, error) &&
                        (reference_builder_finish(&builder, error) || fail_in(error, "%s", prefix));
    reference_builder_free(&builder);
    return loaded;
}

void reference_file_free(ReferenceFile *file) {
    genome_free(&file->genome);
    buffer_free(&file->names);
}
