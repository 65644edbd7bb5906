"""Read a table of sequences with a measured signal; write predictions and energies."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import TypeAlias

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.sequences import Sequences
from motifsmith.formats import cells
from motifsmith.formats.files import TextBlocks
from motifsmith.formats.table import cell, format_table
from motifsmith.models.energy import Energy

Column: TypeAlias = str | int | None

PREVIEW = 500  # rows from which the layout is inferred
WORD = r'(?<![^\s,;|"])[ACGTUN]{4,}'
# A sequence, and the delimiter after it or, at the end of a line, before it.
DELIMITER = re.compile(rf'{WORD}"? *([\t,;|])|([\t,;|]) *"?{WORD}"? *$|{WORD}"?(?!\S)', re.IGNORECASE)
SEQUENCE_LETTERS = b"ACGTUNRYKMSWBDHVXacgtunrykmswbdhvx-. "
MISSING = {text.lower() for text in cells.MISSING} | {"-", "--", "\u2013", "\u2014", "?", "#div/0!", "#value!", "#num!"}
SIGNAL_NAME = re.compile("signal|intens|score|affinity|value|binding|enrich", re.IGNORECASE)
ID_NAME = re.compile(r"(.*[ _.])?(id|name|probe)", re.IGNORECASE)
NUMBER = r"[+-]?(?:(?:[1-9]\d{{0,2}}(?:[{groups}' ]\d{{3}})+|\d+)(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][+-]?\d+)?"
WITH_POINT, WITH_COMMA = (re.compile(NUMBER.format(groups=groups, point=point)) for groups, point in (",.", ".,"))
TYPOGRAPHY = str.maketrans("\N{MINUS SIGN}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\u2019", "-  '")


@dataclass(frozen=True)
class Table:
    """The rows under the header, all as long as it is, with their line numbers. A missing heading is empty."""

    name: str
    header: list[str]
    rows: list[list[str]]
    lines: list[int]

    def ids(self) -> list[str]:
        """From a column with a heading such as `id` or `name`; empty without one."""
        for index, heading in enumerate(self.header):
            if ID_NAME.fullmatch(heading) and not _holds_sequence(self.rows[0], index):
                return ["_".join(row[index].split()) for row in self.rows]
        return [""] * len(self.rows)

    def sequences(self, wanted: Column) -> list[str]:
        """By default from the column with the most distinct sequence, not a constant linker. Empty if missing."""
        index = _sequence_column(self.rows) if wanted is None else self._find(wanted, "--sequence-column")
        texts = self._column(index or 0, "")
        if not _is_sequence("".join(texts)):
            row = next(row for row, text in enumerate(texts) if not _is_sequence(text))
            raise self._error(row, f"{texts[row][:40]!r} is not DNA or RNA; correct or remove the row")
        return texts

    def signals(self, wanted: Column) -> Array:
        """NaN if missing. The whole column decides whether a comma marks decimals or thousands."""
        texts = self._column(self._signal_column() if wanted is None else self._find(wanted, "--signal-column"), "nan")
        try:
            return np.array(texts, float)
        except ValueError:
            texts = [text.translate(TYPOGRAPHY) for text in texts]
        styles = {row: _styles(text) for row, text in enumerate(texts) if text.lower().strip("-") not in ("nan", "inf")}
        with_point, with_comma = (sum(style[kind] for style in styles.values()) for kind in (0, 1))
        comma = with_comma > with_point
        for row, style in styles.items():
            if not style[comma]:
                raise self._error(row, f"cannot read the signal {texts[row]!r}; write it like 1234.5, or leave it out")
            if with_comma == with_point and "," in texts[row]:
                raise self._error(row, f"the comma in {texts[row]!r} may mark decimals or thousands; write 1234.5")
        plain = str.maketrans(",", ".", ".' ") if comma else str.maketrans("", "", ",' ")
        return np.array([text.translate(plain) for text in texts], float)

    def _signal_column(self) -> int:
        """The one column of numbers, or the one whose heading names a signal, or the one that does not count rows."""
        numeric, measured = [], []
        for index in range(len(self.header)):
            texts = list(islice((row[index] for row in self.rows if row[index].lower() not in MISSING), PREVIEW))
            if sum(any(_styles(text.translate(TYPOGRAPHY))) for text in texts) > len(texts) / 2:
                numeric.append(index)
                if texts not in ([str(first + row) for row in range(len(texts))] for first in (0, 1)):
                    measured.append(index)
        if not numeric:
            raise DataError(f"{self.name} has no column of numbers; give each sequence its signal")
        for candidates in (numeric, [index for index in numeric if SIGNAL_NAME.search(self.header[index])], measured):
            if len(candidates) == 1:
                return candidates[0]
        labels = ", ".join(map(self._label, numeric))
        raise DataError(f"{self.name} has several columns of numbers ({labels}); choose one with --signal-column")

    def _column(self, index: int, missing: str) -> list[str]:
        return [missing if row[index].lower() in MISSING else row[index] for row in self.rows]

    def _label(self, index: int) -> str:
        return self.header[index] or str(index + 1)

    def _find(self, wanted: str | int, option: str) -> int:
        """A column by its heading, or by its number from 1."""
        headings = [heading.casefold() for heading in self.header]
        if isinstance(wanted, str) and wanted.casefold() in headings:
            return headings.index(wanted.casefold())
        if str(wanted).isdecimal() and 1 <= int(wanted) <= len(headings):
            return int(wanted) - 1
        labels = ", ".join(map(self._label, range(len(headings))))
        raise UsageError(f"{self.name} has no column {wanted!r}; give {option} one of {labels}")

    def _error(self, row: int, problem: str) -> DataError:
        return DataError(f"{self.name}, line {self.lines[row]}: {problem}")


def parse_table(blocks: TextBlocks, name: str) -> Table:
    """Cells divided by tabs, commas, semicolons, bars or spaces. Titles, comments and empty rows are passed over."""
    lines = list(cells.filled_lines(blocks))
    if lines and lines[0][1].startswith(">"):
        raise DataError(f"{name} is FASTA, which has no signals; give a table of sequences and signals")
    matches = filter(None, (DELIMITER.search(line) for _, line in lines[:PREVIEW]))
    delimiters = Counter(match[1] or match[2] or " " for match in matches)
    delimiter = delimiters.most_common(1)[0][0] if delimiters else " "
    rows = [cells.split_cells(line, delimiter) for _, line in lines]
    index = _sequence_column(rows)
    if index is None:
        raise DataError(f"{name} has no column of DNA or RNA; give a table of sequences, or add --genome for regions")
    first = next(n for n, row in enumerate(rows) if _holds_sequence(row, index) and not cells.is_comment(row[0]))
    while first and _is_like_data(rows[first - 1], rows[first]):  # its sequence is missing or wrong
        first -= 1
    titles = rows[first - 1] if first else []
    body = [n for n in range(first, len(rows)) if rows[n] != titles and not cells.is_comment(rows[n][0])]
    count = Counter(len(rows[n]) for n in body).most_common(1)[0][0]
    header = [text.lstrip("# ") for text in titles]
    if len(header) == count - 1 and rows[first][-1]:  # R gives its row names no heading
        header.insert(0, "")
    for n in body:
        if len(rows[n]) != count and any(rows[n][count:]):
            problem = f"{len(rows[n])} cells, where most rows have {count}; quote any that holds {delimiter!r}"
            raise DataError(f"{name}, line {lines[n][0]}: {problem}")
    header, *padded = (
        row if len(row) == count else (row + [""] * count)[:count] for row in (header, *(rows[n] for n in body))
    )
    return Table(name, header, padded, [lines[n][0] for n in body])


def _is_like_data(row: list[str], data: list[str]) -> bool:
    """Whether it has a number where a row of data has one. Pandas numbers the columns that have no heading."""
    if len(row) != len(data) or (filled := list(filter(None, row))) == list(map(str, range(len(filled)))):
        return False
    return any(any(_styles(own)) and any(_styles(other)) for own, other in zip(row, data, strict=True))


def _sequence_column(rows: list[list[str]]) -> int | None:
    found = {(index, text) for row in rows[:PREVIEW] for index, text in enumerate(row) if _holds_sequence(row, index)}
    letters = Counter[int]()
    for index, text in sorted(found):
        letters[index] += len(text) * (len(text) > 3)
    return letters.most_common(1)[0][0] if letters.total() else None


def _holds_sequence(row: list[str], index: int) -> bool:
    """Few headings are spelled mostly with A, C, G and T."""
    text = row[index].upper() if index < len(row) else ""
    if len(text) < 5:
        return bool(text) and not text.strip("ACGTU")
    return _is_sequence(text) and sum(map(text.count, "ACGTUN")) >= 0.7 * len(text)


def _is_sequence(text: str) -> bool:
    return not text.encode().translate(None, SEQUENCE_LETTERS)


def _styles(text: str) -> tuple[bool, bool]:
    """Whether it is a number with a decimal point, and whether it is one with a decimal comma."""
    return bool(WITH_POINT.fullmatch(text)), bool(WITH_COMMA.fullmatch(text))


def format_predictions(sequences: Sequences, measured: Array | None, predicted: Array) -> str:
    """Numbers keep more digits than in other tables, so that close ones stay in order."""
    letters = sequences.alphabet.decode(sequences.codes)
    columns = {
        "id": list(map(cell, sequences.ids)),
        "sequence": [letters[start : end - 1] for start, end in pairwise(sequences.offsets.tolist())],
    }
    for heading, values in (("measured", measured), ("prediction", predicted)):
        if values is not None:
            columns[heading] = [f"{value:.8g}" if math.isfinite(value) else "" for value in values.tolist()]
    return "".join(["\t".join(row) + "\n" for row in (columns, *zip(*columns.values(), strict=True))])


def format_energies(ids: Sequence[str], modes: Sequence[Energy]) -> str:
    """A row per column of each mode: the energy of each letter above the best one, in kT."""
    rows = (
        (name, position, *penalties)
        for name, mode in zip(ids, modes, strict=True)
        for position, penalties in enumerate(mode.penalties.tolist(), 1)
    )
    return format_table(["motif", "position", *modes[0].alphabet.letters], rows)
