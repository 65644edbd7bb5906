"""How good predicted sites are against known ones, and how well a model tells two sets of sequences apart."""

import math
from dataclasses import dataclass

import numpy as np

from motifsmith.core.arrays import Array, offsets_of
from motifsmith.core.model import Model
from motifsmith.core.sequences import Sequences
from motifsmith.core.sites import Sites
from motifsmith.core.text import MARGIN, Text

LEAST_OVERLAP = 0.25  # of the known site
FALLING_THRESHOLDS = (0.0, -8.0, -25.0, -np.inf)  # nats
CHUNK = 2**18  # letters scored at once; every window of them may be a hit


@dataclass(frozen=True)
class Confusion:
    """True and false positives and negatives. A measure is NaN where its denominator is zero."""

    tp: int
    fp: int
    fn: int
    tn: int | None = None

    @property
    def sensitivity(self) -> float:
        return _ratio(self.tp, self.tp + self.fn)

    @property
    def precision(self) -> float:
        return _ratio(self.tp, self.tp + self.fp)

    @property
    def f1(self) -> float:
        return _ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    def performance_coefficient(self) -> float:
        return _ratio(self.tp, self.tp + self.fp + self.fn)

    @property
    def average_performance(self) -> float:
        return (self.sensitivity + self.precision) / 2

    @property
    def specificity(self) -> float:
        return math.nan if self.tn is None else _ratio(self.tn, self.tn + self.fp)

    @property
    def correlation(self) -> float:
        if self.tn is None:
            return math.nan
        margins = (self.tp + self.fp) * (self.tp + self.fn) * (self.tn + self.fp) * (self.tn + self.fn)
        return _ratio(self.tp * self.tn - self.fp * self.fn, math.sqrt(margins))


@dataclass(frozen=True)
class SiteAccuracy:
    """By letter and by site. Sites have no true negatives."""

    letters: Confusion
    sites: Confusion


@dataclass(frozen=True)
class Discrimination:
    """The areas under the ROC and precision-recall curves."""

    auroc: float
    average_precision: float


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


def site_accuracy(predicted: Sites, known: Sites, lengths: Array) -> SiteAccuracy:
    """The measures of Tompa et al. 2005, on sequences of these lengths.

    A prediction hits a known site when it covers a quarter of it. Strand is ignored, and copies count once.
    """
    offsets = offsets_of(lengths)
    calls, truth = _spans(predicted, offsets), _spans(known, offsets)
    called, true, either = _covered(calls), _covered(truth), _covered(np.concatenate([calls, truth]))
    letters = Confusion(called + true - either, either - true, either - called, int(offsets[-1]) - either)

    # Of two spans that overlap, one starts inside the other.
    call, site = np.concatenate([_starts_inside(calls, truth), _starts_inside(truth, calls)[::-1]], axis=1)
    overlap = np.minimum(calls[call, 1], truth[site, 1]) - np.maximum(calls[call, 0], truth[site, 0])
    hit = overlap >= LEAST_OVERLAP * (truth[site, 1] - truth[site, 0])
    found, right = (int(np.count_nonzero(np.bincount(index[hit]))) for index in (site, call))
    return SiteAccuracy(letters, Confusion(found, len(calls) - right, len(truth) - found))


def _spans(sites: Sites, offsets: Array) -> Array:
    """(n, 2) distinct starts and ends along all the sequences joined, in order."""
    spans = offsets[sites.sequence, None] + np.column_stack([sites.start, sites.end])
    spans = spans[np.lexsort(spans.T[::-1])]
    return spans[np.diff(spans, axis=0, prepend=-1).any(axis=1)]


def _covered(spans: Array) -> int:
    """How many letters lie in at least one span."""
    starts, ends = spans[np.argsort(spans[:, 0], kind="stable")].T
    reached = np.maximum.accumulate(np.concatenate([[0], ends]))
    return int((reached[1:] - np.maximum(starts, reached[:-1])).sum())


def _starts_inside(inner: Array, outer: Array) -> Array:
    """(2, pairs) indices of an inner span, and of an outer one that holds its start."""
    first, last = np.searchsorted(inner[:, 0], outer.T)
    holders = np.repeat(np.arange(len(outer)), last - first)
    return np.stack([np.arange(len(holders)) + (first - offsets_of(last - first)[:-1])[holders], holders])


def sequence_scores(
    model: Model, sequences: Sequences, frequencies: Array, both_strands: bool, *, summed: bool = False
) -> Array:
    """Each sequence's best log-odds in nats, or the log of its `summed` odds. Minus infinity if no site fits."""
    codes, offsets = sequences.codes, sequences.offsets
    if summed:
        return _pooled_scores(model, codes, offsets, frequencies, both_strands, -np.inf, np.logaddexp)
    # The scorer is fast when few windows pass, so the threshold falls only for sequences that have no site yet.
    scores, pending = np.full(len(sequences), -np.inf), np.arange(len(sequences))
    for threshold in FALLING_THRESHOLDS:
        scores[pending] = _pooled_scores(model, codes, offsets, frequencies, both_strands, threshold, np.maximum)
        poor, spans = np.isneginf(scores[pending]), np.diff(offsets)
        pending, codes, offsets = pending[poor], codes[np.repeat(poor, spans)], offsets_of(spans[poor])
    return scores


def _pooled_scores(
    model: Model, codes: Array, offsets: Array, frequencies: Array, both_strands: bool, threshold: float, pool: np.ufunc
) -> Array:
    scores = np.full(len(offsets) - 1, -np.inf)
    for start in range(0, len(codes), CHUNK):
        text = Text.from_codes(codes[start : start + CHUNK + model.longest_site - 1], model.alphabet)
        hits = model.find_hits(text, frequencies, threshold, both_strands)
        positions = hits.position[: np.searchsorted(hits.position, MARGIN + CHUNK)].astype(np.int64) + start - MARGIN
        first, last = np.searchsorted(offsets[:-1], [start, start + CHUNK], "right")
        bounds = np.searchsorted(positions, offsets[first - 1 : last + 1])
        held = np.flatnonzero(np.diff(bounds))
        pooled = pool.reduceat(hits.score[: len(positions)].astype(float), bounds[held])
        scores[held + first - 1] = pool(scores[held + first - 1], pooled)
    return scores


def discrimination(positives: Array, negatives: Array) -> Discrimination:
    """From the scores of two sets, neither empty. Equal scores pass a threshold together.

    >>> discrimination(np.array([3, 1]), np.array([2, 0]))
    Discrimination(auroc=0.75, average_precision=0.8333333333333333)
    """
    levels, level = np.unique(-np.concatenate([positives, negatives]), return_inverse=True)
    true, false = (np.bincount(part, minlength=len(levels)) for part in np.split(level, [len(positives)]))
    passed, wrongly_passed = np.cumsum(true), np.cumsum(false)
    auroc = (false * (passed - true / 2)).sum() / (len(positives) * len(negatives))
    return Discrimination(float(auroc), float((true * passed / (passed + wrongly_passed)).sum() / len(positives)))


def auroc(positives: Array, negatives: Array) -> float:
    """The chance that a positive outscores a negative, with ties counted as half."""
    return discrimination(positives, negatives).auroc
