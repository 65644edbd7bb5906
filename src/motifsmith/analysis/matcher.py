"""Motifs made ready for scanning: whole-number scores, thresholds and p-values.

Log-odds are rounded to hundredths of a bit before the scan, so a site's p-value is exactly that of its score.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from motifsmith.core.alphabet import Alphabet
from motifsmith.core.arrays import Array, offsets_of
from motifsmith.core.errors import UsageError
from motifsmith.core.model import Model
from motifsmith.core.motif import USUAL_SITE_COUNT, Motif
from motifsmith.core.text import MARGIN, Text
from motifsmith.kernels.hits import best_hits
from motifsmith.models.matrix import Matrix, find_matrix_hits
from motifsmith.stats.scores import IMPOSSIBLE, RandomWords, estimated_tail, exact_tail

STEPS_PER_BIT = 100
STEPS_PER_NAT = STEPS_PER_BIT / math.log(2)


class Found(NamedTuple):
    """Hits as parallel arrays. Positions count from the first code of the text, and scores are in steps."""

    motif: Array
    position: Array
    length: Array
    reverse: Array
    score: Array

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, which: Array | slice) -> Self:
        return type(self)(*(column[which] for column in self))

    def best(self, bounds: Array, random_ties: bool = False) -> tuple[Self, Array]:
        """Each motif's best hit between each two bounds, and which interval that is. Needs the order of `find`."""
        winners, owners = best_hits(self.motif, self.position, self.score, bounds, random_ties)
        return self.take(winners), owners


@dataclass(frozen=True, eq=False)
class Matcher:
    """All that a task needs to find hits. It is small, and can be pickled.

    Attributes:
        steps: (motifs, columns, size) float32 whole numbers; the nearest matrix for a motif in `others`.
        others: the models that are not plain matrices, by index.
        thresholds: (motifs,) the lowest score of a hit.
    """

    alphabet: Alphabet
    frequencies: Array
    both_strands: bool
    steps: Array
    widths: Array
    others: dict[int, Model]
    thresholds: Array

    def __len__(self) -> int:
        return len(self.widths)

    @property
    def longest_site(self) -> int:
        return max([int(self.widths.max()), *(model.longest_site for model in self.others.values())])

    def part(self, start: int, stop: int) -> Self:
        which = slice(start, stop)
        others = {index - start: model for index, model in self.others.items() if start <= index < stop}
        return replace(
            self, steps=self.steps[which], widths=self.widths[which], others=others, thresholds=self.thresholds[which]
        )

    def find(self, text: Text) -> Found:
        """Every hit, by motif and then by position."""
        thresholds = self.thresholds.astype(float)
        for index in self.others:
            thresholds[index] = np.inf
        hits = find_matrix_hits(text, self.steps, self.widths, 1 + self.both_strands, thresholds)
        motifs = np.arange(len(self), dtype=np.int32).repeat(hits.offsets[1:] - hits.offsets[:-1])
        found = Found(motifs, hits.position - MARGIN, hits.length, hits.reverse, hits.score.astype(np.int32))
        if not self.others:
            return found
        parts = [
            _find_with_model(model, index, text, self.frequencies, self.thresholds[index], self.both_strands)
            for index, model in self.others.items()
        ]
        found = Found.join([found, *parts])
        return found.take(np.argsort(found.motif, kind="stable"))


@dataclass(frozen=True, eq=False)
class Scales:
    """What the scores of each motif mean.

    Attributes:
        lowest, highest: (motifs,) scores.
        log10_pvalues: float32. Motif m's, from its highest score down to its threshold, start at `offsets[m]`.
        reachable: (motifs,) whether any site passes the threshold that was asked for.
    """

    lowest: Array
    highest: Array
    log10_pvalues: Array
    offsets: Array
    reachable: Array

    def entries(self, found: Found) -> Array:
        """Where each hit's p-value is. An estimated highest score can be exceeded."""
        return self.offsets[found.motif] + np.maximum(self.highest[found.motif] - found.score, 0)

    def scaled(self, found: Found) -> Array:
        lowest, span = self.lowest[found.motif], np.maximum(self.highest - self.lowest, 1)[found.motif]
        return ((found.score - lowest) / span).clip(0, 1)

    def thresholds_at(self, pvalue: float) -> Array:
        """The lowest score of each motif with at most this p-value, or else its highest."""
        passing = np.add.reduceat(self.log10_pvalues <= math.log10(pvalue), self.offsets[:-1], dtype=np.int64)
        return self.highest - np.maximum(passing - 1, 0)


def prepare_motifs(
    motifs: Sequence[Motif],
    words: RandomWords,
    both_strands: bool,
    *,
    pseudocount: float,
    pvalue: float,
    min_scaled: float = 0.0,
) -> tuple[Matcher, Scales]:
    """A hit passes both `pvalue` and `min_scaled`. A motif that cannot is left with its highest score as threshold."""
    if not 0 <= pseudocount < math.inf:
        raise UsageError(f"--pseudocount must be 0 or more, not {pseudocount}")
    widths = np.array([motif.width for motif in motifs])
    steps = _rounded_log_odds(motifs, widths, words.frequencies, pseudocount)
    tops = steps.max(axis=2, keepdims=True)
    losses = np.minimum(tops - steps, IMPOSSIBLE).astype(np.int64)
    highest = tops.sum(axis=(1, 2)).astype(np.int64)
    lowest = highest - np.where(losses < IMPOSSIBLE, losses, 0).max(axis=2).sum(axis=1)
    others = {index: motif.model for index, motif in enumerate(motifs) if not isinstance(motif.model, Matrix)}
    tails, reachable = [], np.ones(len(motifs), bool)
    for index, width in enumerate(widths.tolist()):
        if model := others.get(index):
            score = partial(_score_words, model, words.frequencies)
            highest[index], whole = estimated_tail(score, model.longest_site, words.frequencies, pvalue)
            lowest[index] = min(lowest[index], highest[index] - len(whole) + 1)
        longest = int((1 - min_scaled) * (highest[index] - lowest[index]) + 1e-6) + 1
        if model:
            whole = np.pad(whole, (0, max(longest - len(whole), 0)), "edge")[:longest]
            tail = whole[whole <= pvalue]
        else:
            tail = exact_tail(losses[index, :width], words, pvalue, longest)
        if not len(tail):
            reachable[index] = False
            tail = whole[:1] if model else exact_tail(losses[index, :width], words, 1, 1)
        tails.append(np.log10(tail.clip(1e-300, 1)).astype(np.float32))
    counts = np.array([len(tail) for tail in tails])
    matcher = Matcher(motifs[0].alphabet, words.frequencies, both_strands, steps, widths, others, highest - counts + 1)
    return matcher, Scales(lowest, highest, np.concatenate(tails), offsets_of(counts), reachable)


def _rounded_log_odds(motifs: Sequence[Motif], widths: Array, frequencies: Array, pseudocount: float) -> Array:
    """(motifs, columns, size), padded with zeros. Each column gains `pseudocount` letters of the background."""
    sites = np.repeat([motif.site_count or USUAL_SITE_COUNT for motif in motifs], widths)[:, None]
    odds = np.concatenate([motif.probabilities for motif in motifs]) / frequencies
    steps = np.zeros((len(motifs), widths.max(), len(frequencies)), np.float32)
    with np.errstate(divide="ignore"):
        bits = np.log2((odds * sites + pseudocount) / (sites + pseudocount))
    steps[np.arange(widths.max()) < widths[:, None]] = np.rint(STEPS_PER_BIT * bits)
    return steps


def _find_with_model(
    model: Model, index: int, text: Text, frequencies: Array, threshold: float, both_strands: bool
) -> Found:
    hits = model.find_hits(text, frequencies, (threshold - 1) / STEPS_PER_NAT, both_strands)
    scores = np.rint(hits.score * STEPS_PER_NAT).astype(np.int32)
    positions = (hits.position - MARGIN).astype(np.int32)
    return Found(np.full(len(hits), index, np.int32), positions, hits.length, hits.reverse, scores).take(
        scores >= threshold
    )


def _score_words(model: Model, frequencies: Array, words: Array, floor: float) -> Array:
    """The best score of a site that starts at the first letter of each row."""
    size, stride = model.alphabet.size, words.shape[1] + 1
    text = Text.from_codes(np.pad(words, ((0, 0), (0, 1)), constant_values=size).ravel(), model.alphabet)
    found = _find_with_model(model, 0, text, frequencies, floor, False)
    found, scores = found.take(found.position % stride == 0), np.full(len(words), -np.inf)
    np.maximum.at(scores, found.position // stride, found.score.astype(float))
    return scores
