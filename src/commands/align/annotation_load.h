/* Reads the annotation on a thread of its own while the reference loads, and gives the genome its introns. */
#ifndef COMMANDS_ALIGN_ANNOTATION_LOAD_H
#define COMMANDS_ALIGN_ANNOTATION_LOAD_H

#include <pthread.h>

#include "commands/align/options.h"
#include "commands/align/reference_file.h"
#include "io/annotation/annotation_file.h"

/* All zero to begin with. If the options name no annotation, it stays empty. */
typedef struct {
    Annotation annotation;

    const AlignOptions *options;
    Source *source;
    pthread_t thread;
    bool running, read;
    Error error;
} AnnotationLoad;

/* The load must stay where it is until it is freed, which it must be even if a step fails. */
MUST_CHECK bool annotation_load_start(AnnotationLoad *load, const AlignOptions *options, Error *error);

/* Waits for the annotation, and places it on the reference. */
MUST_CHECK bool annotation_load_finish(AnnotationLoad *load, ReferenceFile *reference, Error *error);

void annotation_load_free(AnnotationLoad *load);

#endif
