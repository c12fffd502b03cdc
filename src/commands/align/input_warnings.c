#include "commands/align/input_warnings.h"

#include <stdio.h>

#include "io/sam/sam_tags.h"

/* Read as Phred+33, the qualities of Phred+64 run from 31 to 73, or from 26 in Solexa's scale. Short reads
 * have none as high as 60, and HiFi reads that have none as low as 26 have many of 93. */
enum { LOWEST_SHIFTED = 26, SURELY_SHIFTED = 60, HIGHEST_SHIFTED = 74 };

enum { SHORTEST_LIKELY_UMI = 5 }; /* a shorter ending may be anything */

enum { SAMPLED_RECORDS = 2000 }; /* enough to meet a low quality, and too few to cost time */

static void find_undeclared_group(const ReadBatch *reads, const ReadGroups *groups, InputWarnings *found) {
    for (size_t i = 0; reads->tags.size > 0 && i < reads->count && !found->undeclared_group; i++) {
        const Text tags = tags_of(reads, &reads->reads[i]), id = text_of_tag(tags, "RG");
        found->undeclared_group = id.size > 0 ? !find_read_group(groups, id) : has_tag(tags, "RG");
        if (found->undeclared_group && id.size > 0)
            snprintf(found->undeclared_id, sizeof found->undeclared_id, "%.*s", printed_size(id), id.data);
    }
}

InputWarnings find_input_warnings(const ReadBatch *reads, const ReadRange *range, const ReadGroups *groups) {
    InputWarnings found = {0};
    for (size_t i = 0; !reads->keeps_comments && i < reads->count; i++) {
        found.dropped_methylation |= reads->reads[i].mentions_methylation;
        found.umis |= reads->reads[i].mentions_umi;
    }
    for (size_t i = 0; range->first_record < SAMPLED_RECORDS && i < reads->count && i < SAMPLED_RECORDS;
         i++) {
        const ParsedRead *read = &reads->reads[i];
        found.unshifted_qualities |=
            read->lowest_quality < LOWEST_SHIFTED || read->highest_quality > HIGHEST_SHIFTED;
        found.shifted_qualities |= read->highest_quality >= SURELY_SHIFTED;
        found.umis |= has_tag(tags_of(reads, read), "RX");
        found.umis_in_names |= read->umi_bases >= SHORTEST_LIKELY_UMI;
    }
    find_undeclared_group(reads, groups, &found);
    return found;
}

void give_input_warnings(InputWarnings *so_far, InputWarnings batch, const AlignOptions *options) {
    Notify *notify = options->notify;
    if (batch.dropped_methylation && !so_far->dropped_methylation)
        notify("warning: the reads' comments have methylation tags (MM), which are dropped; -C keeps them");
    if (batch.undeclared_group && !so_far->undeclared_group && !options->style.paf)
        notify("warning: the reads have RG tags, but the header has no @RG line for '%s'; give each group's "
               "line with -H",
               batch.undeclared_id);
    if ((batch.umis || batch.umis_in_names) && !so_far->umis && options->marks_duplicates &&
        options->style.umi == UMI_NONE)
        notify("warning: the reads have UMIs (%s), so --mark-duplicates alone marks distinct molecules too; "
               "give --umi %s",
               batch.umis ? "RX" : "in their names", batch.umis ? "RX" : "name");
    so_far->umis |= batch.umis || batch.umis_in_names;
    so_far->dropped_methylation |= batch.dropped_methylation;
    so_far->undeclared_group |= batch.undeclared_group;
    so_far->shifted_qualities |= batch.shifted_qualities;
    so_far->unshifted_qualities |= batch.unshifted_qualities;
}

void warn_of_shifted_qualities(InputWarnings *found, Notify *notify) {
    if (found->shifted_qualities && !found->unshifted_qualities)
        notify("warning: the qualities look like Phred+64, and were copied as they are; `seqkit convert` "
               "makes them Phred+33");
    found->shifted_qualities = found->unshifted_qualities = false;
}

void warn_of_mixed_samples(const ReadGroups *groups, Notify *notify) {
    const Text first = groups->mixed[0].sample, second = groups->mixed[1].sample;
    if (first.size > 0)
        notify("warning: the samples '%.*s' and '%.*s' have %s, so duplicates are marked across them; give "
               "each sample an LB of its own",
               printed_size(first), first.data, printed_size(second), second.data,
               groups->mixed[0].library > 0 ? "the same LB" : "no LB");
}
