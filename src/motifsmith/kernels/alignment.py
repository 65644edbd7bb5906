"""Align one matrix to thousands, and find what chance alone would score.

Targets of one width form a group, laid out as [position][target]. Query column i against the
group is then one contiguous block, and adding it to the sums `i` rows earlier scores every offset of
every target at once. For three targets x, y, z of width 2 and a query of width 2:

    offset              -1          0          1
    query column 0               x0 y0 z0   x1 y1 z1
    query column 1   x0 y0 z0    x1 y1 z1

For the other strand, the query's columns are complemented and shifted the other way.

A distance between two columns is kept as one of LEVELS levels. Column i turns a level into the whole
number of points `(intercepts[i] - level * slope) >> FRACTION_BITS`.
"""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import helper, kernel

LEVELS = 2048
FRACTION_BITS = 16
OVERLAP_BITS = 8
BLOCK = 1024  # target columns whose features stay in the first cache
MOST_POINTS = 136  # the points of one column span at most 101 values; the rest is padding for whole vectors


@helper
def _four_products(own: Array, column: int, features: Array, row: int, place: int) -> float:
    at = np.uint64(place)  # unsigned, so that no test for a negative index stops the loop from being vectorised
    first = own[column, row] * features[row, at] + own[column, row + 1] * features[row + 1, at]
    return first + own[column, row + 2] * features[row + 2, at] + own[column, row + 3] * features[row + 3, at]


@kernel
def measure_columns(own: Array, features: Array, root: bool, per_unit: float, scratch: Array, levels: Array) -> None:
    """The level of each query column against each target column.

    Args:
        own: (width, 1 + 4k) float32: a constant, then weights.
        features: (1 + 4k, columns) float32: a constant, then what the weights multiply.
        root: take the square root of the total.
        per_unit: levels in a distance of 1.
        scratch: (2 * BLOCK,) float32.
        levels: (width, columns) uint16, filled.
    """
    gain, last = np.float32(per_unit), len(features) - 4
    for start in range(0, features.shape[1], BLOCK):
        count = min(BLOCK, features.shape[1] - start)
        for column in range(len(own)):
            totals, constant = features[0, start:], own[column, 0]
            for row in range(1, last, 4):
                # Alternate between two halves, since a loop that reads what it writes is not vectorised.
                summed = scratch[(row & 4) * BLOCK // 4 :]
                for j in range(count):
                    summed[j] = totals[j] + _four_products(own, column, features, row, start + j)
                totals = summed
            found = levels[column, start:]
            for j in range(count):
                total = totals[j] + constant + _four_products(own, column, features, last, start + j)
                total = total if total > 0 else np.float32(0)
                level = np.int32((np.sqrt(total) if root else total) * gain + np.float32(0.5))
                found[j] = level if level < LEVELS else LEVELS - 1


@kernel
def tally_levels(levels: Array, stride: int, tallies: Array, landmarks: Array) -> None:
    """Fill the zeroed (width, LEVELS) int32 `tallies`, and each column's lowest, median and highest level.

    One level in `stride` is counted, `stride` times. Both ends are exact all the same, and are tallied.
    """
    count, half = levels.shape[1], levels.shape[1] // 2 + 1
    for column in range(len(levels)):
        row, tally = levels[column], tallies[column]
        for j in range(count // stride):
            tally[row[np.uint64(j * stride)]] += stride
        median = seen = 0
        while seen + tally[median] < half:
            seen, median = seen + tally[median], median + 1
        # Count how many are really below the sample's median, and walk from there.
        lowest, highest, guess, below = row[0], row[0], np.uint16(median), np.uint32(0)
        for j in range(count):
            lowest = row[j] if row[j] < lowest else lowest
            highest = row[j] if row[j] > highest else highest
            below = np.uint32(below + (row[j] < guess))
        tally[lowest] += tally[lowest] == 0
        tally[highest] += tally[highest] == 0
        seen = np.int64(below)
        while seen >= half and median > lowest:
            seen, median = seen - tally[median - 1], median - 1
        while seen + tally[median] < half and median < highest:
            seen, median = seen + tally[median], median + 1
        landmarks[column, 0], landmarks[column, 1], landmarks[column, 2] = lowest, median, highest


@kernel
def best_alignments(
    levels: Array, intercepts: Array, slope: int, groups: Array, strands: int, sums: Array, keys: Array, places: Array
) -> None:
    """The alignment of each target that has the most points; of equals, the longest.

    Args:
        levels: (width, strands * columns): each query column's, and then its complement's.
        groups: (groups, 2) width and number of targets.
        sums: int32 scratch, as large as all the offsets of the largest group.
        keys: int32, very low on entry; filled with points << OVERLAP_BITS | overlap.
        places: int32, filled with offset * 2 + strand.
    """
    width, step = len(levels), np.int32(slope)
    start = done = 0
    for group in range(len(groups)):
        length, count = groups[group, 0], groups[group, 1]
        own_keys, own_places = keys[done:], places[done:]
        for strand in range(strands):
            for j in range((width + length - 1) * count):
                sums[j] = 0
            for column in range(width):
                block, intercept = levels[column, start + strand * levels.shape[1] // strands :], intercepts[column]
                shifted = sums[(column if strand else width - 1 - column) * count :]
                for j in range(length * count):
                    shifted[j] += np.int32(intercept - block[j] * step) >> FRACTION_BITS
            for offset in range(1 - width, length):
                row = sums[(length - 1 - offset if strand else offset + width - 1) * count :]
                place = np.int32(offset * 2 + strand)
                overlap = min(width + offset, length) - max(offset, 0)
                for j in range(count):
                    key, best = np.int32((row[j] << OVERLAP_BITS) + overlap), own_keys[j]
                    own_places[j] += (place - own_places[j]) * (key > best)
                    own_keys[j] = key if key > best else best
        start, done = start + length * count, done + count


@helper
def _unite(either: Array, other: Array, count: int) -> None:
    """The chance that either of two independent events happens, exact even where both are tiny."""
    for j in range(count):
        either[j] += other[j] - either[j] * other[j]


@kernel
def chance_tails(
    tallies: Array, landmarks: Array, intercepts: Array, slope: int, chances: Array, work: Array, tails: Array
) -> None:
    """For each target width, the chance that one strand of a target of random columns gets so many points or more.

    As in Tomtom, the offsets count as independent. A run of query columns that touches an end of the query
    meets every target at least as wide; any other run meets only targets of its own width.

    Args:
        chances: (width, MOST_POINTS) zeros; filled with the chance of each number of points above the fewest.
        work: (2, (width + 2) * MOST_POINTS) ones, for the tail of a run before and after a column joins it.
        tails: (2, widest target + 1, most points + 1) zeros. The answer is `tails[1, target width, points]`.
    """
    width, widest, room = len(tallies), tails.shape[1] - 1, tails.shape[2]
    for column in range(width):
        tally, chance, highest = tallies[column], chances[column], landmarks[column, 2]
        fraction, total = (intercepts[column] - highest * slope) & (2**FRACTION_BITS - 1), 0
        for step in range(highest - landmarks[column, 0] + 1):
            total += tally[np.uint64(highest - step)]
            chance[np.uint64((fraction + step * slope) >> FRACTION_BITS)] = total
        below = 0.0
        for points in range(MOST_POINTS):
            so_far = max(chance[points], below)
            chance[points], below = (so_far - below) / total, so_far
    for first in range(width):
        floor = reach = ahead = 0
        stop = min(width, first + widest)
        for column in range(first, stop):
            ahead += (intercepts[column] - landmarks[column, 0] * slope) >> FRACTION_BITS
        for j in range(MOST_POINTS):
            work[first & 1, MOST_POINTS + j] = j == 0
        for column in range(first, stop):
            before, after = work[column & 1], work[~column & 1, MOST_POINTS:]
            fewest = (intercepts[column] - landmarks[column, 2] * slope) >> FRACTION_BITS
            spread = ((intercepts[column] - landmarks[column, 0] * slope) >> FRACTION_BITS) - fewest
            floor, reach, ahead = floor + fewest, reach + spread, ahead - fewest - spread
            # Skip totals that the columns ahead cannot lift to zero.
            skipped = max(-floor - ahead, 0) & -8
            wanted = after[skipped:]
            for j in range(reach - skipped + MOST_POINTS):
                wanted[j] = 0
            for k in range(0, spread + 1, 4):
                a, b, c, d = chances[column, k], chances[column, k + 1], chances[column, k + 2], chances[column, k + 3]
                earlier = before[MOST_POINTS + skipped - k - 3 :]
                for j in range((reach - skipped + 32) & -32):  # whole vectors; the excess stays zero
                    wanted[j] += a * earlier[j + 3] + b * earlier[j + 2] + c * earlier[j + 1] + d * earlier[j]
            # Row [0, n] is for runs of n at an end, [1, n] for inner runs, and [1, 0] for the whole query.
            length, inner = column - first + 1, (first == 0) == (column == width - 1)
            _unite(tails[int(inner), length % width], after[-floor:], reach + floor + 1)
    for length in range(1, widest + 1):
        _unite(tails[0, length], tails[0, length - 1], room)
        _unite(tails[0, length], tails[1, 0], room * (length >= width))
        _unite(tails[1, length], tails[0, length], room)
