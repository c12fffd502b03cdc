"""What make_row.py knows about each read, and judge.py reads back: one JSON object a line."""

from __future__ import annotations

import json
from dataclasses import dataclass, field


@dataclass
class Segment:
    """A part of a read that was copied from the reference. Positions count from 0."""

    contig: str
    start: int
    end: int
    reverse: bool
    # Evenly spaced bases, each as its position in the read as sequenced, and its position in the contig.
    probes: list[tuple[int, int]]


@dataclass
class Window:
    """The part of a read, around a planted change, in which differences from the reference are counted."""

    start: int
    end: int
    errors: int  # the sequencing errors in it
    gap: int  # the bases inserted, or if negative deleted


@dataclass
class Truth:
    name: str
    mate: int
    rule: str  # a key of RULES in judge.py, or "unjudged"
    segments: list[Segment] = field(default_factory=list)
    window: Window | None = None

    def to_json(self) -> str:
        return json.dumps(self, default=vars)

    @staticmethod
    def from_json(line: str) -> Truth:
        fields = json.loads(line)
        fields["segments"] = [Segment(**segment) for segment in fields["segments"]]
        fields["window"] = fields["window"] and Window(**fields["window"])
        return Truth(**fields)
