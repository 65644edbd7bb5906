"""Accept sequences with a signal as a table, as scored regions, or as objects."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from motifsmith.api.inputs import Reader, SequencesLike
from motifsmith.core.alphabet import Alphabet
from motifsmith.core.arrays import Array
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.result import Source
from motifsmith.core.sequences import Sequences
from motifsmith.formats.files import PathName, TextBlocks, as_text_blocks, peek_text
from motifsmith.formats.regions import parse_regions, region_layout
from motifsmith.formats.sequences import assemble, parse_sequences
from motifsmith.formats.signals import Column, Table, parse_table

# A path, a mapping from sequence to signal, pairs of them, or a data frame.
TableLike: TypeAlias = PathName | Mapping[str, float] | Iterable[Any]

SIGNAL_RANGE = 1e30  # the largest signal lies between this and its inverse, so that sums of squares are sound


def read_signals(
    reader: Reader, given: TableLike, alphabet: Alphabet | None, sequence_column: Column, signal_column: Column
) -> tuple[Sequences, Array]:
    """The rows that have both a sequence and a signal."""

    def parse(start: bytes, blocks: TextBlocks, name: str) -> tuple[Sequences, Array]:
        if reader.genome is not None:
            if sequence_column is not None or signal_column is not None:
                raise UsageError("regions bring their own score; leave out --sequence-column and --signal-column")
            return _scored_regions(reader, start, blocks, name, alphabet)
        table = parse_table(blocks, name)
        signals = table.signals(signal_column)
        sequences, rows = _table_sequences(reader, table, sequence_column, alphabet, np.isfinite(signals))
        return sequences, signals[rows]

    if isinstance(given, str | os.PathLike):
        with reader.text(given, "table") as (start, blocks, file):
            return _within_range(*parse(start, blocks, file.name), file.name)
    name, data = "the table in memory", _as_text(given).encode()
    reader.sources.append(Source("table", name, hashlib.sha256(data).hexdigest()))
    return _within_range(*parse(*peek_text(as_text_blocks(data), name), name), name)


def _within_range(sequences: Sequences, signals: Array, name: str) -> tuple[Sequences, Array]:
    if (largest := np.abs(signals).max()) > SIGNAL_RANGE or 0 < largest < 1 / SIGNAL_RANGE:
        raise DataError(f"the largest signal in {name} has size {largest:g}; correct it, or rescale the signals")
    return sequences, np.where(np.abs(signals) < largest / SIGNAL_RANGE, 0.0, signals)


def _as_text(given: Any) -> str:
    if hasattr(given, "to_csv"):
        return given.to_csv(sep="\t", index=not hasattr(given, "columns"))
    rows = given.items() if isinstance(given, Mapping) else given
    return "\n".join([row if isinstance(row, str) else "\t".join(map(str, row)) for row in rows])


def _scored_regions(
    reader: Reader, start: bytes, blocks: TextBlocks, name: str, alphabet: Alphabet | None
) -> tuple[Sequences, Array]:
    if (layout := region_layout(start)) is None:
        raise DataError(f"{name} holds no regions; leave out --genome for a table of sequences")
    regions = reader.genome_reader.placed(parse_regions(blocks, layout, name, reader.notes), name)
    if regions.strength is None or not (scored := np.isfinite(regions.strength)).any():
        raise DataError(f"{name} gives its regions no score; use narrowPeak, bedGraph, or BED with a fifth column")
    if not scored.all():
        reader.notes.append(f"{name}: {np.count_nonzero(~scored):,} regions without a score skipped")
    sequences = reader.genome_reader.sequences(regions[scored], name, "table", alphabet, reader.size or "auto", None)
    return sequences, regions.strength[scored]


def _table_sequences(
    reader: Reader, table: Table, column: Column, alphabet: Alphabet | None, wanted: Array
) -> tuple[Sequences, Array]:
    """The sequences of the wanted rows, and which rows had one."""
    texts, ids = table.sequences(column), table.ids()
    rows = np.flatnonzero(wanted & np.array([bool(text) for text in texts]))
    if not len(rows):
        raise DataError(f"{table.name} has no row with both a sequence and a signal; check the columns")
    if len(rows) < len(texts):
        reader.notes.append(f"{table.name}: {len(texts) - len(rows):,} rows without a sequence or a signal skipped")
    bodies = [texts[row].replace(" ", "").encode() for row in rows]
    return assemble([ids[row] for row in rows], bodies, table.name, alphabet), rows


def read_queries(
    reader: Reader, given: SequencesLike, alphabet: Alphabet, sequence_column: Column, signal_column: Column
) -> tuple[Sequences, Array | None]:
    """Sequences to predict, and their signals if they come in a table that has them."""
    if not isinstance(given, str | os.PathLike):
        return reader.sequences(given, "predict", alphabet), None
    with reader.text(given, "predict") as (start, blocks, file):
        if start.startswith((b">", b"@")):
            return parse_sequences(b"".join([block for _, block in blocks]), file.name, alphabet), None
        if reader.genome is not None and (layout := region_layout(start)) is not None:
            regions = parse_regions(blocks, layout, file.name, reader.notes)
            size = reader.size or "auto"
            return reader.genome_reader.sequences(regions, file.name, "predict", alphabet, size, None), None
        table = parse_table(blocks, file.name)
    # The options name columns of the training table, which this one need not share.
    column = sequence_column if str(sequence_column).casefold() in map(str.casefold, table.header) else None
    sequences, rows = _table_sequences(reader, table, column, alphabet, np.ones(len(table.rows), bool))
    with suppress(DataError, UsageError):
        return sequences, table.signals(signal_column)[rows]
    return sequences, None
