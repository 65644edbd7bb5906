"""How much of the time each window of a sequence is bound, and how that changes with the energies.

A window's affinity is a product over its columns. Four columns at a time are tabulated for all 5**4 words
of known and unknown letters, so a window of 12 costs three look-ups and no exponential.
"""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import kernel

CHUNK = 4
UNKNOWN = 4
BEYOND = 2  # a site may run on into a probe's linker, which tables leave out
# A window with less than this share of its sequence's occupancy is left out of the slopes.
NEGLIGIBLE = 2e-3


@kernel
def sum_occupancies(
    codes: Array, offsets: Array, tables: Array, width: int, gains: Array, totals: Array, slopes: Array, first: int
) -> None:
    """Sum occupancy over every window, of which `width // 2 + BEYOND` columns may hang off an end.

    Args:
        tables: (strands, chunks, 625) float64 affinities, whose product is the odds of being bound.
        gains: (zones,) signal from a bound site in each equal part of a sequence.
        totals: (sequences, zones) float64 zeros; receives the occupancy of the windows centred in each zone.
        slopes: (sequences, columns) float32 zeros, or empty. From column `first`, it receives the derivatives
            of the signal by the flattened energies, the potential and the log gains.
    """
    strands, chunks, _ = tables.shape
    overhang, zones, longest = min(width // 2 + BEYOND, width - 1), len(gains), 0
    for index in range(len(offsets) - 1):
        longest = max(longest, offsets[index + 1] - offsets[index])
    room = longest + 2 * width + CHUNK * (chunks + 1)
    letters, words = np.full(room, UNKNOWN, np.uint8), np.empty(room, np.uint16)
    bound, zone = np.empty((strands, room)), np.empty(room, np.uint32)
    tally = np.zeros((strands, width, 8), np.float32)
    zoned_length = -1
    for index in range(len(offsets) - 1):
        source = codes[offsets[index] : offsets[index + 1] - 1]
        length = len(source)
        if length == 0:
            continue
        windows = length + 2 * overhang - width + 1
        if length != zoned_length:
            for start in range(windows):
                zone[start] = min(max(2 * (start - overhang) + width, 0) * zones // (2 * length), zones - 1)
            letters[overhang + length : windows + CHUNK * (chunks + 1)] = UNKNOWN
            zoned_length = length
        inside = letters[overhang:]
        for at in range(length):
            inside[at] = source[at]
        for at in range(windows + CHUNK * (chunks - 1)):
            words[at] = ((letters[at] * 5 + letters[at + 1]) * 5 + letters[at + 2]) * 5 + letters[at + 3]

        total = 0.0
        for strand in range(strands):
            odds = bound[strand]
            odds[:windows] = 1.0
            for chunk in range(chunks):
                table, shifted = tables[strand, chunk], words[CHUNK * chunk :]
                for start in range(windows):
                    odds[start] *= table[shifted[start]]
            for start in range(windows):
                odds[start] /= 1 + odds[start]
                total += odds[start]
            for start in range(windows):
                totals[index, zone[start]] += odds[start]
        if len(slopes) == 0:
            continue

        row = slopes[index, first:]
        for part in range(zones):
            row[4 * width + 1 + part] = totals[index, part] * gains[part]
        for strand in range(strands):
            for start in range(windows):
                occupancy = bound[strand, start]
                if occupancy > NEGLIGIBLE * total:
                    slope, window = np.float32(gains[zone[start]] * occupancy * (1 - occupancy)), letters[start:]
                    row[4 * width] += slope
                    for column in range(width):
                        tally[strand, column, window[column]] += slope
        for column in range(width):
            for letter in range(4):
                other = tally[1, width - 1 - column, 3 - letter] if strands == 2 else np.float32(0)
                row[4 * column + letter] = -tally[0, column, letter] - other
        tally[:] = 0
