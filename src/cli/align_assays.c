#include "cli/align_assays.h"

#include "cli/messages.h"

enum { MOST_ASSEMBLY_MATCH = 4 }; /* keeps a chromosome's AS within 32 bits */

static bool check_assembly_options(const AlignOptions *options, Error *error) {
    const GivenScore match = options->map.scores.match;
    if (match.count > 0 && match.values[0] > MOST_ASSEMBLY_MATCH)
        return fail(error, STATUS_BAD_INPUT, "with a preset for assemblies, -A must be from 1 to %d",
                    MOST_ASSEMBLY_MATCH);
    for (int i = 0; i < options->read_set_count; i++)
        if (options->read_sets[i].mates || options->interleaved)
            return fail(error, STATUS_BAD_INPUT, "contigs have no mates; give one file of them");
    return !options->marks_duplicates ||
           fail(error, STATUS_BAD_INPUT, "contigs have no duplicates; give --sort");
}

bool check_assay_options(const AlignOptions *options, Error *error) {
    const Preset preset = options->map.preset;
    if (options->map.bisulfite &&
        (is_spliced(preset) || is_for_tiny_reads(preset) || is_for_assemblies(preset)))
        return fail(error, STATUS_BAD_INPUT,
                    "--bisulfite takes no preset for RNA, ancient DNA or assemblies");
    if (options->map.bisulfite && options->map.thresholds.identity > 0)
        return fail(error, STATUS_BAD_INPUT,
                    "--min-identity does not go with --bisulfite, as NM counts converted bases");
    if (options->circles && !takes_circles(preset))
        return fail(error, STATUS_BAD_INPUT, "--circular does not go with a splice preset");
    if (is_for_tiny_reads(preset) && options->map.scores.clip.count > 0)
        return fail(error, STATUS_BAD_INPUT, "-L does not go with ancient or mirna, which clip no read");
    return !is_for_assemblies(preset) || check_assembly_options(options, error);
}

/* By chance, one break in 60 is at a donor site. The last test keeps a few odd loci in DNA from giving the
 * warning. */
static bool look_spliced(const ReadCounts *counts) {
    enum { LEAST_SIGNS = 20, BREAKS_PER_SIGN = 12, READS_PER_SIGN = 200 };
    return counts->breaks_at_donors >= LEAST_SIGNS &&
           counts->breaks_at_donors * BREAKS_PER_SIGN >= counts->breaks &&
           counts->breaks_at_donors * READS_PER_SIGN >= counts->mapped;
}

/* A library with a good share of both kinds of reads is non-directional. */
static const char *bisulfite_option_for(const ReadCounts *counts) {
    enum { MOST_STRAYS_RATIO = 8 };
    if (MOST_STRAYS_RATIO * counts->pbat < counts->directional) return "--bisulfite";
    return MOST_STRAYS_RATIO * counts->directional < counts->pbat ? "--bisulfite=pbat"
                                                                  : "--bisulfite=non-directional";
}

/* Reads with the expected conversion fit well, so `counts` has only those with the opposite one. */
static void warn_of_other_library(Bisulfite given, const ReadCounts *counts) {
    static const double LEAST_SHARE = 0.125,
                        MOST_MIXED_SHARE = 0.625; /* a non-directional library has half */
    if (given == BISULFITE_NON_DIRECTIONAL) return;
    const bool pbat = given == BISULFITE_PBAT;
    const double share = (double)(pbat ? counts->directional : counts->pbat) / (double)counts->reads;
    if (share > LEAST_SHARE)
        notice(
            "warning: many reads show the opposite conversion, so their methylation calls are wrong; check "
            "the order of the files, or give --bisulfite=%s",
            share < MOST_MIXED_SHARE ? "non-directional"
            : pbat                   ? "directional"
                                     : "pbat");
}

static void warn_of_other_assay(const ReadCounts *counts) {
    if (2 * counts->tiny > counts->reads && 4 * counts->tiny_unmapped > counts->tiny)
        notice("warning: most reads are too short for the default preset; for %s",
               2 * counts->like_mirna > counts->tiny ? "small RNA, give -x mirna"
                                                     : "ancient or other fragmented DNA, give -x ancient");
    else if (2 * (counts->directional + counts->pbat) > counts->reads)
        notice("warning: most reads fit poorly and lack C or G, as after bisulfite or enzymatic conversion; "
               "give %s",
               bisulfite_option_for(counts));
    else if (look_spliced(counts))
        notice("warning: many alignments break at splice sites; for RNA, give -x %s",
               2 * counts->long_reads > counts->reads ? "splice" : "splice:sr");
}

void warn_of_assay(const MapOptions *options, const ReadCounts *counts) {
    enum { LEAST_READS = 20 }; /* fewer may be anything */
    if (counts->reads < LEAST_READS) return;
    if (options->bisulfite) warn_of_other_library(options->bisulfite, counts);
    else if (options->preset == PRESET_AUTO) warn_of_other_assay(counts);
    else if (options->preset == PRESET_MIRNA && 2 * (counts->tiny + counts->mapped) < counts->reads)
        notice("warning: most reads are too long for small RNA, and do not map; trim their adapters first");
}
