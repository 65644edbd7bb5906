"""MEME's and MotifSampler's (INCLUSive) background files."""

import re
from collections.abc import Iterator
from itertools import product

import numpy as np

from motifsmith.core.alphabet import DNA, PROTEIN, RNA, Alphabet
from motifsmith.core.arrays import Array
from motifsmith.core.background import Background
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.stored import LARGEST
from motifsmith.formats.cells import filled_lines, first_delimiter, number, split_cells
from motifsmith.formats.files import TextBlocks

LEAST_PROBABILITY = 1e-6  # a letter that a file rounds to 0 is still possible
_INCLUSIVE = re.compile(rb"(?im)^[^\w\n]*(INCLUSive Background|snf\b)")
_ONE_LETTER = re.compile(rb'(?m)^[ \t"]*[A-Za-z]"?[\s,;]+"?(?:\d*[.,]\d+|\d+)(?:[eE][-+]?\d+)?"?[\s,;]*(?:#.*)?$')


def is_background(start: bytes) -> bool:
    """Whether the text that begins so is a model rather than sequences."""
    return not start.startswith((b">", b"@")) and any(mark.search(start[:4096]) for mark in (_INCLUSIVE, _ONE_LETTER))


def parse_background(start: bytes, blocks: TextBlocks, name: str) -> Background:
    """`start` is the start of the text, which tells its format."""
    return (_parse_inclusive if _INCLUSIVE.search(start) else _parse_meme)(blocks, name)


def _cells(text: str) -> list[str]:
    lone = re.fullmatch(r"0,\d+", text)  # with a decimal comma
    spaced = " " in text and ";" not in text and ", " not in text
    delimiter = " " if lone or spaced else first_delimiter([text])
    return [cell for cell in split_cells(text, delimiter) if cell]


def _probability(cell: str, place: str) -> float:
    value = number(cell)
    if value is None or not 0 <= value <= LARGEST:
        raise DataError(f"{place}: {cell!r} is not a probability; correct it")
    return value


def _conditional(table: Array, size: int) -> Array:
    """Rows of `size` that sum to 1. A row of zeros becomes uniform."""
    rows = table.reshape(-1, size)
    rows = np.maximum(rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-300), LEAST_PROBABILITY)
    return rows / rows.sum(axis=1, keepdims=True)


def _words(alphabet: Alphabet, length: int) -> Iterator[str]:
    return map("".join, product(alphabet.letters, repeat=length))


def _parse_meme(blocks: TextBlocks, name: str) -> Background:
    frequencies: dict[str, float] = {}
    for line, text in filled_lines(blocks):
        cells = _cells(text.partition("#")[0].strip().removesuffix('"') if "#" in text else text.strip())
        if not cells or (not frequencies and number(cells[-1]) is None):  # a comment, or titles
            continue
        if len(cells) != 2 or not cells[0].isalpha() or cells[0].upper() in frequencies:
            raise DataError(f"{name} line {line}: {text[:40]!r} is not a new word and its frequency; correct it")
        frequencies[cells[0].upper()] = _probability(cells[1], f"{name} line {line}")
    letters = {word for word in frequencies if len(word) == 1}
    alphabet = PROTEIN if letters - set("ACGTUN") else RNA if "U" in letters else DNA
    transitions = []
    for length in range(1, max(map(len, frequencies), default=1) + 1):
        try:
            table = np.array([frequencies[word] for word in _words(alphabet, length)])
        except KeyError as error:
            raise DataError(f"{name} lacks the word {error}; a background lists every word of each length") from None
        transitions.append(_conditional(table, alphabet.size))
    return Background(alphabet, tuple(transitions))


def _parse_inclusive(blocks: TextBlocks, name: str) -> Background:
    sections: dict[str, list[float]] = {}
    values: list[float] = []
    order = 0
    for line, text in filled_lines(blocks):
        if stated := re.match(r'(?i)[\s"]*#\s*order\W+(\d\d?)', text):
            order = int(stated[1])
        elif heading := re.match(r'[\s"]*#\s*(\w*)', text):
            values = sections.setdefault(heading[1].lower(), [])
        else:
            values += [_probability(cell, f"{name} line {line}") for cell in _cells(text.strip())]
    letters, contexts, matrix = (np.array(sections.get(title, [])) for title in ("snf", "oligo", "transition"))
    if len(letters) != 4 or (order and (len(contexts), len(matrix)) != (4**order, 4 ** (order + 1))):
        raise DataError(
            f"{name} has {len(letters)} letter frequencies, {len(contexts)} oligo frequencies and {len(matrix)} "
            "transitions, not 4, 4^order and 4^(order+1); get the whole file again"
        )
    transitions = [_conditional(letters, 4)]
    # The file holds only the highest order. The frequencies of its contexts give those between.
    transitions += [_conditional(contexts.reshape(4**length, -1).sum(axis=1), 4) for length in range(2, order + 1)]
    if order:
        transitions.append(_conditional(matrix, 4))
    return Background(DNA, tuple(transitions))


def format_meme_background(background: Background) -> Iterator[str]:
    for order in range(background.order + 1):
        yield f"# order {order}\n"
        pairs = zip(_words(background.alphabet, order + 1), background.word_probabilities(order + 1), strict=True)
        yield "".join([f"{word} {probability:.6e}\n" for word, probability in pairs])


def format_inclusive_background(background: Background, source: str) -> Iterator[str]:
    """`source` names the sequences."""
    if not background.alphabet.nucleic:
        raise UsageError("MotifSampler's format holds only nucleotides; use --format meme")

    def rows(table: Array) -> str:
        return "".join(["\t".join([f"{value:.6g}" for value in row]) + "\n" for row in table.tolist()])

    order = background.order
    yield f"#INCLUSive Background Model v1.0\n#\n#Order = {order}\n#Organism = unknown\n"
    yield f"#Sequences = {'_'.join(source.split())}\n#Path = \n#\n\n#snf\n{rows(background.transitions[0])}"
    yield f"\n#oligo frequency\n{rows(background.word_probabilities(max(order, 1))[:, None])}"
    matrix = background.transitions[-1] if order else np.tile(background.frequencies, (4, 1))
    yield f"\n#transition matrix\n{rows(matrix)}"
