"""Chooses PL for the read groups whose rows name no platform."""

import gzip
import re
import zlib
from dataclasses import replace
from pathlib import Path

from sample_sheet import Lane

# How each maker's software starts a read's name. Element's names have Illumina's fields, so they come first.
READ_NAMES = {
    "ELEMENT": rb"AV\d+:[^:\s]+:[^:\s]+(:\d+){4}",
    "ILLUMINA": rb"[\w-]+:\d+:[\w-]+(:\d+){4}",
    "DNBSEQ": rb"\w+L\dC\d{3}R\d{3}",
    "PACBIO": rb"m\d\w+/\d+/",
    "ONT": rb"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
}
PRESETS = {"map-ont": "ONT", "map-hifi": "PACBIO", "map-pb": "PACBIO"}
NAME_BYTES = 256  # SAM's longest name, and the @ or > before it


def first_bytes(file: Path) -> bytes:
    """Returns the start of the text of a plain or gzipped file. A damaged file is for its job to report."""
    try:
        with gzip.open(file) as text:
            return text.read(NAME_BYTES)
    except (OSError, EOFError, zlib.error):
        with file.open("rb") as plain:
            return plain.read(NAME_BYTES)


def guess_platform(reads: Path, preset: str) -> str:
    """Returns "" if nothing tells, since SAM leaves out a PL that is unknown."""
    start = first_bytes(reads)
    named = (platform for platform, name in READ_NAMES.items() if re.match(rb"[@>]" + name, start))
    return next(named, PRESETS.get(preset, ""))


def with_platforms(lanes: list[Lane], given: str, preset: str) -> list[Lane]:
    """Returns one sample's lanes. Rows of the same lane share an @RG line, so the first decides."""
    platforms: dict[str, str] = {}
    for lane in lanes:
        if lane.name not in platforms:
            platforms[lane.name] = lane.platform or given or guess_platform(lane.files[0], preset)
    return [replace(lane, platform=platforms[lane.name]) for lane in lanes]
