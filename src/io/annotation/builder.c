#include "io/annotation/builder.h"

#include <stdlib.h>

enum {
    MOST_ANCESTORS = 8, /* RefSeq's microRNAs have two; the limit ends a cycle of parents */
    /* A gene's isoforms are neighbours and share most of their introns. Remembering this many drops nearly
     * all the repeats. */
    RECENT_INTRONS = 1024,
};

typedef struct {
    int32_t transcript;
    BaseRange bases;
} ListedExon;

/* Names go into headers and tables, which a control character would break. */
static bool check_name(Text name, Error *error) {
    bool has_control = false;
    for (size_t i = 0; i < name.size; i++) has_control |= is_control(name.data[i]);
    return !has_control || fail(error, STATUS_BAD_INPUT, "the name '%.*s' has a control character",
                                printed_size(name), name.data);
}

static bool add_name(NameTable *table, Text name, int32_t *number, Error *error) {
    return check_name(name, error) && name_table_add(table, name, number, error);
}

static bool add_contig(Annotation *annotation, Text name, int32_t *contig, Error *error) {
    return add_name(&annotation->contigs, name, contig, error) &&
           ((size_t)*contig < annotation->reaches.size / sizeof(ContigReach) ||
            buffer_append(&annotation->reaches, &(ContigReach){0}, sizeof(ContigReach), error));
}

static void note_reach(const AnnotationBuilder *builder, int32_t contig, int32_t end) {
    ContigReach *reach = (ContigReach *)builder->annotation->reaches.data + contig;
    if (end > reach->end) *reach = (ContigReach){end, builder->line};
}

bool builder_add_transcript(AnnotationBuilder *builder, TranscriptKey key, int32_t *transcript,
                            Error *error) {
    Annotation *annotation = builder->annotation;
    Transcript added = {.gene = NO_NAME, .strand = key.strand};
    *transcript = (int32_t)transcript_count(annotation);
    return add_name(&annotation->ids, key.name, &added.name, error) &&
           (key.gene.size == 0 || add_name(&annotation->ids, key.gene, &added.gene, error)) &&
           add_contig(annotation, key.contig, &added.contig, error) &&
           buffer_append(&annotation->transcripts, &added, sizeof added, error);
}

bool builder_find_transcript(AnnotationBuilder *builder, TranscriptKey key, int32_t *transcript,
                             Error *error) {
    const Text parts[] = {key.name, key.gene, key.contig, {&"-.+"[key.strand + 1], 1}};
    builder->key.size = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (!check_name(parts[i], error) ||
            !buffer_append(&builder->key, parts[i].data, parts[i].size, error) ||
            !buffer_append(&builder->key, "\t", 1, error))
            return false;
    return name_table_add(&builder->keys, text_in_buffer(&builder->key), transcript, error) &&
           ((size_t)*transcript < transcript_count(builder->annotation) ||
            builder_add_transcript(builder, key, transcript, error));
}

bool builder_add_exon(AnnotationBuilder *builder, int32_t transcript, BaseRange bases, Error *error) {
    Transcript *owner = transcript_at(builder->annotation, (size_t)transcript);
    if (builder->exons.size / sizeof(ListedExon) == INT32_MAX)
        return fail(error, STATUS_BAD_INPUT, "there are over %d exons", INT32_MAX);
    owner->exon_count++;
    note_reach(builder, owner->contig, bases.end);
    return buffer_append(&builder->exons, &(ListedExon){transcript, bases}, sizeof(ListedExon), error);
}

bool builder_add_intron(AnnotationBuilder *builder, Text contig, BaseRange bases, int8_t strand,
                        Error *error) {
    AnnotatedIntron added = {.bases = bases, .strand = strand};
    if (!add_contig(builder->annotation, contig, &added.contig, error)) return false;
    note_reach(builder, added.contig, bases.end);
    return buffer_append(&builder->annotation->introns, &added, sizeof added, error);
}

static size_t ids_with_parent_slot(const AnnotationBuilder *builder) {
    return builder->parents.size / sizeof(int32_t);
}

bool builder_set_parent(AnnotationBuilder *builder, Text id, Text parent, Error *error) {
    NameTable *ids = &builder->annotation->ids;
    int32_t child = 0, of_parent = 0;
    if (!add_name(ids, parent, &of_parent, error) || !add_name(ids, id, &child, error)) return false;
    while (ids_with_parent_slot(builder) <= (size_t)child)
        if (!buffer_append(&builder->parents, &(int32_t){NO_NAME}, sizeof(int32_t), error)) return false;
    ((int32_t *)builder->parents.data)[child] = of_parent;
    return true;
}

static int32_t furthest_ancestor(const AnnotationBuilder *builder, int32_t id) {
    const int32_t *parents = (const int32_t *)builder->parents.data;
    for (int i = 0;
         i < MOST_ANCESTORS && (size_t)id < ids_with_parent_slot(builder) && parents[id] != NO_NAME; i++)
        id = parents[id];
    return id;
}

/* A counting sort by transcript. */
static bool group_exons(AnnotationBuilder *builder, Error *error) {
    Annotation *annotation = builder->annotation;
    const ListedExon *listed = (const ListedExon *)builder->exons.data;
    const size_t count = builder->exons.size / sizeof *listed;
    if (!buffer_reserve(&annotation->exons, count * sizeof(BaseRange), error)) return false;
    annotation->exons.size = count * sizeof(BaseRange);
    for (uint32_t i = 0, before = 0; i < transcript_count(annotation); i++) {
        Transcript *transcript = transcript_at(annotation, i);
        transcript->first_exon = before;
        before += transcript->exon_count;
        transcript->exon_count = 0;
    }
    for (size_t i = 0; i < count; i++) {
        Transcript *transcript = transcript_at(annotation, (size_t)listed[i].transcript);
        exons_of(annotation, transcript)[transcript->exon_count++] = listed[i].bases;
    }
    return true;
}

static int by_start(const void *a, const void *b) {
    return ((const BaseRange *)a)->start - ((const BaseRange *)b)->start;
}

/* Sorts the exons, and joins those that overlap or touch. Returns how many are left. */
static uint32_t order_exons(BaseRange *exons, uint32_t count) {
    uint32_t last = 0;
    qsort(exons, count, sizeof *exons, by_start);
    for (uint32_t i = 1; i < count; i++) {
        if (exons[i].start > exons[last].end) exons[++last] = exons[i];
        else exons[last].end = max32(exons[last].end, exons[i].end);
    }
    return last + 1;
}

static bool same_intron(AnnotatedIntron a, AnnotatedIntron b) {
    return a.contig == b.contig && a.bases.start == b.bases.start && a.bases.end == b.bases.end &&
           a.strand == b.strand;
}

static bool add_introns_of(Annotation *annotation, const Transcript *transcript,
                           AnnotatedIntron recent[RECENT_INTRONS], Error *error) {
    const BaseRange *exons = exons_of(annotation, transcript);
    for (uint32_t i = 1; i < transcript->exon_count; i++) {
        const AnnotatedIntron intron = {
            transcript->contig, {exons[i - 1].end, exons[i].start}, transcript->strand};
        AnnotatedIntron *slot =
            &recent[mix64((uint64_t)intron.bases.start << 32 | (uint32_t)intron.bases.end) % RECENT_INTRONS];
        if (same_intron(*slot, intron)) continue;
        *slot = intron;
        if (!buffer_append(&annotation->introns, &intron, sizeof intron, error)) return false;
    }
    return true;
}

bool builder_finish(AnnotationBuilder *builder, Error *error) {
    Annotation *annotation = builder->annotation;
    AnnotatedIntron recent[RECENT_INTRONS] = {0};
    if (!group_exons(builder, error)) return false;
    for (size_t i = 0; i < transcript_count(annotation); i++) {
        Transcript *transcript = transcript_at(annotation, i);
        transcript->exon_count = order_exons(exons_of(annotation, transcript), transcript->exon_count);
        if (transcript->gene == NO_NAME) transcript->gene = furthest_ancestor(builder, transcript->name);
        if (!add_introns_of(annotation, transcript, recent, error)) return false;
    }
    return true;
}

void builder_free(AnnotationBuilder *builder) {
    buffer_free(&builder->exons);
    buffer_free(&builder->parents);
    buffer_free(&builder->key);
    name_table_free(&builder->keys);
}
