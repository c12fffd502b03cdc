#!/usr/bin/env python3
"""trimmed_pairs.py REF.fa PAIRS SEED > interleaved.fq

Pairs of up to 2 x 150 from short fragments, as a trimmer leaves them. Most mates overlap; some start at the
same base, lie one within the other, or share an indel. Those are the hard cases of depth and insert size.
"""

from __future__ import annotations

import random
import sys
from pathlib import Path

from sequences import read_fasta, reverse_complement

READ_LENGTH, SHORTEST_FRAGMENT = 150, 50
FRAGMENT_MEAN, FRAGMENT_SD = 180, 60
INDEL_SHARE, LONGEST_INDEL = 0.1, 8  # the share of fragments that have one
TRIMMED_SHARE, MOST_TRIMMED = 0.3, 10  # the share of read ends that lose bases


def draw_fragment(contig: str, rng: random.Random) -> str:
    length = max(SHORTEST_FRAGMENT, round(rng.gauss(FRAGMENT_MEAN, FRAGMENT_SD)))
    start = rng.randrange(len(contig) - length)
    bases = contig[start : start + length]
    if rng.random() < INDEL_SHARE:
        at, size = rng.randrange(length), rng.randint(1, LONGEST_INDEL)
        inserted = "".join(rng.choices("ACGT", k=size))
        bases = bases[:at] + rng.choice([inserted + bases[at:], bases[at + size :]])
    return bases


def trimmed(read: str, rng: random.Random) -> str:
    head, tail = (rng.randint(1, MOST_TRIMMED) * (rng.random() < TRIMMED_SHARE) for _ in range(2))
    return read[head : len(read) - tail]


def main(reference: str, pairs: str, seed: str) -> None:
    rng = random.Random(int(seed))
    contig = next(iter(read_fasta(Path(reference)).values()))
    for number in range(int(pairs)):
        fragment = draw_fragment(contig, rng)
        for strand in rng.sample([fragment, reverse_complement(fragment)], 2):
            bases = trimmed(strand[:READ_LENGTH], rng)
            print(f"@r{number}", bases, "+", "F" * len(bases), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
