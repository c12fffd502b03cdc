#!/usr/bin/env python3
"""satellites.py FAMILY_SEED PERSON_SEED: prints 88 Mbp of satellite arrays as FASTA, 3% of a human genome.

The first seed fixes the repeat units. Another second seed gives another person's arrays of the same units."""

from __future__ import annotations

import sys

import numpy as np
from numpy.typing import NDArray

Bases = NDArray[np.int64]

CHROMOSOMES = 22
ALPHA_MONOMER = 171
HSAT_UNIT = [2, 2, 0, 0, 3]  # GGAAT
UNIT_DIVERGENCE = 0.12  # between the monomers of one higher-order repeat
MOST_DUPLICATED = 29  # units at a time


def mutated(bases: Bases, rate: float, random: np.random.Generator) -> Bases:
    changes = random.random(len(bases)) < rate
    return np.where(changes, (bases + random.integers(1, 4, len(bases))) % 4, bases)


def grown_array(unit: Bases, length: int, rate: float, random: np.random.Generator) -> Bases:
    """Grows by tandem duplications, so that neighbouring units share their mutations."""
    units = [unit]
    while len(units) * len(unit) < length:
        start = int(random.integers(len(units)))
        end = start + int(random.integers(1, MOST_DUPLICATED + 1))
        units[start:start] = [mutated(each, rate, random) for each in units[start:end]]
    return np.concatenate(units)[:length]


def print_contig(name: str, bases: Bases) -> None:
    print(f">{name}\n{np.frombuffer(b'ACGT', np.uint8)[bases].tobytes().decode()}")


def main() -> None:
    family, person = (np.random.default_rng(int(seed)) for seed in sys.argv[1:3])
    monomer = family.integers(0, 4, ALPHA_MONOMER)
    for number in range(CHROMOSOMES):
        monomers = [mutated(monomer, UNIT_DIVERGENCE, family) for _ in range(family.integers(4, 17))]
        print_contig(f"alpha{number}", grown_array(np.concatenate(monomers), 3_000_000, 0.0007, person))
        hsat = mutated(np.tile(HSAT_UNIT, 400), UNIT_DIVERGENCE, family)
        print_contig(f"hsat{number}", grown_array(hsat, 1_000_000, 0.002, person))


if __name__ == "__main__":
    main()
