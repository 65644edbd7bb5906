"""Grow words a letter at a time, and drop a prefix that too few sequences hold.

For a prefix and each number e of differences there is a bit set over the text, of the places where a substring ends
that is within e of the prefix. A new letter moves each set on by one place (Wu and Manber's recurrence).
"""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import helper, kernel
from motifsmith.kernels.lanes import load, store

LANES = 8
BATCH = 4 * LANES  # words of text between two counts of the sequences


@helper
def _advanced(bits: Array, index: int) -> Array:
    return load(bits, index) << 1 | load(bits, index - 1) >> 63


@helper
def _extend(old: Array, new: Array, equal: Array, known: Array, offsets: Array, edits: bool, misses: int) -> bool:
    """Fill `new`, and say whether at most `misses` sequences lack the longer prefix."""
    sequence, last = 0, new[len(new) - 1]
    for start in range(LANES, offsets[-1], BATCH):
        for index in range(start, start + BATCH, LANES):
            store(new[0], index, _advanced(old[0], index) & load(equal, index))
        for errors in range(1, len(new)):
            for index in range(start, start + BATCH, LANES):
                ends = _advanced(old[errors], index) & load(equal, index)
                any_letter = _advanced(old[errors - 1], index)
                if edits:
                    any_letter |= _advanced(new[errors - 1], index)
                    ends |= load(old[errors - 1], index)
                store(new[errors], index, ends | any_letter & load(known, index))
        while sequence + 1 < len(offsets) and offsets[sequence + 1] <= start + BATCH:
            ends_anywhere = np.uint64(0)
            for index in range(offsets[sequence], offsets[sequence + 1]):
                ends_anywhere |= last[np.uint64(index)]
            misses -= ends_anywhere == 0
            sequence += 1
        if misses < 0:
            return False
    return True


@kernel
def grow_words(
    letters: Array, offsets: Array, distance: int, edits: bool, misses: int, stems: Array, found: Array
) -> int:
    """The words that start with a stem and lack a site in at most `misses` sequences.

    Args:
        letters: (size + 1, words) uint64: where each letter is, and last where any known one is. Sequence s has the
            words from `offsets[s]`, and its first bit is clear. LANES words come before, and BATCH after.
        stems: (count, depth) codes.
        found: (room, length) gets the words. Returns their number, or more than the room.
    """
    size, length = len(letters) - 1, found.shape[1]
    ends = np.zeros((length + 1, distance + 1, letters.shape[1]), np.uint64)
    ends[0] = ~np.uint64(0)
    word, limits = np.zeros(length, np.int64), np.full(length, size)
    count, depth = 0, stems.shape[1]
    for stem in stems:
        column, word[0] = 0, stem[0] - 1
        for index in range(depth):
            limits[index] = stem[index] + 1
        while column >= 0:
            word[column] += 1
            if word[column] == limits[column]:
                column -= 1
            elif _extend(ends[column], ends[column + 1], letters[word[column]], letters[size], offsets, edits, misses):
                if column + 1 < length:
                    column += 1
                    word[column] = stem[column] - 1 if column < depth else -1
                    continue
                if count == len(found):
                    return count + 1
                for index in range(length):
                    found[count, index] = word[index]
                count += 1
    return count
