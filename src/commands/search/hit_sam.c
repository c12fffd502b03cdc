#include "commands/search/hit_sam.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/sam/names.h"
#include "io/sam/sam_header.h"
#include "io/sam/sam_tags.h"
#include "kernels/core/bases.h"
#include "kernels/core/cigar.h"

bool hit_sam_open(HitSam *sam, const SearchOptions *options, const PatternFile *patterns, Error *error) {
    *sam = (HitSam){.options = options,
                    .header = sam_header_start(error),
                    .has_primary = calloc(entry_count(patterns), sizeof(bool))};
    if (!sam->header || !sam->has_primary) return fail_out_of_memory(error);
    if (!sam_header_set_sorted(sam->header, error)) return false;
    for (size_t i = 0; i < entry_count(patterns); i++) {
        const PatternEntry *entry = entry_at(patterns, i);
        const Text name = {patterns->text.data + entry->first - entry->name_size, entry->name_size};
        if (name.size > 0 && !check_read_name(name, error)) return fail_in_pattern(patterns, i, error);
    }
    sam->spool = sam_spool_open(options->temp_dir,
                                (SamFileOptions){options->showing == SHOW_BAM ? SAM_BAM : SAM_TEXT,
                                                 options->level, options->threads, NULL},
                                error);
    return sam->spool != NULL;
}

void hit_sam_close(HitSam *sam) {
    sam_spool_close(sam->spool);
    sam_hdr_destroy(sam->header);

    buffer_free(&sam->bases);
    buffer_free(&sam->cigar);
    buffer_free(&sam->open.name);
    free(sam->has_primary);
}

static bool close_contig(HitSam *sam, Error *error) {
    return sam->contigs == 0 ||
           sam_header_add_contig(sam->header, sam->open.name.data, (int64_t)sam->open.length, error);
}

static bool is_open(const HitSam *sam, const SearchBatch *batch, size_t part) {
    return sam->contigs > 0 && sam->open.file == batch->file && sam->open.number == batch->number + part;
}

static bool fail_in_contig(const HitSam *sam, Error *error) {
    return fail_in(error, "%s: record %" PRIu64, source_name(sam->options->files[sam->open.file]),
                   sam->open.number);
}

static bool lengthen_contig(HitSam *sam, const SearchBatch *batch, size_t part, Error *error) {
    sam->open.length = (part == 0 ? batch->position : 0) + part_end(&batch->sequences, part) -
                       part_at(&batch->sequences, part)->first;
    return sam->open.length <= INT32_MAX ||
           fail(error, STATUS_BAD_INPUT, "it is longer than SAM allows; BED has no limit") ||
           fail_in_contig(sam, error);
}

static bool open_contig(HitSam *sam, const SearchBatch *batch, size_t part, Error *error) {
    const Text name = part_name(&batch->sequences, part);
    if (!close_contig(sam, error)) return false;
    sam->contigs++;
    sam->open.file = batch->file;
    sam->open.number = batch->number + part;
    if (!buffer_set_string(&sam->open.name, name, error)) return false;
    if (!check_contig_name(name, error)) return fail_in_contig(sam, error);
    warn_of_contig_name(name, sam->options->notify, &sam->warned_of_names);
    if (sam_hdr_name2tid(sam->header, sam->open.name.data) < 0)
        return lengthen_contig(sam, batch, part, error);
    set_error(error, STATUS_BAD_INPUT,
              "another record with a hit is also named '%s', which SAM does not allow", sam->open.name.data);
    return fail_in_contig(sam, error);
}

/* Prepares SEQ: the pattern and its PAM, as they lie on the forward strand. */
static bool prepare_bases(HitSam *sam, const PatternSet *set, const wfagpu_hit *hit, Error *error) {
    const size_t length = length_with_pam(set, hit->pattern);
    const Range pattern = pattern_region(set->tables.facts.params, 0, (uint32_t)length),
                pam = pam_region(set->tables.facts.params, 0, (uint32_t)length);
    sam->bases.size = 0;
    if (!buffer_reserve(&sam->bases, length, error)) return false;
    for (size_t i = 0; i < length; i++) {
        const uint8_t letter = (uint8_t)(i >= pattern.first && i < pattern.end
                                             ? set->patterns[hit->pattern].letters[i - pattern.first]
                                             : sam->options->matching.pam[i - pam.first]);
        const uint32_t code = set->tables.facts.codes[letter] & CODE_BASES;
        if (hit->strand == '+') sam->bases.data[i] = (char)letter_of(code);
        else sam->bases.data[length - 1 - i] = (char)letter_of((uint32_t)(reverse_bits(code) >> 60));
    }
    sam->bases.size = length;
    return true;
}

/* Prepares the CIGAR, with M for = and X, and counts NM. A hit without a CIGAR has no gap. */
static bool prepare_cigar(HitSam *sam, const wfagpu_hit *hit, Cigar *cigar, int32_t *differences,
                          Error *error) {
    if (!buffer_reserve(&sam->cigar, (hit->cigar_length + 1) * sizeof(uint32_t), error)) return false;
    *cigar = (Cigar){{(uint32_t *)sam->cigar.data, hit->cigar_length + 1}, 0};
    *differences = hit->cigar_length > 0 ? 0 : hit->mismatches;
    if (hit->cigar_length == 0) cigar_append(cigar, CIGAR_MATCH, (int32_t)(hit->end - hit->start));
    for (size_t i = 0; i < hit->cigar_length; i++) {
        const uint32_t op = hit->cigar[i];
        cigar_append(cigar, is_gap(op) ? op_kind(op) : CIGAR_MATCH, op_length(op));
        *differences += op_kind(op) == CIGAR_EQUAL ? 0 : op_length(op);
    }
    return true;
}

/* A pattern's first hit is its primary record. A pattern whose label is too long for a QNAME is named after
 * its line number. */
static bool add_hit(HitSam *sam, const PatternSet *set, const wfagpu_hit *hit, Error *error) {
    char line[32];
    Text name = pattern_label(set, hit->pattern);
    if (name.size > MAX_READ_NAME)
        name = (Text){line, (size_t)snprintf(line, sizeof line, "line_%" PRIu64,
                                             entry_at(set->file, hit->pattern)->line)};
    Cigar cigar;
    int32_t differences = 0;
    const int flag =
        (hit->strand == '-' ? BAM_FREVERSE : 0) | (sam->has_primary[hit->pattern] ? BAM_FSECONDARY : 0);
    sam->has_primary[hit->pattern] = true;
    if (!prepare_bases(sam, set, hit, error) || !prepare_cigar(sam, hit, &cigar, &differences, error))
        return false;
    char tag[LONGEST_NUMBER_TAG];
    const SamRecord record = {.name = name,
                              .flags = (uint16_t)flag,
                              .contig = sam->contigs - 1,
                              .position = (int32_t)hit->start,
                              .cigar = cigar.ops.items,
                              .cigar_ops = (size_t)cigar.count,
                              .letters = text_in_buffer(&sam->bases),
                              .tags = {tag, (size_t)(put_number_tag(tag, "NM", differences) - tag)}};
    return sam_spool_add(sam->spool, &record, error);
}

bool hit_sam_hold(Buffer *output, const LocatedHit *located, Error *error) {
    return buffer_append(output, located, sizeof *located, error) &&
           buffer_append(output, located->hit.cigar, located->hit.cigar_length * sizeof(uint32_t), error);
}

static LocatedHit take_held_hit(Text *held) {
    LocatedHit located;
    memcpy(&located, held->data, sizeof located);
    located.hit.cigar = (const uint32_t *)(held->data + sizeof located);
    *held = text_after(*held, sizeof located + located.hit.cigar_length * sizeof(uint32_t));
    return located;
}

bool hit_sam_add(HitSam *sam, const SearchBatch *batch, Error *error) {
    if (part_count(&batch->sequences) > 0 && is_open(sam, batch, 0) && !lengthen_contig(sam, batch, 0, error))
        return false;
    for (Text held = text_in_buffer(&batch->output); held.size > 0;) {
        const LocatedHit located = take_held_hit(&held);
        if ((!is_open(sam, batch, located.part) && !open_contig(sam, batch, located.part, error)) ||
            !add_hit(sam, batch->patterns, &located.hit, error))
            return false;
    }
    return true;
}

bool hit_sam_write(HitSam *sam, Output *output, Error *error) {
    const SearchOptions *options = sam->options;
    return close_contig(sam, error) &&
           sam_header_add_program(sam->header, options->argc, options->argv, error) &&
           sam_spool_write(sam->spool, sam->header, output, error);
}
