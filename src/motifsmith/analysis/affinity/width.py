"""Choose the width of an assay's only mode."""

from dataclasses import replace

import numpy as np

from motifsmith.analysis.affinity.assay import Assay, Limits
from motifsmith.analysis.affinity.fitting import Fit, refine
from motifsmith.core.arrays import Array

FLANK = 2
GROWTH_STEPS, TRIM_STEPS = 8, 2
EVIDENCE, WORTH = 14.0, 8.0  # chi-squares with 3 degrees of freedom: to take a column on, and to keep a large one
# Standard deviations of a column's energies, in kT: too little to matter, and too much to drop without a refit.
SLIGHT, LARGE = 0.08, 0.5


def choose_width(fit: Fit, limits: Limits) -> Assay:
    """Keep `FLANK` idle columns on each side while the matrix grows, and drop them at the end."""
    assay = fit.assay
    for _ in range(limits.max_width // FLANK):
        fit = refine(assay, fit.probes, GROWTH_STEPS)
        evidence = _evidence(fit)
        first, end = _useful_span(fit.assay.modes[0].energies, evidence, limits)
        flank = min(FLANK, (limits.max_width - (end - first) + 1) // 2)
        if flank == 0 or (first >= flank and end + flank <= len(evidence)):
            break
        assay = _resized(fit.assay, first - flank, end + flank)
    return _trimmed(refine(_resized(fit.assay, first, end), fit.probes, TRIM_STEPS), limits)


def _evidence(fit: Fit) -> Array:
    """Wald's statistic for any difference among each column's energies."""
    energies, covariance = fit.assay.modes[0].energies, fit.covariance()
    width, contrasts = len(energies), np.diff(np.eye(4), axis=0)
    blocks = covariance[: 4 * width, : 4 * width].reshape(width, 4, width, 4)[np.arange(width), :, np.arange(width)]
    differences = energies @ contrasts.T
    return np.einsum("ci,cij,cj->c", differences, np.linalg.pinv(contrasts @ blocks @ contrasts.T), differences)


def _useful_span(energies: Array, evidence: Array, limits: Limits) -> tuple[int, int]:
    """The columns that remain when idle ones are dropped from the ends, weakest first."""
    spread = energies.std(axis=1)
    useful = ((evidence > EVIDENCE) & (spread > SLIGHT)) | (spread > LARGE)
    first, last = 0, len(energies) - 1
    while last - first >= limits.min_width and (last - first >= limits.max_width or not useful[[first, last]].all()):
        if (useful[first], spread[first]) < (useful[last], spread[last]):
            first += 1
        else:
            last -= 1
    return first, last + 1


def _trimmed(fit: Fit, limits: Limits) -> Assay:
    """Drop doubtful outer columns one at a time, if a refit does as well without them.

    Where sites are few and alike, each column looks doubtful, because the others could stand in for it.
    """
    while (width := fit.assay.modes[0].longest_site) > limits.min_width:
        noise, doubtful = fit.noise(), _evidence(fit)[[0, -1]] <= EVIDENCE
        spans = [span for span, doubt in zip(((1, width), (0, width - 1)), doubtful, strict=True) if doubt]
        trials = (refine(_resized(fit.assay, *span), fit.probes, TRIM_STEPS) for span in spans)
        narrower = next((trial for trial in trials if trial.loss(noise) < fit.loss(noise) + WORTH), None)
        if narrower is None:
            break
        fit = narrower
    return fit.assay


def _resized(assay: Assay, first: int, end: int) -> Assay:
    """With columns `first` to `end`, which may lie outside the matrix. The potential absorbs those dropped."""
    (mode,) = assay.modes
    before, after = max(-first, 0), max(end - mode.longest_site, 0)
    kept = replace(mode, energies=np.pad(mode.energies, ((before, after), (0, 0)))[first + before : end + before])
    potential = mode.potential + mode.log_mean_affinity - kept.log_mean_affinity
    return replace(assay, modes=(replace(kept, potential=potential),))
