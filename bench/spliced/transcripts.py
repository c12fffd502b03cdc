"""Transcripts, and the files that hold them. Positions count from 0, and an end is past the last base."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass


def numbers(text: str) -> list[int]:
    """Reads a list as UCSC's formats write it, with a comma after each number."""
    return [int(number) for number in text.rstrip(",").split(",")]


@dataclass
class Transcript:
    name: str  # GENE.1 has all of a gene's exons, and GENE.2 skips one
    contig: str
    strand: str
    exons: list[tuple[int, int]]  # from left to right, on either strand

    @property
    def gene(self) -> str:
        return self.name.rpartition(".")[0]

    def introns(self) -> list[tuple[int, int]]:
        return [(left[1], right[0]) for left, right in zip(self.exons, self.exons[1:])]

    def bases(self, reference: dict[str, str]) -> str:
        """Returns the exons joined, on the reference's forward strand."""
        return "".join(reference[self.contig][start:end] for start, end in self.exons)

    def to_gtf(self) -> Iterator[str]:
        names = f'gene_id "{self.gene}"; transcript_id "{self.name}";'
        whole = (self.exons[0][0], self.exons[-1][1])
        for feature, (start, end) in [("transcript", whole), *(("exon", exon) for exon in self.exons)]:
            yield f"{self.contig}\tbench\t{feature}\t{start + 1}\t{end}\t.\t{self.strand}\t.\t{names}\n"

    def to_bed(self) -> str:
        left, right = self.exons[0][0], self.exons[-1][1]
        sizes = "".join(f"{end - start}," for start, end in self.exons)
        offsets = "".join(f"{start - left}," for start, _ in self.exons)
        fields = (self.contig, left, right, self.name, 0, self.strand, left, right, 0, len(self.exons))
        return "\t".join(map(str, (*fields, sizes, offsets))) + "\n"

    @staticmethod
    def from_bed(line: str) -> Transcript:
        contig, left, _, name, _, strand, _, _, _, _, sizes, offsets = line.split()
        starts = [int(left) + offset for offset in numbers(offsets)]
        exons = [(start, start + size) for start, size in zip(starts, numbers(sizes))]
        return Transcript(name, contig, strand, exons)
