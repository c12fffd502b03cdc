"""Bases and FASTA files, for the scripts in bench/'s folders. bench/run puts this one on their path."""

from __future__ import annotations

from pathlib import Path

COMPLEMENT = str.maketrans("ACGT", "TGCA")


def reverse_complement(bases: str) -> str:
    return bases.translate(COMPLEMENT)[::-1]


def read_fasta(path: Path) -> dict[str, str]:
    entries = (entry.partition("\n") for entry in path.read_text()[1:].split("\n>"))
    return {title.split()[0]: lines.replace("\n", "").upper() for title, _, lines in entries}
