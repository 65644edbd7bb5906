"""Read aligned FASTA and MAF, and project them on a reference species."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from motifsmith.analysis.footprint.conservation import Loci
from motifsmith.core.alphabet import DNA
from motifsmith.core.arrays import Array, offsets_of
from motifsmith.core.errors import DataError
from motifsmith.core.regions import STRIDE
from motifsmith.core.sequences import Origins, Sequences
from motifsmith.formats.files import TextBlocks, numbered_lines
from motifsmith.formats.sequences import detect_alphabet, unique_ids

GAPS = b"-.~"
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
FOLDER_SUFFIXES = (".fa", ".fas", ".fasta", ".fna", ".afa", ".mfa", ".aln", ".maf")
COMPLEMENTS = np.array([3, 2, 1, 0, 4], np.uint8)


@dataclass(frozen=True)
class Row:
    """One species in a block. In MAF, `start` is on the plus strand of `chromosome`."""

    species: str
    text: bytes
    chromosome: str = ""
    start: int = 0
    reverse: bool = False


@dataclass(frozen=True)
class Block:
    """Rows of one length. A FASTA file is one block, and names its `locus`."""

    rows: list[Row]
    locus: str | None = None


def uncompressed_name(path: str | Path) -> Path:
    return Path(path).with_suffix("") if Path(path).suffix.lower() in COMPRESSED else Path(path)


def parse_alignment(start: bytes, text: TextBlocks, name: str, known: Collection[str]) -> list[Block]:
    """`known` are the names in the tree, which settle where the species ends in a longer name."""
    if start.startswith(b">"):
        return [_parse_fasta(b"".join([block for _, block in text]), name, known)]
    if blocks := list(_parse_maf(text, name, known)):
        return blocks
    raise DataError(
        f"{name} holds no alignment: it starts with {start[:20].decode(errors='replace')!r}; give aligned FASTA or MAF"
    )


def _split_source(source: str, known: Collection[str]) -> tuple[str, str]:
    """The species and the chromosome.

    >>> _split_source("hg38.chr1.1", ()), _split_source("GCF_1.2.chr1", ["GCF_1.2"]), _split_source("cat", ())
    (('hg38', 'chr1.1'), ('GCF_1.2', 'chr1'), ('cat', 'cat'))
    """
    species = source
    while species not in known and "." in species:
        species = species.rpartition(".")[0]
    return species, source[len(species) + 1 :] or source


def _parse_fasta(data: bytes, name: str, known: Collection[str]) -> Block:
    rows: dict[str, Row] = {}
    for record in re.split(rb"(?m)^[ \t]*>", data)[1:]:
        header, _, body = record.partition(b"\n")
        words, text = header.decode(errors="replace").split(), b"".join(body.split())
        if stray := re.search(rb"[^A-Za-z?*.~-]", text):
            raise DataError(f"{name} has {stray[0]!r} in the row {header.decode(errors='replace')!r}; remove it")
        if not words:
            raise DataError(f"{name} has a sequence with no name; start each header with the species")
        binomial = "_".join(words[:2])
        species = binomial if binomial in known else _split_source(words[0], known)[0]
        if species in rows:
            raise DataError(f"{name} has two sequences of {species}; give a file per locus, and a row per species")
        if text:
            rows[species] = Row(species, text)
    if len({len(row.text) for row in rows.values()}) > 1:
        lengths = ", ".join(f"{row.species} {len(row.text)}" for row in rows.values())
        raise DataError(f"{name} is not aligned: its rows differ in length ({lengths}); align them first")
    return Block(list(rows.values()), "_".join(uncompressed_name(name).stem.split()))


def _parse_maf(text: TextBlocks, name: str, known: Collection[str]) -> Iterator[Block]:
    rows: list[Row] = []
    for number, line in chain(numbered_lines(text), [(0, "a")]):
        fields = line.split()
        if fields[:1] == ["a"] and rows:
            yield Block(rows)
            rows = []
        elif fields[:1] == ["s"]:
            try:
                rows.append(_maf_row(fields, known))
            except ValueError:
                raise DataError(
                    f"{name}, line {number}: cannot read {line[:60]!r}; a MAF row is "
                    "'s source start size strand length text', where size counts the letters of the text"
                ) from None
            if len(rows[-1].text) != len(rows[0].text):
                raise DataError(
                    f"{name}, line {number}: {len(rows[-1].text)} columns, where the block has {len(rows[0].text)}; "
                    "the file is damaged, so get it again"
                )


def _maf_row(fields: list[str], known: Collection[str]) -> Row:
    _, source, start, size, strand, total, letters = fields
    text = letters.encode("ascii")
    reverse = bool(["+", "-"].index(strand))
    first = int(total) - int(start) - int(size) if reverse else int(start)
    if not 0 <= first < STRIDE // 2 or len(text.translate(None, GAPS)) != int(size):
        raise ValueError
    species, chromosome = _split_source(source, known)
    return Row(species, text, chromosome, first, reverse)


def project(blocks: Sequence[Block], reference: str | None) -> tuple[Loci, list[str]]:
    """The loci, and notes on what was left out. MAF blocks that abut in the reference become one locus."""
    species = list(dict.fromkeys(row.species for block in blocks for row in block.rows))
    if reference is not None and reference not in species:
        raise DataError(f"the reference {reference!r} is not in the alignments, which hold {', '.join(species)}")
    species.sort(key=lambda name: name != reference)
    numbers, skipped = {name: number for number, name in enumerate(species)}, Counter[str]()
    named, placed, letters = [], [], bytearray()
    for block in blocks:
        rows = {row.species: row for row in reversed(block.rows)}
        skipped["further rows of a species in a block ignored"] += len(block.rows) - len(rows)
        own = rows.get(species[0]) if species else None
        if own is None or not own.text.translate(None, GAPS):
            skipped["alignments without the reference skipped"] += 1
            continue
        letters += own.text
        columns = _columns(rows.values(), own, numbers)
        if block.locus is None:
            placed.append((own.chromosome, own.start, columns))
        else:
            named.append((block.locus, [columns]))
    if not letters:
        raise DataError("the alignments hold no letters of the reference")
    if not (alphabet := detect_alphabet(letters)).nucleic:
        raise DataError("the alignments are of proteins; footprinting needs DNA or RNA")

    ids = unique_ids([locus for locus, _ in named])
    pieces = [(name, 0, parts) for name, (_, parts) in zip(ids, named, strict=True)] + _stitch(placed, skipped)
    lengths = np.array([sum(map(len, parts)) for _, _, parts in pieces])
    separator = np.full((1, len(species)), 4, np.uint8)
    columns = np.concatenate([part for _, _, parts in pieces for part in (*parts, separator)])
    chromosomes, starts = [piece[0] for piece in pieces], np.array([piece[1] for piece in pieces])
    ids += [f"{c}:{s + 1}-{s + n}" for c, s, n in zip(chromosomes, starts, lengths, strict=True)][len(named) :]
    origins = Origins(chromosomes, starts, np.zeros(len(ids), bool)) if placed else None
    sequences = Sequences(alphabet, columns[:, 0].copy(), offsets_of(lengths + 1), ids, origins)

    present = columns[columns[:, 0] < 4].min(axis=0, initial=4) < 4
    if present.sum() < 2:
        raise DataError(f"no other species is aligned to {species[0]}; for unaligned sequences, use discover")
    skipped["species with no letter aligned to the reference left out"] = int((~present).sum())
    kept = [name for name, found in zip(species, present, strict=True) if found]
    notes = [f"{count:,} {what}" for what, count in skipped.items() if count]
    return Loci(sequences, kept, np.ascontiguousarray(columns[:, present])), notes


def _columns(rows: Collection[Row], reference: Row, numbers: dict[str, int]) -> Array:
    """(reference letters, species) codes, along the reference's plus strand."""
    table = np.full((len(numbers), len(reference.text)), 4, np.uint8)
    codes = np.frombuffer(b"".join([row.text for row in rows]).translate(DNA.code_table), np.uint8)
    table[[numbers[row.species] for row in rows]] = codes.reshape(len(rows), -1)
    is_letter = (np.frombuffer(reference.text, np.uint8) != np.frombuffer(GAPS, np.uint8)[:, None]).all(axis=0)
    return COMPLEMENTS[table.T[is_letter][::-1]] if reference.reverse else table.T[is_letter]


def _stitch(placed: list[tuple[str, int, Array]], skipped: Counter[str]) -> list[tuple[str, int, list[Array]]]:
    pieces: list[tuple[str, int, list[Array]]] = []
    end = 0
    for chromosome, start, columns in sorted(placed, key=lambda block: block[:2]):
        if not pieces or pieces[-1][0] != chromosome or start > end:
            pieces.append((chromosome, start, []))
            end = start
        fresh = columns[end - start :]
        skipped["reference letters in more than one block, used once"] += len(columns) - len(fresh)
        pieces[-1][2].append(fresh)
        end += len(fresh)
    return pieces
