"""From hits to posterior probabilities of sites, summed over all placements that do not overlap.

A unit is a sequence, or a piece of a long one. It holds k sites with probability `site_counts[k]`, and
all placements of k sites are equally likely. With hits in order of position, `ahead[h, k]` is the
weight of all ways to finish from hit h with k sites placed: skip the hit, or take it and jump to the
first hit past its end. One pass back and one forward give every marginal.
"""

import math

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import helper, kernel
from motifsmith.kernels.maths import log, uniform

U = np.uint64
RESIDUAL_UNIT = 1 / 4096  # nats per step of the running sum of background corrections
CLAIM_UNIT = 1 / 4  # nats per step of a claim
CLOSED = 255  # the claim on a letter that no site may use
POSITION_BINS = 64
LOG_RANGE = 600.0  # the log of a product of odds must stay within a float64
# Columns of the table of units.
START, OWN_END, SPAN, FIRST_RUN = range(4)


@kernel
def weigh_hits(
    offsets: Array,
    position: Array,
    length: Array,
    units: Array,
    residual: Array,
    claims: Array,
    preference: Array,
    profiles: Array,
) -> tuple[Array, Array, Array]:
    """What a hit's surroundings add to its log-odds.

    Args:
        units: (units + 1, 4) int64. Sites start before OWN_END. SPAN is 0 where position means nothing.
        residual: int32 running sum of log(frequency / local background probability); it may wrap.
        claims: uint8 cost of using each letter that another motif or a copy explains.
        preference: float64 running sum of the user's prior for each letter, or empty.
        profiles: (motifs, POSITION_BINS + 1) log density of each relative position, and a last 0.

    Returns:
        For each hit, its int32 unit, the float32 addition, and its uint8 position bin.
    """
    unit_of = np.empty(len(position), np.int32)
    context = np.empty(len(position), np.float32)
    bins = np.empty(len(position), np.uint8)
    for motif in range(len(offsets) - 1):
        unit = U(0)
        for signed in range(offsets[motif], offsets[motif + 1]):
            hit = U(signed)
            start, width = U(position[hit]), U(length[hit])
            while U(units[unit + U(1), START]) <= start:
                unit += U(1)
            claim = claims[start + width - U(1)]
            for step in range((length[hit] + 2) >> 2):
                claim = max(claim, claims[start + U(4 * step)])
            windows = units[unit, SPAN] - length[hit] + 1
            place = (position[hit] - units[unit, START] + 0.5) * POSITION_BINS / max(windows, 1)
            where = U(place) if windows >= POSITION_BINS // 2 else U(POSITION_BINS)
            extra = np.int32(residual[start + width] - residual[start]) * RESIDUAL_UNIT
            extra += profiles[motif, where] - claim * CLAIM_UNIT
            if len(preference):
                extra += log((preference[start + width] - preference[start]) / width + 1e-30)
            closed = (claim == CLOSED) | (position[hit] >= units[unit, OWN_END])
            unit_of[hit], context[hit], bins[hit] = unit, -np.inf if closed else extra, where
    return unit_of, context, bins


@helper
def _placement_weights(
    units: Array, runs: Array, unit: int, width: int, strands: int, site_counts: Array, most: int, out: Array
) -> None:
    """The prior probability of one placement of k sites, for k up to `most`."""
    windows = 0
    for run in range(units[unit, FIRST_RUN], units[unit + 1, FIRST_RUN]):
        windows += max(runs[U(run)] - width + 1, 0)
    out[0] = site_counts[0]
    for k in range(1, most + 1):
        free = max(windows - (k - 1) * (width - 1), k)
        ways = 1.0
        for placed in range(k):
            ways *= strands * (free - placed) / (placed + 1)
        out[U(k)] = site_counts[U(k)] / ways


@helper
def _sum_ahead(position: Array, length: Array, odds: Array, count: int, most: int, jump: Array, ahead: Array) -> None:
    """Fill `jump` and rows `count - 1` to 0 of `ahead`; row `count` holds the placement weights."""
    for signed in range(count - 1, -1, -1):
        hit, past = U(signed), U(signed + 1)
        while past < U(count) and position[past] < position[hit] + length[hit]:
            past += U(1)
        jump[hit] = past
        for k in range(most):
            ahead[hit, U(k)] = ahead[hit + U(1), U(k)] + odds[hit] * ahead[past, U(k + 1)]
        ahead[hit, U(most)] = ahead[hit + U(1), U(most)]


@helper
def _add_marginals(
    odds: Array,
    count: int,
    most: int,
    jump: Array,
    ahead: Array,
    behind: Array,
    share: float,
    posterior: Array,
) -> None:
    """Add `share` of each hit's posterior. Leaves in `behind[count] * ahead[count]` that of each site count."""
    for hit in range(count + 1):
        for k in range(most + 1):
            behind[U(hit), U(k)] = 0
    behind[0, 0] = 1 / ahead[0, 0]
    for signed in range(count):
        hit = U(signed)
        past, taken = U(jump[hit]), 0.0
        for k in range(most):
            flow = behind[hit, U(k)] * odds[hit]
            behind[past, U(k + 1)] += flow
            behind[hit + U(1), U(k)] += behind[hit, U(k)]
            taken += flow * ahead[past, U(k + 1)]
        behind[hit + U(1), U(most)] += behind[hit, U(most)]
        posterior[hit] += share * taken


@helper
def _unit_end(unit_of: Array, first: int, stop: int) -> int:
    last = first + 1
    while last < stop and unit_of[U(last)] == unit_of[U(first)]:
        last += 1
    return last


@kernel
def site_posteriors(
    offsets: Array,
    position: Array,
    length: Array,
    unit_of: Array,
    log_odds: Array,
    units: Array,
    runs: Array,
    unit_weights: Array,
    strands: Array,
    site_counts: Array,
    posterior: Array,
    count_totals: Array,
    gains: Array,
) -> None:
    """The expectation step. Adds to the last three arguments, which start as float64 zeros.

    Args:
        log_odds: float32 for each hit, its surroundings included.
        runs: int64 lengths of the stretches where sites may lie, by unit.
        site_counts: (motifs, most + 1) prior; that of no site must be above zero.
        posterior: for each hit.
        count_totals: (motifs, most + 1) weighted number of units with k sites, for k above 0.
        gains: (motifs,) log-likelihood, less what it would be if no unit had a hit.
    """
    limit, room = site_counts.shape[1] - 1, len(position) + 1
    odds = np.empty(room, np.float64)
    jump = np.empty(room, np.int64)
    ahead = np.empty((room, limit + 1), np.float64)
    behind = np.empty((room, limit + 1), np.float64)
    for motif in range(len(offsets) - 1):
        first, prior = offsets[motif], site_counts[motif]
        while first < offsets[motif + 1]:
            last = _unit_end(unit_of, first, offsets[motif + 1])
            count, unit = last - first, unit_of[first]
            most, weight = min(limit, count), unit_weights[unit]
            ceiling = LOG_RANGE / most
            for hit in range(count):
                odds[U(hit)] = math.exp(min(log_odds[U(first + hit)], ceiling))
            _placement_weights(units, runs, unit, length[first], strands[motif], prior, most, ahead[count])
            _sum_ahead(position[first:], length[first:], odds, count, most, jump, ahead)
            _add_marginals(odds, count, most, jump, ahead, behind, 1.0, posterior[first:])
            gain = log(ahead[0, 0] / prior[0])
            for hit in range(first, last):
                gain += posterior[U(hit)] * max(log_odds[U(hit)] - ceiling, 0.0)
            gains[motif] += weight * gain
            for k in range(1, most + 1):
                count_totals[motif, U(k)] += weight * behind[U(count), U(k)] * ahead[U(count), U(k)]
            first = last


@helper
def _count_site(
    letters: Array, start: int, width: int, reverse: bool, mirror: bool, amount: float, counts: Array
) -> None:
    for column in range(width):
        letter = letters[start + column]
        if mirror or not reverse:
            counts[column, letter] += amount
        if mirror or reverse:
            counts[width - 1 - column, 3 - letter] += amount


@kernel
def sample_sites(
    position: Array,
    length: Array,
    reverse: Array,
    unit_of: Array,
    context: Array,
    log_odds: Array,
    letters: Array,
    units: Array,
    runs: Array,
    unit_weights: Array,
    strands: int,
    mirror: bool,
    site_counts: Array,
    frequencies: Array,
    counts: Array,
    burn_in: int,
    sweeps: int,
    state: Array,
    posterior: Array,
    count_totals: Array,
) -> None:
    """Collapsed Gibbs sampling among the hits of one motif, starting from a draw under `log_odds`.

    Each unit's sites are drawn again given the letters of all the others. `posterior` and
    `count_totals`, float64 zeros, receive the conditional marginals averaged over the sweeps.

    Args:
        mirror: count each site on both strands, which makes the motif a palindrome.
        counts: (width, size) float64 pseudocounts; the last sample's letters are added to them.
    """
    (width, size), limit, room = counts.shape, len(site_counts) - 1, len(position) + 1
    odds = np.empty(room, np.float64)
    jump = np.empty(room, np.int64)
    ahead = np.empty((room, limit + 1), np.float64)
    behind = np.empty((room, limit + 1), np.float64)
    ratios = np.empty((2 * width, size), np.float64)
    chosen = np.empty(room, np.uint8)
    chosen[:] = 0
    for sweep in range(-burn_in - 1, sweeps):
        first = 0
        while first < len(position):
            last = _unit_end(unit_of, first, len(position))
            count, unit = last - first, unit_of[first]
            most, weight = min(limit, count), unit_weights[unit]
            for hit in range(first, last):
                if chosen[hit]:
                    _count_site(letters, position[hit], width, reverse[hit], mirror, -weight, counts)
                    chosen[hit] = 0
            for column in range(width):
                total = 0.0
                for letter in range(size):
                    total += counts[column, letter]
                for letter in range(size):
                    ratio = counts[column, letter] / (total * frequencies[letter])
                    ratios[column, letter] = ratios[2 * width - 1 - column, size - 1 - letter] = ratio
            ceiling = math.exp(LOG_RANGE / most)
            for hit in range(first, last):
                product = math.exp(log_odds[hit] if sweep < -burn_in else context[hit])
                row, start = U(width * reverse[hit]), U(position[hit])
                for column in range(width if sweep >= -burn_in else 0):
                    product *= ratios[row + U(column), U(letters[start + U(column)])]
                odds[hit - first] = min(product, ceiling)
            _placement_weights(units, runs, unit, length[first], strands, site_counts, most, ahead[count])
            _sum_ahead(position[first:], length[first:], odds, count, most, jump, ahead)
            if sweep >= 0:
                _add_marginals(odds, count, most, jump, ahead, behind, 1 / sweeps, posterior[first:])
                for k in range(1, most + 1):
                    count_totals[k] += weight * behind[count, k] * ahead[count, k] / sweeps
            hit = placed = 0
            remaining = uniform(state) * ahead[0, 0]
            while hit < count and placed < most:
                if remaining < ahead[hit + 1, placed]:
                    hit += 1
                    continue
                chosen[first + hit] = 1
                _count_site(letters, position[first + hit], width, reverse[first + hit], mirror, weight, counts)
                hit, placed = jump[hit], placed + 1
                remaining = uniform(state) * ahead[hit, placed]
            first = last
