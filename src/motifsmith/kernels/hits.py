"""Passes over letters and hits that scanning and enrichment share."""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import kernel

U = np.uint64
BLOCK = 2**14  # letters; their count fits 16 bits, which makes the vectors long


@kernel
def count_letters(codes: Array, size: int) -> Array:
    """How often each known letter occurs: (size,) int64."""
    counts = np.zeros(size, np.int64)
    for start in range(0, len(codes), BLOCK):
        block = codes[start : start + BLOCK]
        for letter in range(size):
            wanted, count = np.uint8(letter), np.uint16(0)
            for position in range(len(block)):
                count = np.uint16(count + (block[U(position)] == wanted))
            counts[letter] += count
    return counts


@kernel
def best_hits(motifs: Array, positions: Array, scores: Array, bounds: Array, random_ties: bool) -> tuple[Array, Array]:
    """The index of each motif's best hit in each sequence that has one, and that sequence.

    Args:
        motifs, positions, scores: int32, by motif and then by position.
        bounds: int64; sequence i holds the positions from `bounds[i]` to before `bounds[i + 1]`.
        random_ties: settle ties by a hash, so that they favour no position or strand. Otherwise the first wins.
    """
    winners, owners = np.empty(len(motifs), np.int64), np.empty(len(motifs), np.int64)
    count, motif, sequence, best, first = 0, -1, 0, 0, 0
    for hit in range(len(motifs)):
        position, fresh = positions[U(hit)], motifs[U(hit)] != motif
        if fresh:
            motif, sequence, first = motifs[U(hit)], 0, hit
        while position >= bounds[U(sequence + 1)]:
            sequence += 1
            fresh = True
        bits = (U(hit - first) << U(32) | U(position)) * U(0x9E3779B97F4A7C15)
        bits = (bits ^ (bits >> U(31))) * U(0xBF58476D1CE4E5B9)
        merit = (np.int64(scores[U(hit)]) << 24) + random_ties * np.int64(bits >> U(40))
        count += fresh
        if fresh or merit > best:
            best, winners[U(count - 1)], owners[U(count - 1)] = merit, hit, sequence
    return winners[:count], owners[:count]
