#include "io/annotation/gff.h"

#include <ctype.h>
#include <stdlib.h>

#include "io/annotation/columns.h"

enum { CONTIG, SOURCE, TYPE, START, END, SCORE, STRAND, PHASE, ATTRIBUTES, COLUMNS };

static const char *const EXON_TYPES[] = {"exon", "pseudogenic_exon", "noncoding_exon", NULL};

/* These are never an exon's ancestors, and are most of the other lines, so their IDs are not kept. */
static const char *const LEAF_TYPES[] = {"CDS",    "five_prime_UTR", "three_prime_UTR",
                                         "UTR",    "start_codon",    "stop_codon",
                                         "intron", "match_part",     NULL};

typedef struct {
    Text contig, attributes;
    BaseRange bases;
    int8_t strand;
} ExonLine;

static bool is_among(Text type, const char *const *types) {
    for (; *types; types++)
        if (same_text(type, text_of(*types))) return true;
    return false;
}

static size_t key_size(Text attribute) {
    size_t size = 0;
    while (size < attribute.size && attribute.data[size] != '=' && !is_blank(attribute.data[size])) size++;
    return size;
}

static bool is_gff3(Text attributes) {
    return starts_with(trimmed(text_after(attributes, key_size(attributes))), "=");
}

/* Takes the first `key value;`, `key=value;`, `key;` or `;` off the attributes. In GTF, a value in quotes may
 * hold a semicolon. */
static Text take_attribute(Text *attributes, Text *value) {
    const Text start = trimmed(*attributes), key = take_until(&(Text){start.data, key_size(start)}, ';');
    *attributes = trimmed(text_after(start, key.size));
    const bool has_equals = starts_with(*attributes, "=");
    *attributes = text_after(*attributes, has_equals);
    if (has_equals || !starts_with(*attributes, "\""))
        return *value = trimmed(take_until(attributes, ';')), key;
    const Text quoted = *attributes = text_after(*attributes, 1);
    *value = take_until(attributes, '"');
    if (value->size == quoted.size)
        *value = (Text){0}; /* the quote is not closed, as in a line that was cut */
    take_until(attributes, ';');
    return key;
}

/* The value's `data` is NULL if there is no such attribute. */
static Text attribute(Text attributes, const char *key) {
    for (Text value; attributes.size > 0;)
        if (same_text(take_attribute(&attributes, &value), text_of(key))) return value;
    return (Text){0};
}

/* The escape of a control character stays, so that the name can be written in a table or a header. */
static bool unescape(Text *name, Buffer *room, Error *error) {
    enum { ESCAPE_SIZE = 3 };
    if (name->size == 0 || !memchr(name->data, '%', name->size)) return true;
    room->size = 0;
    if (!buffer_reserve(room, name->size, error)) return false;
    for (const char *at = name->data, *end = at + name->size; at < end;) {
        const bool is_escape = end - at >= ESCAPE_SIZE && at[0] == '%' && isxdigit((unsigned char)at[1]) &&
                               isxdigit((unsigned char)at[2]);
        const char meant = (char)(is_escape ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : 0);
        room->data[room->size++] = (char)(is_control(meant) ? *at : meant);
        at += is_control(meant) ? 1 : ESCAPE_SIZE;
    }
    *name = text_in_buffer(room);
    return true;
}

static bool add_exon(AnnotationBuilder *builder, const ExonLine *exon, Text name, Text gene, Error *error) {
    const TranscriptKey key = {.name = name, .contig = exon->contig, .gene = gene, .strand = exon->strand};
    int32_t transcript = 0;
    return builder_find_transcript(builder, key, &transcript, error) &&
           builder_add_exon(builder, transcript, exon->bases, error);
}

/* RefSeq leaves transcript_id empty where an exon belongs directly to its gene. */
static bool add_gtf_exon(AnnotationBuilder *builder, const ExonLine *exon, Error *error) {
    const Text transcript = attribute(exon->attributes, "transcript_id"),
               gene = attribute(exon->attributes, "gene_id");
    if (!transcript.data || transcript.size + gene.size == 0)
        return fail(error, STATUS_BAD_INPUT, "the exon has no transcript_id");
    return add_exon(builder, exon, transcript.size > 0 ? transcript : gene, gene, error);
}

/* An exon without a parent is a transcript by itself. */
static bool add_gff3_exon(AnnotationBuilder *builder, ExonLine *exon, GffNames *names, Error *error) {
    Text parents = attribute(exon->attributes, "Parent");
    if (parents.size == 0) parents = attribute(exon->attributes, "ID");
    if (parents.size == 0) return fail(error, STATUS_BAD_INPUT, "the exon has no Parent");
    if (!unescape(&exon->contig, &names->contig, error)) return false;
    while (parents.size > 0) {
        Text parent = trimmed(take_until(&parents, ','));
        if (parent.size == 0) return fail(error, STATUS_BAD_INPUT, "one of the exon's parents has no name");
        if (!unescape(&parent, &names->parent, error) || !add_exon(builder, exon, parent, (Text){0}, error))
            return false;
    }
    return true;
}

/* gffread writes no lines for genes, and gives a transcript's gene as geneID. */
static bool note_parent(AnnotationBuilder *builder, Text attributes, GffNames *names, Error *error) {
    Text id = attribute(attributes, "ID"), parents = attribute(attributes, "Parent");
    if (parents.size == 0) parents = attribute(attributes, "geneID");
    Text parent = trimmed(take_until(&parents, ','));
    return id.size == 0 || parent.size == 0 ||
           (unescape(&id, &names->id, error) && unescape(&parent, &names->parent, error) &&
            builder_set_parent(builder, id, parent, error));
}

static bool read_exon(AnnotationBuilder *builder, const Text *columns, BaseRange from_one, GffNames *names,
                      Error *error) {
    ExonLine exon = {columns[CONTIG], columns[ATTRIBUTES], {from_one.start - 1, from_one.end}, 0};
    if (from_one.start == 0)
        return fail(error, STATUS_BAD_INPUT, "the exon starts at 0, but bases count from 1");
    if (from_one.start > from_one.end)
        return fail(error, STATUS_BAD_INPUT, "the exon starts at %d, after its end at %d", from_one.start,
                    from_one.end);
    return parse_strand(columns[STRAND], &exon.strand, error) &&
           (is_gff3(exon.attributes) ? add_gff3_exon(builder, &exon, names, error)
                                     : add_gtf_exon(builder, &exon, error));
}

bool read_gff_line(AnnotationBuilder *builder, Text line, GffNames *names, Error *error) {
    Text columns[COLUMNS];
    BaseRange from_one;
    const int count = split_columns(line, columns, COLUMNS);
    if (count < ATTRIBUTES)
        return fail(error, STATUS_BAD_INPUT, "GTF and GFF3 have %d columns, but this line has %d", COLUMNS,
                    count);
    if (!parse_position(columns[START], "the start", &from_one.start, error) ||
        !parse_position(columns[END], "the end", &from_one.end, error))
        return false;
    if (is_among(columns[TYPE], EXON_TYPES)) return read_exon(builder, columns, from_one, names, error);
    return !is_gff3(columns[ATTRIBUTES]) || is_among(columns[TYPE], LEAF_TYPES) ||
           note_parent(builder, columns[ATTRIBUTES], names, error);
}

void gff_names_free(GffNames *names) {
    buffer_free(&names->contig);
    buffer_free(&names->id);
    buffer_free(&names->parent);
}
