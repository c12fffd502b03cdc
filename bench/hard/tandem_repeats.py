"""Finds tandem repeats in real sequence."""

from __future__ import annotations

import re
from typing import NamedTuple

WORD = 12  # long enough that a word seldom recurs by chance within the longest unit
UNITS = range(10, 201)
ARRAY_LENGTHS = range(200, 2001)  # a read of a few kb spans these
LEAST_COPIES = 6
LEAST_RECURRING = 0.25  # the share of an array's words that recur one unit later; 11% divergence gives this


class Repeat(NamedTuple):
    contig: str
    start: int
    end: int
    unit: int


def microsatellites(contig: str, bases: str, start: int, end: int) -> list[Repeat]:
    """Perfect repeats of 2 to 6 bases, short enough for a read of 150 to span."""
    matches = re.compile(r"([ACGT]{2,6}?)\1{5,}").finditer(bases, start, end)
    return [
        Repeat(contig, match.start(), match.end(), len(match[1]))
        for match in matches
        if 20 <= len(match[0]) <= 50 and len(set(match[1])) > 1
    ]


def minisatellites(contig: str, bases: str, start: int, end: int) -> list[Repeat]:
    """Arrays, perfect or not, in which many words recur at one distance. No two overlap."""
    last_seen: dict[str, int] = {}
    runs: dict[int, list[list[int]]] = {unit: [] for unit in UNITS}
    for at in range(start, end):
        word = bases[at : at + WORD]
        unit = at - last_seen.get(word, at)
        last_seen[word] = at
        if unit in runs:
            if not runs[unit] or at - runs[unit][-1][-1] > 2 * unit + 50:
                runs[unit].append([])
            runs[unit][-1].append(at)
    candidates = [(len(run), run[0] - unit, run[-1] + WORD, unit) for unit in UNITS for run in runs[unit]]
    found: list[Repeat] = []
    for words, first, last, unit in sorted(candidates, reverse=True):
        length = last - first
        if length not in ARRAY_LENGTHS or length < LEAST_COPIES * unit or words < LEAST_RECURRING * length:
            continue
        if all(last <= other.start or other.end <= first for other in found):
            found.append(Repeat(contig, first, last, unit))
    return found
