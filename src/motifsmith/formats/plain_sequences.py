"""Sequences with no FASTA headers: one a line, a column of a table, numbered text, or a GenBank or EMBL entry."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from motifsmith.core.errors import DataError
from motifsmith.formats.cells import filled_lines, first_delimiter, first_lines, is_comment, number, split_cells
from motifsmith.formats.fasta import START, Chunk, checked_letters, fasta_chunks
from motifsmith.formats.files import TextBlocks

SHORTEST_PEPTIDE = 8  # in an untitled column; shorter words are taken for names
_LETTERS = re.compile(r"[A-Za-z*.~?-]*")
_NUCLEOTIDES = re.compile(r"[ACGTUNRYKMSWBDHV.-]*", re.IGNORECASE)
_TITLES = re.compile(r'(?i)(^|[\s,;"])(dna|rna|protein)?[_.-]?(seq|sequence|peptide|kmer)s?($|[\s,;"])')
_NUMBERED = re.compile(r"\s*+(\d++)?\s*+([A-Za-z*.\s-]++)(\d++)?\s*+")
_ENTRY = re.compile(
    rb"(?m)^(?:LOCUS|ID) ++([^\s;]++).*\n(?:(?!LOCUS |ID   |ORIGIN|SQ   ).*\n)*+(?:ORIGIN|SQ   ).*\n((?:(?!//).*\n)*+)"
)


def plain_chunks(start: bytes, blocks: TextBlocks, name: str, notes: list[str]) -> Iterator[Chunk]:
    """`start` is the start of the text."""
    if re.match(rb"LOCUS {2}|ID {3}\S+;|ID {3}.*Reviewed;|ID {3}.*Unreviewed;", start):
        entries = _ENTRY.findall(b"".join(block for _, block in blocks))
        return fasta_chunks([(1, b"".join(b">%s\n%s" % entry for entry in entries))], name)
    sample = [line for _, line in islice(_sequence_lines(first_lines(start)), 200)]
    sample = sample or [start.decode(errors="replace")]
    pasted = list(map(_numbered_line, sample[:2]))
    if len(pasted) == 2 and _follows(*pasted):
        return _pasted_chunks(blocks, name)
    return _Table(sample, name, notes).chunks(blocks)


def _sequence_lines(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    return (pair for pair in lines if not is_comment(pair[1]) and pair[1].strip() not in ("ORIGIN", "//"))


def _refusal(name: str, line: int, text: str) -> DataError:
    return DataError(
        f"{name} line {line}: {text[:40]!r} is neither a sequence nor a region; "
        "give FASTA, FASTQ, one sequence a line or a peak file, or gene names with --genes"
    )


def _numbered_line(text: str) -> tuple[int, str, int] | None:
    """The number before the letters, the letters and the number after them. A missing number is -1."""
    match = _NUMBERED.fullmatch(text) if len(text) < 1000 else None
    return match and (int(match[1] or -1), "".join(match[2].split()), int(match[3] or -1))


def _follows(before: tuple[int, str, int] | None, line: tuple[int, str, int] | None) -> bool:
    """Whether the position numbers say that a line goes on from the one before."""
    if before is None or line is None:
        return False
    by_starts = before[0] >= 0 and len(before[1]) > 1 and line[0] == before[0] + len(before[1])
    return by_starts or (before[2] > 0 and before[2] % len(before[1]) == 0 and line[2] == before[2] + len(line[1]))


def _pasted_chunks(blocks: TextBlocks, name: str) -> Iterator[Chunk]:
    before = None
    for line, text in _sequence_lines(filled_lines(blocks)):
        if (parsed := _numbered_line(text)) is None:
            raise _refusal(name, line, text)
        unnumbered = before is not None and max(parsed[0], parsed[2]) < 0
        yield Chunk(START * (not unnumbered and not _follows(before, parsed)) + parsed[1].encode(), None)
        before = parsed


class _Table:
    """Which column holds the sequences and which their ids, as a sample of the lines shows."""

    def __init__(self, sample: list[str], name: str, notes: list[str]) -> None:
        titled = [index for index, line in enumerate(sample[:5]) if _TITLES.search(line)]
        self.above = titled[0] if titled else 0  # lines before the column titles, or before the data
        sample = sample[self.above :]
        self.name, self.delimiter = name, first_delimiter(sample[1:] or sample)
        rows = [split_cells(line, self.delimiter) for line in sample]
        body = rows[1:] or rows
        self.spaced = self.delimiter == " " and all(map(_is_spaced_sequence, body))
        if self.spaced:
            rows, body = ([[re.sub(r"\d", "", "".join(row))] for row in part] for part in (rows, body))
        if not (columns := list(zip(*body, strict=False))):
            raise _refusal(name, 1, sample[0])
        self.column = max(range(len(columns)), key=lambda index: _likeness(columns[index]))
        wordy = self.delimiter == " " and sum(all(map(str.isalpha, cells)) for cells in columns) > 3
        nucleic, long_enough, letters = _likeness(columns[self.column])
        peptides = letters >= SHORTEST_PEPTIDE * len(body) or (long_enough and titled)
        if wordy or (len(columns) > 1 and not nucleic and not peptides):
            raise _refusal(name, 1, sample[0])
        labels = (index for index, cells in enumerate(columns) if any(number(cell) is None for cell in cells))
        self.id_column = next((index for index in labels if index != self.column), None)
        self.above += bool(titled) or (len(rows) > 1 and self._is_heading(rows[0], columns[self.column]))
        if unused := sum(map(any, columns)) - 1 - (self.id_column is not None):
            notes.append(f"{name}: sequences taken from column {self.column + 1}, {unused} other columns ignored")

    def _is_heading(self, row: list[str], sequences: Iterable[str]) -> bool:
        pattern = _NUCLEOTIDES if all(map(_NUCLEOTIDES.fullmatch, sequences)) else _LETTERS
        return self.column >= len(row) or row[self.column] in ("x", "V1") or not pattern.fullmatch(row[self.column])

    def chunks(self, blocks: TextBlocks) -> Iterator[Chunk]:
        rest = b""
        for line, block in blocks:
            block, ending, rest = (rest + block).rpartition(b"\n")
            bare = block.replace(b"\n", b"").isalpha() and self.column == 0 and self.id_column is None
            if bare and not self.above:
                yield Chunk(START + START.join(block.split()), None)
            elif ending:
                yield self._chunk([(line, block + ending)])

    def _chunk(self, blocks: TextBlocks) -> Chunk:
        sequences, names = [""], []
        for line, text in _sequence_lines(filled_lines(blocks)):
            if self.above:
                self.above -= 1
                continue
            row = split_cells(text, self.delimiter)
            if self.spaced and _is_spaced_sequence(row):
                row = [re.sub(r"\d", "", "".join(row))]
            elif self.spaced:
                raise _refusal(self.name, line, text)
            if len(row) <= max(self.column, self.id_column or 0) or not _LETTERS.fullmatch(row[self.column]):
                raise _refusal(self.name, line, text)
            sequences.append(row[self.column])
            if self.id_column is not None:
                names.append("_".join(row[self.id_column].lstrip(">").split()).encode())
        letters = checked_letters("\0".join(sequences).encode()) or b""
        return Chunk(letters, None if self.id_column is None else names)


def _is_spaced_sequence(words: list[str]) -> bool:
    """Whether these are one sequence, perhaps in groups and with numbers, rather than a name and a sequence."""
    groups = [word for word in words if not word.isdigit()]
    if not groups or not all(map(_LETTERS.fullmatch, groups)):
        return False
    even = len({len(group) for group in groups[:-1]}) <= 1 and len(groups[-1]) <= len(groups[0])
    return even or re.fullmatch("[ACGTUNacgtun]*", "".join(groups)) is not None


def _likeness(cells: tuple[str, ...]) -> tuple[bool, bool, int]:
    """Ranks columns by how much they look like sequences."""
    letters = sum(len(cell) for cell in cells if _LETTERS.fullmatch(cell))
    long_enough = letters >= 4 * len(cells)
    bases = sum(letter in "ACGTUN" for cell in cells for letter in cell[:1000].upper())
    nucleic = all(map(_NUCLEOTIDES.fullmatch, cells)) and bases > 0.6 * sum(len(cell[:1000]) for cell in cells)
    return long_enough and nucleic, long_enough, letters
