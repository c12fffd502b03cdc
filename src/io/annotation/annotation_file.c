#include "io/annotation/annotation_file.h"

#include <inttypes.h>

#include "io/annotation/gff.h"
#include "io/annotation/lines.h"

typedef struct {
    Lines lines;
    AnnotationBuilder builder;
    ShortBedLines short_lines;
    enum { FORMAT_UNKNOWN, FORMAT_GFF, FORMAT_BED } format; /* is that of the first feature */
    GffNames names;
} Reader;

/* Blank lines, comments, and a genome browser's settings. */
static bool has_no_feature(Text line) {
    return line.size == 0 || line.data[0] == '#' || starts_with(line, "track ") ||
           starts_with(line, "browser ") || same_text(line, text_of("track"));
}

/* GFF3 may end with the contigs' sequences. */
static bool starts_sequences(const Reader *reader, Text line) {
    return starts_with(line, "##FASTA") || (reader->format == FORMAT_GFF && starts_with(line, ">"));
}

static bool learn_format(Reader *reader, Text line, Error *error) {
    if (line.data[0] == '>' || line.data[0] == '@' || line.data[0] == '<')
        return fail_on_format(error, "GTF, GFF3 or BED", line.data[0]);
    reader->format = looks_like_bed(line) ? FORMAT_BED : FORMAT_GFF;
    return true;
}

static bool read_feature(Reader *reader, Text line, Error *error) {
    reader->builder.line = reader->lines.number;
    if (reader->format == FORMAT_UNKNOWN && !learn_format(reader, line, error)) return false;
    return (reader->format == FORMAT_BED ? read_bed_line(&reader->builder, line, reader->short_lines, error)
                                         : read_gff_line(&reader->builder, line, &reader->names, error)) ||
           fail_in(error, "line %" PRIu64, reader->lines.number);
}

static bool read_features(Reader *reader, Error *error) {
    for (Text line; lines_take(&reader->lines, &line, error);) {
        if (!line.data || starts_sequences(reader, line)) return true;
        line = trimmed(line);
        if (!has_no_feature(line) && !read_feature(reader, line, error)) return false;
    }
    return false;
}

bool annotation_read(Annotation *annotation, Source *source, ShortBedLines short_lines, Error *error) {
    *annotation = (Annotation){0};
    Reader reader = {.lines.source = source, .builder.annotation = annotation, .short_lines = short_lines};
    const bool read = read_features(&reader, error) && builder_finish(&reader.builder, error);
    lines_free(&reader.lines);
    builder_free(&reader.builder);
    gff_names_free(&reader.names);
    return read && (name_count(&annotation->contigs) > 0 || fail(error, STATUS_BAD_INPUT, "it has no exons"));
}
