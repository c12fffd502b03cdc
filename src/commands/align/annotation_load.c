#include "commands/align/annotation_load.h"

#include "base/system.h"

static void *read_annotation(void *argument) {
    AnnotationLoad *load = argument;
    load->read = annotation_read(&load->annotation, load->source,
                                 load->options->takes_bed_introns ? SHORT_BED_IS_INTRON : SHORT_BED_IS_BAD,
                                 &load->error);
    return NULL;
}

bool annotation_load_start(AnnotationLoad *load, const AlignOptions *options, Error *error) {
    load->options = options;
    if (!options->annotation) return true;
    load->source = source_open(options->annotation, DECODE_COMPRESSION, error);
    if (!load->source) return fail_in(error, "%s", source_name(options->annotation));
    return load->running = start_thread(&load->thread, read_annotation, load, error);
}

static void await_reading(AnnotationLoad *load) {
    if (load->running) pthread_join(load->thread, NULL);
    load->running = false;
    source_close(load->source);
    load->source = NULL;
}

static bool add_introns(Genome *genome, const Annotation *annotation, Error *error) {
    for (size_t i = 0; i < intron_count(annotation); i++) {
        const AnnotatedIntron *intron = intron_at(annotation, i);
        if (!genome_add_intron(genome, (size_t)intron->contig,
                               (Interval){intron->bases.start, intron->bases.end}, intron->strand < 0, error))
            return false;
    }
    return true;
}

bool annotation_load_finish(AnnotationLoad *load, ReferenceFile *reference, Error *error) {
    const AlignOptions *options = load->options;
    Annotation *annotation = &load->annotation;
    MissingContigs missing;
    if (!options->annotation) return true;
    const char *name = source_name(options->annotation);
    await_reading(load);
    if (!load->read) *error = load->error;
    if (!load->read ||
        !annotation_place(annotation, &reference->genome, reference->names.data, &missing, error))
        return fail_in(error, "%s", name);
    if (missing.count > 0)
        options->notify("warning: %s: the reference lacks %zu of its %zu contigs, such as '%s'; what lies on "
                        "those is left out",
                        name, missing.count, name_count(&annotation->contigs), missing.first);
    return add_introns(&reference->genome, annotation, error);
}

void annotation_load_free(AnnotationLoad *load) {
    if (load->source) source_interrupt(load->source);
    await_reading(load);
    annotation_free(&load->annotation);
}
