"""What every test of enrichment shares, and the loop over motifs."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from motifsmith.analysis.matcher import STEPS_PER_BIT, Matcher, prepare_motifs
from motifsmith.core.arrays import Array
from motifsmith.core.motif import Motif
from motifsmith.core.sequences import Sequences
from motifsmith.core.text import Text
from motifsmith.stats.scores import RandomWords

# The loosest threshold lets a typical sequence hold this many sites by chance, unless its p-value is too lax.
CHANCE_SITES, LAXEST_PVALUE = 0.7, 0.005
HITS_PER_TASK, MOTIFS_PER_TASK = 2**19, 64


class Best(NamedTuple):
    """The best site of one motif in each sequence that has one, in order. Scores are in steps."""

    sequence: Array
    start: Array
    length: Array
    reverse: Array
    score: Array


@dataclass(frozen=True)
class Outcome:
    """The most telling of a test's choices for one motif.

    Attributes:
        log10_pvalue: corrected for the number of choices.
        threshold: the lowest score counted, in bits.
        sites: how many were counted, of `total`; `expected` is the count by chance.
        details: the test's own columns.
    """

    log10_pvalue: float = 0.0
    threshold: float | None = None
    sites: int = 0
    total: int = 0
    expected: float = 0.0
    details: dict[str, object] = field(default_factory=dict)

    @property
    def enrichment(self) -> float:
        return (self.sites + 1) / (self.expected + 1)


@dataclass(frozen=True, eq=False)
class Profile:
    """A histogram that shows an outcome. `highlight` lists the bins that it rests on."""

    label: str
    counts: Array
    expected: Array
    edges: Array
    highlight: Array


class Test(Protocol):
    @property
    def sequences(self) -> Sequences:
        """What to scan."""

    def outcome(self, motif: Motif, best: Best) -> Outcome:
        """Called only when there is a site."""

    def profiles(self, motif: Motif, best: Best, outcome: Outcome) -> list[Profile]: ...


@dataclass(frozen=True, eq=False)
class Scoring:
    """How sites are scored. `pvalue` is that of the loosest threshold; by default it follows the sequences' length."""

    words: RandomWords
    both_strands: bool
    pseudocount: float
    pvalue: float | None

    def matcher(self, motifs: Sequence[Motif], sequences: Sequences) -> Matcher:
        windows = (1 + self.both_strands) * max(float(np.median(sequences.lengths)), 1)
        pvalue = self.pvalue or min(CHANCE_SITES / windows, LAXEST_PVALUE)
        return prepare_motifs(motifs, self.words, self.both_strands, pseudocount=self.pseudocount, pvalue=pvalue)[0]


def best_sites(matcher: Matcher, text: Text, sequences: Sequences) -> Iterator[Best]:
    """Those of each motif in turn."""
    found, owners = matcher.find(text).best(sequences.offsets, random_ties=True)
    starts, lengths = found.position - sequences.offsets[owners], found.length.astype(np.int64)
    edges = found.motif.searchsorted(np.arange(len(matcher) + 1, dtype=np.int32)).tolist()
    for own in map(slice, edges, edges[1:]):
        yield Best(owners[own], starts[own], lengths[own], found.reverse[own], found.score[own])


def run_test(test: Test, motifs: Sequence[Motif], scoring: Scoring, executor: Executor) -> Iterator[Outcome]:
    """The outcome for each motif in turn."""
    sequences = test.sequences
    matcher, text = scoring.matcher(motifs, sequences), Text.from_codes(sequences.codes, sequences.alphabet)
    hits = len(sequences) if scoring.pvalue is None else 2 * scoring.pvalue * len(sequences.codes)
    step = min(int(HITS_PER_TASK / (hits + 1)) + 1, MOTIFS_PER_TASK)

    def task(first: int) -> list[Outcome]:
        sites = best_sites(matcher.part(first, first + step), text, sequences)
        own = zip(motifs[first : first + step], sites, strict=True)
        return [test.outcome(motif, best) if len(best.score) else Outcome() for motif, best in own]

    for outcomes in executor.map(task, range(0, len(motifs), step)):
        yield from outcomes


def draw_profiles(
    test: Test, motifs: Sequence[Motif], outcomes: Sequence[Outcome], scoring: Scoring
) -> list[list[Profile]]:
    """The histograms of a few motifs, which are scanned again."""
    sequences = test.sequences
    text = Text.from_codes(sequences.codes, sequences.alphabet)
    sites = best_sites(scoring.matcher(motifs, sequences), text, sequences)
    return list(map(test.profiles, motifs, sites, outcomes))


def threshold_levels(scores: Array, ratio: float, fewest: int, most_levels: int) -> tuple[Array, Array]:
    """Falling thresholds in bits, and for each site the first that it passes.

    The last takes every site, and each one before takes about 1 / `ratio` as many. They depend on the scores
    alone, never on where the sites are, so a test may try each and correct for their number.

    >>> [part.tolist() for part in threshold_levels(np.array([100, 400, 200, 300, 100]), 2, 1, 9)]
    [[3.0, 2.0, 1.0], [2, 0, 1, 0, 2]]
    """
    top = int(scores.max())
    losses = top - scores.astype(np.int64)
    count = min(int(math.log(max(len(scores) / fewest, 1), ratio)) + 1, most_levels)
    cuts = np.bincount(losses).cumsum().searchsorted(len(scores) / ratio ** np.arange(count))
    is_cut = np.zeros(cuts[0] + 2, np.int64)
    is_cut[cuts + 1] = 1
    return (top + 1 - np.flatnonzero(is_cut)) / STEPS_PER_BIT, is_cut.cumsum()[losses]


def corrected(log_pvalue: float, choices: int) -> float:
    """Bonferroni's bound on the best of several choices, as a log10."""
    return min((float(log_pvalue) + math.log(choices)) / math.log(10), 0.0)


def passing(best: Best, outcome: Outcome) -> Best:
    """The sites at the outcome's threshold."""
    kept = best.score >= round(STEPS_PER_BIT * (outcome.threshold or 0))
    return Best(*(column[kept] for column in best))


def tally(rows: Array, columns: Array, shape: tuple[int, int], weights: Array | None = None) -> Array:
    return np.bincount(rows * shape[1] + columns, weights, shape[0] * shape[1]).reshape(shape)
