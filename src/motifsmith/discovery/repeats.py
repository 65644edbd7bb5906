"""Direct repeats and periodic motifs: matrices whose columns share parameters."""

import math
from dataclasses import replace

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.model import column_information
from motifsmith.discovery.found import Found
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.scorer import FLANK, Statistics
from motifsmith.discovery.training import (
    OUTSIDE,
    Expectation,
    Fit,
    as_member,
    best_ties,
    gather,
    refit_priors,
    toll,
    windows,
)
from motifsmith.models.matrix import Matrix

SHORTEST_PERIOD, SHORTEST_UNIT = 3, 4
LEAST_REPEATED = 0.33  # likeness of a matrix to itself, shifted; two exact copies give a half
ANCHOR_PERIODS, FEWEST_ANCHORS = range(2, 11), 4
LEAST_ANCHORED = 0.7  # share of the information that lies in the conserved columns
ANOTHER_ANCHOR = 0.75  # prior probability that a periodic motif goes on
EMPTY_BITS, EMPTY_END = 0.25, 4.0  # a column with less information costs these nats at an end
TRIED = 2  # periods that are weighed in full
NARROWEST_REPEAT, NARROWEST_PERIODIC = SHORTEST_PERIOD + SHORTEST_UNIT, 2 * FEWEST_ANCHORS - 1


def starts(problem: Problem, found: Found, shape: str) -> list[Found]:
    """The matrix itself, if it looks enough like the shape to be worth fitting, and perhaps a longer one."""
    matrix, lattices = found.model.probabilities, _lattices(problem, found.model.probabilities)
    # One letter at even intervals is a repeat too, but periodic says more.
    alike = bool(lattices) if shape == "periodic" else not lattices and bool(_repeat_periods(problem, matrix))
    if problem.settings.shape == "auto" and not alike:
        return []
    if found.shape == "palindrome":
        # EM never leaves a symmetric matrix, so the column that is most evenly split takes one side.
        column = np.sort(matrix, axis=1)[:, -2].argmax()
        matrix = matrix.copy()
        matrix[column] = problem.soften(matrix[column].argmax(), 0.8)
    found = replace(found, shape=shape, model=Matrix(problem.alphabet, matrix))
    return [found, *(_continued(problem, found, *lattices[0]) if shape == "periodic" and lattices else [])]


def _continued(problem: Problem, found: Found, period: int, phase: int) -> list[Found]:
    """A run of one letter is often found as a piece of itself, with several sites where there is one."""
    anchors = found.model.probabilities[phase::period]
    if np.ptp(anchors.argmax(axis=1)):
        return []
    some = found.site_counts[1:]
    pieces = np.arange(1, len(some) + 1) @ some / some.sum()
    most = (problem.settings.max_width - 1) // period + 1
    fewest, longer = min(max(round(len(anchors) * pieces), FEWEST_ANCHORS), most), []
    for count in range(fewest, min(fewest + 2, most) + 1):
        matrix = np.tile(problem.frequencies, ((count - 1) * period + 1, 1))
        matrix[::period] = anchors.mean(axis=0)
        site_counts = problem.population([matrix]).site_counts[0]
        longer.append(replace(found, model=Matrix(problem.alphabet, matrix), site_counts=site_counts))
    return longer


def step(problem: Problem, found: Found, resize: bool) -> Fit | None:
    matrix = found.model.probabilities
    if found.shape == "periodic":
        # The toll keeps out weak columns with parameters of their own. Those between the anchors have none.
        problem = replace(problem, scorer=replace(problem.scorer, toll=0.0))
    ways = (_repeats if found.shape == "direct-repeat" else _periodic)(problem, matrix, resize)
    if not ways:
        return None
    member = as_member(problem, found, matrix)
    (statistics,) = gather(problem, found, member, _count)
    found, rest = refit_priors(problem.scorer, found, member, statistics)
    ties, log_priors = map(np.array, zip(*ways, strict=True))
    # Once tied, an empty column would join an end for nothing.
    letters = statistics.counts[0, :, :-1] + problem.frequencies
    empty = column_information(letters / letters.sum(axis=1, keepdims=True), problem.frequencies) < EMPTY_BITS
    first = (ties != OUTSIDE).argmax(axis=1)
    log_priors -= EMPTY_END * empty[[first, first + (ties != OUTSIDE).sum(axis=1) - 1]].sum(axis=0)
    _, matrix, evidence = best_ties(problem.scorer, member, statistics, ties, log_priors)
    found, fitness = replace(found, model=Matrix(problem.alphabet, matrix)), rest + evidence
    return Fit(found, fitness, fitness - toll(problem.scorer, statistics) * len(matrix))


def _count(expectation: Expectation) -> tuple[Statistics]:
    return (expectation.end(int(expectation.member.widths[0])),)


def _repeat_periods(problem: Problem, matrix: Array) -> list[int]:
    excess = matrix - problem.frequencies
    products = excess @ excess.T
    periods = np.arange(SHORTEST_PERIOD, max(len(matrix) - SHORTEST_UNIT + 1, SHORTEST_PERIOD) + 1)
    likeness = np.array([products.trace(period) for period in periods])
    least = LEAST_REPEATED * products.trace() if problem.settings.shape == "auto" else -np.inf
    return [int(periods[index]) for index in np.argsort(-likeness, kind="stable")[:TRIED] if likeness[index] >= least]


def _repeats(problem: Problem, matrix: Array, resize: bool) -> list[tuple[Array, float]]:
    """Ties and log priors. Column j is column j + period; columns with no partner are the spacer."""
    settings, moves = problem.settings, range(-3, 5) if resize else range(1)
    ways = []
    for period in _repeat_periods(problem, matrix):
        narrowest = max(period + SHORTEST_UNIT, settings.min_width)
        for window in windows(len(matrix), moves, moves, narrowest, settings.max_width):
            width = window.max() + 1
            log_prior = problem.scorer.width_priors[0, width] - math.log(width - NARROWEST_REPEAT + 1)
            ways.append((np.where(window == OUTSIDE, OUTSIDE, window % period), log_prior))
    return ways


def _lattices(problem: Problem, matrix: Array) -> list[tuple[int, int]]:
    """The periods and phases whose columns hold most of the information, the sparsest first."""
    information = column_information(matrix, problem.frequencies)
    shares = (information / max(information.sum(), 1e-9)).tolist()
    # A forced shape takes any lattice that one step can complete.
    reach = len(matrix) + FLANK if problem.settings.shape != "auto" else 0
    ranked = sorted(
        (1 / period - share, period, phase)
        for period in ANCHOR_PERIODS
        for phase in range(min(period, len(matrix) - period))
        if (span := (FEWEST_ANCHORS - 1) * period) < problem.settings.max_width
        and ((share := sum(shares[phase::period])) >= LEAST_ANCHORED or span < reach)
    )
    return [(period, phase) for _, period, phase in ranked[:TRIED]]


def _periodic(problem: Problem, matrix: Array, resize: bool) -> list[tuple[Array, float]]:
    """Ties and log priors. The conserved columns are all alike or all free, and the rest share one mix."""
    settings, moves = problem.settings, range(-2 * FLANK, FLANK + 1) if resize else range(1)
    every = windows(len(matrix), moves, moves, settings.min_width, settings.max_width)
    first, last = (every == 0).argmax(axis=1) - FLANK, every.max(axis=1)
    ways = []
    for period, phase in _lattices(problem, matrix):
        fitting = (first % period == phase) & (last % period == 0) & (last // period + 1 >= FEWEST_ANCHORS)
        for window in every[fitting]:
            more = window.max() // period + 1 - FEWEST_ANCHORS
            log_prior = math.log(ANOTHER_ANCHOR**more * (1 - ANOTHER_ANCHOR) / len(ANCHOR_PERIODS) / 2)
            for anchors in (0, window // period + (window > 0)):
                ties = np.where(window == OUTSIDE, OUTSIDE, np.where(window % period, 1, anchors))
                ways.append((ties, log_prior))
    return ways
