#!/usr/bin/env python3
"""mason_names.py TRUTH.sam < reads.fq: gives mason's paired reads the names that score-sam reads."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path


def span_of(fields: list[str]) -> str:
    start = int(fields[3]) - 1
    return f"{start}!{start + sum(int(n) for n in re.findall('([0-9]+)[MD=X]', fields[5]))}"


def true_names(path: Path) -> Iterator[str]:
    with path.open() as lines:
        records = (line.split("\t") for line in lines if line[0] != "@")
        for number, (first, second) in enumerate(zip(records, records, strict=True)):
            strand = "-" if int(first[1]) & 16 else "+"
            yield f"@r{number}!{first[2]}!{span_of(first)}!{span_of(second)}!{strand}\n"


def main() -> None:
    names = true_names(Path(sys.argv[1]))
    sys.stdout.writelines(line if number % 4 else next(names) for number, line in enumerate(sys.stdin))


if __name__ == "__main__":
    main()
