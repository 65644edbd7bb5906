"""Measure, cut and join sets of sequences."""

from collections.abc import Sequence

import numpy as np

from motifsmith.core.arrays import Array, offsets_of
from motifsmith.core.background import Background
from motifsmith.core.sequences import Sequences
from motifsmith.kernels.hits import count_letters
from motifsmith.kernels.words import gather

EVEN_LETTERS = 400  # added to the input's, so that a few short sequences do not set their own background
LETTERS_AT_ONCE = 2**24


def composition(sequences: Sequences) -> Background:
    size = sequences.alphabet.size
    return Background.from_frequencies(sequences.alphabet, count_letters(sequences.codes, size) + EVEN_LETTERS / size)


def known_runs(sequences: Sequences) -> tuple[Array, Array]:
    """Where each run of known letters starts in the codes, and its length.

    >>> from motifsmith.core.alphabet import DNA
    >>> [part.tolist() for part in known_runs(Sequences.from_strings(["ACNNG", "TT"], DNA))]
    [[0, 4, 6], [2, 1, 2]]
    """
    codes, size, parts = sequences.codes, sequences.alphabet.size, []
    for start in range(0, len(codes), LETTERS_AT_ONCE):
        known = codes[start : start + LETTERS_AT_ONCE] < size
        # The code before the first is the last, which is unknown.
        parts.append(start + np.flatnonzero(np.diff(known, prepend=codes[start - 1] < size)))
    edges = np.concatenate(parts)
    return edges[::2], edges[1::2] - edges[::2]


def join(parts: Sequence[Sequences]) -> Sequences:
    """One set after another. Only a single set keeps its origins."""
    if len(parts) == 1:
        return parts[0]
    codes, lengths = np.concatenate([part.codes for part in parts]), np.concatenate([part.lengths for part in parts])
    return Sequences(parts[0].alphabet, codes, offsets_of(lengths + 1), [id for part in parts for id in part.ids])


def crop(sequences: Sequences, lengths: Array) -> Sequences:
    """The middle of each sequence, where it is longer than its entry in `lengths`."""
    lengths = np.minimum(lengths, sequences.lengths)
    starts = sequences.offsets[:-1] + (sequences.lengths - lengths) // 2
    codes = gather(sequences.codes, starts, lengths, sequences.alphabet.size)
    return Sequences(sequences.alphabet, codes, offsets_of(lengths + 1), sequences.ids)


def masked(sequences: Sequences, where: Array) -> Sequences:
    """With an unknown letter at each code that is flagged."""
    return sequences.with_codes(np.where(where, np.uint8(sequences.alphabet.size), sequences.codes))
