"""The sites of given words: windows within a Hamming distance, or substrings within an edit distance.

A text is a tuple of the codes of `Sequences`, followed by PADDING unknown letters; for each position, 0 if a window
of known letters starts there and 128 if not; and the offsets of the sequences. A rule is a tuple of the distance,
the alphabet's size, and whether to allow edits, to search both strands, and to keep every site rather than the
best of each sequence.
"""

from typing import Any

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import helper, kernel
from motifsmith.kernels.lanes import at_most, first_bit, load, minimum, store

PADDING = 128
# The columns of a table of sites. END is a position in the codes, one past the site.
SEQUENCE, END, REVERSE, DISTANCE = range(4)


@helper
def _record(sites: Array, count: int, every: bool, sequence: int, end: int, reverse: int, distance: int) -> int:
    if count and not every and sites[count - 1, SEQUENCE] == sequence:
        if sites[count - 1, DISTANCE] <= distance:
            return count
        count -= 1
    sites[count, SEQUENCE], sites[count, END] = sequence, end
    sites[count, REVERSE], sites[count, DISTANCE] = reverse, distance
    return count + 1


@helper
def _hamming_sites(text: Any, rule: Any, word: Array, sites: Array, scratch: Array) -> int:
    codes, blocked, offsets = text
    distance, _, _, both_strands, every = rule
    count = sequence = 0
    for start in range(0, offsets[-1], 64):
        forward = backward = load(blocked, start)
        for column in range(len(word)):
            forward += minimum(load(codes, start + column) ^ word[column], 1)
        best = forward
        if both_strands:
            for column in range(len(word)):
                backward += minimum(load(codes, start + len(word) - 1 - column) ^ (3 - word[column]), 1)
            best = minimum(forward, backward)
        near, given = at_most(best, distance), at_most(forward, best)
        store(scratch, 0, best)
        while near:
            lane = first_bit(near)
            near &= near - 1
            while offsets[sequence + 1] <= start + lane:
                sequence += 1
            end = start + lane + len(word)
            count = _record(sites, count, every, sequence, end, 1 - (given >> lane & 1), scratch[lane])
            if count == len(sites):
                return count
    return count


@helper
def _edited_sites(text: Any, rule: Any, word: Array, sites: Array, matches: Array) -> int:
    """Myers' algorithm: a column of the alignment table is two bit sets, of the rows where it rises and falls."""
    codes, _, offsets = text
    distance, size, _, both_strands, _ = rule
    last = len(word) - 1
    for index in range(len(matches)):
        matches[index] = 0
    for column in range(len(word)):
        matches[word[column]] |= 1 << column
        if both_strands:
            matches[size + 3 - word[column]] |= 1 << last - column
    count = 0
    for sequence in range(len(offsets) - 1):
        for reverse in range(1 + both_strands):
            rises, falls, score = -1, 0, len(word)
            for position in range(offsets[sequence], offsets[sequence + 1] - 1):
                if codes[position] == size:
                    rises, falls, score = -1, 0, len(word)
                    continue
                equal = matches[reverse * size + codes[position]]
                # Unsigned, because the sum may overflow.
                level = np.int64(np.uint64(equal & rises) + np.uint64(rises)) ^ rises | equal | falls
                gains, losses = falls | ~(level | rises), rises & level
                score += (gains >> last & 1) - (losses >> last & 1)
                rises, falls = losses << 1 | ~(level | gains << 1), level & gains << 1
                if score <= distance:
                    count = _record(sites, count, False, sequence, position + 1, reverse, score)
                    if count == len(sites):
                        return count
    return count


@kernel
def measure_words(text: Any, rule: Any, words: Array, sites: Array) -> Array:
    """For each word: the sequences that have a site, the sites, and their total distance.

    The search for a word stops once `sites` is full. It is left holding those of the last word.
    """
    measures = np.zeros((len(words), 3), np.int64)
    scratch, matches = np.empty(64, np.uint8), np.empty(2 * rule[1], np.int64)
    for index in range(len(words)):
        if rule[2]:
            count = _edited_sites(text, rule, words[index], sites, matches)
        else:
            count = _hamming_sites(text, rule, words[index], sites, scratch)
        measures[index, 1] = count
        for site in range(count):
            measures[index, 0] += site == 0 or sites[site, SEQUENCE] != sites[site - 1, SEQUENCE]
            measures[index, 2] += sites[site, DISTANCE]
    return measures


@kernel
def align_sites(codes: Array, size: int, word: Array, ends: Array, slack: int) -> tuple[Array, Array]:
    """The best alignment of a word with the letters before each end, at most `slack` more than its own.

    Returns each site's length, and its letter in each column of the word, which is `size` for a deletion.
    """
    width = len(word)
    lengths, letters = np.empty(len(ends), np.int64), np.full((len(ends), width), size, np.uint8)
    cost = np.empty((width + slack + 1, width + 1), np.int64)  # of the last i letters against the last j columns
    for site in range(len(ends)):
        end, length = ends[site], 0
        for j in range(width + 1):
            cost[0, j] = j
        for i in range(1, min(width + slack, end) + 1):
            if codes[end - i] == size:
                break
            cost[i, 0] = i
            for j in range(1, width + 1):
                paired = cost[i - 1, j - 1] + (codes[end - i] != word[width - j])
                cost[i, j] = min(paired, min(cost[i - 1, j], cost[i, j - 1]) + 1)
            if cost[i, width] < cost[length, width] + (i <= width):
                length = i
        lengths[site] = i = length
        j = width
        while i and j:
            if cost[i, j] == cost[i - 1, j - 1] + (codes[end - i] != word[width - j]):
                letters[site, width - j] = codes[end - i]
                i, j = i - 1, j - 1
            elif cost[i, j] == cost[i - 1, j] + 1:
                i -= 1
            else:
                j -= 1
    return lengths, letters
