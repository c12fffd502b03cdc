#!/usr/bin/env python3
"""make_rna_reads.py REFERENCE BED ROW READS SEED PREFIX: simulates reads of the transcripts in a BED12 file.

ROW is pairsLENGTH-ERROR or cdna-ERROR, with the error rate in percent. READS counts both mates. It writes
PREFIX_1.fq, PREFIX_2.fq for pairs, and PREFIX.truth, which has each read's true alignment as a SAM record
without bases. A read's name ends in its transcript's."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby
from pathlib import Path
from random import Random
from typing import NamedTuple

from sequences import read_fasta, reverse_complement
from transcripts import Transcript

PAIRED, REVERSE, FIRST_MATE, SECOND_MATE = 0x1, 0x10, 0x40, 0x80
EXPRESSION_SIGMA = 1.5  # of the logarithm: a tenth of the genes make about 60% of the molecules
SKIPPING_EXPRESSION = 0.4  # of a transcript that skips an exon, against the gene's other one
FRAGMENT_MEAN, FRAGMENT_SIGMA = 250, 60
SHORTEST_MOLECULE = 200  # libraries are selected for size
TRUNCATED_SHARE = 0.5  # of cDNA: reverse transcription stops before the 5' end
TAIL_LENGTHS = (15, 60)  # what priming with oligo-dT leaves of a poly-A tail
SHORT_ERRORS = {"X": 0.9, "I": 0.05, "D": 0.05}
LONG_ERRORS = {"X": 0.4, "I": 0.25, "D": 0.35}
GAP_GROWTH = 0.25  # the chance that an indel is longer by one more base

Cigar = list[tuple[int, str]]


class Molecule(NamedTuple):
    transcript: Transcript
    bases: str  # on the reference's forward strand


class Read(NamedTuple):
    transcript: Transcript
    bases: str
    reverse: bool
    position: int
    cigar: Cigar


def merged(cigar: Cigar) -> Cigar:
    runs = groupby((operation for operation in cigar if operation[0] > 0), key=lambda operation: operation[1])
    return [(sum(length for length, _ in run), letter) for letter, run in runs]


def with_introns(transcript: Transcript, offset: int, cigar: Cigar) -> tuple[int, Cigar]:
    """Turns an alignment to the joined exons, from `offset` on, into a position and CIGAR on the contig."""
    exons = iter(transcript.exons)
    start, end = next(exons)
    while offset >= end - start:
        offset -= end - start
        start, end = next(exons)
    position = at = start + offset
    spliced: Cigar = []
    for length, letter in cigar:
        while letter in "MD" and at + length > end:
            start, next_end = next(exons)
            spliced += [(end - at, letter), (start - end, "N")]
            length -= end - at
            at, end = start, next_end
        spliced.append((length, letter))
        at += length * (letter in "MD")
    return position, merged(spliced)


@dataclass
class Sequencer:
    random: Random
    error_rate: float  # a substitution or a whole indel counts once
    errors: dict[str, float]

    def copy(self, template: str, most: int) -> tuple[str, Cigar]:
        """Copies the template with errors, up to `most` bases. No indel is at either end of the copy."""
        random, bases, at = self.random, "", 0
        cigar: Cigar = []
        while room := min(len(template) - at, most - len(bases)):
            exact = min(room, int(random.expovariate(-math.log1p(-self.error_rate))))
            bases += template[at : at + exact]
            cigar.append((exact, "M"))
            at += exact
            if exact == room:
                break
            (letter,) = random.choices(list(self.errors), list(self.errors.values()))
            length = 1 + int(random.expovariate(-math.log(GAP_GROWTH)))
            if letter == "X" or not bases or length >= room - exact:
                length, letter = 1, "M"
                bases += random.choice("ACGT".replace(template[at], ""))
            elif letter == "I":
                bases += "".join(random.choices("ACGT", k=length))
            cigar.append((length, letter))
            at += length * (letter != "I")
        return bases, cigar

    def read(self, molecule: Molecule, start: int, end: int, reverse: bool, most: int) -> Read:
        """Reads up to `most` bases from one end of a part of the molecule."""
        template = molecule.bases[start:end]
        bases, cigar = self.copy(reverse_complement(template) if reverse else template, most)
        if reverse:
            cigar.reverse()
            start = end - sum(length for length, letter in cigar if letter != "I")
        return Read(molecule.transcript, bases, reverse, *with_introns(molecule.transcript, start, cigar))

    def pair(self, molecule: Molecule, length: int) -> list[Read]:
        """The library is unstranded. After a deletion, a mate may read a little past its fragment."""
        size = len(molecule.bases)
        while True:
            fragment = round(self.random.gauss(FRAGMENT_MEAN, FRAGMENT_SIGMA))
            if not length <= fragment <= size:
                continue
            start = self.random.randint(0, size - fragment)
            end = start + fragment
            mates = [
                self.read(molecule, start, start + 2 * length, False, length),
                self.read(molecule, max(0, end - 2 * length), end, True, length),
            ]
            if all(len(mate.bases) == length for mate in mates):
                return self.random.sample(mates, 2)

    def cdna(self, molecule: Molecule) -> list[Read]:
        """The read is of either strand. Its poly-A tail is clipped in the truth."""
        random, size = self.random, len(molecule.bases)
        kept = random.randint(SHORTEST_MOLECULE, size) if random.random() < TRUNCATED_SHARE else size
        plus, reverse = molecule.transcript.strand == "+", random.random() < 0.5
        start = size - kept if plus else 0
        read = self.read(molecule, start, start + kept, reverse, sys.maxsize)
        tail, _ = self.copy("A" * random.randint(*TAIL_LENGTHS), sys.maxsize)
        bases = read.bases + tail if plus != reverse else reverse_complement(tail) + read.bases
        clip = (len(tail), "S")
        return [read._replace(bases=bases, cigar=[*read.cigar, clip] if plus else [clip, *read.cigar])]


def expression(transcript: Transcript, seed: str) -> float:
    """Returns the relative number of molecules, which is the same in every row."""
    level = Random(f"{seed} {transcript.gene}").lognormvariate(0, EXPRESSION_SIGMA)
    return level if transcript.name.endswith(".1") else level * SKIPPING_EXPRESSION


def simulate(molecules: list[Molecule], row: str, count: int, seed: str) -> Iterator[list[Read]]:
    """Yields the reads of each fragment."""
    match = re.fullmatch(r"(?:pairs(\d+)|cdna)-(\d+(?:\.\d+)?)", row)
    if not match or int(match[1] or 0) > SHORTEST_MOLECULE or not 0 < float(match[2]) < 100:
        sys.exit(f"make_rna_reads.py: there is no row {row}")
    length, random = int(match[1] or 0), Random(f"{seed} {row}")
    sequencer = Sequencer(random, float(match[2]) / 100, SHORT_ERRORS if length else LONG_ERRORS)
    # A molecule gives one long read, but fragments in proportion to its length.
    weights = (expression(each.transcript, seed) * (len(each.bases) if length else 1) for each in molecules)
    cumulative = list(accumulate(weights))
    for _ in range(count // 2 if length else count):
        (molecule,) = random.choices(molecules, cum_weights=cumulative)
        yield sequencer.pair(molecule, length) if length else sequencer.cdna(molecule)


def true_record(name: str, flag: int, read: Read) -> str:
    cigar = "".join(f"{length}{letter}" for length, letter in read.cigar)
    fields = (name, flag | REVERSE * read.reverse, read.transcript.contig, read.position + 1, 255, cigar)
    return "\t".join(map(str, fields)) + f"\t*\t0\t0\t*\t*\tXS:A:{read.transcript.strand}\n"


def main() -> None:
    if len(sys.argv) != 7:
        sys.exit(__doc__)
    fasta, bed, row, count, seed, prefix = sys.argv[1:]
    reference = read_fasta(Path(fasta))
    transcripts = map(Transcript.from_bed, Path(bed).read_text().splitlines())
    molecules = [Molecule(each, each.bases(reference)) for each in transcripts]
    molecules = [each for each in molecules if len(each.bases) >= SHORTEST_MOLECULE]
    files: dict[str, list[str]] = {}
    for number, reads in enumerate(simulate(molecules, row, int(count), seed)):
        name = f"r{number}:{reads[0].transcript.name}"
        flags = (PAIRED | FIRST_MATE, PAIRED | SECOND_MATE) if len(reads) == 2 else (0,)
        for mate, (flag, read) in enumerate(zip(flags, reads), 1):
            fastq = f"@{name}\n{read.bases}\n+\n{'I' * len(read.bases)}\n"
            files.setdefault(f"_{mate}.fq", []).append(fastq)
            files.setdefault(".truth", []).append(true_record(name, flag, read))
    for suffix, lines in files.items():
        Path(prefix + suffix).write_text("".join(lines))


if __name__ == "__main__":
    main()
