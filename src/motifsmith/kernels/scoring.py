"""Find every window of a text where a matrix reaches a threshold.

A byte shuffle looks up a 16-entry table in every lane at once, and a pair of bases has 16 values. So
one shuffle scores two columns at 16, 32 or 64 consecutive positions. Tables hold penalties against
the best pair, scaled so that the most a hit may lose is 254.

Say the best score is 10 and the threshold 6, so a nat is 63.5 units. A window that loses 1.5 and 2.3
nats in two pairs sums to 95 + 146 = 241 and survives. One that loses 1.5 and 3.0 saturates at 255 and
is out. Penalties round down, so no hit is lost; the few survivors are then scored exactly.
"""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.text import MARGIN
from motifsmith.kernels.jit import helper, kernel
from motifsmith.kernels.vectors import (
    WIDTH,
    add_saturating,
    broadcast,
    lanes_below,
    load,
    load_table,
    look_up,
    lowest_bit,
)

BLOCK = 2048  # positions filtered before their survivors are rescored
ROW = 32  # entries per column in the flat table of exact scores
ROUNDING = 1e-3  # nats of slack for exact scores, which are float32
# Numba tests each signed index for being negative; hot loops index with unsigned numbers.
U = np.uint64


@helper
def _fill_exact(log_odds: Array, width: int, strands: int, exact: Array) -> float:
    """Lay out both strands' scores, with minus infinity for unknowns. Returns the best possible score."""
    size = log_odds.shape[1]
    best = 0.0
    for column in range(width):
        top = -np.inf
        for letter in range(size):
            score = log_odds[column, letter]
            top = max(top, score)
            exact[column * ROW + letter] = score
            exact[(2 * width - 1 - column) * ROW + size - 1 - letter] = score if strands == 2 else -np.inf
        exact[column * ROW + size] = exact[(width + column) * ROW + size] = -np.inf
        best += top
    return best


@helper
def _fill_tables(exact: Array, width: int, size: int, scale: float, plane: int, tables: Array, at: Array) -> int:
    """Fill (terms, 2, 16) penalty tables and the offset in the planes of each term. Returns the terms."""
    terms = (width + 1) // 2 if size == 4 else 2 * width
    for term in range(terms):
        column = 2 * term if size == 4 else term // 2
        at[term] = column if size == 4 else column + plane * (term % 2)
        for strand in range(2):
            row = (strand * width + column) * ROW
            paired = size == 4 and column + 1 < width
            top = top_next = -np.inf
            for letter in range(size):
                top = max(top, exact[row + letter])
                top_next = max(top_next, exact[row + ROW + letter]) if paired else 0.0
            for entry in range(16):
                if size == 4:
                    loss = top - exact[row + entry // 4]
                    loss += top_next - exact[row + ROW + entry % 4] if paired else 0.0
                else:
                    letter = entry + 15 * (term % 2)
                    loss = top - exact[row + letter] if entry < 15 and letter <= size else 0.0
                tables[term, strand, entry] = int(loss * scale) if top > -np.inf and loss * scale < 255 else 255
    return terms


@helper
def _filter(planes: Array, start: int, stop: int, tables: Array, at: Array, terms: int, survivors: Array) -> int:
    """Write 2 * position + strand for each window that may be a hit. Returns how many."""
    count = U(0)
    saturated = broadcast(255)
    for position in range(start, stop, WIDTH):
        forward = backward = broadcast(0)
        for term in range(terms):
            indices = load(planes, position + at[U(term)])
            forward = add_saturating(forward, look_up(load_table(tables, 32 * term), indices))
            backward = add_saturating(backward, look_up(load_table(tables, 32 * term + 16), indices))
        forward_bits, backward_bits = lanes_below(forward, saturated), lanes_below(backward, saturated)
        bits = forward_bits | backward_bits
        while bits:
            lane = lowest_bit(bits)
            bits &= bits - U(1)
            key = U(2) * (U(position) + lane)
            survivors[count] = key
            count += (forward_bits >> lane) & U(1)
            survivors[count] = key + U(1)
            count += (backward_bits >> lane) & U(1)
    return np.int64(count)  # type: ignore[return-value]


@helper
def _rescore(
    letters: Array,
    survivors: Array,
    count: int,
    exact: Array,
    width: int,
    threshold: float,
    keys: Array,
    scores: Array,
    found: int,
) -> int:
    for index in range(count):
        key = U(survivors[U(index)])
        position, row = key >> U(1), (key & U(1)) * U(width * ROW)
        total = 0.0
        for column in range(width):
            total += exact[row + U(column * ROW) + U(letters[position + U(column)])]
        score = np.float32(total)
        keys[U(found)], scores[U(found)] = key, score
        found += score >= threshold and score > -np.inf
    return found


@kernel
def scan_matrices(
    planes: Array,
    letters: Array,
    log_odds: Array,
    widths: Array,
    strands: Array,
    thresholds: Array,
    offsets: Array,
    keys: Array,
    scores: Array,
) -> int:
    """Scan a `Text` with a population of matrices.

    Args:
        log_odds: (motifs, columns, size) float32.
        widths, strands: (motifs,) int64; 2 strands adds the reverse complement.
        thresholds: (motifs,) float64.
        offsets: (motifs + 1,) int64, filled with where each motif's hits start.
        keys, scores: uint32 and float32, filled with 2 * position + strand and the score.

    Returns:
        The number of hits. If that is within 2 * BLOCK of the room in `keys`, they did not fit.
    """
    size, columns = log_odds.shape[2], log_odds.shape[1]
    exact = np.empty((2 * columns + 1) * ROW, np.float32)
    tables = np.empty((2 * columns, 2, 16), np.uint8)
    at = np.empty(2 * columns, np.int64)
    survivors = np.empty(2 * BLOCK + 1, np.int64)
    room, stop = len(keys) - 2 * BLOCK, len(letters) - MARGIN
    found = 0
    for motif in range(len(widths)):
        offsets[motif] = found
        width, threshold = widths[motif], thresholds[motif]
        budget = _fill_exact(log_odds[motif], width, strands[motif], exact) - threshold + ROUNDING
        if budget <= 0:
            continue
        terms = _fill_tables(exact, width, size, 254 / min(budget, 1e30), len(letters), tables, at)
        for start in range(MARGIN, stop, BLOCK):
            count = _filter(planes, start, min(start + BLOCK, stop), tables, at, terms, survivors)
            slot = min(found, room)  # once full, go on counting
            found += _rescore(letters, survivors, count, exact, width, threshold, keys, scores, slot) - slot
    offsets[len(widths)] = found
    return found
