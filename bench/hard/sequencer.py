"""Turns pieces of a reference into reads with errors, and writes down their truth."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from random import Random

from sequences import reverse_complement
from truth import Segment, Truth, Window

READ_LENGTH = 150
PROBES = 20  # in a segment: enough to say where most of it was aligned

Region = tuple[str, int, int]  # a contig, a start and an end


@dataclass(frozen=True)
class Platform:
    error_rate: float
    indel_share: float
    quality: str


# The mean rates of make-reads.c.
PLATFORMS = {
    "pairs": Platform(error_rate=0.005, indel_share=0.02, quality="8"),
    "single": Platform(error_rate=0.005, indel_share=0.02, quality="8"),
    "hifi": Platform(error_rate=0.003, indel_share=0.8, quality=":"),
    "ont": Platform(error_rate=0.04, indel_share=0.6, quality="/"),
}


@dataclass(frozen=True)
class Piece:
    """A part of a molecule. One that has no contig may be aligned anywhere, or not at all."""

    bases: str
    contig: str = ""
    start: int = 0
    reverse: bool = False
    in_window: bool = False

    def flipped(self) -> Piece:
        return replace(self, bases=reverse_complement(self.bases), reverse=not self.reverse)


@dataclass
class Sequencer:
    random: Random
    platform: Platform
    reference: dict[str, str] = field(default_factory=dict)
    fastq: list[list[str]] = field(default_factory=lambda: [[], []])  # the records of each mate
    truths: list[Truth] = field(default_factory=list)

    def random_bases(self, length: int) -> str:
        return "".join(self.random.choices("ACGT", k=length))

    def other_base(self, base: str) -> str:
        return self.random.choice("ACGT".replace(base, ""))

    def sites(self, length: int, rate: float) -> list[int]:
        """Draws positions, each with about that chance."""
        found = []
        at = int(self.random.expovariate(rate))
        while at < length:
            found.append(at)
            at += 1 + int(self.random.expovariate(rate))
        return found

    def diverged(self, bases: str, rate: float) -> str:
        letters = list(bases)
        for at in self.sites(len(bases), rate):
            letters[at] = self.other_base(letters[at])
        return "".join(letters)

    def piece(self, contig: str, start: int, end: int) -> Piece:
        return Piece(self.reference[contig][start:end], contig, start)

    def draw_piece(self, length: int, regions: list[Region] | None = None) -> Piece:
        """Draws a piece without N from the regions, or by default from the whole reference."""
        regions = regions or [(contig, 0, len(bases)) for contig, bases in self.reference.items()]
        while True:
            contig, first, last = self.random.choices(regions, [end - start for _, start, end in regions])[0]
            start = self.random.randint(first, last - length)
            piece = self.piece(contig, start, start + length)
            if "N" not in piece.bases:
                return piece

    def fragment_length(self) -> int:
        return max(READ_LENGTH, round(self.random.gauss(400, 60)))

    def with_errors(self, bases: str) -> tuple[list[str], int]:
        """Returns what is read for each base, which is 0 to 2 letters, and the number of errors."""
        letters = list(bases)
        sites = [at for at in self.sites(len(bases), self.platform.error_rate) if bases[at] != "N"]
        for at in sites:
            if self.random.random() < self.platform.indel_share:
                letters[at] = self.random.choice(["", bases[at] + self.random_bases(1)])
            else:
                letters[at] = self.other_base(bases[at])
        return letters, len(sites)

    def sequence(self, truth: Truth, pieces: list[Piece], gap: int) -> None:
        read = ""
        for piece in pieces:
            letters, errors = self.with_errors(piece.bases)
            if piece.contig:
                truth.segments.append(segment_of(piece, letters, len(read)))
            if piece.in_window and not truth.window:
                truth.window = Window(start=len(read), end=0, errors=0, gap=gap)
            read += "".join(letters)
            if piece.in_window and truth.window:
                truth.window.end = len(read)
                truth.window.errors += errors
        self.fastq[truth.mate].append(f"@{truth.name}\n{read}\n+\n{self.platform.quality * len(read)}\n")
        self.truths.append(truth)

    def add(self, note: str, rule: str, pieces: list[Piece], gap: int = 0, mate: Piece | None = None) -> None:
        """Adds a read of the pieces, from either strand. With a mate, the read keeps its strand.

        The mate is given on the forward strand. It is judged only if the read has no planted change."""
        name = f"r{len(self.fastq[0])}_{note}"
        flip = self.random.random() < 0.5
        if mate:
            self.sequence(Truth(name, int(flip), rule), pieces, gap)
            mate_rule = "unjudged" if rule == "alignment" else rule
            self.sequence(Truth(name, int(not flip), mate_rule), [mate.flipped()], 0)
        else:
            pieces = [piece.flipped() for piece in reversed(pieces)] if flip else pieces
            self.sequence(Truth(name, 0, rule), pieces, gap)


def segment_of(piece: Piece, letters: list[str], read_start: int) -> Segment:
    length = len(letters)
    step = max(1, length // PROBES)
    probes = []
    for block in range(0, length, step):
        if letters[block]:
            probes.append((read_start, piece.start + (length - 1 - block if piece.reverse else block)))
        read_start += len("".join(letters[block : block + step]))
    return Segment(piece.contig, piece.start, piece.start + length, piece.reverse, probes)
