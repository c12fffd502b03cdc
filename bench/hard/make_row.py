#!/usr/bin/env python3
"""make_row.py KIND-PLATFORM SEED PREFIX: makes one row of the part `hard`.

It writes PREFIX_1.fq, PREFIX_2.fq for pairs, and PREFIX.truth. A kind with a synthetic reference writes it
to PREFIX.fa; the others are mapped to chrX.fa. That file and chr20.fa are read from the current folder."""

from __future__ import annotations

import itertools
import sys
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Callable

from sequencer import PLATFORMS, READ_LENGTH, Piece, Region, Sequencer
from sequences import read_fasta, reverse_complement
from tandem_repeats import Repeat, microsatellites, minisatellites

# In GRCh37's chrX: the first pseudoautosomal region; the GAGE array, and the duplications of Xp11.22.
PAR1 = (60_000, 2_699_520)
DUPLICATIONS = [("X", 49_150_000, 49_390_000), ("X", 51_750_000, 53_000_000)]

LONG_READS = 200  # one read is half a point, which is the margin
PAIRS = 2000
PLANTED_PAIRS = 1000
ABSENT_READS = 20_000
UNIQUE_BASES = 200_000


def add_plain_read(out: Sequencer, platform: str, rule: str, regions: list[Region] | None = None) -> None:
    """Adds a pair, or a long read of 4 to 8 kb, that differs from the reference only by its errors."""
    paired = platform == "pairs"
    piece = out.draw_piece(out.fragment_length() if paired else out.random.randint(4000, 8000), regions)
    note, end = f"{piece.contig}_{piece.start + 1}", piece.start + len(piece.bases)
    if paired:
        first = out.piece(piece.contig, piece.start, piece.start + READ_LENGTH)
        out.add(note, rule, [first], mate=out.piece(piece.contig, end - READ_LENGTH, end))
    else:
        out.add(note, rule, [piece])


def sample_repeats(out: Sequencer, platform: str, long_reads: int = LONG_READS) -> None:
    """Pairs alternate with unjudged ones from unique sequence, by which a mapper measures the insert size."""
    repeats = [(contig, 0, len(bases)) for contig, bases in out.reference.items()]
    if platform == "pairs":
        out.reference["unique"] = out.random_bases(UNIQUE_BASES)
    for _ in range(PAIRS if platform == "pairs" else long_reads):
        add_plain_read(out, platform, "locus", repeats)
        if platform == "pairs":
            add_plain_read(out, platform, "unjudged", [("unique", 0, UNIQUE_BASES)])


def add_spanning_read(out: Sequencer, platform: str, note: str, old: Piece, new: str) -> None:
    """Adds a read that has `new` in place of `old`, with enough flank to align on both sides."""
    contig, start, end = old.contig, old.start, old.start + len(old.bases)
    mate = None
    if platform == "pairs":
        spare = READ_LENGTH - len(new)
        left = out.random.randint(35, spare - 35)
        right, margin = spare - left, 15
        mate_end = start - left + max(out.fragment_length(), 2 * READ_LENGTH)
        mate = out.piece(contig, mate_end - READ_LENGTH, mate_end)
    else:
        left, right, margin = out.random.randint(1000, 2500), out.random.randint(1000, 2500), 100
    bases = out.reference[contig]
    pieces = [
        out.piece(contig, start - left, start - margin),
        Piece(bases[start - margin : start] + new + bases[end : end + margin], in_window=True),
        out.piece(contig, end + margin, end + right),
    ]
    out.add(f"{contig}_{start + 1}_{note}", "alignment", pieces, len(new) - len(old.bases), mate)


def change_units(out: Sequencer, platform: str, repeats: list[Repeat]) -> None:
    """Each read lacks 1 to 5 consecutive units of a repeat, or has them twice."""
    repeats = [r for r in repeats if "N" not in out.reference[r.contig][r.start - 2500 : r.end + 2500]]
    out.random.shuffle(repeats)
    count = PLANTED_PAIRS if platform == "pairs" else LONG_READS
    for contig, start, end, unit in itertools.islice(itertools.cycle(repeats), count):
        old = out.piece(contig, start, end)
        length = unit * out.random.randint(1, min(5, (end - start) // unit // 2))
        at = out.random.randint(0, end - start - length)
        if out.random.random() < 0.5:
            change, new = "I", old.bases[: at + length] + old.bases[at:]
        else:
            change, new = "D", old.bases[:at] + old.bases[at + length :]
        add_spanning_read(out, platform, f"unit{unit}_{length}{change}", old, new)


def tandem(out: Sequencer, platform: str) -> None:
    find = microsatellites if platform == "pairs" else minisatellites
    change_units(out, platform, find("X", out.reference["X"], *PAR1))


def vntr(out: Sequencer, platform: str) -> None:
    repeats = []
    for number in range(50):
        unit, divergence = out.random_bases(out.random.randint(15, 100)), out.random.uniform(0.01, 0.08)
        array = out.diverged(unit * out.random.randint(10, 30), divergence)
        out.reference[f"vntr{number}"] = out.random_bases(3000) + array + out.random_bases(3000)
        repeats.append(Repeat(f"vntr{number}", 3000, 3000 + len(array), len(unit)))
    change_units(out, platform, repeats)


def grown_array(out: Sequencer, unit: str, length: int, divergence: float) -> str:
    """Grows an array by tandem duplications of a few units, so that near copies are the most alike."""
    units = [unit]
    while len(units) < length // len(unit):
        end = out.random.randint(1, len(units))
        copied = units[max(0, end - out.random.randint(1, 10)) : end]
        units[end:end] = [out.diverged(each, divergence) for each in copied]
    return "".join(units)


def satellite(out: Sequencer, platform: str) -> None:
    monomer = out.random_bases(171)
    for monomers in (4, 8, 12):
        higher_order = out.diverged(monomer * monomers, 0.12)
        out.reference[f"alpha{monomers}"] = grown_array(out, higher_order, 150_000, 0.001)
    out.reference["hsat"] = grown_array(out, out.diverged("GGAAT" * 400, 0.12), 100_000, 0.002)
    out.reference["monomeric"] = out.diverged(out.random_bases(178) * 500, 0.005)
    # minimap2 takes seconds over each ONT read here.
    sample_repeats(out, platform, LONG_READS // 5 if platform == "ont" else LONG_READS)


def array(out: Sequencer, platform: str) -> None:
    out.reference["array"] = out.diverged(out.random_bases(45_000) * 100, 0.001)
    sample_repeats(out, platform)


def constructs(out: Sequencer, _platform: str) -> None:
    backbone = [out.random_bases(1000) for _ in range(4)]
    modules = [[out.random_bases(length) for _ in range(6)] for length in (60, 150, 400)]
    for number, chosen in enumerate(itertools.product(*modules)):
        bases = "".join(part + module for part, module in zip(backbone, (*chosen, "")))
        out.reference[f"construct{number}"] = bases
    for contig in out.random.sample(list(out.reference), LONG_READS):
        out.add(contig, "locus", [Piece(out.reference[contig], contig)])


def segdup(out: Sequencer, platform: str) -> None:
    for _ in range(PAIRS if platform == "pairs" else LONG_READS):
        add_plain_read(out, platform, "locus", DUPLICATIONS)


def n_runs(out: Sequencer, platform: str) -> None:
    count, longest, flank = (PLANTED_PAIRS, 25, 1000) if platform == "pairs" else (LONG_READS, 500, 2500)
    for number in range(count):
        contig, length = f"site{number}", out.random.randint(5, longest)
        versions = [out.random_bases(length), "N" * length]
        where, (old, new) = ("reference", versions[::-1]) if number % 2 else ("read", versions)
        out.reference[contig] = out.random_bases(flank) + old + out.random_bases(flank)
        add_spanning_read(out, platform, f"{length}N_in_{where}", Piece(old, contig, flank), new)


def inversion(out: Sequencer, _platform: str) -> None:
    for number in range(LONG_READS):
        contig, arm = f"site{number}", out.random_bases(out.random.randint(100, 1000))
        left, right = (out.random_bases(out.random.randint(1000, 2000)) for _ in range(2))
        core = out.random_bases(out.random.randint(200, 700))
        out.reference[contig] = left + arm + core + reverse_complement(arm) + right
        pieces = [
            Piece(left, contig),
            Piece(arm),
            Piece(core, contig, len(left) + len(arm)).flipped(),
            Piece(arm).flipped(),
            Piece(right, contig, len(out.reference[contig]) - len(right)),
        ]
        out.add(f"{contig}_arms{len(arm)}_core{len(core)}", "segments", pieces)


def mobile(out: Sequencer, _platform: str) -> None:
    elements: list[list[str]] = []
    for length, copies in ((300, 100), (2000, 1), (3000, 5), (6000, 1), (6000, 20)):
        consensus = out.random_bases(length)
        family = [out.diverged(consensus, 0.02) for _ in range(copies)]
        out.reference[f"family{len(elements)}"] = "".join(copy + out.random_bases(1000) for copy in family)
        elements.append(family)
    for number in range(LONG_READS):
        contig, element = f"site{number}", Piece(out.random.choice(out.random.choice(elements)))
        out.reference[contig] = out.random_bases(4000)
        left, right = out.random.randint(400, 1500), out.random.randint(400, 1500)
        pieces = [
            out.piece(contig, 2000 - left, 2000),
            out.random.choice([element, element.flipped()]),
            Piece(out.reference[contig][1988:2000]),  # the duplicated target site
            out.piece(contig, 2000, 2000 + right),
        ]
        out.add(f"{contig}_element{len(element.bases)}", "segments", pieces)


def paralog(out: Sequencer, _platform: str) -> None:
    """The middle of each read does not match its own locus, but the rest is 1.5% closer to it."""
    breaks = itertools.cycle(["N_in_read", "N_in_reference", "replaced", "inverted"])
    for number, kind in zip(range(LONG_READS), breaks):
        contig, middle = f"own{number}", out.random_bases(out.random.randint(100, 300))
        left, right = (out.random_bases(out.random.randint(2500, 4000)) for _ in range(2))
        masked = "N" * len(middle)
        in_read, in_own = {
            "N_in_read": (masked, middle),
            "N_in_reference": (middle, masked),
            "replaced": (out.random_bases(len(middle)), middle),
            "inverted": (middle, reverse_complement(middle)),
        }[kind]
        out.reference[contig] = left + in_own + right
        out.reference[f"paralog{number}"] = out.diverged(left + middle + right, 0.015)
        pieces = [Piece(left, contig), Piece(in_read), Piece(right, contig, len(left) + len(middle))]
        out.add(f"{contig}_{len(middle)}_{kind}", "locus", pieces)


def concatemers(out: Sequencer, pieces_in_read: int) -> None:
    for _ in range(2000 // pieces_in_read):
        pieces = [out.draw_piece(out.random.randint(400, 800)) for _ in range(pieces_in_read)]
        out.add("concatemer", "pieces", [out.random.choice([piece, piece.flipped()]) for piece in pieces])


def absent(out: Sequencer, platform: str) -> None:
    if platform == "pairs":
        for _ in range(ABSENT_READS // 2):
            add_plain_read(out, platform, "absent")
    else:
        for piece in (out.draw_piece(100) for _ in range(ABSENT_READS)):
            out.add(f"{piece.contig}_{piece.start + 1}", "absent", [piece])
    out.truths = [replace(truth, segments=[]) for truth in out.truths]


# For each kind: the file that its reads come from, if it is not synthetic, and what makes them.
KINDS: dict[str, tuple[str | None, Callable[[Sequencer, str], None]]] = {
    "tandem": ("chrX.fa", tandem),
    "vntr": (None, vntr),
    "satellite": (None, satellite),
    "array": (None, array),
    "constructs": (None, constructs),
    "segdup": ("chrX.fa", segdup),
    "n": (None, n_runs),
    "inversion": (None, inversion),
    "mobile": (None, mobile),
    "paralog": (None, paralog),
    "concatemer100": ("chrX.fa", lambda out, _: concatemers(out, 100)),
    "concatemer1000": ("chrX.fa", lambda out, _: concatemers(out, 1000)),
    "absent": ("chr20.fa", absent),
}


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    row, seed, prefix = sys.argv[1:]
    kind, _, platform = row.partition("-")
    if kind not in KINDS or platform not in PLATFORMS:
        sys.exit(f"make_row.py: there is no row {row}")
    source, make = KINDS[kind]
    out = Sequencer(Random(f"{row} {seed}"), PLATFORMS[platform], read_fasta(Path(source)) if source else {})
    make(out, platform)
    if not source:
        Path(f"{prefix}.fa").write_text(
            "".join(f">{name}\n{bases}\n" for name, bases in out.reference.items())
        )
    Path(f"{prefix}.truth").write_text("".join(f"{truth.to_json()}\n" for truth in out.truths))
    for mate, reads in enumerate(out.fastq, start=1):
        if reads:
            Path(f"{prefix}_{mate}.fq").write_text("".join(reads))


if __name__ == "__main__":
    main()
