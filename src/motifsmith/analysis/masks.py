"""Find the letters to hide from discovery. Each function flags, or gives values to, `Sequences.codes`."""

from collections.abc import Sequence

import numpy as np

from motifsmith.analysis.matcher import prepare_motifs
from motifsmith.analysis.pieces import composition
from motifsmith.core.arrays import Array, offsets_of
from motifsmith.core.motif import Motif
from motifsmith.core.regions import Regions
from motifsmith.core.sequences import Sequences
from motifsmith.core.text import Text
from motifsmith.stats.scores import RandomWords

# Letters in a word, words in a window, and the pairs of equal words that make a window simple.
# For nucleotides this is DUST's score at its usual level; random windows have about 7 pairs, and proteins 4.
_NUCLEIC, _PROTEIN = (3, 30, 58), (1, 12, 15)
LEAST_RECURRENCE = 4  # other words of a simple window are its flanks
MASK_PVALUE = 1e-4
_PIECE, _OVERLAP = 2**20, 256


def low_complexity(sequences: Sequences) -> Array:
    flags, codes, size = np.zeros(len(sequences.codes), bool), sequences.codes, sequences.alphabet.size
    for first in range(0, len(codes), _PIECE):
        piece = slice(max(first - _OVERLAP, 0), first + _PIECE + _OVERLAP)
        flags[piece] |= _simple_letters(codes[piece], size, *(_NUCLEIC if size == 4 else _PROTEIN))
    return flags


def _simple_letters(codes: Array, size: int, length: int, window: int, least_pairs: int) -> Array:
    padded = np.pad(codes, (0, window + length), constant_values=size)
    count = len(codes) + window
    words, known = np.zeros(count, np.uint8), np.ones(count, bool)
    for offset in range(length):
        words = words * np.uint8(size) + padded[offset : offset + count]
        known &= padded[offset : offset + count] < size
    # Equal words within a window's reach, before and after each word, with no unknown or sequence end between.
    before, after, unbroken = np.zeros(count, np.uint8), np.zeros(count, np.uint8), known
    for lag in range(1, window):
        unbroken = unbroken[:-1] & known[lag:]
        equal = (words[lag:] == words[:-lag]) & unbroken
        before[lag:] += equal
        after[:-lag] += equal
    # The window that ends at a word gains the pairs before it, and loses those of the word that drops out.
    change = before.astype(np.int32)
    change[window:] -= after[:-window]
    simple_ends = offsets_of(np.cumsum(change) >= least_pairs)
    repeated = (simple_ends[window:-1] > simple_ends[: len(codes)]) & (before + after >= LEAST_RECURRENCE)[: len(codes)]
    flags = repeated.copy()
    for offset in range(1, length):
        flags[offset:] |= repeated[:-offset]
    return flags


def motif_sites(sequences: Sequences, motifs: Sequence[Motif], both_strands: bool) -> Array:
    """Sites with a p-value of at most `MASK_PVALUE`; of a motif too short for that, its best words."""
    words = RandomWords.from_background(composition(sequences), 0, both_strands)
    matcher, _ = prepare_motifs(motifs, words, both_strands, pseudocount=0.1, pvalue=MASK_PVALUE)
    flags = np.zeros(len(sequences.codes), bool)
    for first in range(0, len(flags), _PIECE):
        found = matcher.find(Text.from_codes(sequences.codes[first : first + _PIECE + _OVERLAP], sequences.alphabet))
        flags[_spread(first + found.position.astype(np.int64), found.length.astype(np.int64))] = True
    return flags


def _spread(starts: Array, lengths: Array) -> Array:
    """Every position of each stretch.

    >>> _spread(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    bounds = offsets_of(lengths)
    return np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])


def places(sequences: Sequences) -> Regions:
    """Where the sequences lie: on their genome, or else each on itself."""
    if (origins := sequences.origins) is None:
        starts = np.zeros(len(sequences), np.int64)
        return Regions(list(sequences.ids), np.arange(len(sequences)), starts, sequences.lengths, starts.astype(bool))
    names, numbers = np.unique(origins.chromosomes, return_inverse=True)
    return Regions(names.tolist(), numbers, origins.starts, origins.starts + sequences.lengths, origins.reverse)


def paint(sequences: Sequences, own: Regions, track: Regions, values: Array) -> Array:
    """For each code, the value of the region of `track` that covers it, or 0.

    `own` are the sequences' `places`. The track is sorted, without overlaps, and on the same chromosomes.
    """
    first, stop = own.overlap_ranges(track)
    sequence, piece = np.repeat(np.arange(len(own)), stop - first), _spread(first, stop - first)
    starts, ends = np.maximum(own.start[sequence], track.start[piece]), np.minimum(own.end[sequence], track.end[piece])
    within = np.where(own.reverse[sequence], own.end[sequence] - ends, starts - own.start[sequence])
    painted = np.zeros(len(sequences.codes), values.dtype)
    painted[_spread(sequences.offsets[sequence] + within, ends - starts)] = np.repeat(values[piece], ends - starts)
    return painted
