/* The one function of wfagpu.h that reads a file, and so needs the compression libraries. */
#include "commands/align/reference_file.h"
#include "library/reference.h"

static bool load_file(const void *path, Device *device, int threads, Genome *genome, Buffer *names,
                      Error *error) {
    ReferenceFile file = {0};
    const ReferenceReading reading = {
        .threads = threads, .notify = ignore_notice, .gunzip_device = gunzip_device_for(device)};
    const bool loaded = is_given(path, "path", error) && reference_file_load(&file, path, reading, error);
    *genome = file.genome;
    *names = file.names;
    return loaded;
}

wfagpu_status wfagpu_reference_open(wfagpu_device *device, const wfagpu_map_options *options,
                                    const char *path, wfagpu_reference **reference, wfagpu_error *error) {
    return open_reference(device, options, load_file, path, reference, error);
}
