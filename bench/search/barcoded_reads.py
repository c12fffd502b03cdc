#!/usr/bin/env python3
"""barcoded_reads.py REFERENCE READS SEED BARCODES_OUT: prints nanopore-like reads as FASTQ.

Each is named by its barcode.
"""

from __future__ import annotations

import random
import sys
from pathlib import Path

from sequences import read_fasta, reverse_complement

BARCODES, BARCODE_LENGTH = 96, 24
LEADER_LENGTH, INSERT_LENGTH = 40, 2000
ERROR_RATE = 0.05  # a third each of substitutions, insertions and deletions


def sequenced(bases: str, chance: random.Random) -> str:
    def read_as(base: str) -> str:
        if chance.random() >= ERROR_RATE:
            return base
        return chance.choice([chance.choice("ACGT".replace(base, "")), base + chance.choice("ACGT"), ""])

    return "".join(map(read_as, bases))


def main(reference: str, reads: str, seed: str, barcodes_out: str) -> None:
    chance = random.Random(int(seed))
    genome = "".join(read_fasta(Path(reference)).values()).replace("N", "")
    barcodes = ["".join(chance.choices("ACGT", k=BARCODE_LENGTH)) for _ in range(BARCODES)]
    Path(barcodes_out).write_text("".join(f">b{i}\n{barcode}\n" for i, barcode in enumerate(barcodes)))
    for number in range(int(reads)):
        own, start = chance.randrange(BARCODES), chance.randrange(len(genome) - INSERT_LENGTH)
        leader = "".join(chance.choices("ACGT", k=LEADER_LENGTH))
        bases = sequenced(leader + barcodes[own] + genome[start : start + INSERT_LENGTH], chance)
        bases = reverse_complement(bases) if chance.random() < 0.5 else bases
        print(f"@b{own}.{number}\n{bases}\n+\n{'5' * len(bases)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
