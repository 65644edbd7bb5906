"""Set a motif's best site in each input sequence against its best site in each control sequence."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.corpus import Corpus
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.scorer import Scorer
from motifsmith.discovery.shard import Shard, Weighed
from motifsmith.stats.enrichment import log_tail_bound

THRESHOLDS = np.arange(0, 32, 0.25)


@dataclass(frozen=True, eq=False)
class Split:
    """For each member, the threshold that best tells input from control, and the log p-value there.

    `control_scale` turns a count in the control into the count expected in the input.
    `area` is that under the ROC curve.
    """

    thresholds: Array
    log_p: Array
    control_scale: Array
    area: Array


def best_hits(weighed: Weighed) -> tuple[Array, Array]:
    """The index of each motif's best hit in each unit where it has any, and that motif's index."""
    offsets = weighed.hits.offsets
    new_group = np.ones(len(weighed.unit) + 1, bool)
    new_group[1:-1] = weighed.unit[1:] != weighed.unit[:-1]
    new_group[offsets] = True
    edges = np.flatnonzero(new_group)
    peaks = np.repeat(np.maximum.reduceat(weighed.log_odds, edges[:-1]), np.diff(edges))
    at_peak = np.flatnonzero(weighed.log_odds == peaks)
    best = at_peak[np.searchsorted(at_peak, edges[:-1])]
    return best, np.searchsorted(offsets, best, "right") - 1


def _count_passing(scorer: Scorer, population: Population, shard: Shard) -> Array:
    """(members, thresholds + 2): units that pass each threshold, then units and windows with room for a site."""
    weighed = scorer.weigh(population, shard)
    best, member = best_hits(weighed)
    levels = len(THRESHOLDS) + 1
    cell = member * levels + np.searchsorted(THRESHOLDS, weighed.log_odds[best], "right")
    histogram = np.bincount(cell, shard.pieces.weight[weighed.unit[best]], len(population) * levels)
    passing = np.cumsum(histogram.reshape(-1, levels)[:, :0:-1], axis=1)[:, ::-1]
    windows = np.maximum(shard.runs - population.widths[:, None] + 1, 0).sum(axis=1)
    return np.column_stack([passing, shard.eligible[population.widths], windows])


def _passing(problem: Problem, population: Population, corpus: Corpus) -> Array:
    parts = problem.in_parts(partial(_count_passing, problem.scorer), population, corpus)
    return np.concatenate([np.sum(results, axis=0) for results in parts])


def best_split(problem: Problem, population: Population) -> Split:
    if problem.has_control:  # which has no summit
        population = population.replace(profiles=np.zeros_like(population.profiles))
    ours, theirs = (_passing(problem, population, corpus) for corpus in (problem.corpus, problem.negatives))
    units, windows = np.maximum(ours[:, -2:], 1).T
    control_units, control_windows = np.maximum(theirs[:, -2:], 1).T
    # Shorter control sequences hold fewer sites, so they count as fewer sequences.
    control_units = np.minimum(control_units, control_windows * units / windows)
    log_p = log_tail_bound(ours[:, :-2], theirs[:, :-2], units[:, None], control_units[:, None])
    found, false = (
        np.pad(np.minimum(counts[:, :-2] / total[:, None], 1), ((0, 0), (1, 1)), constant_values=(1, 0))
        for counts, total in ((ours, units), (theirs, control_units))
    )
    return Split(
        THRESHOLDS[log_p.argmin(axis=1)], log_p.min(axis=1), units / control_units, -np.trapezoid(found, false)
    )
