"""Do more sequences of one kind hold a site: the input against a control, or the high-scoring against the rest?"""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from motifsmith.analysis.enrichment.testing import Best, Outcome, Profile, corrected, passing, tally, threshold_levels
from motifsmith.analysis.matcher import STEPS_PER_BIT
from motifsmith.analysis.pieces import crop, join, known_runs, masked
from motifsmith.core.arrays import Array
from motifsmith.core.errors import DataError
from motifsmith.core.motif import Motif
from motifsmith.core.sequences import Sequences
from motifsmith.stats.markov import shuffle
from motifsmith.stats.tails import log_binomial_tail, log_fisher_tail

LEVEL_RATIO, FEWEST_SITES, MOST_LEVELS = 1.4, 4, 24
SHUFFLED_LETTERS, MOST_SHUFFLES = 2**18, 8  # a small input gets several shuffles
STRATUM_SEQUENCES, MOST_STRATA = 40, 30
TOP_SHARES = (1 / 128, 1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4)
BINS = 20


class _Odds(NamedTuple):
    """For sites of one width. Split j sets bands 0 to j against the rest.

    Attributes:
        marked, others: (splits,) the sequences on each side that can hold a site.
        shares: (strata, splits) at least the chance that a sequence with a site is on the first side.
        exchangeable: whether all sequences are equally likely to be on either side, as Fisher's test assumes.
    """

    marked: Array
    others: Array
    shares: Array
    exchangeable: bool


@dataclass(eq=False)
class _Splits:
    """Sequences in ordered bands, each compared only with those of its own stratum."""

    sequences: Sequences
    bands: Array
    strata: Array
    _odds: dict[int, _Odds] = field(default_factory=dict)

    def __post_init__(self) -> None:
        starts, self._run_lengths = known_runs(self.sequences)
        self._run_owners = self.sequences.locate(starts)[0]
        self._shape = int(self.strata.max()) + 1, int(self.bands.max()) + 1

    def odds(self, width: int) -> _Odds:
        if width not in self._odds:
            windows = np.bincount(self._run_owners, np.maximum(self._run_lengths - width + 1, 0), len(self.bands))
            counts, rooms = (
                tally(self.strata, self.bands, self._shape, weights).cumsum(axis=1)
                for weights in (windows > 0, windows)
            )
            # Rare sites fall in proportion to windows, and common ones to sequences. The larger share is safe for both.
            by_count, by_room = (table[:, :-1] / np.maximum(table[:, -1:], 1) for table in (counts, rooms))
            exchangeable = len(counts) == 1 and bool((by_room <= by_count + 1e-9).all())
            marked = counts[:, :-1].sum(axis=0)
            self._odds[width] = _Odds(marked, counts[:, -1].sum() - marked, np.maximum(by_count, by_room), exchangeable)
        return self._odds[width]

    def best_split(self, best: Best) -> tuple[Outcome, int, int]:
        """The outcome, its split, and the sequences with a site on the other side."""
        thresholds, levels = threshold_levels(best.score, LEVEL_RATIO, FEWEST_SITES, MOST_LEVELS)
        odds, (strata, bands) = self.odds(int(best.length.min())), self._shape
        counts = tally(levels, self.bands[best.sequence], (len(thresholds), bands)).cumsum(axis=0).cumsum(axis=1)
        counts, pooled = counts[:, :-1], counts[:, -1:]
        if strata == 1:
            means = pooled * odds.shares
        else:
            means = tally(levels, self.strata[best.sequence], (len(thresholds), strata)).cumsum(axis=0) @ odds.shares
        if odds.exchangeable:
            tails = log_fisher_tail(counts, pooled, odds.marked, odds.others)
        else:
            tails = log_binomial_tail(counts, pooled, means)
        # Among equals, as when there is no excess at all, the loosest threshold says the most.
        level, split = divmod(tails.size - 1 - int(tails.ravel()[::-1].argmin()), bands - 1)
        sites, drawn, mean = int(counts[level, split]), int(pooled[level, 0]), float(means[level, split])
        expected = (drawn - sites) * mean / (drawn - mean) if drawn - mean > 1e-6 else float(sites)
        log10_pvalue, total = corrected(tails[level, split], tails.size), int(odds.marked[split])
        return Outcome(log10_pvalue, float(thresholds[level]), sites, total, expected), split, drawn - sites


class Abundance:
    """Do more sequences of the input hold a site than those of a control?"""

    def __init__(self, sequences: Sequences, controls: list[Sequences], match_gc: bool) -> None:
        self.sequences = join([sequences, *controls])
        self._inputs = len(sequences)
        bands = (np.arange(len(self.sequences)) >= self._inputs).astype(np.int64)
        self._splits = _Splits(self.sequences, bands, _strata(self.sequences, match_gc))

    @property
    def comparable(self) -> float:
        """The share of the input that has control sequences in its stratum."""
        strata = self._splits.strata
        return float(np.isin(strata[: self._inputs], strata[self._inputs :]).mean())

    def outcome(self, motif: Motif, best: Best) -> Outcome:
        outcome, _, control_sites = self._splits.best_split(best)
        controls = int(self._splits.odds(int(best.length.min())).others[0])
        return replace(outcome, details={"control_sites": control_sites, "control_total": controls})

    def profiles(self, motif: Motif, best: Best, outcome: Outcome) -> list[Profile]:
        bits, own = best.score / STEPS_PER_BIT, best.sequence < self._inputs
        edges = np.histogram_bin_edges(bits, BINS)
        expected = np.histogram(bits[~own], edges)[0] * self._inputs / (len(self.sequences) - self._inputs)
        highlight = np.flatnonzero(edges[1:] > (outcome.threshold or 0))
        return [
            Profile("best score in a sequence (bits)", np.histogram(bits[own], edges)[0], expected, edges, highlight)
        ]


class Association:
    """Do more of the sequences with the highest values hold a site? A value of NaN leaves a sequence out."""

    def __init__(self, sequences: Sequences, values: Array, match_gc: bool) -> None:
        valued = ~np.isnan(values)
        distinct, which, copies = np.unique(-values[valued], return_inverse=True, return_counts=True)
        if len(distinct) < 2:
            raise DataError("the sequences need at least two different scores; check the column of --scores")
        self.sequences = masked(sequences, np.repeat(~valued, sequences.lengths + 1))
        reached = copies.cumsum()
        cuts = np.unique(np.minimum(reached.searchsorted(np.multiply(TOP_SHARES, len(which))), len(distinct) - 2))
        bands, self._ranks = np.full(len(values), len(cuts)), np.zeros(len(values))
        bands[valued], self._ranks[valued] = cuts.searchsorted(which), (reached - copies / 2)[which] - len(which) / 2
        self._valued, self._spread = valued, float(np.square(self._ranks).sum())
        self._splits = _Splits(self.sequences, bands, _strata(self.sequences, match_gc))

    def outcome(self, motif: Motif, best: Best) -> Outcome:
        return replace(self._splits.best_split(best)[0], details={"spearman": self._spearman(best)})

    def profiles(self, motif: Motif, best: Best, outcome: Outcome) -> list[Profile]:
        count = int(self._valued.sum())
        edges, ranks = np.linspace(0, count, BINS + 1), self._ranks + count / 2
        counts = np.histogram(ranks[passing(best, outcome).sequence], edges)[0]
        expected = np.histogram(ranks[self._valued], edges)[0] * counts.sum() / count
        return [Profile("rank of the sequence", counts, expected, edges, np.flatnonzero(edges[:-1] < outcome.total))]

    def _spearman(self, best: Best) -> float:
        """Between the values and the best scores. Sequences without a site tie for the last place."""
        losses, count = best.score.max() - best.score, int(self._valued.sum())
        copies = np.bincount(losses)
        ranks, last = (copies.cumsum() - copies / 2)[losses] - count / 2, len(losses) / 2
        spread = float(np.square(ranks).sum()) + (count - len(losses)) * last**2
        return float(((ranks - last) * self._ranks[best.sequence]).sum()) / math.sqrt(spread * self._spread or 1)


def shuffled_controls(sequences: Sequences, order: int, rng: np.random.Generator) -> list[Sequences]:
    copies = min(max(SHUFFLED_LETTERS // len(sequences.codes), 1), MOST_SHUFFLES)
    return [shuffle(sequences, order=order, rng=rng) for _ in range(copies)]


def cropped_control(control: Sequences, sequences: Sequences) -> Sequences:
    """Each control sequence cut about its middle, if it is longer than the input's of the same rank by length."""
    ranks = (np.argsort(np.argsort(control.lengths, kind="stable")) + 0.5) / len(control)
    return crop(control, np.sort(sequences.lengths)[(ranks * len(sequences)).astype(int)])


def _strata(sequences: Sequences, match_gc: bool) -> Array:
    """About equal groups by GC content."""
    count = min(len(sequences) // STRATUM_SEQUENCES, MOST_STRATA)
    if not (match_gc and sequences.alphabet.nucleic and count > 1):
        return np.zeros(len(sequences), np.int64)
    codes, starts = sequences.codes, sequences.offsets[:-1]
    strong, known = (
        np.add.reduceat(flags, starts, dtype=np.int64) for flags in ((codes == 1) | (codes == 2), codes < 4)
    )
    content = strong / np.maximum(known, 1)
    return np.unique(np.quantile(content, np.arange(1, count) / count)).searchsorted(content)
