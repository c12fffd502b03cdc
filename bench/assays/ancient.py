#!/usr/bin/env python3
"""Ancient DNA reads, named by their origin.

ancient.py make REF.fa COUNT SEED > reads.fq    reads of 25 to 60 bases from a double-stranded library
ancient.py judge < out.sam                      for each band of lengths: reads, right, wrong at MAPQ 25
"""

from __future__ import annotations

import random
import sys
from collections import Counter
from pathlib import Path

from sequences import read_fasta, reverse_complement

BANDS = [(25, 29), (30, 34), (35, 44), (45, 60)]
TERMINAL_DAMAGE, DAMAGE_DECAY, INNER_DAMAGE = 0.3, 0.6, 0.01  # the chances that a C is read as T
SUBSTITUTION_RATE, INDEL_RATE = 0.005, 0.0002  # errors and variants together
SLACK = 5  # bases by which a right alignment may be off


def deaminated(bases: str, rng: random.Random) -> str:
    """C to T from the 5' end on."""
    return "".join(
        "T" if base == "C" and rng.random() < INNER_DAMAGE + TERMINAL_DAMAGE * DAMAGE_DECAY**i else base
        for i, base in enumerate(bases)
    )


def miscopied(base: str, rng: random.Random) -> str:
    draw = rng.random()
    if draw < INDEL_RATE:
        return rng.choice(["", base + rng.choice("ACGT")])
    return rng.choice("ACGT".replace(base, "")) if draw < INDEL_RATE + SUBSTITUTION_RATE else base


def make(reference: Path, count: int, rng: random.Random) -> None:
    name, contig = next(iter(read_fasta(reference).items()))
    while count > 0:
        length, strand = rng.randint(BANDS[0][0], BANDS[-1][1]), rng.choice("+-")
        start = rng.randrange(len(contig) - length)
        bases = "".join(miscopied(base, rng) for base in contig[start : start + length])
        if (
            not set(contig[start : start + length]) <= set("ACGT")
            or not BANDS[0][0] <= len(bases) <= BANDS[-1][1]
        ):
            continue
        bases = deaminated(reverse_complement(deaminated(bases, rng)), rng)
        count -= 1
        print(f"@r{count}!{name}!{start}!{strand}")
        print(bases if strand == "-" else reverse_complement(bases), "+", "I" * len(bases), sep="\n")


def judge() -> None:
    counts: Counter[tuple[tuple[int, int], str]] = Counter()
    for fields in (line.split("\t") for line in sys.stdin if line[0] != "@"):
        flag, (_, contig, start, strand) = int(fields[1]), fields[0].split("!")
        if flag & 0x900:
            continue
        band = next(band for band in BANDS if len(fields[9]) <= band[1])
        right = (
            fields[2] == contig
            and abs(int(fields[3]) - 1 - int(start)) <= SLACK
            and strand == "+-"[flag >> 4 & 1]
        )
        counts[band, "reads"] += 1
        counts[band, "right"] += right
        counts[band, "wrong"] += not right and not flag & 4 and int(fields[4]) >= 25
    for band in BANDS:
        print(*band, *(counts[band, what] for what in ("reads", "right", "wrong")))


if __name__ == "__main__":
    if sys.argv[1] == "make":
        make(Path(sys.argv[2]), int(sys.argv[3]), random.Random(int(sys.argv[4])))
    else:
        judge()
