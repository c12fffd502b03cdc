#include "commands/align/header.h"

#include <inttypes.h>
#include <stdlib.h>

#include "io/sam/header_lines.h"
#include "io/sam/sam_header.h"

static bool add_line(sam_hdr_t *header, Text line, Error *error) {
    return sam_hdr_add_lines(header, line.data, line.size) == 0 || fail_out_of_memory(error);
}

/* Of several lines with one ID, the first stays. If the user gave them, they must agree. */
static bool add_line_once(sam_hdr_t *header, Text line, bool is_users, Buffer *name, kstring_t *earlier,
                          Error *error) {
    const Text id = header_field(line, "ID");
    const char *type = starts_with(line, "@RG") ? "RG" : "PG";
    if (starts_with(line, "@CO")) return add_line(header, line, error);
    if (!buffer_set_string(name, id, error)) return false;
    const int found = sam_hdr_find_line_id(header, type, "ID", name->data, earlier);
    if (found < 0) return found == -1 ? add_line(header, line, error) : fail_out_of_memory(error);
    return !is_users || same_text(line, (Text){earlier->s, earlier->l}) ||
           fail(error, STATUS_BAD_INPUT, "two @%s lines have the ID '%s', but differ", type, name->data);
}

static bool add_lines_of_type(sam_hdr_t *header, const Buffer *lines, size_t users_size, const char *type,
                              Error *error) {
    Buffer name = {0};
    kstring_t earlier = KS_INITIALIZE;
    bool added = true;
    for (Text rest = text_in_buffer(lines); added && rest.size > 0;) {
        const Text line = take_until(&rest, '\n');
        added = !starts_with(line, type) ||
                add_line_once(header, line, line.data < lines->data + users_size, &name, &earlier, error);
    }
    buffer_free(&name);
    ks_free(&earlier);
    return added;
}

/* Checked here, since htslib gives one answer for a bad line and a lack of memory. A contig with no bases is
 * left out, as it is from the reference. */
static bool add_given_contig(sam_hdr_t *header, Text line, Buffer *name, Error *error) {
    enum { MOST_DIGITS = 10 };
    const Text given = header_field(line, "SN"), length = header_field(line, "LN");
    if (same_text(length, text_of("0"))) return true;
    if (!buffer_set_string(name, given, error)) return false;
    if (strspn(length.data, "0123456789") != length.size || length.size > MOST_DIGITS)
        return fail(error, STATUS_BAD_INPUT, "-H: the LN of '%s' is no length", name->data);
    if (sam_hdr_name2tid(header, name->data) >= 0)
        return fail(error, STATUS_BAD_INPUT, "-H: two @SQ lines have '%s' as SN or AN", name->data);
    return add_line(header, line, error);
}

static bool add_given_contigs(sam_hdr_t *header, Text lines, Error *error) {
    Buffer name = {0};
    bool added = true;
    while (added && lines.size > 0) {
        const Text line = take_until(&lines, '\n');
        added = !starts_with(line, "@SQ") || add_given_contig(header, line, &name, error);
    }
    buffer_free(&name);
    return added;
}

static bool find_given_contig(sam_hdr_t *header, const char *name, ContigLabel *contig, Error *error) {
    const int number = contig->number = sam_hdr_name2tid(header, name);
    if (number < -1) return fail_out_of_memory(error);
    if (number < 0 || strcmp(sam_hdr_tid2name(header, number), name) != 0)
        return fail(error, STATUS_BAD_INPUT, "-H: its @SQ lines lack the reference's '%s'", name);
    return sam_hdr_tid2len(header, number) == contig->length ||
           fail(error, STATUS_BAD_INPUT, "-H: '%s' has %" PRId64 " bases there, but %d in the reference",
                name, (int64_t)sam_hdr_tid2len(header, number), contig->length);
}

bool header_start(AlignHeader *header, const ReferenceFile *reference, const AlignOptions *options,
                  Error *error) {
    const Genome *genome = &reference->genome;
    if (reference->names.size > UINT32_MAX)
        return fail(error, STATUS_BAD_INPUT, "the contigs' names take over 4 GiB");
    header->contig_count = contig_count(genome);
    header->contig_names = text_in_buffer(&reference->names);
    header->contigs = calloc(contig_count(genome), sizeof *header->contigs);
    if (!header->contigs) return fail_out_of_memory(error);
    header->lines = sam_header_start(error);
    if (!header->lines || (options->style.sorted && !sam_header_set_sorted(header->lines, error)) ||
        !add_given_contigs(header->lines, options->header_lines, error))
        return false;
    const int given = sam_hdr_nref(header->lines);
    const char *name = reference->names.data;
    for (size_t i = 0; i < contig_count(genome); i++, name += strlen(name) + 1) {
        ContigLabel *contig = &header->contigs[i];
        *contig = (ContigLabel){{(uint32_t)(name - reference->names.data), (uint32_t)strlen(name)},
                                (int32_t)i,
                                (int32_t)(contig_interval(genome, i).end - contig_interval(genome, i).start)};
        if (!(given > 0 ? find_given_contig(header->lines, name, contig, error)
                        : sam_header_add_contig(header->lines, name, contig->length, error)))
            return false;
    }
    return (size_t)given <= contig_count(genome) ||
           fail(error, STATUS_BAD_INPUT, "-H: it has %d @SQ lines, but the reference has %zu contigs", given,
                contig_count(genome));
}

/* -R replaces the read groups of a BAM or CRAM input. */
static bool gather_lines(Buffer *lines, const Reads *reads, const AlignOptions *options, Error *error) {
    if (!buffer_append(lines, options->header_lines.data, options->header_lines.size, error)) return false;
    for (int file = 0; file < reads->files; file++) {
        const Text header = reads->bam_headers[file];
        if ((options->read_sets[0].read_group.size == 0 &&
             !header_lines_inherit(lines, header, "@RG", error)) ||
            !header_lines_inherit(lines, header, "@PG", error) ||
            !header_lines_inherit(lines, header, "@CO", error))
            return fail_in(error, "%s", reads->names[file]);
    }
    return true;
}

bool header_complete(const AlignHeader *header, const Reads *reads, const AlignOptions *options,
                     Error *error) {
    Buffer lines = {0};
    const bool completed =
        gather_lines(&lines, reads, options, error) &&
        add_lines_of_type(header->lines, &lines, options->header_lines.size, "@RG", error) &&
        add_lines_of_type(header->lines, &lines, options->header_lines.size, "@PG", error) &&
        sam_header_add_program(header->lines, options->argc, options->argv, error) &&
        add_lines_of_type(header->lines, &lines, options->header_lines.size, "@CO", error);
    buffer_free(&lines);
    return completed;
}

void header_free(AlignHeader *header) {
    sam_hdr_destroy(header->lines);
    free(header->contigs);
}
