#include "commands/align/circles.h"

#include <stdlib.h>

static bool mark_in_header(sam_hdr_t *header, const char *name, Error *error) {
    const int number = sam_hdr_name2tid(header, name);
    if (number == -1)
        return fail(error, STATUS_BAD_INPUT, "--circular: the reference has no contig '%s'", name);
    return (number >= 0 && sam_hdr_update_line(header, "SQ", "SN", sam_hdr_tid2name(header, number), "TP",
                                               "circular", NULL) == 0) ||
           fail_out_of_memory(error);
}

/* A list that is one contig's name as it stands is not cut at its commas. */
static bool mark_listed(sam_hdr_t *header, const char *list, Error *error) {
    if (sam_hdr_name2tid(header, list) >= 0 || !strchr(list, ',')) return mark_in_header(header, list, error);
    Buffer name = {0};
    bool marked = true;
    for (Text rest = text_of(list); marked && rest.size > 0;)
        marked = buffer_set_string(&name, take_until(&rest, ','), error) &&
                 mark_in_header(header, name.data, error);
    buffer_free(&name);
    return marked;
}

bool close_circles(const AlignOptions *options, const AlignHeader *header, Genome *genome, Error *error) {
    if (!takes_circles(options->map.preset) || (!options->circles && options->header_lines.size == 0))
        return true;
    if (options->circles && !mark_listed(header->lines, options->circles, error)) return false;
    bool *circular = calloc(header->contig_count, sizeof *circular);
    if (!circular) return fail_out_of_memory(error);
    kstring_t topology = KS_INITIALIZE;
    for (size_t i = 0; i < header->contig_count; i++)
        circular[i] =
            sam_hdr_find_tag_pos(header->lines, "SQ", header->contigs[i].number, "TP", &topology) == 0 &&
            strcmp(topology.s, "circular") == 0;
    const bool closed = genome_close_circles(genome, circular, error);
    ks_free(&topology);
    free(circular);
    return closed;
}
