#include "io/annotation/annotation.h"

#include <inttypes.h>
#include <stdlib.h>

/* Sets the genome's number for each of the annotation's contigs, or NO_NAME. */
static bool match_contigs(const Annotation *annotation, const Genome *genome, const char *name,
                          int32_t *numbers, Error *error) {
    for (size_t i = 0; i < name_count(&annotation->contigs); i++) numbers[i] = NO_NAME;
    for (size_t i = 0; i < contig_count(genome); i++, name += strlen(name) + 1) {
        const int32_t own = name_table_find(&annotation->contigs, name);
        if (own == NO_NAME) continue;
        const ContigReach reach = ((const ContigReach *)annotation->reaches.data)[own];
        const int64_t length = contig_interval(genome, i).end - contig_interval(genome, i).start;
        if (reach.end > length)
            return fail(error, STATUS_BAD_INPUT,
                        "line %" PRIu64 ": it ends at %d, but '%s' has only %" PRId64
                        " bases; is the annotation for another assembly?",
                        reach.line, reach.end, name, length);
        numbers[own] = (int32_t)i;
    }
    return true;
}

static bool find_missing(const Annotation *annotation, const int32_t *numbers, const char *a_known_name,
                         MissingContigs *missing, Error *error) {
    const size_t contigs = name_count(&annotation->contigs);
    *missing = (MissingContigs){0};
    for (size_t i = 0; i < contigs; i++)
        if (numbers[i] == NO_NAME && missing->count++ == 0)
            missing->first = name_at(&annotation->contigs, (int32_t)i);
    return missing->count < contigs ||
           fail(error, STATUS_BAD_INPUT,
                "none of its contigs is in the reference: it has names such as '%s', and the reference "
                "such as '%s'",
                missing->first, a_known_name);
}

static bool place_transcripts(Annotation *annotation, const int32_t *numbers, Error *error) {
    size_t kept = 0;
    for (size_t i = 0; i < transcript_count(annotation); i++) {
        Transcript transcript = *transcript_at(annotation, i);
        transcript.contig = numbers[transcript.contig];
        if (transcript.contig == NO_NAME) continue;
        if (!name_table_add(&annotation->genes, text_of(name_at(&annotation->ids, transcript.gene)),
                            &transcript.gene, error))
            return false;
        *transcript_at(annotation, kept++) = transcript;
    }
    annotation->transcripts.size = kept * sizeof(Transcript);
    return true;
}

static void place_introns(Annotation *annotation, const int32_t *numbers) {
    size_t kept = 0;
    for (size_t i = 0; i < intron_count(annotation); i++) {
        AnnotatedIntron intron = *intron_at(annotation, i);
        intron.contig = numbers[intron.contig];
        if (intron.contig != NO_NAME) *intron_at(annotation, kept++) = intron;
    }
    annotation->introns.size = kept * sizeof(AnnotatedIntron);
}

bool annotation_place(Annotation *annotation, const Genome *genome, const char *names,
                      MissingContigs *missing, Error *error) {
    int32_t *numbers = calloc(name_count(&annotation->contigs), sizeof *numbers);
    if (!numbers) return fail_out_of_memory(error);
    const bool placed = match_contigs(annotation, genome, names, numbers, error) &&
                        find_missing(annotation, numbers, names, missing, error) &&
                        place_transcripts(annotation, numbers, error);
    if (placed) place_introns(annotation, numbers);
    free(numbers);
    return placed;
}

void annotation_free(Annotation *annotation) {
    name_table_free(&annotation->ids);
    name_table_free(&annotation->contigs);
    name_table_free(&annotation->genes);
    buffer_free(&annotation->transcripts);
    buffer_free(&annotation->exons);
    buffer_free(&annotation->introns);
    buffer_free(&annotation->reaches);
}
