"""Robust least squares for an assay of given widths, by Levenberg-Marquardt steps.

Signals are on a scale where the median probe is 0 and a strong one is about 1. The parameters are, for each
mode, its energies, potential and log gains, and then the non-specific terms.
"""

from dataclasses import dataclass, replace

import numpy as np

from motifsmith.analysis.affinity.assay import Assay, Probes
from motifsmith.core.arrays import Array, offsets_of

# Standard deviations of the priors.
ENERGY_SPREAD, POTENTIAL_SPREAD, GAIN_SPREAD, GAIN_STEP, WORD_SPREAD = 1.5, 30.0, 3.0, 0.2, 0.05
HUBER = 3.0  # noise levels beyond which a residual has no further pull
LEAST_NOISE = 1e-3
LONGEST_STEP = 2.0
CONVERGED = 1e-3


@dataclass(frozen=True, eq=False)
class Fit:
    """An assay with its predictions for some probes, and their derivatives: (probes, parameters) float32."""

    assay: Assay
    probes: Probes
    predicted: Array
    slopes: Array

    @property
    def residuals(self) -> Array:
        return self.probes.signals - self.predicted

    def noise(self) -> Array:
        """The typical residual of each probe. It grows with the signal, so it is measured by predicted rank."""
        order = np.argsort(-self.predicted)
        ends = 30 * 3 ** np.arange(12)
        groups = np.split(order, ends[ends <= len(order) // 2])[::-1]
        errors = np.abs(self.residuals)
        levels = [1.48 * np.median(errors[group]) for group in groups]
        centres = [np.median(self.predicted[group]) for group in groups]
        return np.maximum(np.interp(self.predicted, centres, levels), LEAST_NOISE)

    def loss(self, noise: Array) -> float:
        """Huber's loss, on the scale of a chi-square."""
        errors = np.abs(self.residuals)
        clipped = np.minimum(errors, HUBER * noise)
        return float(_precisions(self.probes, noise) @ (clipped * (2 * errors - clipped)))

    def normal_equations(self, noise: Array) -> tuple[Array, Array]:
        """The curvature of half the loss, and each probe's pull on its prediction."""
        residuals = self.residuals
        weights = _precisions(self.probes, noise) / np.maximum(np.abs(residuals) / (HUBER * noise), 1)
        scaled = self.slopes * np.sqrt(weights, dtype=np.float32)[:, None]
        return (scaled.T @ scaled).astype(float), (weights * residuals).astype(np.float32)

    def covariance(self) -> Array:
        """Of the parameters. The sandwich form holds even where the noise model does not."""
        curvature, pulls = self.normal_equations(self.noise())
        scores, prior = self.slopes * pulls[:, None], _prior(self.assay)
        inverse = np.linalg.inv(curvature + prior + 1e-6 * np.diag(np.diag(curvature)))
        return inverse @ (scores.T @ scores + prior) @ inverse


def _precisions(probes: Probes, noise: Array) -> Array:
    """Between equal weights, which fit the few strong probes, and inverse variances, which fit the weak."""
    relative = probes.weights / noise
    return relative / np.mean(relative * noise**2)


def evaluate(assay: Assay, probes: Probes) -> Fit:
    firsts = offsets_of(np.array([len(mode.parameters) for mode in assay.modes], int)).tolist()
    slopes = np.zeros((len(probes), firsts[-1] + len(assay.nonspecific)), np.float32)
    slopes[:, firsts[-1] :] = probes.covariates
    predicted = (probes.covariates @ assay.nonspecific.astype(np.float32)).astype(float)
    for mode, first in zip(assay.modes, firsts, strict=False):
        predicted += mode.signal(probes.sequences, probes.both_strands, slopes, first)
    return Fit(assay, probes, predicted, slopes)


def refine(assay: Assay, probes: Probes, steps: int) -> Fit:
    """Lower the loss plus the prior, measuring the noise again after each step."""
    fit, prior, damping = evaluate(assay, probes), _prior(assay), 1e-3
    for _ in range(steps):
        noise, values = fit.noise(), _parameters(fit.assay)
        curvature, pulls = fit.normal_equations(noise)
        curvature += prior
        gradient = pulls @ fit.slopes - prior @ values
        before = fit.loss(noise) + values @ prior @ values
        while True:
            step = np.linalg.solve(curvature + damping * np.diag(np.diag(curvature)), gradient)
            moved = values + step / max(np.abs(step).max() / LONGEST_STEP, 1)
            trial = evaluate(_with_parameters(assay, moved), probes)
            after = trial.loss(noise) + moved @ prior @ moved
            if after < before:
                break
            damping *= 10
            if damping > 10:
                return fit
        fit, damping = trial, max(damping / 5, 1e-5)
        if before - after < CONVERGED * min(before, len(probes)):
            break
    return fit


def _parameters(assay: Assay) -> Array:
    return np.concatenate([*(mode.parameters for mode in assay.modes), assay.nonspecific])


def _with_parameters(assay: Assay, values: Array) -> Assay:
    modes = []
    for mode in assay.modes:
        energies, potential, gains, values = np.split(values, np.cumsum([mode.energies.size, 1, len(mode.gains)]))
        modes.append(replace(mode, energies=energies.reshape(-1, 4), potential=potential.item(), gains=np.exp(gains)))
    return replace(assay, modes=tuple(modes), nonspecific=values)


def _prior(assay: Assay) -> Array:
    """The precision matrix of a normal prior about zero. Gains change smoothly along the sequence."""
    spreads = [
        np.repeat([ENERGY_SPREAD, POTENTIAL_SPREAD, GAIN_SPREAD], [mode.energies.size, 1, len(mode.gains)])
        for mode in assay.modes
    ]
    precision = np.diag(np.concatenate([*spreads, [10.0], np.full(len(assay.nonspecific) - 1, WORD_SPREAD)]) ** -2)
    for mode, end in zip(assay.modes, np.cumsum([len(part) for part in spreads]), strict=True):
        changes = np.diff(np.eye(len(precision))[end - len(mode.gains) : end], axis=0) / GAIN_STEP
        precision += changes.T @ changes
    return precision
