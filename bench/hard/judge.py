#!/usr/bin/env python3
"""judge.py REFERENCE TRUTH SAM: judges a mapper's records for one row of the part `hard`.

It prints a line for each judged read: its name, the verdict (right, tie or wrong), the MAPQ, and a reason.
A tie is a read put on an exact copy of its origin. Only positions, CIGARs and bases count, never a mapper's
own tags, and secondary records are ignored."""

from __future__ import annotations

import re
import sys
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sequences import read_fasta, reverse_complement
from truth import Segment, Truth, Window

UNMAPPED, REVERSE, SECOND_MATE, SECONDARY, SUPPLEMENTARY = 0x4, 0x10, 0x80, 0x100, 0x800
PROBE_SLACK = 10  # errors shift a base by a few positions; the shortest unit of a long array is larger
LONGEST_FRAGMENT = 640  # four standard deviations above the mean
GAP_SLACK = 3  # errors beside a gap merge with it
BASES_PER_GAP_SLACK = 30  # errors inside an insertion change its length
ERRORS_PER_EXTRA_EDIT = 5  # affine penalties can prefer more edits than were made, where errors are dense


class Operation(NamedTuple):
    read_start: int  # along the record, so from the read's end if it is reversed
    reference_start: int
    length: int
    letter: str


class Record:
    def __init__(self, line: str) -> None:
        self.name, flag, self.contig, position, mapq, cigar, _, _, _, self.bases = line.split("\t")[:10]
        self.flag, self.start, self.mapq = int(flag), int(position) - 1, int(mapq)
        self.reverse = bool(self.flag & REVERSE)
        self.operations = []
        self.read_length, self.end = 0, self.start
        for digits, letter in re.findall(r"(\d+)(\D)", cigar.replace("=", "M").replace("X", "M")):
            self.operations.append(Operation(self.read_length, self.end, int(digits), letter))
            self.read_length += int(digits) * (letter in "MISH")
            self.end += int(digits) * (letter in "MDN")
        self.blocks = [operation for operation in self.operations if operation.letter == "M"]
        self.block_starts = [block.read_start for block in self.blocks]

    def position_of(self, base: int) -> int | None:
        """Returns where a base of the read as sequenced is aligned, if it is."""
        base = self.read_length - 1 - base if self.reverse else base
        block = self.blocks[max(0, bisect_right(self.block_starts, base) - 1)]
        offset = base - block.read_start
        return block.reference_start + offset if 0 <= offset < block.length else None

    def probes(self, segment: Segment) -> list[bool]:
        """Says, for each probe that this record aligns, whether it is at its origin."""
        same_strand = (self.contig, self.reverse) == (segment.contig, segment.reverse)
        positions = ((self.position_of(base), origin) for base, origin in segment.probes)
        return [same_strand and abs(at - origin) <= PROBE_SLACK for at, origin in positions if at is not None]

    def places(self, segment: Segment) -> bool:
        return 2 * sum(self.probes(segment)) >= len(segment.probes)

    def __str__(self) -> str:
        return f"{self.contig}:{self.start + 1}-{self.end}{'-' if self.reverse else '+'}"


class Verdict(NamedTuple):
    word: str
    mapq: int
    reason: str = ""


@dataclass
class Judge:
    reference: dict[str, str]
    truths: dict[tuple[str, int], Truth]
    records: dict[tuple[str, int], list[Record]]  # the mapped ones, with the primary first

    def on_a_copy(self, record: Record, segment: Segment) -> bool:
        """Is the record where the reference repeats the segment's origin letter for letter?"""
        origin = self.reference[segment.contig][segment.start : segment.end]
        flipped = record.reverse != segment.reverse
        for base, position in segment.probes:
            if (at := record.position_of(base)) is not None:
                start = at - (segment.end - 1 - position if flipped else position - segment.start)
                near = slice(max(0, start - PROBE_SLACK), max(0, start + len(origin) + PROBE_SLACK))
                if (reverse_complement(origin) if flipped else origin) in self.reference[record.contig][near]:
                    return True
        return False

    def is_tie(self, truth: Truth, primary: Record) -> bool:
        """A pair is a tie only if both mates are on copies, and face each other as a fragment's ends do."""
        if not all(self.on_a_copy(primary, segment) for segment in truth.segments):
            return False
        other = (truth.name, 1 - truth.mate)
        if other not in self.truths:
            return True
        if not self.records[other]:
            return False
        mate = self.records[other][0]
        forward, reverse = (mate, primary) if primary.reverse else (primary, mate)
        return (
            mate.contig == primary.contig
            and mate.reverse != primary.reverse
            and 0 < reverse.end - forward.start <= LONGEST_FRAGMENT
            and self.on_a_copy(mate, self.truths[other].segments[0])
        )

    def differences(self, record: Record, window: Window) -> tuple[int, list[int]]:
        """Returns the mismatched or clipped bases in the window, and its gaps. N matches anything."""
        start, end = window.start, window.end
        if record.reverse:
            start, end = record.read_length - end, record.read_length - start
        hard_clipped = record.operations[0].length if record.operations[0].letter == "H" else 0
        contig, mismatches, gaps = self.reference[record.contig], 0, []
        for read_start, reference_start, length, letter in record.operations:
            inside = range(max(start, read_start), min(end, read_start + length))
            if letter == "M":
                for at in inside:
                    bases = record.bases[at - hard_clipped] + contig[reference_start + at - read_start]
                    mismatches += bases[0] != bases[1] and "N" not in bases
            elif letter in "SH":
                mismatches += len(inside)
            elif letter == "I" and inside:
                gaps.append(length)
            elif letter == "D" and start <= read_start <= end:
                gaps.append(-length)
        return mismatches, gaps

    def locus(self, truth: Truth, records: list[Record]) -> Iterator[Verdict]:
        """Most of what the primary record aligns is at its origin."""
        primary = records[0]
        probes = [right for segment in truth.segments for right in primary.probes(segment)]
        if 2 * sum(probes) > len(probes):
            yield Verdict("right", primary.mapq)
        else:
            yield Verdict("tie" if self.is_tie(truth, primary) else "wrong", primary.mapq, f"at {primary}")

    def alignment(self, truth: Truth, records: list[Record]) -> Iterator[Verdict]:
        """The primary record has both flanks, and between them only the planted gap and the read's errors."""
        primary, window = records[0], truth.window
        assert window
        if not all(any(primary.probes(flank)) for flank in truth.segments):
            yield Verdict("wrong", primary.mapq, f"at {primary}, which lacks a flank")
            return
        mismatches, gaps = self.differences(primary, window)
        _, gap = min((abs(each - window.gap), each) for each in gaps) if window.gap and gaps else (0, 0)
        others = mismatches + sum(abs(each) for each in gaps) - abs(gap)
        right = (
            abs(gap - window.gap) <= min(window.errors, GAP_SLACK + abs(window.gap) // BASES_PER_GAP_SLACK)
            and others <= window.errors + window.errors // ERRORS_PER_EXTRA_EDIT
        )
        reason = f"gap {gap} for {window.gap}; {others} other differences for {window.errors} errors"
        yield Verdict("right" if right else "wrong", primary.mapq, reason)

    def segments(self, truth: Truth, records: list[Record]) -> Iterator[Verdict]:
        """Each segment is at its origin in some record, whether the read is split or not."""
        lost = [each for each in truth.segments if not any(record.places(each) for record in records)]
        reason = " ".join(f"lacks {each.contig}:{each.start + 1}-{each.end}" for each in lost)
        yield Verdict("wrong" if lost else "right", records[0].mapq, reason)

    def pieces(self, truth: Truth, records: list[Record]) -> Iterator[Verdict]:
        """Each segment counts as a read, and is judged by the records that align its middle."""
        for segment in truth.segments:
            middle = [base for base, _ in segment.probes[len(segment.probes) // 2 :][:2]]
            over = [each for each in records if any(each.position_of(base) is not None for base in middle)]
            piece = f"piece {segment.contig}:{segment.start + 1}-{segment.end}"
            if not over:
                yield Verdict("wrong", 0, f"{piece} is unmapped")
            elif placing := [record for record in over if record.places(segment)]:
                yield Verdict("right", placing[0].mapq, piece)
            else:
                record = max(over, key=lambda record: record.mapq)
                word = "tie" if self.on_a_copy(record, segment) else "wrong"
                yield Verdict(word, record.mapq, f"{piece} is at {record}")

    def absent(self, _truth: Truth, records: list[Record]) -> Iterator[Verdict]:
        """The reference lacks the read's origin."""
        yield Verdict("wrong", records[0].mapq, f"at {records[0]}")

    def verdicts(self, truth: Truth) -> Iterator[Verdict]:
        records = self.records[truth.name, truth.mate]
        if truth.rule == "unjudged":
            return
        if records or truth.rule == "pieces":
            yield from RULES[truth.rule](self, truth, records)
        else:
            yield Verdict("right" if truth.rule == "absent" else "wrong", 0, "unmapped")


RULES = {
    rule.__name__: rule for rule in (Judge.locus, Judge.alignment, Judge.segments, Judge.pieces, Judge.absent)
}


def read_sam(path: Path) -> dict[tuple[str, int], list[Record]]:
    """Returns each read's mapped records, with the primary first."""
    records = defaultdict(list)
    with path.open() as lines:
        for record in (Record(line) for line in lines if not line.startswith("@")):
            if not record.flag & SECONDARY:
                records[record.name, int(bool(record.flag & SECOND_MATE))].append(record)
    for (name, _), group in records.items():
        if sum(not record.flag & SUPPLEMENTARY for record in group) != 1:
            sys.exit(f"judge.py: {path}: {name} does not have exactly one primary record")
        group.sort(key=lambda record: record.flag & SUPPLEMENTARY)
    return {key: [record for record in group if not record.flag & UNMAPPED] for key, group in records.items()}


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    reference, truth_file, sam = map(Path, sys.argv[1:])
    truths = {
        (each.name, each.mate): each for each in map(Truth.from_json, truth_file.read_text().splitlines())
    }
    records = read_sam(sam)
    if records.keys() != truths.keys():
        sys.exit(f"judge.py: {sam} does not have the reads of {truth_file}")
    judge = Judge(read_fasta(reference), truths, records)
    for (name, mate), truth in truths.items():
        suffix = f"/{mate + 1}" if (name, 1 - mate) in truths else ""
        for verdict in judge.verdicts(truth):
            print(name + suffix, *verdict, sep="\t")


if __name__ == "__main__":
    main()
