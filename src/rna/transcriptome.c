#include "rna/transcriptome.h"

#include <stdlib.h>

#include "io/sam/names.h"
#include "io/sam/sam_header.h"

/* Returns the transcript's length. */
static int32_t measure_exons(const Transcriptome *transcriptome, const Transcript *transcript) {
    const BaseRange *exons = exons_of(transcriptome->index->annotation, transcript);
    int32_t length = 0;
    for (uint32_t i = 0; i < transcript->exon_count; i++) {
        transcriptome->exon_offsets[transcript->first_exon + i] = length;
        length += exons[i].end - exons[i].start;
    }
    return length;
}

static bool add_line(sam_hdr_t *header, const char *name, int32_t length, Error *error) {
    if (!check_contig_name(text_of(name), error)) return fail_in(error, "transcript '%s'", name);
    return sam_header_add_contig(header, name, length, error);
}

/* `by_name` has an item for each of the annotation's IDs, whose length is 0 until it has a line. */
static bool add_targets(Transcriptome *transcriptome, Target *by_name, sam_hdr_t *header, Error *error) {
    const Annotation *annotation = transcriptome->index->annotation;
    int32_t lines = 0;
    for (size_t i = 0; i < transcript_count(annotation); i++) {
        const Transcript *transcript = transcript_at(annotation, i);
        const char *name = name_at(&annotation->ids, transcript->name);
        const int32_t length = measure_exons(transcriptome, transcript);
        Target *named = &by_name[transcript->name];
        if (named->length == 0) {
            if (!add_line(header, name, length, error)) return false;
            *named = (Target){lines++, length};
        }
        transcriptome->targets[i] = (Target){named->length == length ? named->number : NO_NAME, length};
        if (named->length != length && transcriptome->left_out++ == 0) transcriptome->first_left_out = name;
    }
    return true;
}

bool transcriptome_build(Transcriptome *transcriptome, const ExonIndex *index, sam_hdr_t *header,
                         Error *error) {
    const Annotation *annotation = index->annotation;
    *transcriptome =
        (Transcriptome){.index = index,
                        .targets = calloc(transcript_count(annotation), sizeof(Target)),
                        .exon_offsets = calloc(annotation->exons.size / sizeof(BaseRange), sizeof(int32_t))};
    Target *by_name = calloc(name_count(&annotation->ids), sizeof *by_name);
    const bool built = transcriptome->targets && transcriptome->exon_offsets && by_name
                           ? add_targets(transcriptome, by_name, header, error)
                           : fail_out_of_memory(error);
    free(by_name);
    return built;
}

void transcriptome_free(Transcriptome *transcriptome) {
    free(transcriptome->targets);
    free(transcriptome->exon_offsets);
}
