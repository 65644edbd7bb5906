"""Blocks of numbers under titles: JASPAR, TRANSFAC, HOMER, CIS-BP, HOCOMOCO, UniPROBE, Cluster-Buster, INCLUSive.

These differ in their titles, and in whether letters label the rows, label the columns or are left unsaid.
Each block is read on its own terms, so one file may mix them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from motifsmith.core.alphabet import DNA, PROTEIN, Alphabet
from motifsmith.core.arrays import Array
from motifsmith.formats.matrix_rows import Row, split_rows
from motifsmith.formats.matrix_titles import read_title
from motifsmith.formats.matrix_values import MotifFile, alphabet_of

LAYOUTS = ("auto", "letters", "positions")
# UniPROBE prints these before each probability matrix.
_OTHER_MATRIX = re.compile(r"(enrichment score|energy|reverse complement) matrix.*", re.IGNORECASE)
_COLUMN_NAME = re.compile(r"[A-Za-z_.]{0,8}\d+|[-+.\deE]+")
_TITLE_MARKS = (">", "#ID")
_END = Row(0, ">", [], "", [])  # a title, which closes the last block
_SIZES = {alphabet.size: alphabet for alphabet in (DNA, PROTEIN)}


@dataclass
class _Block:
    """`letters` label the columns. `gaps` are the indices of the rows that follow a blank line."""

    above: list[str] = field(default_factory=list)
    letters: str = ""
    rows: list[Row] = field(default_factory=list)
    gaps: list[int] = field(default_factory=list)
    named_columns: bool = False
    titled: bool = field(init=False)

    def __post_init__(self) -> None:
        self.titled = any(line.startswith(_TITLE_MARKS) for line in self.above)

    @property
    def announced(self) -> bool:
        return bool(self.letters) or self.titled


def parse_matrices(text: str, file: MotifFile, layout: str) -> None:
    """`layout` says what the rows of a matrix without letters are: `letters`, `positions`, or `auto` for its shape."""
    blocks = [piece for block in _blocks(split_rows(text, file), file) for piece in _pieces(block)]
    tables = [_table(block, file) for block in blocks]
    # A square matrix follows the others in its file.
    shapes = [values.shape for values, letters in tables if not letters]
    usual = {"positions" if columns == 4 else "letters" for rows, columns in shapes if (rows == 4) != (columns == 4)}
    stem = "matrix" if file.name == "standard input" else Path(re.sub(r"\.(gz|bz2|xz|zst)$", "", file.name)).stem
    for number, (block, (values, letters)) in enumerate(zip(blocks, tables, strict=True), 1):
        title, line = read_title(block.above), block.rows[0].line
        id = title.id or (stem if len(blocks) == 1 else f"{stem}_{number}")
        if not letters:
            stated = "positions" if title.by_position else layout
            values = _orient(values, stated, usual, file, line)
            letters = _SIZES[values.shape[1]].letters
        alphabet = _alphabet(letters, file, line)
        if title.width not in (None, len(values)):
            raise file.error(line, f"{id} has {len(values)} rows, but W = {title.width:g}; is the file cut short?")
        file.add(id, values[:, [letters.index(letter) for letter in alphabet.letters]], alphabet, line, **title.known)


def _blocks(rows: Iterator[Row], file: MotifFile) -> Iterator[_Block]:
    block, gap = _Block(), False
    for row in chain(rows, [_END]):
        # A remark between the numbers of a titled matrix does not end it.
        inside = not gap and block.announced and (block.letters or (block.rows and not block.rows[0].letter))
        if len(row.values) > 1 or (row.values and block.rows and not gap):
            block.gaps += [len(block.rows)] * (gap and bool(block.rows))
            block.rows.append(row)
        elif row.text and not (inside and row.text.startswith("# ")):
            if block.rows and any(map(_OTHER_MATRIX.fullmatch, block.above)):
                block = _Block([line for line in block.above if not _OTHER_MATRIX.fullmatch(line)])
            elif block.rows:
                yield block
                block = _Block()
            elif block.letters or (row.text.startswith(_TITLE_MARKS) and block.announced):
                file.notes.append("titles without a matrix, skipped")
                block = _Block()
            _take_text(block, row)
        gap = not row.text


def _take_text(block: _Block, row: Row) -> None:
    cells = row.cells
    letters = [cell.upper() for cell in cells if len(cell) == 1 and cell.isalpha()]
    if len(letters) >= max(len(cells) - 2, 4):
        block.letters = "".join(letters)
    elif len(cells) > 3 and all(map(_COLUMN_NAME.fullmatch, cells[1:])):
        block.named_columns = True
    elif row.text == "//":
        block.above, block.titled = [], False
    else:
        block.above.append(row.text)
        block.titled |= row.text.startswith(_TITLE_MARKS)


def _counts_up(values: list[float]) -> bool:
    return values[0] in (0, 1) and values == [values[0] + step for step in range(len(values))]


def _pieces(block: _Block) -> Iterator[_Block]:
    """Drop a row of position numbers, and part matrices that have no title between them."""
    rows, cuts = block.rows, []
    if not block.letters and len(rows) > 1 and not rows[0].letter:
        numbered = _counts_up(rows[0].values) or _counts_up(rows[0].values[1:])
        indexed = len(rows[1].values) == len(rows[0].values) + 1 and _counts_up([row.values[0] for row in rows[1:]])
        if numbered and (rows[1].letter or indexed or (len(rows) == 5 and len(rows[1].values) > 5)):
            rows, block.gaps, block.named_columns = rows[1:], [], True
    if rows[0].letter and not block.letters:
        cuts = [index for index, row in enumerate(rows) if index and row.letter == rows[0].letter]
    elif not block.announced and all(end - start > 2 for start, end in pairwise([0, *block.gaps, len(rows)])):
        cuts = block.gaps
    for start, end in pairwise([0, *cuts, len(rows)]):
        yield _Block([] if start else block.above, block.letters, rows[start:end], [], block.named_columns)


def _table(block: _Block, file: MotifFile) -> tuple[Array, str]:
    """(positions, letters) numbers and their letters; or, if it has no letters, the numbers as they stand."""
    rows, letters = block.rows, block.letters
    for row in rows:
        if len(row.values) != len(rows[0].values):
            counts = f"{len(row.values)} numbers, where line {rows[0].line} has {len(rows[0].values)}"
            raise file.error(row.line, f"{row.text[:40]!r} has {counts}; make the rows equally long")
    values = np.array([row.values for row in rows])
    if not (numbers := values < np.inf).all():
        row, cell = np.argwhere(~numbers)[0]
        raise file.error(rows[row].line, f"{values[row, cell]} is not a finite number; correct it")
    if rows[0].letter and not letters:
        return values.T, "".join(row.letter or "?" for row in rows)
    count, numbered = values.shape[1], _counts_up(values[:, 0].tolist())
    if letters and count == len(letters) + 1:
        if not numbered and (np.diff(values[:, 0]) != 1).any():
            row = rows[1 + int(np.argmax(np.diff(values[:, 0]) != 1))]
            raise file.error(row.line, f"position {row.values[0]:g} is out of sequence; is a row missing?")
        return values[:, 1:], letters
    if numbered and count == 4 and len(rows) > 4 and not _even(values):
        raise file.error(rows[0].line, "the first column numbers the rows, which leaves 3 letters; is one missing?")
    if letters and count != len(letters):
        raise file.error(rows[0].line, f"{count} numbers stand under {len(letters)} letters; give one for each")
    if not letters and numbered and (block.named_columns or (count - 1 in _SIZES and len(rows) not in _SIZES)):
        return values[:, 1:], ""
    return values, letters


def _orient(values: Array, layout: str, usual: set[str], file: MotifFile, line: int) -> Array:
    ways = {"positions": values, "letters": values.T}
    fitting = {way: turned for way, turned in ways.items() if turned.shape[1] in _SIZES and layout in (way, "auto")}
    shape = f"{len(values)} rows of {values.shape[1]} numbers"
    if not fitting:
        side = {"auto": "rows or columns", "letters": "rows", "positions": "columns"}[layout]
        raise file.error(line, f"{shape} are not a motif; it needs 4 {side}, or 20 for protein")
    if len(fitting) == 1:
        return fitting.popitem()[1]
    if len(values) != values.shape[1]:
        # 4 by 20: DNA, unless only the totals over 20 letters are all alike.
        nucleic, protein = sorted(fitting.values(), key=lambda turned: turned.shape[1])
        return protein if _even(protein) and not _even(nucleic) else nucleic
    if len(usual) != 1:
        raise file.error(
            line,
            f"{shape} can be read two ways; label the rows or columns with their letters, "
            "or run `motifsmith convert --rows letters` or `--rows positions`",
        )
    return ways[next(iter(usual))]


def _even(values: Array) -> bool:
    totals = values.sum(axis=1)
    return bool(totals.min() > 0.95 * totals.max())


def _alphabet(letters: str, file: MotifFile, line: int) -> Alphabet:
    if (alphabet := alphabet_of(letters)) is None:
        raise file.error(line, f"the matrix has the letters {letters[:30]}; it needs ACGT, ACGU or the 20 amino acids")
    return alphabet
