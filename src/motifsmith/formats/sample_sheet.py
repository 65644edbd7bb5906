"""Read a sample sheet: a row for each input, with its name and its own options."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches

from motifsmith.core.errors import DataError
from motifsmith.formats import cells
from motifsmith.formats.files import TextBlocks

# The headings of two columns; the first that a sheet has is taken.
INPUT_HEADINGS = (
    "sequences",
    "peaks",
    "regions",
    "fasta",
    "fastq",
    "bed",
    "genes",
    "path",
    "file",
    "filename",
    "input",
)
NAME_HEADINGS = ("name", "sample_name", "sample", "sample_id", "sampleid", "id")
PREVIEW = 50  # lines in which the header is sought
BLANK = cells.MISSING | {"n/a", "na", "-", "\N{EN DASH}", "\N{EM DASH}"}


@dataclass(frozen=True)
class Row:
    """`place` is the file and line, for messages. `name` may be empty. `options` hold only the filled cells."""

    place: str
    path: str
    name: str
    options: dict[str, str]


def parse_sheet(blocks: TextBlocks, name: str, options: Collection[str], notes: list[str]) -> list[Row]:
    """A table whose other headings are among `options`, or a bare list of paths.

    >>> parse_sheet([(1, b"My runs\\nSample;File;Max sites\\nA;a.fa;2\\n")], "sheet", ["max_sites"], [])
    [Row(place='sheet, line 3', path='a.fa', name='A', options={'max_sites': '2'})]
    """
    lines = list(cells.filled_lines(blocks))
    if lines and lines[0][1].startswith((">", "@")):
        raise DataError(f"{name} holds sequences, not a sample sheet; give it without --sheet")
    if (found := _find_header([line for _, line in lines[:PREVIEW]], options)) is None:
        return [_bare_path(f"{name}, line {number}", line) for number, line in lines if not cells.is_comment(line)]
    first, delimiter = found
    header = _headings(lines[first][1], delimiter)
    body = [
        (f"{name}, line {number}", cells.split_cells(line, delimiter))
        for number, line in lines[first + 1 :]
        if not cells.is_comment(line) and _headings(line, delimiter) != header
    ]
    path, label = _main_columns(header, options, f"{name}, line {lines[first][0]}", notes)
    if all(len(row) == len(header) + 1 and row[0].isdecimal() for _, row in body):
        header.insert(0, "")  # R gives its row names no heading
    rows = []
    for place, row in body:
        if any(row[len(header) :]):
            raise DataError(
                f"{place}: {len(row)} cells under {len(header)} headings; quote any that holds {delimiter!r}"
            )
        values = dict(zip(header, row, strict=False))
        if values.get(path, "") in BLANK:
            raise DataError(f"{place}: no file in the column {path!r}; fill it in, or start the line with #")
        own = {key: text for key, text in values.items() if key in options and text not in BLANK}
        rows.append(Row(place, values[path], values.get(label, "") if label else "", own))
    return rows


def _headings(line: str, delimiter: str) -> list[str]:
    """`Max sites`, `--max-sites`, `max.sites` and `max_sites` are one heading, as are `Control file` and `control`."""
    texts = cells.split_cells(line.lstrip("# "), delimiter)
    return [re.sub(r"_(file|path)$", "", re.sub(r"[ .-]+", "_", text.lower().strip("#- "))) for text in texts]


def _find_header(lines: list[str], options: Collection[str]) -> tuple[int, str] | None:
    """The line and delimiter that give the most known headings, with an input's among them."""
    known, best, found = {*INPUT_HEADINGS, *NAME_HEADINGS, *options}, 0, None
    for index, line in enumerate(lines):
        for delimiter in "\t;, ":
            headings = _headings(line, delimiter)
            count = len(known.intersection(headings))
            is_prose = (delimiter == " " or cells.is_comment(line)) and 3 * count < 2 * len(headings)
            if count > best and not is_prose and set(headings) & set(INPUT_HEADINGS):
                best, found = count, (index, delimiter)
    return found


def _main_columns(header: list[str], options: Collection[str], place: str, notes: list[str]) -> tuple[str, str]:
    """The headings of the input and of the name. Columns that mean nothing here are noted."""
    path = next(heading for heading in INPUT_HEADINGS if heading in header)
    label = next((heading for heading in NAME_HEADINGS if heading in header), "")
    unused = [heading for heading in header if heading not in ("", path, label, *options)]
    for heading in filter(None, header):
        if heading not in unused and header.count(heading) > 1:
            raise DataError(f"{place}: two columns are headed {heading!r}; remove one")
    for heading in unused:
        # In a ChIP experiment, "input" is the control.
        meant = ["control"] if heading in ("input", "ctrl") else get_close_matches(heading, options, 1, 0.85)
        if meant and meant[0] not in header:
            raise DataError(f"{place}: is the column {heading!r} meant to be {meant[0]!r}? Name it so, or remove it")
    if unused:
        notes.append(f"{place}: columns not used: {', '.join(unused)}")
    return path, label


def _bare_path(place: str, line: str) -> Row:
    path, *others = cells.split_cells(line, cells.first_delimiter([line]).replace(" ", "\t"))
    if any(others):
        raise DataError(f"{place}: several columns, but none is headed `sequences`; add a header that names them")
    return Row(place, path, "", {})
