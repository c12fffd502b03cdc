"""Reads a sample sheet as a spreadsheet saves it: a header, then a row for each lane."""

import codecs
import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

DELIMITERS = ",\t;|"

# The headings of each column, in lower case and with nothing but letters and digits.
HEADINGS = {
    "sample": ("sample", "sampleid", "samplename"),
    "reads": ("reads", "read1", "r1", "fastq1", "fq1"),
    "mates": ("mates", "mate", "read2", "r2", "fastq2", "fq2"),
    "lane": ("lane",),
    "library": ("library", "libraryid", "libraryname", "lb"),
    "platform": ("platform",),
}
COLUMNS = {heading: column for column, headings in HEADINGS.items() for heading in headings}

# The values that SAM allows for PL.
PLATFORMS = "CAPILLARY DNBSEQ ELEMENT HELICOS ILLUMINA IONTORRENT LS454 ONT PACBIO SINGULAR SOLID ULTIMA"

# Snakemake names a file after the base64 of a path that has the sample twice, so the name must be short.
SAMPLE_NAME = re.compile(r"\w[\w.-]{0,79}", re.ASCII)
FASTQ_NAME = re.compile(r"(\.f(ast)?q|_sequence\.txt)(\.\w+)?$", re.IGNORECASE)


class InputError(Exception):
    """A fault that the user must put right. Its message is one line."""


@dataclass(frozen=True)
class Lane:
    line: int
    sample: str
    name: str
    library: str
    platform: str
    files: tuple[Path, ...]


Samples = dict[str, list[Lane]]


def read_sheet(sheet: Path) -> Samples:
    """Returns the lanes of each sample, in the sheet's order. Raises InputError at the first fault."""
    samples: Samples = {}
    spellings: dict[str, Lane] = {}
    users: dict[tuple[int, int], Lane] = {}
    with prefixed(repr(str(sheet))):
        for line, cells in records(decode(sheet.read_bytes())):
            with prefixed(f"line {line}"):
                siblings = samples.setdefault(cells["sample"], [])
                lane = parse_lane(line, cells, len(siblings) + 1, sheet.parent.resolve())
                check_spelling(lane, spellings)
                check_used_once(lane, users)
                check_read_group(lane, siblings)
                siblings.append(lane)
        if not samples:
            raise InputError("no sample follows the header")
    return samples


@contextmanager
def prefixed(where: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("windows-1252", errors="replace")
    if "\0" in text:
        raise InputError("this is not text; if it is a workbook, such as .xlsx, save it as CSV UTF-8")
    return text


def rows(text: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Yields each row that is not blank, with the line where it starts."""
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: a quoted cell does not end at its closing quote ({error})") from None


def find_header(text: str) -> tuple[str, int, list[str]]:
    """Returns the delimiter, the header's line, and each heading's column, or "" for an unknown heading."""
    for delimiter in DELIMITERS:
        for line, cells in rows(text, delimiter, strict=False):
            columns = [COLUMNS.get(re.sub(r"[\W_]", "", cell.lower()), "") for cell in cells]
            if "sample" not in columns or "reads" not in columns:
                continue
            for column in HEADINGS:
                if columns.count(column) > 1:
                    raise InputError(
                        f"line {line}: more than one heading means '{column}'; rename the others"
                    )
            return delimiter, line, columns
    raise InputError("line 1: the sheet needs a header with 'sample' and 'reads', such as sample,reads,mates")


def records(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Yields each row below the header, by column. Titles and Excel's sep= line may stand above it."""
    delimiter, header_line, columns = find_header(text)
    for line, cells in rows(text, delimiter, strict=True):
        with prefixed(f"line {line}"):
            if line < header_line:
                check_no_fastq(cells, f"is above the header, which is on line {header_line}")
            if line <= header_line:
                continue
            if any(cells[len(columns) :]):
                raise InputError(f"it has more cells than the header; quote any that has {delimiter!r} in it")
            unread = [cell for column, cell in zip(columns, cells) if not column]
            check_no_fastq(
                unread,
                "is in a column that is not read; head mates 'mates', give each lane a row, "
                "and delete other such columns",
            )
        yield line, dict.fromkeys(HEADINGS, "") | dict(zip(columns, cells))


def check_no_fastq(ignored_cells: list[str], complaint: str) -> None:
    """Reads must not be left out in silence."""
    for cell in ignored_cells:
        if FASTQ_NAME.search(cell):
            raise InputError(f"{cell!r} {complaint}")


def parse_lane(line: int, cells: dict[str, str], number: int, folder: Path) -> Lane:
    for column in "sample", "reads":
        if not cells[column]:
            raise InputError(f"the '{column}' cell is empty")
    if not SAMPLE_NAME.fullmatch(cells["sample"]):
        raise InputError(
            f"the sample {cells['sample']!r} cannot name a file and a read group; "
            "use up to 80 of A-Z, a-z, 0-9, '_', '.' and '-', and start with neither '.' nor '-'"
        )
    for column in "lane", "library":
        if not (cells[column].isascii() and cells[column].isprintable()):
            raise InputError(
                f"the {column} {cells[column]!r} is not printable ASCII, as SAM's header must be"
            )
    platform = parse_platform(cells["platform"])
    files = tuple(find_file(folder, cells[column]) for column in ("reads", "mates") if cells[column])
    return Lane(line, cells["sample"], cells["lane"] or str(number), cells["library"], platform, files)


def parse_platform(text: str) -> str:
    if text and text.upper() not in PLATFORMS.split():
        raise InputError(f"the platform {text!r} is none of SAM's: {PLATFORMS}")
    return text.upper()


def find_file(folder: Path, name: str) -> Path:
    """Tries both Unicode forms of the name, because macOS stores an accent apart from its letter."""
    forms = name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)
    return readable(folder / next((form for form in forms if os.path.exists(folder / form)), name))


def readable(file: Path) -> Path:
    if not os.path.exists(file):
        raise InputError(f"there is no file {str(file)!r}")
    if not (file.is_file() and os.access(file, os.R_OK)):
        raise InputError(f"{str(file)!r} is not a regular file that can be read")
    return file


def check_spelling(lane: Lane, spellings: dict[str, Lane]) -> None:
    first = spellings.setdefault(lane.sample.lower(), lane)
    if first.sample != lane.sample:
        raise InputError(f"{lane.sample!r} differs only in case from {first.sample!r} on line {first.line}")


def check_used_once(lane: Lane, users: dict[tuple[int, int], Lane]) -> None:
    for file in lane.files:
        status = file.stat()
        identity = status.st_dev, status.st_ino
        if identity in users:
            raise InputError(f"the file {str(file)!r} is already used on line {users[identity].line}")
        users[identity] = lane


def check_read_group(lane: Lane, siblings: list[Lane]) -> None:
    for other in siblings:
        if bool(other.library) != bool(lane.library):
            raise InputError(f"this and line {other.line} are of one sample, but only one names its library")
        if other.name == lane.name and (other.library, other.platform) != (lane.library, lane.platform):
            raise InputError(f"the lane {lane.name!r} has another library or platform on line {other.line}")
