"""Count words, and copy pieces of sequence. A word is a number in base `size`."""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import kernel

U = np.uint64


@kernel
def word_numbers(codes: Array, size: int, length: int) -> Array:
    """The int32 number of the word at each position, or `size**length` where it holds an unknown."""
    spoiled = 1
    for _ in range(length):
        spoiled *= size
    count = max(len(codes) - length + 1, 0)
    words = np.empty(count, np.int32)
    for position in range(count):
        words[position] = 0
    # A letter at a time, so that each pass vectorises.
    for offset in range(length):
        shifted = codes[offset:]
        for position in range(count):
            word = np.int32(words[position] * size + shifted[position])
            words[position] = word if (shifted[position] < size) & (word < spoiled) else spoiled
    return words


@kernel
def count_pairs(left: Array, right: Array, counts: Array) -> None:
    """Add 1 to int32 `counts[left[i], right[i]]` for every i that both arrays have."""
    for position in range(min(len(left), len(right))):
        counts[U(left[position]), U(right[position])] += 1


@kernel
def gather(codes: Array, starts: Array, lengths: Array, filler: int) -> Array:
    """Pieces of a uint8 array, end to end, each followed by `filler`."""
    total = 0
    for length in lengths:
        total += length + 1
    pieces = np.empty(total, np.uint8)
    at = 0
    for index in range(len(starts)):
        source, target = codes[starts[index] :], pieces[at:]
        for offset in range(lengths[index]):
            target[offset] = source[offset]
        at += lengths[index] + 1
        pieces[at - 1] = filler
    return pieces
