"""Deal sequences into the groups that become shards, and cut out each group's letters."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from motifsmith.core.arrays import Array, offsets_of
from motifsmith.core.sequences import Sequences
from motifsmith.kernels.words import gather

SHARD_LETTERS = 2**17
PIECE_LETTERS = 1000
OVERLAP = 100  # letters that a piece shares with the next, so that no site falls between them


@dataclass(frozen=True, eq=False)
class Pieces:
    """The units of a shard as parts of the input: whole sequences, or pieces of long ones."""

    sequence: Array
    start: Array
    length: Array
    weight: Array

    def __getitem__(self, which: Array) -> Self:
        return type(self)(self.sequence[which], self.start[which], self.length[which], self.weight[which])


@dataclass(frozen=True, eq=False)
class Cutting:
    """A group's letters, laid out as in `Sequences`: all that a worker needs to build a shard.

    Attributes:
        whole: whether each piece is a whole sequence.
        copies, prior: an entry for each code.
    """

    pieces: Pieces
    whole: Array
    offsets: Array
    codes: Array
    copies: Array
    prior: Array | None


def cut(sequences: Sequences, pieces: Pieces, copies: Array, prior: Array | None) -> Cutting:
    firsts, ends = sequences.offsets[pieces.sequence], sequences.offsets[pieces.sequence + 1] - 1
    starts = firsts + pieces.start
    lengths = np.minimum(pieces.length + OVERLAP, ends - starts)
    offsets = offsets_of(lengths + 1)
    if prior is not None:
        prior = prior[np.repeat(starts - offsets[:-1], lengths + 1) + np.arange(offsets[-1])]
    codes = gather(sequences.codes, starts, lengths, sequences.alphabet.size)
    return Cutting(pieces, pieces.length == ends - firsts, offsets, codes, gather(copies, starts, lengths, 0), prior)


def deal_pieces(lengths: Array, weights: Array, piece_letters: int | None, rng: np.random.Generator) -> list[Pieces]:
    """Cut sequences of twice `piece_letters` or more into pieces, and deal all at random into even groups."""
    parts = np.maximum(lengths // piece_letters, 1) if piece_letters else np.ones_like(lengths)
    parts = parts * (lengths > 0) * (weights > 0)
    sequence = np.repeat(np.arange(len(lengths)), parts)
    rank = np.arange(len(sequence)) - offsets_of(parts)[sequence]
    starts, stops = (lengths[sequence] * edge // parts[sequence] for edge in (rank, rank + 1))
    pieces = Pieces(sequence, starts, stops - starts, weights[sequence].astype(float))
    order = rng.permutation(len(sequence))
    filled = np.cumsum(pieces.length[order])
    cuts = np.searchsorted(filled, np.linspace(0, filled[-1], -(-filled[-1] // SHARD_LETTERS) + 1)[1:-1])
    return [pieces[np.sort(group)] for group in np.split(order, cuts) if len(group)]
