"""Read weights for sequences, and MEME's position-specific priors (PSP)."""

import math
from collections.abc import Iterator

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
    """Lines of an id and a weight, or of a weight alone, perhaps under titles and after row numbers."""
    lines = [pair for pair in filled_lines(blocks) if not is_comment(pair[1])]
    texts = [text for _, text in lines[1:] or lines]
    # A comma in a lone number is a decimal comma.
    delimiter = " " if all(text.strip('" ').startswith("0,") for text in texts[:3]) else first_delimiter(texts)
    rows = [(line, split_cells(text.strip().rstrip(",;"), delimiter)) for line, text in lines]
    if len(rows) > 1 and number(rows[0][1][-1]) is None:
        del rows[0]
    if all(len(cells) == 1 for _, cells in rows):
        return [_amount(cells[0], name, line) for line, cells in rows]
    weights: dict[str, float] = {}
    for line, cells in rows:
        if len(cells) != len(rows[0][1]) or len(cells) > 3:
            raise DataError(f"{name} line {line}: {' '.join(cells)[:40]!r} is not an id and a weight; correct it")
        if (key := cells[-2].lstrip(">")) in weights:
            raise DataError(f"{name} line {line}: {key!r} has a weight already; keep one")
        weights[key] = _amount(cells[-1], name, line)
    return weights


def parse_psp(blocks: TextBlocks, name: str) -> Iterator[tuple[str, Array]]:
    """Each id, with a prior for each letter: the mean of the priors of the sites that cover it."""
    header: tuple[str, int] | None = None
    values: list[float] = []
    for line, text in filled_lines(blocks):
        if text.lstrip().startswith(">"):
            if header:
                yield header[0], _letter_priors(values, header[1])
            words = text.lstrip()[1:].split()
            if len(words) < 2 or not words[1].isdecimal() or int(words[1]) < 1:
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
