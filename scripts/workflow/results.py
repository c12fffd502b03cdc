"""Names the files of a sample, and the options that make wfagpu write them."""

from dataclasses import dataclass
from pathlib import Path

from sample_sheet import Lane

# Each of these is what follows "SAMPLE." in a file's name.
INDEXES = ("bam.bai", "bam.csi")  # the reference decides which
METRICS = ("flagstat", "idxstats", "insert_size_metrics", "mosdepth.summary.txt", "mosdepth.global.dist.txt")
DUPLICATE_METRICS = "duplicate_metrics"
GENE_COUNTS = "ReadsPerGene.out.tab"
RNA_FILES = {
    "--junctions": "SJ.out.tab",
    "--gene-counts": GENE_COUNTS,
    "--transcriptome": "toTranscriptome.out.bam",
}
UNMAPPED = ("unmapped.fq.gz",)
UNMAPPED_MATES = ("unmapped_1.fq.gz", "unmapped_2.fq.gz")

FOR_MULTIQC = (*METRICS, DUPLICATE_METRICS, GENE_COUNTS)
# Snakemake deletes the files that its rule declares, and the sample's script deletes the others.
DECLARED = ("bam", "stats.json", "log")
UNDECLARED = (*INDEXES, *METRICS, DUPLICATE_METRICS, *RNA_FILES.values(), *UNMAPPED, *UNMAPPED_MATES)


def result(sample: str, end: str) -> Path:
    """Returns the file's path from the folder of results."""
    return Path(sample, f"{sample}.{end}")


@dataclass(frozen=True)
class Outputs:
    """What every sample of a run gets, besides a sorted BAM file and its metrics."""

    marks: bool
    rna_options: list[str]  # keys of RNA_FILES
    unmapped: bool

    def further(self, lanes: list[Lane]) -> dict[str, tuple[str, ...]]:
        """Returns the options that name a sample's optional files, each with the ends of those names."""
        files: dict[str, tuple[str, ...]] = {option: (RNA_FILES[option],) for option in self.rna_options}
        if self.unmapped:
            files["--unmapped"] = UNMAPPED_MATES if all(len(lane.files) == 2 for lane in lanes) else UNMAPPED
        return files

    def options(self, lanes: list[Lane]) -> list[str]:
        sample = lanes[0].sample
        options = ["--mark-duplicates" if self.marks else "--sort", "--metrics", f"{sample}/{sample}"]
        for option, ends in self.further(lanes).items():
            options += [option, ",".join(str(result(sample, end)) for end in ends)]
        return options

    def ends(self, lanes: list[Lane]) -> list[str]:
        """Returns the ends of the names of the files that come with the BAM file and its index."""
        further = [end for ends in self.further(lanes).values() for end in ends]
        return ["stats.json", *METRICS, *([DUPLICATE_METRICS] if self.marks else []), *further]
