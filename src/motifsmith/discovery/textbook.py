"""EM with one site in each sequence at a fixed width, in plain NumPy and with nothing pruned."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from motifsmith.core.alphabet import Alphabet
from motifsmith.core.arrays import Array
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.sequences import Sequences
from motifsmith.models.matrix import Matrix

CERTAINTY = 0.5  # the weight of a starting word's own letters


@dataclass(frozen=True, eq=False)
class Iteration:
    """A model, and what it expects. The next iteration's model is fitted to this expectation.

    Attributes:
        motif: (width, letters) probabilities.
        background: (letters,) probabilities outside the sites.
        expectation: (sequences, starts) probability that the site starts there; each row sums to 1.
        log_likelihood: of the sequences under this motif and background.
    """

    alphabet: Alphabet
    motif: Array
    background: Array
    expectation: Array
    log_likelihood: float

    @property
    def consensus(self) -> str:
        return self.alphabet.consensus(self.motif)


def _windows(sequences: Sequences, width: int) -> tuple[Array, Array, Array]:
    """The sequence, start and (windows, width) letters of each window with no unknown letter."""
    if width < 1:
        raise UsageError(f"the width must be at least 1, not {width}")
    padded = np.pad(sequences.codes, (0, width), constant_values=sequences.alphabet.size)
    letters = np.lib.stride_tricks.sliding_window_view(padded, width)
    known = np.flatnonzero((letters < sequences.alphabet.size).all(axis=1))
    owner, start = sequences.locate(known)
    if len(lacking := np.setdiff1d(np.arange(len(sequences)), owner)):
        raise DataError(f"sequence {sequences.ids[lacking[0]]} has no room for a site of {width} letters; leave it out")
    return owner, start, letters[known]


def first_guess(sequences: Sequences, width: int, start: str | Array | None, seed: int) -> Array:
    alphabet = sequences.alphabet
    if start is None:
        start = alphabet.decode(np.random.default_rng(seed).choice(_windows(sequences, width)[2]))
    if isinstance(start, str):
        start = CERTAINTY * Matrix.from_word(start, alphabet).probabilities + (1 - CERTAINTY) / alphabet.size
    counts = np.asarray(start, float)
    if counts.shape != (width, alphabet.size) or not (counts >= 0).all():
        raise UsageError(f"the start must be a word of {width} letters, or {width} rows of {alphabet.size} counts")
    return Matrix.from_counts(counts, alphabet).probabilities


def iterate(
    sequences: Sequences, motif: Array, iterations: int, tolerance: float, pseudocount: float
) -> Iterator[Iteration]:
    width, size = motif.shape
    owner, start, letters = _windows(sequences, width)
    everywhere = np.bincount(sequences.codes, minlength=size)[:size].astype(float)
    background = everywhere / everywhere.sum()
    for _ in range(iterations):
        # Expectation. All other letters are background, so the joint probability is the odds times a constant.
        log_motif, log_background = np.log(np.maximum(motif, 1e-300)), np.log(np.maximum(background, 1e-300))
        log_odds = np.full((len(sequences), start.max() + 1), -np.inf)
        log_odds[owner, start] = (log_motif - log_background)[np.arange(width), letters].sum(axis=1)
        log_totals = np.logaddexp.reduce(log_odds, axis=1)
        expectation = np.exp(log_odds - log_totals[:, None])
        log_likelihood = everywhere @ log_background + (log_totals - np.log(np.bincount(owner))).sum()
        yield Iteration(sequences.alphabet, motif, background, expectation, float(log_likelihood))

        # Maximisation. Each window adds its letters with the weight of its expectation.
        counts = np.array([np.bincount(column, expectation[owner, start], size) for column in letters.T])
        outside = np.maximum(everywhere - counts.sum(axis=0), 1e-12) + pseudocount
        before, motif = motif, Matrix.from_counts(counts + pseudocount, sequences.alphabet).probabilities
        background = outside / outside.sum()
        if np.abs(motif - before).max() <= tolerance:
            return
