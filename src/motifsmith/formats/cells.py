"""Cells of the tables that programs, R and spreadsheets write."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator

from motifsmith.formats.files import TextBlocks, numbered_lines

DELIMITERS = ("\t", " ", ",", ";")
MISSING = frozenset(("", ".", "NA", "N/A", "#N/A", "nan", "NaN", "NULL", "None"))
_BLANKS = ' \t,;"\xa0\ufeff\x1a'

csv.field_size_limit(2**31 - 1)  # a quoted sequence may well pass the default of 131,072 letters


def split_cells(line: str, delimiter: str) -> list[str]:
    """A space stands for any run of white space.

    >>> split_cells('"a b"  1', " "), split_cells('a ,"1,000"', ",")
    (['a b', '1'], ['a', '1,000'])
    """
    if '"' in line:
        if delimiter == " ":
            return [cell.strip('"') for cell in re.findall(r'"[^"]*"|\S+', line)]
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    return line.split() if delimiter == " " else list(map(str.strip, line.split(delimiter)))


def filled_lines(blocks: TextBlocks) -> Iterator[tuple[int, str]]:
    """Numbered lines, without those that a spreadsheet would show as empty."""
    return ((number, line.lstrip("\ufeff")) for number, line in numbered_lines(blocks) if line.strip(_BLANKS))


def first_lines(start: bytes) -> Iterator[tuple[int, str]]:
    """The whole `filled_lines` in the start of a text, decoded only as far as they are asked for."""
    return filled_lines(enumerate(io.BytesIO(start), 1))


def is_comment(line: str) -> bool:
    return line.lstrip('" \t').startswith(("#", "sep=", "```"))


def first_delimiter(lines: Iterable[str]) -> str:
    """The first of tab, semicolon and comma that every line has, or else a space."""
    listed = list(lines)
    return next((delimiter for delimiter in "\t;," if all(delimiter in line for line in listed)), " ")


def number(cell: str) -> float | None:
    """A number, with a decimal point or comma; NaN if it is missing, and None if it is something else.

    >>> [number(cell) for cell in ("1e+02", "0,5", "NA", "high")]
    [100.0, 0.5, nan, None]
    """
    if cell in MISSING:
        return math.nan
    grouped = re.fullmatch(r"-?[1-9]\d{0,2}((,\d{3})+\.\d+|(,\d{3}){2,})", cell) if "," in cell else None
    try:
        return float(cell.replace(",", "" if grouped else ".").replace("\u2212", "-"))
    except ValueError:
        return None


def position(cell: str) -> int | None:
    """A whole number, however it is spelled; None for anything else, or if a spreadsheet may have rounded it.

    >>> [position(cell) for cell in ("1,234,567", "1e+05", "12.0", "1.23E+08", "1.000", "x")]
    [1234567, 100000, 12, None, None, None]
    """
    if re.fullmatch(r"[-+]?\d{1,12}(\.00?)?", cell):
        return int(cell.partition(".")[0])
    if re.fullmatch(r"[1-9]\d{0,2}(([,' \xa0\u202f]\d{3}){1,3}(\.00?)?|(\.\d{3}){2,3}|\.(?!000)\d{3})", cell):
        return int(re.sub(r"\.00?$|\D", "", cell))
    if match := re.fullmatch(r"\d(?:[.,](\d+))?([eE])\+?(0?\d|1[01])", cell):
        value, decimals = float(cell.replace(",", ".")), len(match[1] or "")
        if value.is_integer() and (match[2] == "e" or decimals == 0 or decimals >= int(match[3])):
            return int(value)
    return None
