#include "cli/align_outputs.h"

#include <stdio.h>

_Static_assert((int)ALIGN_SIDE_OUTPUTS <= (int)MOST_SIDE_OUTPUTS, "a command has too few side outputs");

static bool fail_on_length(const char *option, Error *error) {
    return fail(error, STATUS_BAD_INPUT, "%s: the name is too long", option);
}

static bool name_unmapped(SideOutput sides[2], OutputNames *names, Error *error) {
    const char *given = names->unmapped, *comma = strchr(given, ',');
    if (comma && (comma == given || !comma[1] || strchr(comma + 1, ',')))
        return fail(error, STATUS_BAD_INPUT, "--unmapped takes one file, or two with a comma between them");
    sides[0] = (SideOutput){.option = "--unmapped", .path = names->first_unmapped, .is_fastq = true};
    sides[1] = (SideOutput){.option = "--unmapped", .path = comma ? comma + 1 : NULL, .is_fastq = true};
    return snprintf(names->first_unmapped, PATH_MAX, "%.*s", (int)strcspn(given, ","), given) < PATH_MAX ||
           fail_on_length("--unmapped", error);
}

static bool is_written(MetricsFile file, const AlignOptions *options) {
    if (file == METRICS_DEPTH_SUMMARY || file == METRICS_DEPTH_DISTRIBUTION) return options->style.sorted;
    return file != METRICS_DUPLICATES || options->marks_duplicates;
}

static bool name_metrics(SideOutput *sides, OutputNames *names, const AlignOptions *options, Error *error) {
    if (!basename(names->metrics)[0])
        return fail(error, STATUS_BAD_INPUT,
                    "--metrics takes the start of the files' names, such as %ssample", names->metrics);
    for (MetricsFile file = 0; file < METRICS_FILES; file++) {
        if (!is_written(file, options)) continue;
        sides[file] = (SideOutput){.option = "--metrics", .path = names->of_metrics[file]};
        if (snprintf(names->of_metrics[file], PATH_MAX, "%s%s", names->metrics, metrics_ending(file)) >=
            PATH_MAX)
            return fail_on_length("--metrics", error);
    }
    return true;
}

bool name_side_outputs(Command *command, OutputNames *names, const AlignOptions *options, Error *error) {
    command->sides[JUNCTIONS_OUTPUT].option = "--junctions";
    command->sides[GENE_COUNTS_OUTPUT].option = "--gene-counts";
    command->sides[TRANSCRIPTOME_OUTPUT].option = "--transcriptome";
    return (!names->unmapped || name_unmapped(&command->sides[FIRST_UNMAPPED_OUTPUT], names, error)) &&
           (!names->metrics || name_metrics(&command->sides[FIRST_METRICS_OUTPUT], names, options, error));
}

void take_side_outputs(const Command *command, AlignOptions *options) {
    const SideOutput *sides = command->sides, *unmapped = &sides[FIRST_UNMAPPED_OUTPUT],
                     *metrics = &sides[FIRST_METRICS_OUTPUT];
    options->rna = (RnaOutputs){.junctions = sides[JUNCTIONS_OUTPUT].output,
                                .gene_counts = sides[GENE_COUNTS_OUTPUT].output,
                                .transcriptome = sides[TRANSCRIPTOME_OUTPUT].output};
    for (int i = 0; i < 2 && unmapped[i].path; i++)
        options->unmapped[i] = (UnmappedFile){unmapped[i].output, compression_for(unmapped[i].path)};
    for (int file = 0; file < METRICS_FILES; file++) options->metrics.files[file] = metrics[file].output;
    if (!metrics->path) return;
    const char *name = basename(metrics->path);
    options->metrics.sample = (Text){name, strlen(name) - strlen(metrics_ending(METRICS_FLAGSTAT))};
}
