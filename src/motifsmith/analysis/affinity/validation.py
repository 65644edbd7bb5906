"""Cross-validation of the whole procedure: each fold finds its own seeds, widths and modes."""

import math
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from motifsmith.analysis.affinity.assay import Assay, Limits, Probes
from motifsmith.analysis.affinity.search import fit_assay
from motifsmith.core.arrays import Array
from motifsmith.core.execution import Progress


@dataclass(frozen=True, eq=False)
class Validation:
    """Each probe's signal, and its predictions by models that never saw it: with energies, and with none."""

    measured: Array
    predicted: Array
    without_sites: Array

    @property
    def pearson(self) -> float:
        return pearson(self.measured, self.predicted)

    @property
    def spearman(self) -> float:
        return pearson(_ranks(self.measured), _ranks(self.predicted))

    @property
    def pearson_without_sites(self) -> float:
        return pearson(self.measured, self.without_sites)

    @property
    def log10_pvalue(self) -> float:
        """A bound on the chance that energies would lower the absolute errors this much if they were of no use.

        It is Hoeffding's, for gains whose signs are random.
        """
        gains = np.abs(self.measured - self.without_sites) - np.abs(self.measured - self.predicted)
        return -float(gains.sum() ** 2 / (2 * gains @ gains)) / math.log(10) if gains.sum() > 0 else 0.0


def pearson(first: Array, second: Array) -> float:
    """Zero where either is constant."""
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else 0.0


def _ranks(values: Array) -> Array:
    """
    >>> _ranks(np.array([5, 1, 5, 9])).tolist()
    [2.5, 1.0, 2.5, 4.0]
    """
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[level]


def distinct_sequences(probes: Probes) -> Array:
    """A number from 0 for each probe, shared by replicates of one sequence."""
    letters, bounds = probes.sequences.codes.tobytes(), probes.sequences.offsets.tolist()
    numbers: dict[bytes, int] = {}
    return np.array([numbers.setdefault(letters[start:end], len(numbers)) for start, end in pairwise(bounds)])


def fit_and_validate(
    probes: Probes, limits: Limits, folds: int, seed: int, executor: Executor, progress: Progress
) -> tuple[Assay, Validation | None]:
    """The assay fitted to all probes, and its validation unless `folds` is 0. Replicates share a fold."""
    groups = distinct_sequences(probes)
    fold_of = np.random.default_rng(seed).permutation(groups.max() + 1)[groups] % max(folds, 1)

    def fit(fold: int) -> tuple[Assay, Assay]:
        training = probes[np.flatnonzero(fold_of != fold)]
        rng = np.random.default_rng([seed, fold + 1])
        return fit_assay(training, limits, rng), fit_assay(training, replace(limits, most_modes=0), rng)

    fits = []
    progress("fitting", 0.05)
    for pair in executor.map(fit, range(-1, folds)):
        fits.append(pair)
        progress("cross-validating", len(fits) / (folds + 1))
    held_out = np.zeros((2, len(probes)))
    for fold, pair in enumerate(fits[1:]):
        rows = np.flatnonzero(fold_of == fold)
        held_out[:, rows] = [assay.predict(probes[rows].sequences) for assay in pair]
    return fits[0][0], Validation(probes.signals, *held_out) if folds else None
