#!/usr/bin/env python3
"""A chromosome with planted variants, and how many of them an alignment's cs tags give back.

planted_assembly.py make REF.fa BASES SEED TRUTH > query.fa    from the start of the first contig
planted_assembly.py judge REF.fa TRUTH < out.paf               prints matched bases, right and other variants

Variants are compared as position, deleted length and inserted bases, each moved as far left as it goes.
"""

from __future__ import annotations

import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from sequences import read_fasta

Variant = tuple[int, int, str]

MEAN_SPACING = 1000
INDEL_SHARE, LONG_INDEL_SHARE = 0.15, 0.005
LONGEST_INDEL = 10000


def leftmost(contig: str, variant: Variant) -> Variant:
    position, deleted, inserted = variant
    while position > 0 and not (deleted and inserted):
        if contig[position - 1] != (inserted[-1] if inserted else contig[position + deleted - 1]):
            break
        position -= 1
        inserted = inserted[-1:] + inserted[:-1]
    return position, deleted, inserted


def draw_variant(contig: str, position: int, rng: random.Random) -> Variant:
    kind = rng.random()
    if kind > INDEL_SHARE:
        return position, 1, rng.choice("ACGT".replace(contig[position], ""))
    length = (
        int(50 * (LONGEST_INDEL / 50) ** rng.random())
        if kind < LONG_INDEL_SHARE
        else 1 + int(rng.expovariate(0.4))
    )
    return (
        (position, length, "")
        if rng.random() < 0.5
        else (position, 0, "".join(rng.choices("ACGT", k=length)))
    )


def make(contig: str, rng: random.Random, truth: Path) -> None:
    pieces, variants, copied = [], [], 0
    position = MEAN_SPACING
    while position < len(contig) - 2 * LONGEST_INDEL:
        if contig[position] in "ACGT":
            variant = draw_variant(contig, position, rng)
            pieces += [contig[copied:position], variant[2]]
            variants.append(leftmost(contig, variant))
            position = copied = position + variant[1]
        position += 20 + int(rng.expovariate(1 / MEAN_SPACING))
    print(">planted\n" + "".join(pieces) + contig[copied:])
    truth.write_text(
        "".join(f"{position}\t{deleted}\t{inserted}\n" for position, deleted, inserted in variants)
    )


def variants_in(position: int, cs: str) -> Iterator[Variant]:
    for kind, text in re.findall(r"([:*+-])(\w+)", cs):
        if kind != ":" and "n" not in text:
            yield (
                position,
                {"*": 1, "+": 0, "-": len(text)}[kind],
                {"*": text[1:], "+": text, "-": ""}[kind].upper(),
            )
        position += int(text) if kind == ":" else {"*": 1, "+": 0, "-": len(text)}[kind]


def judge(contig: str, truth: Path) -> None:
    planted = {
        (int(p), int(d), i) for p, d, i in (line.split("\t") for line in truth.read_text().splitlines())
    }
    found: set[Variant] = set()
    matched = 0
    for fields in (line.rstrip("\n").split("\t") for line in sys.stdin if "\ttp:A:P" in line):
        matched += int(fields[9])
        cs = next(tag[5:] for tag in fields[12:] if tag.startswith("cs:Z:"))
        found.update(leftmost(contig, variant) for variant in variants_in(int(fields[7]), cs))
    print(matched, len(planted), len(found & planted), len(found - planted))


def main() -> None:
    contig = next(iter(read_fasta(Path(sys.argv[2])).values()))
    if sys.argv[1] == "make":
        make(contig[: int(sys.argv[3])], random.Random(int(sys.argv[4])), Path(sys.argv[5]))
    else:
        judge(contig, Path(sys.argv[3]))


if __name__ == "__main__":
    main()
