"""The windows of a set of sequences, packed into integers."""

import numpy as np

from motifsmith.core.arrays import Array, offsets_of
from motifsmith.core.sequences import Sequences


def window_starts(sequences: Sequences, length: int) -> Array:
    """The positions in the codes at which `length` known letters start."""
    unknown_before = offsets_of(sequences.codes == sequences.alphabet.size)
    return np.flatnonzero(unknown_before[length:] == unknown_before[:-length])


def window_counts(sequences: Sequences, length: int) -> Array:
    return np.diff(np.searchsorted(window_starts(sequences, length), sequences.offsets))


def pack_windows(digits: Array, starts: Array, length: int, bits: int) -> Array:
    """Each window as a uint64 with so many bits a digit, the first digit highest.

    >>> pack_windows(np.array([1, 2, 3], np.uint8), np.array([0, 1]), 2, 2).tolist()
    [6, 11]
    """
    packed = np.zeros(max(len(digits) - length + 1, 0), np.uint64)
    for column in range(length):
        packed <<= np.uint64(bits)
        packed |= digits[column : column + len(packed)]
    return packed[starts]


def pack_strands(digits: Array, starts: Array, length: int, bits: int, both_strands: bool) -> Array:
    """(windows, strands): `pack_windows`, and beside it the reverse complement, which inverts every bit."""
    strands = [pack_windows(digits, starts, length, bits)]
    if both_strands:
        inverted = ~digits[::-1] & (2**bits - 1)
        strands.append(pack_windows(inverted, len(digits) - length - starts, length, bits))
    return np.column_stack(strands)


def unpack_words(numbers: Array, length: int, size: int) -> Array:
    """(count, length) codes of words that are given as numbers in base `size`."""
    return np.column_stack([(numbers // size**place % size).astype(np.uint8) for place in range(length)[::-1]])
