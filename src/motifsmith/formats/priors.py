"""Read weights for sequences, and MEME's position-specific priors (PSP)."""

import math
import re
from collections.abc import Iterator
from itertools import dropwhile

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.errors import DataError
from motifsmith.formats.cells import filled_lines, first_delimiter, is_comment, number, split_cells
from motifsmith.formats.files import TextBlocks


def _amount(cell: str, name: str, line: int) -> float:
    value = number(cell)
    if value is None or not 0 <= value < math.inf:
        raise DataError(f"{name} line {line}: {cell!r} is not a number of 0 or more; correct it")
    return value


def parse_weights(blocks: TextBlocks, name: str) -> dict[str, float] | list[float]:
    """Lines of an id and a weight, or of a weight alone. Of several columns of numbers, the last is taken."""
    lines = [pair for pair in filled_lines(blocks) if not is_comment(pair[1])]
    texts = [text for _, text in lines[1:] or lines]
    lone = all(re.fullmatch(r"0,\d+|\d+", text) for text in texts)  # with decimal commas
    delimiter = " " if lone else first_delimiter(texts)
    table = [(line, split_cells(text, delimiter)) for line, text in lines]
    rows = list(dropwhile(lambda row: not any(map(_is_number, row[1])) or row[1][:2] == ["", "0"], table))
    if not rows:
        raise DataError(f"{name} holds no numbers; give lines of an id and a weight")
    filled = [index for index, cell in enumerate(rows[0][1]) if cell]
    column = max(index for index in filled if _is_number(rows[0][1][index]))
    titles = [cell.lower() for _, cells in table[: -len(rows)][-1:] for cell in cells]
    if "weight" in titles:  # counted from the right, since R gives its row names no title
        column = max(titles.index("weight") - len(titles) + len(rows[0][1]), 0)
    others = [index for index in filled if index != column]
    for line, cells in rows:
        if len(cells) <= max(filled[-1], column):
            raise DataError(f"{name} line {line}: {' '.join(cells)[:40]!r} is not an id and a weight; correct it")
    amounts = [_amount(cells[column], name, line) for line, cells in rows]
    if not others:
        return amounts
    id_column = next((index for index in others if not _is_number(rows[0][1][index])), others[0])
    weights: dict[str, float] = {}
    for (line, cells), amount in zip(rows, amounts, strict=True):
        if (key := cells[id_column].lstrip(">")) in weights:
            raise DataError(f"{name} line {line}: {key!r} has a weight already; keep one")
        weights[key] = amount
    return weights


def _is_number(cell: str) -> bool:
    return bool(cell) and number(cell) is not None


def parse_psp(blocks: TextBlocks, name: str) -> Iterator[tuple[str, Array]]:
    """Each id, with a prior for each letter: the mean of the priors of the sites that cover it."""
    header: tuple[str, int] | None = None
    values: list[float] = []
    for line, text in filled_lines(blocks):
        if text.lstrip().startswith(">"):
            if header:
                yield header[0], _letter_priors(values, header[1])
            words = text.lstrip()[1:].split()
            if len(words) < 2 or not re.fullmatch(r"\d{1,9}", words[1]) or int(words[1]) < 1:
                raise DataError(f"{name} line {line}: {text[:40]!r} is not a PSP header; write >ID WIDTH")
            header, values = (words[0], int(words[1])), []
        elif not is_comment(text):
            values += [_amount(cell, name, line) for cell in text.split()]
    if header:
        yield header[0], _letter_priors(values, header[1])


def _letter_priors(site_priors: list[float], width: int) -> Array:
    """
    >>> _letter_priors([0.1, 0.3, 0.5, 0], 2).tolist()
    [0.1, 0.2, 0.4, 0.5]
    """
    if len(site_priors) < width:
        return np.ones(len(site_priors))
    starts, site = np.array(site_priors[: len(site_priors) - width + 1]), np.ones(width)
    return np.convolve(starts, site) / np.convolve(np.ones(len(starts)), site)
