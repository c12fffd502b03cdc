#include "cli/align_rna.h"

bool fail_without_splicing(const char *option, Error *error) {
    return fail(error, STATUS_BAD_INPUT, "%s needs -x splice, splice:hq or splice:sr", option);
}

bool check_rna_options(const Command *command, const AlignOptions *options, Error *error) {
    const bool spliced = is_spliced(options->map.preset);
    if (!spliced && options->annotation) return fail_without_splicing("--annotation", error);
    if (!spliced && options->map.max_intron > 0) return fail_without_splicing("--max-intron", error);
    for (int i = JUNCTIONS_OUTPUT; i <= TRANSCRIPTOME_OUTPUT; i++) {
        const SideOutput *side = &command->sides[i];
        if (side->path && !spliced) return fail_without_splicing(side->option, error);
        if (side->path && i != JUNCTIONS_OUTPUT && !options->annotation)
            return fail(error, STATUS_BAD_INPUT, "%s needs --annotation", side->option);
    }
    return true;
}
