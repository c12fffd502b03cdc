"""Checks the user's options for wfagpu align, before Snakemake deletes what it will make again."""

import re
import subprocess
from pathlib import Path

from sample_sheet import InputError, Samples

# Letters without a value may stand before another, and a long name may be cut short.
LETTERS = r"-[CySPjaYM5q]*"
INTERLEAVED = re.compile(rf"{LETTERS}p|--int")
THE_WORKFLOWS_OWN = re.compile(rf"{LETTERS}p?[oR]|--(o|f(o|$)|st|r)")
PRESET = re.compile(rf"{LETTERS}p?x|--pr\w*=?")


def value_of(name: re.Pattern[str], options: list[str]) -> str:
    """Returns the last value that the option has, in its own word or the next. An absent option's is empty."""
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
        if INTERLEAVED.match(option) and with_mates:
            raise InputError(f"--align: {option!r} would leave out the mates on line {with_mates[0].line}")


def further_files(reference: Path, options: list[str]) -> list[Path]:
    """Returns the other files that wfagpu reads: the list of ALT contigs, and files that the options name."""
    named = [option[option.index("/") :] for option in options if "/" in option]
    return [file for file in map(Path, [f"{reference}.alt", *named]) if file.is_file()]
