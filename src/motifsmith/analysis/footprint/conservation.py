"""Test windows for evolution slower than neutral, and turn the result into elements and a position prior.

A window's score is its largest log-likelihood ratio over a few slower rates. At any one rate the ratio has a
mean of 1 on neutral columns, so its inverse is a p-value, and at the best rate that is Chernoff's bound. The
usual chi-square approximation would be too bold, because a short window holds few substitutions.
"""

import math
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

from motifsmith.analysis.footprint.neutral import Neutral, distinct_columns, fit_neutral, log_likelihoods
from motifsmith.analysis.footprint.trees import Tree
from motifsmith.core.arrays import Array
from motifsmith.core.sequences import Sequences
from motifsmith.core.sites import Sites
from motifsmith.stats.false_discovery import log10_qvalues

RATES = (0.001, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8)  # as shares of the neutral rate
SITE_RATE = RATES.index(0.3)
BATCH = 20_000
# A letter's weight in the position prior is the probability that it is conserved, from these odds, plus a floor.
PRIOR_ODDS, PRIOR_FLOOR = 0.25, 0.02


@dataclass(frozen=True, eq=False)
class Loci:
    """Alignments as the reference species sees them, without the columns in which it has a gap.

    Attributes:
        species: the reference first.
        columns: (len(reference.codes), species) uint8. A gap or a missing species is an unknown letter.
    """

    reference: Sequences
    species: list[str]
    columns: Array


@dataclass(frozen=True, eq=False)
class Conservation:
    """`scores` and `prior` have an entry for each of the reference's codes.

    Attributes:
        scores: -log10 of the p-value of the window centred on each letter.
        elements: runs of significant windows. The score of each is that of its best window.
    """

    neutral: Neutral
    scores: Array
    elements: Sites
    prior: Array


def measure_conservation(
    loci: Loci, tree: Tree | None, window: int, fdr: float, rng: np.random.Generator, executor: Executor
) -> Conservation:
    """Conserved columns slow the estimate of the neutral rate, so it is made again without those found."""
    patterns, index = distinct_columns(loci.columns)
    aligned = ((patterns < 4).sum(axis=1) > 1)[index]
    windows = _windows(loci.reference, window)
    tested = (_window_sums(aligned, windows) > 0) & (windows[1] > windows[0])
    batches = np.split(patterns, range(BATCH, len(patterns), BATCH))
    conserved = np.zeros(len(index), bool)
    for _ in range(2):
        neutral = fit_neutral(loci.columns[aligned & ~conserved], loci.species, tree, rng)
        models = [neutral, *map(neutral.scaled, RATES)]
        likelihoods = np.concatenate(list(executor.map(partial(log_likelihoods, models), batches)))
        ratios = (likelihoods[:, 1:] - likelihoods[:, :1]).T
        scores = np.zeros(len(index))
        for ratio in ratios:
            np.maximum(scores, _window_sums(ratio[index], windows) / math.log(10), out=scores)
        significant = tested & (scores >= _least_significant(scores[tested], fdr))
        conserved = _covered(windows[0][significant], windows[1][significant], len(index))
        if not conserved.any() or conserved[aligned].all():
            break
    evidence = np.where(aligned, ratios[SITE_RATE][index], 0)
    prior = PRIOR_FLOOR + (1 + np.tanh((evidence + math.log(PRIOR_ODDS)) / 2)) / 2
    return Conservation(neutral, scores, _elements(loci.reference, conserved, evidence, scores, window), prior)


def _windows(reference: Sequences, width: int) -> tuple[Array, Array]:
    """The start and end of the window about each position, cut at the ends of its locus. A separator's is empty."""
    spans, starts = np.diff(reference.offsets), np.arange(len(reference.codes)) - width // 2
    first = np.maximum(starts, np.repeat(reference.offsets[:-1], spans))
    end = np.minimum(starts + width, np.repeat(reference.offsets[1:] - 1, spans))
    first[reference.offsets[1:] - 1] = end[reference.offsets[1:] - 1]
    return first, end


def _window_sums(values: Array, windows: tuple[Array, Array]) -> Array:
    running = np.concatenate(([0], np.cumsum(values)))
    return running[windows[1]] - running[windows[0]]


def _least_significant(scores: Array, fdr: float) -> float:
    """The lowest score that Benjamini and Hochberg's procedure accepts."""
    ranked = -np.sort(-scores)
    accepted = ranked[log10_qvalues(-ranked, len(ranked), np.arange(1, len(ranked) + 1)) <= math.log10(fdr)]
    return float(accepted.min(initial=np.inf))


def _covered(starts: Array, ends: Array, length: int) -> Array:
    return np.cumsum(np.bincount(starts, minlength=length) - np.bincount(ends, minlength=length)) > 0


def _elements(reference: Sequences, conserved: Array, evidence: Array, scores: Array, window: int) -> Sites:
    """Each run of conserved letters. Windows overhang an element, so each end is cut where that raises the evidence."""
    edges = np.flatnonzero(np.diff(conserved, prepend=False))
    starts, ends = edges.reshape(-1, 2).T
    cuts = np.minimum(np.arange(min(window, len(evidence))), (ends - starts - 1)[:, None] // 2)
    running = np.concatenate(([0], np.cumsum(evidence)))
    # A slight charge for each letter also cuts those to which nothing is aligned.
    starts = starts + (running[starts[:, None] + cuts] - 1e-6 * cuts).argmin(axis=1)
    ends = ends - (running[ends[:, None] - cuts] + 1e-6 * cuts).argmax(axis=1)
    best = np.maximum.reduceat(scores, edges)[::2]
    return Sites(*reference.locate(starts), ends - starts, np.zeros(len(starts), bool), best)
