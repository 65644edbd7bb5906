"""Forward, backward and Viterbi for a profile with insertions and deletions, in odds.

`cells[state, column, taken]` holds the alignments that have used `taken` letters and are in that state:
the column has a letter, the column is followed by an inserted letter, or the column is left out. Every
alignment gives a letter to the first column and to the last. Inserted letters have odds of 1.

All kernels take `odds`, (width, size + 1) float64 with zero for the unknown letter, and `moves`,
(width - 1, 3, 3) float64, the probability of each state after each state of a column.
"""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import helper, kernel

U = np.uint64
MATCH, INSERT, DELETE = range(3)


@kernel
def start_odds(letters: Array, odds: Array, moves: Array) -> Array:
    """For each position, the sum over all alignments that start there, however long."""
    width, unknown = len(odds), odds.shape[1] - 1
    matched, deleted = np.empty(len(letters), np.float64), np.zeros(len(letters), np.float64)
    for position in range(len(letters)):
        matched[position] = odds[width - 1, U(letters[position])]
    for column in range(width - 2, -1, -1):
        row, (match, insert, delete) = odds[column], moves[column]
        mm, mi, md, im, ii, dm, dd = match[0], match[1], match[2], insert[0], insert[1], delete[0], delete[2]
        next_matched = next_inserted = next_deleted = 0.0
        for signed in range(len(letters) - 1, -1, -1):
            position = U(signed)
            letter = U(letters[position])
            onward = mm * next_matched + mi * next_inserted + md * next_deleted
            next_inserted = (im * next_matched + ii * next_inserted) if letter < unknown else 0.0
            next_matched, next_deleted = matched[position], deleted[position]
            matched[position], deleted[position] = row[letter] * onward, dm * next_matched + dd * next_deleted
    return matched


@helper
def _join(first: float, second: float, best: bool) -> float:
    return max(first, second) if best else first + second


@helper
def _forward(site: Array, length: int, odds: Array, moves: Array, best: bool, cells: Array) -> None:
    """Fill `cells` with sums, or with `best` maxima. They start as zeros, and may be used again."""
    cells[MATCH, 0, 1] = odds[0, site[0]]
    for column in range(len(odds) - 1):
        matched, inserted, deleted = cells[MATCH, column], cells[INSERT, column], cells[DELETE, column]
        next_matched, next_deleted, row = cells[MATCH, column + 1], cells[DELETE, column + 1], odds[column + 1]
        move, run = moves[column], 0.0
        mm, mi, md, im, ii, dm, dd = move[0, 0], move[0, 1], move[0, 2], move[1, 0], move[1, 1], move[2, 0], move[2, 2]
        for signed in range(1, length):
            taken = U(signed)
            here, gone = matched[taken], deleted[taken]
            next_deleted[taken] = _join(here * md, gone * dd, best)
            next_matched[taken + U(1)] = row[U(site[taken])] * _join(_join(here * mm, gone * dm, best), run * im, best)
            run = _join(here * mi, run * ii, best)
            inserted[taken + U(1)] = run


@kernel
def best_ends(letters: Array, starts: Array, longest: int, odds: Array, moves: Array) -> tuple[Array, Array]:
    """For each int64 start, the length whose alignments have the largest sum, and that sum."""
    width, unknown = len(odds), odds.shape[1] - 1
    cells = np.zeros((3, width, longest + 1), np.float64)
    lengths, sums = np.ones(len(starts), np.int64), np.zeros(len(starts), np.float64)
    for index in range(len(starts)):
        site, room = letters[starts[index] :], 0
        while room < longest and site[room] < unknown:
            room += 1
        _forward(site, room, odds, moves, False, cells)
        for length in range(1, room + 1):
            if cells[MATCH, width - 1, length] > sums[index]:
                lengths[index], sums[index] = length, cells[MATCH, width - 1, length]
    return lengths, sums


@kernel
def trace_sites(
    sites: Array,
    lengths: Array,
    weights: Array,
    odds: Array,
    moves: Array,
    best: bool,
    emitted: Array,
    moved: Array,
    places: Array,
) -> None:
    """Send each site's weight back through its alignments: all in proportion, or only the `best`.

    Args:
        sites: (sites, longest) uint8. Each must have an alignment.
        emitted: (2, width, size) float64; receives the matched letters and the inserted ones.
        moved: float64 like `moves`; receives the moves.
        places: int64 like `sites`; with `best`, receives 2 * column + state for each letter.
    """
    width = len(odds)
    cells = np.zeros((3, width, sites.shape[1] + 1), np.float64)
    flow = np.zeros((3, width, sites.shape[1] + 1), np.float64)
    for index in range(len(sites)):
        site, length = sites[index], lengths[index]
        _forward(site, length, odds, moves, best, cells)
        flow[MATCH, width - 1, length] = weights[index]
        for column in range(width - 1, -1, -1):
            for taken in range(length, 0, -1):
                for state in range(3):
                    amount = flow[state, column, taken]
                    if amount == 0:
                        continue
                    flow[state, column, taken] = 0
                    if state != DELETE:
                        emitted[state, column, site[taken - 1]] += amount
                        places[index, taken - 1] = 2 * column + state
                    source, before = column - (state != INSERT), taken - (state != DELETE)
                    if source < 0 or amount < 1e-9 * weights[index]:
                        continue
                    total = 0.0
                    for previous in range(3):
                        total = _join(total, cells[previous, source, before] * moves[source, previous, state], best)
                    for previous in range(3):
                        part = cells[previous, source, before] * moves[source, previous, state]
                        if part >= total or not best:
                            flow[previous, source, before] += amount * part / total
                            moved[source, previous, state] += amount * part / total
                            if best:
                                break
