#include "library/reference.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 1024 };

static bool find_preset(const wfagpu_map_options *given, Preset *preset, Error *error) {
    for (int i = 0; PRESET_NAMES[i]; i++)
        if (strncmp(given->preset, PRESET_NAMES[i], sizeof given->preset) == 0)
            return *preset = (Preset)i, true;
    return fail(error, STATUS_BAD_INPUT, "there is no preset '%.*s'", (int)sizeof given->preset,
                given->preset);
}

static bool take_options(const wfagpu_map_options *given, MapOptions *options, Error *error) {
    if (given->size != sizeof *given)
        return fail(error, STATUS_BAD_INPUT,
                    "the options do not start from this version's WFAGPU_MAP_OPTIONS_DEFAULT");
    if (given->secondaries < 0 || given->secondaries > MOST_SECONDARIES)
        return fail(error, STATUS_BAD_INPUT, "`secondaries` must be from 0 to %d", MOST_SECONDARIES);
    if (given->threads < 1 || given->threads > MOST_THREADS)
        return fail(error, STATUS_BAD_INPUT, "`threads` must be from 1 to %d", MOST_THREADS);
    *options = (MapOptions){.secondaries = given->secondaries, .eqx = given->eqx != 0};
    return find_preset(given, &options->preset, error);
}

static bool list_contigs(wfagpu_reference *reference, const Genome *genome, Error *error) {
    Text names = text_in_buffer(&reference->names);
    for (size_t i = 0; i < contig_count(genome); i++) {
        const Interval bases = contig_interval(genome, i);
        const wfagpu_contig contig = {.name = take_until(&names, '\0').data,
                                      .length = (size_t)(bases.end - bases.start)};
        if (!buffer_append(&reference->contigs, &contig, sizeof contig, error)) return false;
    }
    return true;
}

/* Other calls may be running on the device, so its memory is not shared out anew. */
static size_t batch_beside(DeviceTraits traits, size_t index_size) {
    traits.worker_memory = left_of(traits.worker_memory, index_size / (size_t)traits.workers);
    return fit_batch(&traits, usual_batch_of_reads(&traits), MEMORY_PER_BASE);
}

static bool add_trace_pool(wfagpu_reference *reference, size_t index_size, Error *error) {
    Queue *queue = queue_pool_take(&reference->device->queues, error);
    if (!queue) return false;
    reference->trace_pool = allocate_trace_pool(queue, index_size);
    const bool added = queue_wait(queue, error);
    queue_pool_return(&reference->device->queues, queue);
    return added;
}

static bool index_on_device(wfagpu_reference *reference, Genome *genome, int threads, Error *error) {
    const DeviceSet *set = &reference->device->set;
    const Sampling sampling = sampling_for(&reference->options);
    const size_t index_size = index_memory(genome, sampling);
    reference->batch_bases = batch_beside(set->traits, index_size);
    return device_set_has_room(set, index_size, error) &&
           index_genome(set, threads, genome, sampling, &reference->indexed, error) &&
           add_trace_pool(reference, index_size, error);
}

wfagpu_status open_reference(wfagpu_device *device, const wfagpu_map_options *options, LoadGenome *load,
                             const void *source, wfagpu_reference **reference, wfagpu_error *error) {
    Error cause;
    Genome genome = {0};
    if (!is_given(reference, "reference", &cause)) return publish_outcome(false, &cause, error);
    wfagpu_reference *made = calloc(1, sizeof *made);
    if (made) made->device = device;
    const bool opened =
        (made || fail_out_of_memory(&cause)) && is_given(device, "device", &cause) &&
        is_given(options, "options", &cause) && take_options(options, &made->options, &cause) &&
        load(source, device->set.devices[0], options->threads, &genome, &made->names, &cause) &&
        list_contigs(made, &genome, &cause) && index_on_device(made, &genome, options->threads, &cause);
    genome_free(&genome);
    if (!opened) wfagpu_reference_close(made);
    *reference = opened ? made : NULL;
    return publish_outcome(opened, &cause, error);
}

typedef struct {
    const wfagpu_contig *items;
    size_t count;
} Contigs;

static bool add_contig(const wfagpu_contig *contig, Genome *genome, Buffer *names, Error *error) {
    return is_given(contig->name, "name", error) && is_given(contig->bases, "bases", error) &&
           check_genome_size((int64_t)smaller(contig->length, INT64_MAX), 0, error) &&
           genome_add_contig(genome, (Text){contig->bases, contig->length}, error) &&
           buffer_append(names, contig->name, strlen(contig->name) + 1, error);
}

static bool load_contigs(const void *source, Device *device, int threads, Genome *genome, Buffer *names,
                         Error *error) {
    (void)device, (void)threads;
    const Contigs *contigs = source;
    if (!is_array_given(contigs->items, contigs->count, "contigs", error) || !genome_start(genome, error))
        return false;
    for (size_t i = 0; i < contigs->count; i++)
        if (!add_contig(&contigs->items[i], genome, names, error)) return fail_in(error, "index %zu", i);
    return genome_finish(genome, error);
}

wfagpu_status wfagpu_reference_from_contigs(wfagpu_device *device, const wfagpu_map_options *options,
                                            const wfagpu_contig *contigs, size_t count,
                                            wfagpu_reference **reference, wfagpu_error *error) {
    return open_reference(device, options, load_contigs, &(Contigs){contigs, count}, reference, error);
}

const wfagpu_contig *wfagpu_reference_contig(const wfagpu_reference *reference, size_t index) {
    return reference && index < reference->contigs.size / sizeof(wfagpu_contig)
               ? (const wfagpu_contig *)reference->contigs.data + index
               : NULL;
}

/* If no queue can be had, the device's memory is freed with the device. */
void wfagpu_reference_close(wfagpu_reference *reference) {
    if (!reference) return;
    Queue *queue = reference->device ? queue_pool_take(&reference->device->queues, &(Error){0}) : NULL;
    if (queue) {
        indexed_genome_free(&reference->indexed, queue);
        free_trace_pool(reference->trace_pool, queue);
        queue_pool_return(&reference->device->queues, queue);
    }
    buffer_free(&reference->contigs);
    buffer_free(&reference->names);
    free(reference);
}
