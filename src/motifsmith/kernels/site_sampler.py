"""A collapsed Gibbs sampler over every window, so that a run can travel anywhere from any start.

`sums[k, p]` is the summed odds of all ways to place k sites that end before p + width: those that do not use
window p, and those that do. Its last column weighs each number of sites, and walking back through it draws them.
"""

import math

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import helper, kernel
from motifsmith.kernels.maths import log, log_gamma, uniform

U = np.uint64
SAMPLED, AVERAGED, FORCED = range(3)
SHIFT_EVERY, FARTHEST_SHIFT = 3, 3
CEILING = 1e30


@helper
def _count(letters: Array, site: int, amount: float, mirror: bool, counts: Array) -> None:
    """A site is twice its position, plus 1 on the reverse strand."""
    width, start, reverse = len(counts), site >> 1, site & 1
    for column in range(width):
        letter = letters[U(start + column)]
        if mirror or not reverse:
            counts[U(column), U(letter)] += amount
        if mirror or reverse:
            counts[U(width - 1 - column), U(3 - letter)] += amount


@helper
def _fill_odds(letters: Array, context: Array, ratios: Array, count: int, odds: Array) -> None:
    """Multiply a column at a time. For four letters, selecting is what vectorises."""
    for window in range(count):
        odds[U(window)] = context[U(window)]
    for column in range(len(ratios)):
        row, shifted = ratios[column], letters[column:]
        if len(row) == 4:
            a, c, g, t = row[0], row[1], row[2], row[3]
            for window in range(count):
                letter = shifted[U(window)]
                odds[U(window)] *= (t if letter & 1 else g) if letter & 2 else (c if letter & 1 else a)
        else:
            for window in range(count):
                odds[U(window)] *= row[min(U(shifted[U(window)]), U(len(row) - 1))]


@helper
def _draw_number(sums: Array, count: int, room: int, width: int, strands: int, prior: Array, rule: int,
                 chances: Array, state: Array) -> int:  # fmt: skip
    total = mean = 0.0
    for k in range(len(prior)):
        free, ways = max(room - (k - 1) * (width - 1), k), 1.0
        for placed in range(k):
            ways *= strands * (free - placed) / (placed + 1)
        chances[k] = prior[k] * (sums[k, count] > 0 if rule == FORCED else sums[k, count] / ways)
        total += chances[k]
        mean += k * chances[k]
    if total == 0:
        return 0
    if rule == AVERAGED:
        return int(mean / total + 0.5)
    remaining, k = uniform(state) * total, 0
    while k + 1 < len(prior) and remaining >= chances[k]:
        remaining -= chances[k]
        k += 1
    return k if chances[k] > 0 else 0


@helper
def _log_letters(counts: Array, frequencies: Array) -> float:
    total = 0.0
    for column in range(len(counts)):
        for letter in range(len(frequencies)):
            total += log_gamma(counts[column, letter]) - counts[column, letter] * log(frequencies[letter])
    return total


@helper
def _try_shift(letters: Array, context: Array, frequencies: Array, pseudocounts: Array, sites: Array, held: Array,
               counts: Array, trial: Array, state: Array) -> None:  # fmt: skip
    """A Metropolis move of all sites along their own strands, which frees a run that is out of phase."""
    width, size = counts.shape
    shift = (1 + int(uniform(state) * FARTHEST_SHIFT)) * (1 if uniform(state) < 0.5 else -1)
    for column in range(width):
        for letter in range(size):
            trial[column, letter] = pseudocounts[letter]
    gain = 0.0
    for unit in range(len(held)):
        after = len(context) + width
        for rank in range(held[unit]):
            site = sites[unit, rank]
            moved = (site >> 1) + (-shift if site & 1 else shift)
            if context[moved] == 0 or moved + width > after:
                return
            gain += log(context[moved] / context[site >> 1])
            _count(letters, 2 * moved + (site & 1), 1.0, False, trial)
            after = moved
    if math.exp(min(gain + _log_letters(trial, frequencies) - _log_letters(counts, frequencies), 0)) > uniform(state):
        for column in range(width):
            for letter in range(size):
                counts[column, letter] = trial[column, letter]
        for unit in range(len(held)):
            for rank in range(held[unit]):
                sites[unit, rank] += -2 * shift if sites[unit, rank] & 1 else 2 * shift


@kernel
def run_chain(
    letters: Array,
    bounds: Array,
    context: Array,
    start: Array,
    strands: int,
    mirror: bool,
    frequencies: Array,
    pseudocounts: Array,
    priors: Array,
    rule: int,
    schedule: Array,
    fewest: int,
    state: Array,
    average: Array,
) -> bool:
    """One run. Returns False if it was abandoned for holding fewer than `fewest` sites.

    Args:
        bounds: where each unit starts in `letters`, and where the last ends.
        context: float32 factor on the odds of the window at each position; 0 where there can be no site.
        start: (width, size) probabilities under which the first sites are drawn.
        priors: (2, most + 1) for the number of sites in a unit, while warming up and afterwards.
        schedule: the sweeps at which warming up ends, averaging starts, and the run ends.
        average: (width, size) zeros, filled with the sites' mean letter counts.
    """
    (width, size), most, units = start.shape, priors.shape[1] - 1, len(bounds) - 1
    longest = 0
    for unit in range(units):
        longest = max(longest, bounds[unit + 1] - bounds[unit])
    odds, ratios = np.empty((2, longest), np.float32), np.empty((2, width, size), np.float32)
    sums, chances = np.empty((most + 1, longest + 1), np.float64), np.empty(most + 1, np.float64)
    counts, trial = np.empty((width, size), np.float64), np.empty((width, size), np.float64)
    sites, held, rooms = np.empty((units, most), np.int64), np.empty(units, np.int64), np.empty(units, np.int64)
    for unit in range(units):
        held[unit] = rooms[unit] = 0
        for position in range(bounds[unit], bounds[unit + 1]):
            rooms[unit] += context[U(position)] > 0
    for column in range(width):
        for letter in range(size):
            counts[column, letter] = pseudocounts[letter]
    odds[1, :] = 0
    sums[0, :] = 1
    for sweep in range(schedule[2]):
        prior, total = priors[int(sweep >= schedule[0])], 0
        top = most
        while prior[top] == 0:
            top -= 1
        for unit in range(units):
            first, count = bounds[unit], max(bounds[unit + 1] - bounds[unit] - width, 0)
            for rank in range(held[unit]):
                _count(letters, sites[unit, rank], -1.0, mirror, counts)
            source, depth = counts if sweep else start, 0.0
            for letter in range(size):
                depth += source[0, letter]
            for letter in range(size):
                scale = 1 / (depth * frequencies[letter])
                for column in range(width):
                    ratio = source[column, letter] * scale
                    ratios[0, column, letter] = ratios[1, width - 1 - column, size - 1 - letter] = ratio
            for strand in range(strands):
                _fill_odds(letters[first:], context[first:], ratios[strand], count, odds[strand])
            for k in range(1, top + 1):
                row, fewer, running = sums[k], sums[k - 1], 0.0
                row[0] = 0
                for window in range(count):
                    both = min(odds[0, U(window)] + odds[1, U(window)], CEILING)
                    running += both * fewer[U(max(window + 1 - width, 0))]
                    row[U(window + 1)] = running
            held[unit] = _draw_number(sums, count, rooms[unit], width, strands, prior[: top + 1], rule, chances, state)
            for rank in range(held[unit]):
                row = sums[held[unit] - rank]
                target, low = uniform(state) * row[count], 0
                while count - low > 1:
                    middle = (low + count) >> 1
                    low, count = (low, middle) if row[U(middle)] > target else (middle, count)
                reverse = uniform(state) * (odds[0, low] + odds[1, low]) < odds[1, low]
                sites[unit, rank], count = 2 * (first + low) + reverse, max(low + 1 - width, 0)
                _count(letters, sites[unit, rank], 1.0, mirror, counts)
            total += held[unit]
        if total < fewest:
            return False
        if sweep % SHIFT_EVERY == 0 and not mirror:
            _try_shift(letters, context, frequencies, pseudocounts, sites, held, counts, trial, state)
        if sweep >= schedule[1]:
            for column in range(width):
                for letter in range(size):
                    average[column, letter] += (counts[column, letter] - pseudocounts[letter]) / (
                        schedule[2] - schedule[1]
                    )
    return True
