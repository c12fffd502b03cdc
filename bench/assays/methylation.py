#!/usr/bin/env python3
"""methylation.py LEVELS.fa START < out.sam: how well XM's calls agree with the simulated levels.

LEVELS.fa is mason_methylation's, for the part of a contig from START on. Prints the number of cytosines with
enough calls, and Pearson's correlation between their levels and their shares of methylated calls.
"""

from __future__ import annotations

import re
import statistics
import sys
from collections import Counter
from pathlib import Path

LEAST_CALLS = 100
LEVEL_STEPS = 80


def level_of(letter: str) -> float:
    """mason's letters count from '!', and leave out '>'."""
    return (ord(letter) - ord("!") - (letter > ">")) / LEVEL_STEPS


def read_levels(path: Path) -> dict[str, str]:
    """The levels of the top and the bottom strand, by the XG of their reads."""
    entries = [entry.partition("\n") for entry in path.read_text()[1:].split("\n>")]
    return {"CT" if title.endswith("TOP") else "GA": lines.replace("\n", "") for title, _, lines in entries}


def calls_in(fields: list[str], calls: str) -> list[tuple[int, bool]]:
    """Each call's position from 0, and whether it says methylated."""
    found: list[tuple[int, bool]] = []
    position, at = int(fields[3]) - 1, 0
    for digits, kind in re.findall(r"(\d+)(\D)", fields[5]):
        length = int(digits)
        if kind == "M":
            found += [(position + i, c.isupper()) for i, c in enumerate(calls[at : at + length]) if c != "."]
        at += length * (kind in "MIS")
        position += length * (kind in "MD")
    return found


def main() -> None:
    levels, start = read_levels(Path(sys.argv[1])), int(sys.argv[2])
    depth: Counter[tuple[str, int]] = Counter()
    methylated: Counter[tuple[str, int]] = Counter()
    for fields in (line.rstrip("\n").split("\t") for line in sys.stdin if line[0] != "@"):
        if int(fields[1]) & 0x904 or int(fields[4]) < 10:
            continue
        tags = {tag[:2]: tag[5:] for tag in fields[11:]}
        for position, is_methylated in calls_in(fields, tags["XM"]):
            depth[tags["XG"], position - start] += 1
            methylated[tags["XG"], position - start] += is_methylated
    sites = [
        site for site, calls in depth.items() if calls >= LEAST_CALLS and 0 <= site[1] < len(levels["CT"])
    ]
    truth = [level_of(levels[strand][position]) for strand, position in sites]
    print(len(sites), f"{statistics.correlation(truth, [methylated[s] / depth[s] for s in sites]):.4f}")


if __name__ == "__main__":
    main()
