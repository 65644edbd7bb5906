"""A table of sequence ids, each with a number."""

import math

from motifsmith.core.errors import DataError
from motifsmith.formats.cells import filled_lines, first_delimiter, is_comment, number, split_cells
from motifsmith.formats.files import TextBlocks


def parse_values(blocks: TextBlocks, name: str) -> dict[str, float]:
    """The first two columns; NaN where a number is missing. Lines above the first number are a title or a header."""
    lines = [(place, line) for place, line in filled_lines(blocks) if not is_comment(line)]
    delimiter, values = first_delimiter(line for _, line in lines[len(lines) // 2 :]), dict[str, float]()
    for place, line in lines:
        id, text = [*split_cells(line, delimiter), "", ""][:2]
        value, id = number(text), (id.removeprefix(">").split() or [""])[0]
        if not values and (value is None or math.isnan(value)):
            continue
        if value is None:
            raise DataError(f"{name}, line {place}: {text!r} is not a number; give an id and then a score on each line")
        if id in values:
            raise DataError(f"{name}, line {place}: {id!r} has a score already; give each sequence one")
        values[id] = value
    if not values:
        raise DataError(f"{name} holds no scores; give an id and then a score on each line")
    return values
