"""Read regions: BED, narrowPeak, broadPeak, bedGraph, MACS, HOMER, GFF, `chr:start-end` and tables with titles."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import islice, takewhile

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.errors import DataError
from motifsmith.core.regions import Regions
from motifsmith.formats.cells import MISSING, filled_lines, first_lines, number, position, split_cells
from motifsmith.formats.files import TextBlocks
from motifsmith.formats.region_layout import Layout, find_layout, is_annotation

MOST_REGIONS = 50_000_000
_BATCH = 2**15


def region_layout(start: bytes) -> Layout | None:
    """How the text that begins so holds regions; None if it holds something else."""
    above: deque[str] = deque(maxlen=3)  # column titles may be a comment
    lines = (line for _, line in _until_sequences(first_lines(start)))
    for line in lines:
        if not is_annotation(line):
            return find_layout([*above, line, *islice(lines, 50)])
        above.append(line)
    return None


def _until_sequences(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    return takewhile(lambda pair: not pair[1].startswith("##FASTA"), lines)


def parse_regions(blocks: TextBlocks, layout: Layout, name: str, notes: list[str]) -> Regions:
    chromosomes: dict[str, int] = {}
    rows, parts = _rows(blocks, layout, name, notes), []
    while batch := list(islice(rows, _BATCH)):
        parts.append(_as_regions(batch, layout, chromosomes))
        if (len(parts) - 1) * _BATCH + len(batch) > MOST_REGIONS:
            raise DataError(f"{name} holds more than {MOST_REGIONS:,} regions, the limit; give the strongest of them")
    return Regions.concatenate(parts)


def _rows(blocks: TextBlocks, layout: Layout, name: str, notes: list[str]) -> Iterator[tuple[int, int, list[str]]]:
    """The start, the end and the cells of each region."""
    titles: set[str] = set()
    first_column, last_column = layout.start, layout.start if layout.end is None else layout.end
    started = False
    for line, text in _until_sequences(filled_lines(blocks)):
        cells = layout.cells(text)
        try:
            start, end = int(cells[first_column]), int(cells[last_column])
            usual = started and 0 <= start <= end < 10**12 and "#" not in cells[0]
        except (ValueError, IndexError):
            usual = False
        if not usual:
            if text in titles or is_annotation(text):
                continue
            span = layout.spans(cells)
            if None in span and layout.delimiter == "\t":  # a line typed with spaces among tabs
                retyped = split_cells(text, " ")[layout.row_names :]
                cells, span = (cells, span) if None in layout.spans(retyped) else (retyped, layout.spans(retyped))
            if not started and (span == (None, None) or text.replace(layout.delimiter, "").startswith("012")):
                titles.add(text)
                continue
            start, end = _checked_span(span, cells, layout, f"{name} line {line}", text)
        started = True
        yield start, end, cells
    if len(titles) > 1:
        notes.append(f"{name}: {len(titles)} lines above the first region skipped")


def _checked_span(
    span: tuple[int | None, int | None], cells: list[str], layout: Layout, place: str, text: str
) -> tuple[int, int]:
    start, end = span
    if start is None or end is None:
        column = layout.start if start is None or layout.end is None else layout.end
        if column >= len(cells):
            raise DataError(f"{place}: {text[:60]!r} lacks a start or an end; complete or remove the line")
        raise DataError(f"{place}: {cells[column]!r} is not an exact position; write it as a plain whole number")
    if start > end + layout.base:
        raise DataError(f"{place}: the start, {start}, is after the end, {end}; swap them, and give the strand")
    if layout.chromosome >= len(cells):
        raise DataError(f"{place}: {text[:60]!r} lacks a chromosome; complete or remove the line")
    return start, end


def _as_regions(rows: list[tuple[int, int, list[str]]], layout: Layout, chromosomes: dict[str, int]) -> Regions:
    """`chromosomes` numbers the names, and gains the new ones."""

    def column(index: int) -> list[str]:
        return [cells[index] if index < len(cells) else "" for _, _, cells in rows]

    starts, ends = np.array([row[0] for row in rows]) - layout.base, np.array([row[1] for row in rows])
    numbers = np.array([chromosomes.setdefault(name, len(chromosomes)) for name in column(layout.chromosome)])
    minus = ("-", "\u2212", "\u2013", "-1", "'-")
    if layout.strand is None:
        reverse = np.zeros(len(rows), bool)
    else:
        # HOMER, whose rows start with a name, writes the minus strand as 1; BioMart writes the plus strand so.
        reverse = np.isin(column(layout.strand), (*minus, "1") if layout.name == 0 and layout.strand == 4 else minus)
    summits = strengths = names = None
    if layout.summit is not None:
        given = np.array([-1 if (value := position(cell)) is None else value for cell in column(layout.summit)])
        placed = given - layout.base + starts * layout.summit_is_offset
        summits = np.where((given >= 0) & (starts <= placed) & (placed <= ends), placed, (starts + ends) // 2)
    if layout.strength is not None:
        strengths = _numbers(column(layout.strength))
    if layout.name is not None:
        names = np.array(["" if cell in MISSING else "_".join(cell.split()) for cell in column(layout.name)], object)
    return Regions(list(chromosomes), numbers, starts, ends, reverse, summits, strengths, names)


def _numbers(cells: list[str]) -> Array:
    return np.array([math.nan if (value := number(cell)) is None else value for cell in cells])
