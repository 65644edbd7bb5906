"""Do sites gather at a place: about an anchor of the sequences, or at a fixed distance from another motif?

By chance, the best site of a sequence is as likely in any of its windows, whatever its score.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from motifsmith.analysis.enrichment.testing import (
    Best,
    Outcome,
    Profile,
    Scoring,
    best_sites,
    corrected,
    passing,
    tally,
    threshold_levels,
)
from motifsmith.analysis.pieces import known_runs
from motifsmith.core.arrays import Array
from motifsmith.core.errors import DataError
from motifsmith.core.model import column_information
from motifsmith.core.motif import Motif
from motifsmith.core.sequences import Sequences, numbered_ids
from motifsmith.core.text import Text
from motifsmith.kernels.counts import spread_sites
from motifsmith.models.matrix import Matrix
from motifsmith.models.varied import complement
from motifsmith.stats.tails import log_binomial_tail

LEVEL_RATIO, FEWEST_SITES, MOST_LEVELS = 2.5, 8, 5
ANCHORS = ("center", "start", "end")
MOST_PLACES, CENTRAL_RATIO, FINEST_SHARE = 2**15, 1.3, 512
WEAK_COLUMN = 0.25  # bits
STRANDS, SIDES = ("same", "opposite", "either"), ("upstream", "downstream")
BINS = 50


class _Places:
    """Counts sites by level and place, beside what chance gives."""

    def __init__(self, sequences: Sequences, count: int) -> None:
        starts, lengths = known_runs(sequences)
        self._runs = starts.searchsorted(sequences.offsets), sequences.locate(starts)[1], lengths
        self.count = count

    def observed(self, places: Array, levels: Array, depth: int) -> Array:
        """(depth, places); each level includes those before it."""
        return tally(levels, places.clip(-1, self.count) + 1, (depth, self.count + 2))[:, 1:-1].cumsum(axis=0)

    def expected(self, best: Best, shifts: Array, levels: Array, depth: int) -> Array:
        steps = np.zeros((depth, self.count + 1))
        spread_sites(*self._runs, best.sequence, best.length, shifts, levels, steps)
        return np.maximum(steps[:, :-1].cumsum(axis=1).cumsum(axis=0), 0)


def _strongest(counts: Array, means: Array, levels: Array, thresholds: Array) -> tuple[Outcome, int]:
    """The outcome and its column, from (levels, choices) tables. Chernoff's bound picks the cell to test."""
    totals = np.bincount(levels).cumsum()
    hits, trials = np.maximum(counts, means) + 1e-9, totals[:, None] + 1e-6
    surprise = hits * np.log(hits / (means + 1e-9)) + (trials - hits) * np.log((trials - hits) / (trials - means))
    level, column = divmod(int(surprise.argmax()), counts.shape[1])
    cell = np.array([[counts[level, column]], [totals[level]], [means[level, column]]])
    log10_pvalue = corrected(log_binomial_tail(*cell)[0], int(np.count_nonzero(means > 1e-9)) or 1)
    return Outcome(log10_pvalue, float(thresholds[level]), int(cell[0, 0]), int(cell[1, 0]), float(cell[2, 0])), column


class Position:
    """Tries windows about the anchor or, if `local`, anywhere. A site's place is that of its middle."""

    def __init__(self, sequences: Sequences, anchor: str, local: bool) -> None:
        self.sequences, self._anchor, lengths = sequences, anchor, sequences.lengths
        span = min(int(np.quantile(lengths, 0.99, method="higher")) + 1, MOST_PLACES)
        # Both in half letters: from the start of each sequence to its anchor, and from the first place to the anchor.
        self._origins = {"center": lengths, "start": 0 * lengths, "end": 2 * lengths}[anchor]
        self._zero = {"center": span // 2, "start": 0, "end": span - 1}[anchor]
        self._places = _Places(sequences, span)
        if local:
            widths = [
                width
                for width in (1 << power for power in range(16))
                if span / FINEST_SHARE <= width <= max(span / 2, 1)
            ]
            lows = [np.arange(0, span, max(width // 2, 1)) for width in widths]
            windows = np.concatenate([(low, low + width) for low, width in zip(lows, widths, strict=True)], axis=1)
        else:
            reaches = np.unique((CENTRAL_RATIO ** np.arange(48)).astype(int)) - 1
            windows = np.array([self._zero - reaches, self._zero + reaches + 1])
        self._lows, self._highs = np.unique(windows.clip(0, span), axis=1)

    def outcome(self, motif: Motif, best: Best) -> Outcome:
        thresholds, levels = threshold_levels(best.score, LEVEL_RATIO, FEWEST_SITES, MOST_LEVELS)
        sums = np.zeros((2, len(thresholds), self._places.count + 1))
        np.cumsum(self._tables(best, levels, len(thresholds)), axis=2, out=sums[:, :, 1:])
        counts, means = sums[:, :, self._highs] - sums[:, :, self._lows]
        outcome, window = _strongest(counts, means, levels, thresholds)
        low, high = int(self._lows[window]) - self._zero, int(self._highs[window]) - self._zero
        return replace(outcome, details={"from": low, "to": high - 1})

    def profiles(self, motif: Motif, best: Best, outcome: Outcome) -> list[Profile]:
        best, span = passing(best, outcome), self._places.count
        lows = np.arange(0, span, -(-span // BINS))
        counts, expected = (np.add.reduceat(table[0], lows) for table in self._tables(best, 0 * best.length, 1))
        edges = np.append(lows, span) - self._zero - 0.5
        inside = (edges[1:] > outcome.details.get("from", np.inf)) & (edges[:-1] < outcome.details.get("to", -np.inf))
        return [Profile(f"letters from the {self._anchor}", counts, expected, edges, np.flatnonzero(inside))]

    def _tables(self, best: Best, levels: Array, depth: int) -> tuple[Array, Array]:
        shifts = (best.length - self._origins[best.sequence]) // 2 + self._zero
        observed = self._places.observed(best.start + shifts, levels, depth)
        return observed, self._places.expected(best, shifts, levels, depth)


class Spacing:
    """Tries each gap, side and strand beside the best site of a primary motif. Motifs should be `trimmed`.

    What is scanned is the two flanks of each primary site, read along its strand, with an unknown letter between.
    """

    def __init__(self, sequences: Sequences, primary: Motif, margin: int, scoring: Scoring) -> None:
        text = Text.from_codes(sequences.codes, sequences.alphabet)
        sites = next(best_sites(scoring.matcher([primary], sequences), text, sequences))
        if not len(sites.start):
            raise DataError(f"no sequence has a site of the primary motif {primary.id}; raise --pvalue")
        self.sequences = _flanks(sequences, sites, margin)
        self._primary, self._margin, self._both_strands = primary, margin, scoring.both_strands
        self._places = _Places(self.sequences, 2 * margin + 1)

    def outcome(self, motif: Motif, best: Best) -> Outcome:
        thresholds, levels = threshold_levels(best.score, LEVEL_RATIO, FEWEST_SITES, MOST_LEVELS)
        counts, means = (np.concatenate(tables, axis=1) for tables in self._tables(best, levels, len(thresholds)))
        outcome, column = _strongest(counts, means, levels, thresholds)
        strand, start = divmod(column, self._places.count)
        after = start > self._margin
        gap = max(start - self._margin - 1 if after else self._margin - start - motif.width, 0)
        partner = motif.alphabet.consensus(motif.probabilities[::-1, ::-1]) if strand == 1 else motif.consensus
        parts = [partner, *[f"{motif.alphabet.wildcard.lower()}{gap}"] * (gap > 0), self._primary.consensus]
        arrangement = " ".join(parts[::-1] if after else parts)
        details = {"side": SIDES[after], "gap": gap, "strand": STRANDS[strand], "arrangement": arrangement}
        return replace(outcome, details=details)

    def profiles(self, motif: Motif, best: Best, outcome: Outcome) -> list[Profile]:
        best, profiles = passing(best, outcome), []
        gaps = max(self._margin - motif.width + 1, 1)
        starts = {"upstream": np.arange(gaps)[::-1], "downstream": self._margin + 1 + np.arange(gaps)}
        for strand, counts, expected in zip(STRANDS[:2], *self._tables(best, 0 * best.length, 1), strict=False):
            for side, own in starts.items():
                chosen = outcome.details["side"] == side and outcome.details["strand"] in (strand, "either")
                highlight = np.array([outcome.details["gap"]] * chosen, int)
                label, edges = f"gap {side}, {strand} strand", np.arange(gaps + 1) - 0.5
                profiles.append(Profile(label, counts[0, own], expected[0, own], edges, highlight))
        return profiles

    def _tables(self, best: Best, levels: Array, depth: int) -> tuple[Sequence[Array], Sequence[Array]]:
        """Counts and means for each of `STRANDS`, or for the one strand that is searched."""
        either = self._places.observed(best.start, levels, depth)
        means = self._places.expected(best, 0 * best.start, levels, depth)
        if not self._both_strands:
            return [either], [means]
        opposite = self._places.observed(best.start[best.reverse], levels[best.reverse], depth)
        return [either - opposite, opposite, either], [means / 2, means / 2, means]


def trimmed(motif: Motif) -> Motif:
    """As a plain matrix without its weak outer columns, which a neighbour's site may overlap."""
    strong = np.flatnonzero(column_information(motif.probabilities, 1 / motif.alphabet.size) >= WEAK_COLUMN)
    columns = motif.probabilities[strong[0] : strong[-1] + 1] if len(strong) else motif.probabilities
    return replace(motif, model=Matrix(motif.alphabet, columns))


def _flanks(sequences: Sequences, sites: Best, margin: int) -> Sequences:
    size, codes = sequences.alphabet.size, np.empty((len(sites.start), 2 * margin + 2), np.uint8)
    origins, lengths = sequences.offsets[sites.sequence], sequences.lengths[sites.sequence]
    for step in range(margin):
        for column, places in (
            (step, sites.start - margin + step),
            (margin + 1 + step, sites.start + sites.length + step),
        ):
            codes[:, column] = np.where(
                (places >= 0) & (places < lengths), sequences.codes.take(origins + places, mode="clip"), size
            )
    codes[:, margin] = codes[:, -1] = size
    codes[sites.reverse, :-1] = complement(codes[sites.reverse, -2::-1])
    return Sequences(
        sequences.alphabet, codes.ravel(), np.arange(len(codes) + 1) * codes.shape[1], numbered_ids(len(codes))
    )
