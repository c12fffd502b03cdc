/* `wfagpu align`. Its options are in align_line.c. */
#include "cli/align_line.h"

static const char PURPOSE[] =
    "Maps short or long reads to a reference. No index is needed. REF is FASTA, the prefix of a bwa\n"
    "index, or an .mmi file. READS is FASTQ, FASTA, BAM or CRAM, and MATES holds the second reads\n"
    "of pairs. Each file may be compressed, and - is standard input.\n"
    "Output formats: sam, bam, cram, paf.\n"
    "\n"
    "One-letter options are bwa mem's, except that -x and -y are minimap2's. Under the presets auto\n"
    "and sr, the scoring options are for short reads only; give another -x to score long reads.\n"
    "With {sample} in the names of the outputs, each SM of -R gets its own files.";

static const char EXAMPLES[] =
    "  wfagpu align ref.fa reads.fq > out.sam\n"
    "  wfagpu align --mark-duplicates -R '@RG\\tID:a\\tSM:s\\tPL:ILLUMINA' -o out.bam \\\n"
    "      ref.fa r1.fq.gz r2.fq.gz\n"
    "  wfagpu align -o '{sample}.bam' ref.fa -R '@RG\\tID:1\\tSM:liver' liver_[12].fq.gz \\\n"
    "      -R '@RG\\tID:2\\tSM:brain' brain_[12].fq.gz\n"
    "  wfagpu align --sort -p -o out.bam ref.fa interleaved.fq\n"
    "  wfagpu align -o out.cram ref.fa unaligned.bam\n"
    "  wfagpu align -x map-ont -o out.paf ref.fa nanopore.fq.gz\n"
    "  wfagpu align -x splice:sr --annotation genes.gtf -o rna.bam ref.fa r1.fq.gz r2.fq.gz\n"
    "  wfagpu align --bisulfite --sort -o wgbs.bam ref.fa r1.fq.gz r2.fq.gz\n"
    "  wfagpu align -5SP ref.fa hic_1.fq hic_2.fq > out.sam\n";

static const char BWAS_OTHER_LETTERS[] = "kwdrcDWmUVXuzGNQs1f";

/* After a long-read preset, -a is minimap2's way to ask for SAM. */
static bool align_files(AlignLine *line, const Usage *usage, Error *error) {
    line->options.map.all_secondaries |= line->letter_a && !is_for_long_reads((Preset)line->preset);
    if (line->letter_a && line->preset == PRESET_SHORT && line->secondaries != 0)
        line->advice = "here -a is bwa's, and writes all secondary alignments; for minimap2's -ax sr, run "
                       "`wfagpu minimap2`";
    return align_line_run(line, usage, error);
}

bool run_align(Command *command, int argc, char **argv, Error *error) {
    AlignLine line;
    align_line_start(&line, command);
    const Usage usage = {.name = "align",
                         .operands = "REF READS [MATES]",
                         .purpose = PURPOSE,
                         .examples = EXAMPLES,
                         .own = line.table,
                         .common = command->options,
                         .bwas_letters = BWAS_OTHER_LETTERS};
    const bool done = check_not_bwas_y(argc, argv, error) &&
                      parse_command_line(&usage, argc, argv, &line.files, error) &&
                      (line.files.help_shown || align_files(&line, &usage, error));
    align_line_free(&line);
    return done;
}
