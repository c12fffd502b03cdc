#!/usr/bin/env python3
"""Pairs of 2 x 100 from a panel with UMIs. A name has the molecule's number first, and its UMI as read last.

panel.py REF.fa MOLECULES PER_LOCUS UMI SEED > interleaved.fq    UMI is a length such as 12, or two: 6+6
panel.py REF.fa COUNT distinct UMI SEED > interleaved.fq         one locus; no copies, errors or equal UMIs

The molecules of a locus have the same ends and strand, as an amplicon's do, so only UMIs tell them apart.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Iterator
from pathlib import Path

from sequences import read_fasta, reverse_complement

READ_LENGTH = 100
SHORTEST_FRAGMENT, LONGEST_FRAGMENT = 150, 350
MEAN_COPIES = 4  # of a geometric distribution, so a quarter of the molecules are read once
SEQUENCING_ERRORS = 0.002  # for each base, in the UMI too
PCR_ERRORS = 0.0002  # for each base of a UMI and each copying; later copies inherit them


def with_errors(bases: str, rate: float, rng: random.Random) -> str:
    position = int(rng.expovariate(rate))
    while position < len(bases):
        wrong = rng.choice("ACGT".replace(bases[position], ""))
        bases = bases[:position] + wrong + bases[position + 1 :]
        position += 1 + int(rng.expovariate(rate))
    return bases


def draw_fragment(contig: str, rng: random.Random) -> str:
    while True:
        start = rng.randrange(len(contig) - LONGEST_FRAGMENT)
        bases = contig[start : start + rng.randint(SHORTEST_FRAGMENT, LONGEST_FRAGMENT)]
        if set(bases) <= set("ACGT"):
            return rng.choice([bases, reverse_complement(bases)])


def amplified(umi: str, rng: random.Random) -> list[str]:
    copies = [umi]
    while rng.random() > 1 / MEAN_COPIES:
        copies.append(with_errors(rng.choice(copies), PCR_ERRORS, rng))
    return copies


def mates_of(fragment: str) -> list[str]:
    return [fragment[:READ_LENGTH], reverse_complement(fragment[-READ_LENGTH:])]


def panel(
    contig: str, molecules: int, per_locus: int, umi_length: int, rng: random.Random
) -> Iterator[tuple[int, str, list[str]]]:
    """Yields the molecule, the UMI and the mates of each pair."""
    for first in range(0, molecules, per_locus):
        mates = mates_of(draw_fragment(contig, rng))
        for molecule in range(first, min(first + per_locus, molecules)):
            for copy in amplified("".join(rng.choices("ACGT", k=umi_length)), rng):
                umi, *reads = (with_errors(bases, SEQUENCING_ERRORS, rng) for bases in [copy, *mates])
                yield molecule, umi, reads


def crowded_locus(
    contig: str, count: int, umi_length: int, rng: random.Random
) -> Iterator[tuple[int, str, list[str]]]:
    mates = mates_of(draw_fragment(contig, rng))
    for molecule, code in enumerate(rng.sample(range(4**umi_length), count)):
        yield molecule, "".join("ACGT"[code >> 2 * i & 3] for i in range(umi_length)), mates


def main(reference: str, molecules: str, per_locus: str, umi_lengths: str, seed: str) -> None:
    rng = random.Random(int(seed))
    contig = next(iter(read_fasta(Path(reference)).values()))
    lengths = [int(length) for length in umi_lengths.split("+")]
    if per_locus == "distinct":
        pairs = list(crowded_locus(contig, int(molecules), sum(lengths), rng))
    else:
        pairs = list(panel(contig, int(molecules), int(per_locus), sum(lengths), rng))
    rng.shuffle(pairs)
    for number, (molecule, umi, mates) in enumerate(pairs):
        spelled = f"{umi[: lengths[0]]}+{umi[lengths[0] :]}".rstrip("+")
        for bases in mates:
            print(f"@m{molecule}.{number}:{spelled}", bases, "+", "F" * len(bases), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
