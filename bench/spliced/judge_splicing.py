#!/usr/bin/env python3
"""Judges the primary records of a SAM file against the true alignments that make_rna_reads.py wrote.

It prints one line of KEY=VALUE:
  precision, recall, F1  in percent, counting each junction of each read; both ends must be exact
  bases                  the percentage of the bases from the reference that are at their true position
  pseudogene             spliced reads that are aligned without an intron, away from their true locus
  right, false           the numbers of junctions
  unmapped               the number of reads

A verdict has the name, the mate, the true position and CIGAR, the position, CIGAR and MAPQ found, and `right`
or a list of faults: unmapped, pseudogene, elsewhere, missed:INTRON, false:INTRON, and the numbers of bases
that are misplaced:N or unaligned:N (clipped or inserted). Positions count from 1."""

from __future__ import annotations

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

UNMAPPED, REVERSE, SECOND_MATE, SECONDARY, SUPPLEMENTARY = 0x4, 0x10, 0x80, 0x100, 0x800
OPERATION = re.compile(r"(\d+)(\D)")


class Block(NamedTuple):
    """Bases that are aligned without a gap. They are counted along the record."""

    start: int
    end: int
    diagonal: int  # the position in the contig, less that in the record


class Record:
    def __init__(self, line: str) -> None:
        self.name, flag, self.contig, position, self.mapq, self.cigar, _ = line.split("\t", 6)
        self.flag, self.start = int(flag), int(position) - 1
        self.mate = 2 if self.flag & SECOND_MATE else 1
        self.strand = "-" if self.flag & REVERSE else "+"
        self.blocks: list[Block] = []
        self.introns: set[tuple[str, int, int]] = set()
        self.length, self.end = 0, self.start
        for digits, letter in OPERATION.findall("" if self.flag & UNMAPPED else self.cigar):
            length = int(digits)
            if letter in "M=X":
                self.blocks.append(Block(self.length, self.length + length, self.end - self.length))
            elif letter == "N":
                self.introns.add((self.contig, self.end + 1, self.end + length))
            self.length += length * (letter in "M=XISH")
            self.end += length * (letter in "M=XDN")

    def __str__(self) -> str:
        return (
            "*\t*" if self.flag & UNMAPPED else f"{self.contig}:{self.start + 1}{self.strand}\t{self.cigar}"
        )


def shared_bases(truth: list[Block], found: list[Block]) -> tuple[int, int]:
    """Returns how many bases both lists align, and how many of those they put at the same position."""
    both = same = i = j = 0
    while i < len(truth) and j < len(found):
        overlap = max(0, min(truth[i].end, found[j].end) - max(truth[i].start, found[j].start))
        both += overlap
        same += overlap * (truth[i].diagonal == found[j].diagonal)
        if truth[i].end < found[j].end:
            i += 1
        else:
            j += 1
    return both, same


def judge(truth: Record, found: Record, totals: Counter[str]) -> list[str]:
    """Adds one read to the totals, and returns its faults."""
    bases = sum(block.end - block.start for block in truth.blocks)
    missed, false = truth.introns - found.introns, found.introns - truth.introns
    totals["bases"] += bases
    totals["right"] += len(truth.introns) - len(missed)
    totals["missed"] += len(missed)
    totals["false"] += len(false)
    same_strand = (found.contig, found.strand) == (truth.contig, truth.strand)
    if found.flag & UNMAPPED:
        fault = "unmapped"
    elif found.contig != truth.contig or found.end <= truth.start or truth.end <= found.start:
        fault = "pseudogene" if truth.introns and not found.introns else "elsewhere"
    elif not same_strand:
        fault = "elsewhere"
    else:
        aligned, placed = shared_bases(truth.blocks, found.blocks)
        totals["placed"] += placed
        faults = [f"missed:{start}-{end}" for _, start, end in sorted(missed)]
        faults += [f"false:{start}-{end}" for _, start, end in sorted(false)]
        counts = {"misplaced": aligned - placed, "unaligned": bases - aligned}
        return faults + [f"{word}:{count}" for word, count in counts.items() if count]
    totals[fault] += 1
    return [fault]


def primary_records(lines: Iterable[str], source: str) -> dict[tuple[str, int], Record]:
    records: dict[tuple[str, int], Record] = {}
    for record in (Record(line) for line in lines if not line.startswith("@")):
        if record.flag & (SECONDARY | SUPPLEMENTARY):
            continue
        if records.setdefault((record.name, record.mate), record) is not record:
            sys.exit(f"judge_splicing.py: {source}: {record.name} has two primary records")
    return records


def summary(totals: Counter[str]) -> str:
    right, false, missed = totals["right"], totals["false"], totals["missed"]
    shares = {
        "precision": (right, right + false),
        "recall": (right, right + missed),
        "F1": (2 * right, 2 * right + false + missed),
        "bases": (totals["placed"], totals["bases"]),
    }
    fields = [f"{key}={100 * part / max(1, whole):.3f}" for key, (part, whole) in shares.items()]
    return " ".join(fields + [f"{key}={totals[key]}" for key in ("pseudogene", "right", "false", "unmapped")])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("truth", type=argparse.FileType())
    parser.add_argument("sam", type=argparse.FileType(), help="may be -")
    parser.add_argument("--verdicts", type=Path, metavar="FILE", help="gets a line for each read")
    options = parser.parse_args()
    truths, records = (primary_records(file, file.name) for file in (options.truth, options.sam))
    if records.keys() != truths.keys():
        sys.exit(f"judge_splicing.py: {options.sam.name} does not have the reads of {options.truth.name}")
    totals: Counter[str] = Counter()
    verdicts = []
    for key, truth in truths.items():
        found = records[key]
        if found.blocks and found.length != truth.length:
            sys.exit(f"judge_splicing.py: the CIGAR of {found.name} does not have the read's length")
        faults = " ".join(judge(truth, found, totals)) or "right"
        verdicts.append(f"{truth.name}\t{truth.mate}\t{truth}\t{found}\t{found.mapq}\t{faults}\n")
    if options.verdicts:
        options.verdicts.write_text("".join(verdicts))
    print(summary(totals))


if __name__ == "__main__":
    main()
