#include "commands/align/aligner.h"

#include "commands/align/alts.h"
#include "commands/align/circles.h"

static bool load_reference(ReferenceFile *file, const AlignOptions *options, GunzipDevice gunzip_device,
                           Error *error) {
    return options->reference_is_bwa_prefix
               ? reference_file_load_bwa(file, options->reference, options->notify, error)
               : reference_file_load(file, options->reference,
                                     (ReferenceReading){options->threads, options->notify,
                                                        options->reference_may_be_fastq, gunzip_device},
                                     error);
}

/* CRAM cannot refer to a reference whose letters were changed: the checksum of those bases would not be
 * that of the user's file, so no reader would accept that file. */
static bool prepare_cram(Aligner *aligner, const AlignOptions *options, Error *error) {
    if (!aligner->reference.respelled)
        return cram_reference_write(&aligner->cram_reference, &aligner->reference.genome, &aligner->header,
                                    options, error);
    options->notify("warning: the reference has U or X, or is an .mmi file with N, so the CRAM file "
                    "holds all the reads' bases, and is larger");
    return true;
}

/* The annotation is read while the reference loads. */
bool aligner_load(Aligner *aligner, const AlignOptions *options, GunzipDevice gunzip_device, Error *error) {
    ReferenceFile *reference = &aligner->reference;
    return annotation_load_start(&aligner->genes, options, error) &&
           load_reference(reference, options, gunzip_device, error) &&
           annotation_load_finish(&aligner->genes, reference, error) &&
           header_start(&aligner->header, reference, options, error) &&
           mark_alts(options, &aligner->header, &reference->genome, error) &&
           close_circles(options, &aligner->header, &reference->genome, error) &&
           (options->style.format != SAM_CRAM || prepare_cram(aligner, options, error));
}

bool aligner_share_memory(const Aligner *aligner, const AlignOptions *options, DeviceSet *devices,
                          size_t for_readers, Error *error) {
    const size_t for_index = index_memory(&aligner->reference.genome, sampling_for(&options->map));
    device_set_share_memory(devices, options->threads, for_index + for_readers);
    return device_set_has_room(devices, for_index, error);
}

static bool fill_share(DeviceShare *share, Device *device, const AlignHeader *header, Error *error) {
    Queue *queue = queue_open(device, error);
    if (!queue) return false;
    share->trace_pool = allocate_trace_pool(queue, 0);
    share->contigs.labels = ALLOCATE(ContigLabel, queue, header->contig_count);
    share->contigs.names = ALLOCATE(Byte, queue, header->contig_names.size);
    const bool sent = queue_send(queue, MEMORY_OF(share->contigs.labels), header->contigs, error) &&
                      queue_send(queue, MEMORY_OF(share->contigs.names), header->contig_names.data, error) &&
                      queue_wait(queue, error);
    queue_close(queue);
    return sent;
}

bool aligner_index(Aligner *aligner, const AlignOptions *options, const DeviceSet *devices, Error *error) {
    IndexedGenome indexed[MOST_DEVICES];
    if (!index_genome(devices, devices->traits.workers, &aligner->reference.genome,
                      sampling_for(&options->map), indexed, error))
        return false;
    for (int i = 0; i < devices->count; i++) {
        aligner->on_device[i].indexed = indexed[i];
        if (!fill_share(&aligner->on_device[i], devices->devices[i], &aligner->header, error)) return false;
    }
    return true;
}

void aligner_close(Aligner *aligner) {
    cram_reference_remove(&aligner->cram_reference);
    header_free(&aligner->header);
    annotation_load_free(&aligner->genes);
    reference_file_free(&aligner->reference);
}
