"""Reads the user's options for wfagpu align, and checks them before Snakemake deletes older results."""

import re
import subprocess
from pathlib import Path
from typing import Optional

from results import Outputs
from sample_sheet import InputError, Samples, prefixed, readable

# Letters without a value may stand before another, and a long name may be cut short.
LETTERS = r"-[CySPjaYM5q]*"
INTERLEAVED = re.compile(rf"{LETTERS}p|--int")
THE_WORKFLOWS_OWN = re.compile(rf"{LETTERS}p?[oR]|--(o(u|$)|f(o|$)|st|r|me|ju|ge)")
ONE_FOR_EACH_SAMPLE = {"--tr": "--transcriptome", "--un": "--unmapped"}
MARKING = re.compile(r"--mar")
UMI = re.compile(r"--umi($|=)")
ANNOTATION = re.compile(r"--an\w*=?")
PRESET = re.compile(rf"{LETTERS}p?x|--p\w*=?")


def value_of(name: re.Pattern[str], options: list[str]) -> str:
    """Returns the last value that the option has, in its own word or the next. It is empty if absent."""
    value = ""
    for option, following in zip(options, [*options[1:], ""]):
        if match := name.match(option):
            value = option[match.end() :] or following
    return value


def preset_of(options: list[str]) -> str:
    return value_of(PRESET, options)


def check_options(options: list[str], samples: Samples) -> None:
    if not options:
        return
    trial = subprocess.run(
        ["wfagpu", "align", *options, "--help"], capture_output=True, text=True, errors="replace", check=False
    )
    if trial.returncode != 0:
        raise InputError(f"--align: {trial.stderr.strip().removeprefix('wfagpu: ')}")
    with_mates = [lane for lanes in samples.values() for lane in lanes if len(lane.files) == 2]
    for option in options:
        if THE_WORKFLOWS_OWN.match(option):
            raise InputError(f"--align: {option!r} is for the workflow to give")
        if own := ONE_FOR_EACH_SAMPLE.get(option[:4]):
            raise InputError(f"--align: all samples would write one file; give the workflow's own {own}")
        if INTERLEAVED.match(option) and with_mates:
            raise InputError(f"--align: {option!r} would leave out the mates on line {with_mates[0].line}")
    if preset_of(options).startswith("asm") and with_mates:
        raise InputError(f"--align: contigs have no mates, but line {with_mates[0].line} names some")
    if annotation := value_of(ANNOTATION, options):
        with prefixed("--align"):
            check_annotation(Path(annotation), preset_of(options))


def check_annotation(file: Path, preset: str) -> None:
    if not preset.startswith("splice"):
        raise InputError("--annotation needs -x splice, splice:hq or splice:sr")
    if not file.is_absolute():
        raise InputError(f"jobs run in the folder of results, so give {str(file)!r} by its absolute path")
    readable(file)


def choose_outputs(
    options: list[str], *, marks: Optional[bool], transcriptome: bool, unmapped: bool
) -> Outputs:
    """Returns what the assay and the workflow's own options ask for. marks is None if they do not say."""
    preset, annotated = preset_of(options), bool(value_of(ANNOTATION, options))
    has_umis = any(map(UMI.match, options))
    if has_umis and marks is False:
        raise InputError("--align: --umi is for marking, so it does not go with --no-mark-duplicates")
    if has_umis or any(map(MARKING.match, options)):
        marks = True
    elif marks is None:
        # Reads of an abundant RNA share their ends without being duplicates.
        marks = not preset.startswith(("splice", "mirna", "asm"))
    if marks and preset.startswith("asm"):
        raise InputError("contigs have no duplicates to mark")
    if transcriptome and not annotated:
        raise InputError("--transcriptome needs a splice preset and --annotation in --align")
    rna = {
        "--junctions": preset.startswith("splice"),
        "--gene-counts": annotated,
        "--transcriptome": transcriptome,
    }
    return Outputs(marks, [option for option, wanted in rna.items() if wanted], unmapped)


def further_files(reference: Path, options: list[str]) -> list[Path]:
    """Returns the other files that wfagpu reads: the list of ALT contigs, and files that the options name."""
    named = [option[option.index("/") :] for option in options if "/" in option]
    return [file for file in map(Path, [f"{reference}.alt", *named]) if file.is_file()]
