"""What the models beyond the matrix share: reading a text on each strand, and putting hits in order."""

from collections.abc import Callable

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.text import Hits, Text


def sorted_hits(text: Text, position: Array, length: Array, reverse: Array, score: Array) -> Hits:
    """The hits of one motif, from arrays in any order, without those that hold an unknown letter."""
    unknown = np.flatnonzero(text.letters == text.alphabet.size)
    order = np.argsort(position, kind="stable")
    order = order[unknown[np.searchsorted(unknown, position[order])] >= (position + length)[order]]
    position, length, score = position.astype(np.int32), length.astype(np.uint8), score.astype(np.float32)
    return Hits(np.array([0, len(order)]), position[order], length[order], reverse[order], score[order])


def complement(codes: Array) -> Array:
    """
    >>> complement(np.array([0, 1, 4], np.uint8)).tolist()
    [3, 2, 4]
    """
    return codes ^ (codes < 4) * np.uint8(3)


def scan_strands(scan: Callable[[Array], tuple[Array, Array, Array]], text: Text, both_strands: bool) -> Hits:
    """`scan` takes letters, and gives the start, length and score of the hits that read left to right."""
    start, length, score = scan(text.letters)
    parts = [(start, length, np.zeros(len(start), bool), score)]
    if both_strands:
        start, length, score = scan(complement(text.letters[::-1].copy()))
        parts.append((len(text.letters) - start - length, length, np.ones(len(start), bool), score))
    return sorted_hits(text, *map(np.concatenate, zip(*parts, strict=True)))


def read_sites(text: Text, hits: Hits, which: Array, offsets: Array) -> Array:
    """(sites, offsets) codes at these distances from the first letter of each site, on the motif's strand."""
    reverse = hits.reverse[which]
    first = hits.position[which] + reverse * (hits.length[which].astype(np.int64) - 1)
    codes = text.letters[first[:, None] + np.where(reverse, -1, 1)[:, None] * offsets]
    codes[reverse] = complement(codes[reverse])
    return codes
