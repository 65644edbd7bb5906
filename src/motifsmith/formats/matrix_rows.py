"""Tell the rows of a matrix from the text around them, whatever separates their cells."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from motifsmith.formats.matrix_values import MotifFile

_SEPARATORS = str.maketrans(dict.fromkeys("[]|,;\"'", " ") | {"\N{MINUS SIGN}": "-"})
_INNER_COMMA = re.compile(r"(?<=\d),(?=\d)")
_OTHER_SEPARATOR = re.compile(r'\d(?:[;\s|]+|"[,;\s]"?|,")[-\d]')
_NOT_THOUSANDS = re.compile(r"(?<![\d,])0,\d|\d,(?!\d{3}(?!\d))\d")
_NUMBERED = re.compile(r"[A-Za-z_.]*(\d+)[:.]?")
_MISSING = re.compile(r"NA|N/A|NULL|None|#[A-Z/0]+[!?]?")


class Row(NamedTuple):
    """A line of a file. `values` is empty unless it is a row of numbers; `letter` is the one that leads such a row."""

    line: int
    text: str
    cells: list[str]
    letter: str
    values: list[float]


def split_rows(text: str, file: MotifFile, first_line: int = 1) -> Iterator[Row]:
    r"""
    >>> [row[3:] for row in split_rows('A [ 1 2 ]\n"c",3,4\npos2;0,5;1;0;0\nname', MotifFile("f"))]
    [('A', [1.0, 2.0]), ('C', [3.0, 4.0]), ('', [2.0, 0.5, 1.0, 0.0, 0.0]), ('', [])]
    """
    decimal_commas = _NOT_THOUSANDS.search(text) is not None
    for number, line in enumerate(text.split("\n"), first_line):
        line = line.strip().rstrip(",; \t")
        if line.startswith('"') and line.count('"') == 2 and not line.endswith('"'):
            line = line.replace('"', "")
        elif line.startswith('"') and not _INNER_COMMA.search(line):
            line = re.sub(r'"?[,;]"|"[,;]', "\t", line).replace('""', "\0").replace('"', "").replace("\0", '"')
        if not line or line.startswith((">", '">', "#")):
            yield Row(number, line.removeprefix('"').removesuffix('"') if line[:1] == '"' else line, [], "", [])
            continue
        commas = "," in line and _INNER_COMMA.search(line) and _OTHER_SEPARATOR.search(line)
        cells = (_INNER_COMMA.sub(".", line) if commas else line).translate(_SEPARATORS).split()
        letter, values = _numbers(cells, number, file)
        if commas and values and not decimal_commas:
            value = re.search(r"(?<!\d)\d++,\d+", line)
            raise file.error(number, f"the comma in {value and value[0]} may mark thousands or decimals; remove it")
        yield Row(number, line, cells, letter, values)


def _numbers(cells: list[str], line: int, file: MotifFile) -> tuple[str, list[float]]:
    try:
        return "", list(map(float, cells))
    except ValueError:
        first, letter = cells[0].rstrip(":="), ""
    if len(first) == 1 and first.isalpha():
        letter, cells = first.upper(), cells[1:]
    elif numbered := _NUMBERED.fullmatch(cells[0]):
        # A position's name comes first, and TRANSFAC puts a consensus letter last.
        cells = [
            numbered[1],
            *(cells[1:-1] if len(cells) > 5 and len(cells[-1]) == 1 and cells[-1].isalpha() else cells[1:]),
        ]
    odd = [cell for cell in cells if not _is_number(cell)]
    if not odd:
        return (letter, list(map(float, cells))) if len(cells) >= (2 if letter else 5) else ("", [])
    labelled = not letter and odd == cells[:1] and len(cells) != 4
    if len(cells) >= 4 and (all(map(_MISSING.fullmatch, odd)) or (2 * len(odd) < len(cells) and not labelled)):
        raise file.error(line, f"{odd[0][:40]!r} is not a number; correct it")
    return "", []


def _is_number(cell: str) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    return True
