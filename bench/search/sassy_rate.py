#!/usr/bin/env python3
"""sassy_rate.py THREADS EDITS PAM GUIDES BASES_FILE: prints Sassy's Gbp a second, on both strands.

The rate is that of the faster mode of PyPI's sassy-rs.
It allows edits in the PAM too, so it reports somewhat more.
"""

from __future__ import annotations

import importlib
import sys
import time
from pathlib import Path

PART = 1 << 18  # bases; Sassy shares out whole texts among its threads


def main(threads: str, edits: str, pam: str, guides: str, bases_file: str) -> None:
    searcher = importlib.import_module("sassy").Searcher("iupac", rc=True, max_n_frac=0.2)
    patterns = [guide + pam.encode() for guide in Path(guides).read_bytes().split()]
    bases = Path(bases_file).read_bytes().replace(b"N", b"")
    texts = [bases[start : start + PART] for start in range(0, len(bases), PART)]

    def rate(mode: str) -> float:
        start = time.perf_counter()
        searcher.search_many(patterns, texts, int(edits), int(threads), mode)
        return len(bases) / (time.perf_counter() - start) / 1e9

    print(f"{max(map(rate, ('single', 'batch_patterns'))):.5f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
