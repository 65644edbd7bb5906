"""From a table to an assay: seed from the strongest sequences, fit, choose the width, and look for more modes."""

import math
from dataclasses import replace

import numpy as np

from motifsmith.analysis.affinity.assay import Assay, Limits, Probes, owners
from motifsmith.analysis.affinity.fitting import Fit, refine
from motifsmith.analysis.affinity.width import FLANK, choose_width
from motifsmith.core.arrays import Array
from motifsmith.kernels.words import word_numbers
from motifsmith.models.energy import Energy
from motifsmith.stats.markov import reverse_complements

ZONES = 12
# The search runs on a sample of this many letters, or of this many long sequences.
SAMPLE_LETTERS, SAMPLE_PROBES = 200_000, 2000
SEEDS, LONGEST_SPACER, MISMATCH = 3, 14, 2.0
EXTREME = 1.5  # times the signal of the top few probes
TOP_SHARE = 0.003  # of the probes: those that count as the strongest
SEED_STEPS, STEPS = 5, 8
MODE_GAIN = 0.02  # the share of the loss that a further mode must remove


def fit_assay(probes: Probes, limits: Limits, rng: np.random.Generator) -> Assay:
    zero, strong = np.quantile(probes.signals, [0.5, 1 - max(0.005, 5 / len(probes))])
    unit = float(strong - zero) or float(np.ptp(probes.signals)) or 1.0
    signals = (probes.signals - zero) / unit
    # A lone extreme has no neighbours to hold the fit back, so even a robust loss would bend the matrix to it.
    high = np.sort(signals)[-max(3, len(signals) // 2000)]
    probes = replace(probes, signals=np.minimum(signals, EXTREME * max(high, 1)))
    sample = _sample(probes, rng)
    fit = refine(Assay((), probes.both_strands, np.zeros(probes.covariates.shape[1])), sample, SEED_STEPS)
    while len(fit.assay.modes) < limits.most_modes:
        richer = _add_mode(fit, limits)
        if fit.assay.modes and not _is_worthwhile(richer, fit):
            break
        fit = richer
    assay = refine(fit.assay, probes, STEPS).assay
    modes = sorted(assay.modes, key=lambda mode: -mode.signal(probes.sequences, probes.both_strands).var())
    return replace(assay, modes=tuple(modes), ceiling=_ceiling(signals)).rescaled(unit, float(zero))


def _ceiling(signals: Array) -> float:
    """The top of the detector's range, if signals pile up there."""
    piled = np.count_nonzero(signals > signals.max() - 1e-3)
    return float(signals.max()) if piled >= max(5, len(signals) / 2000) else math.inf


def _sample(probes: Probes, rng: np.random.Generator) -> Probes:
    """The strongest probes, and a random draw of the rest that is weighted to stand for them all."""
    size = max(SAMPLE_LETTERS * len(probes) // len(probes.sequences.codes), SAMPLE_PROBES)
    if size >= len(probes):
        return probes
    strong, rest = np.split(np.argsort(-probes.signals, kind="stable"), [size // 3])
    drawn = rng.choice(rest, size - len(strong), replace=False)
    weights = np.repeat([1.0, len(rest) / len(drawn)], [len(strong), len(drawn)])
    return replace(probes[np.r_[strong, drawn]], weights=weights)


def _add_mode(fit: Fit, limits: Limits) -> Fit:
    """Fit a new mode to what the others leave unexplained, then all of them together."""
    probes, assay = fit.probes, fit.assay
    linear = probes.covariates @ assay.nonspecific
    rest = replace(probes, signals=fit.residuals + linear)
    trials = [refine(replace(assay, modes=(seed,)), rest, SEED_STEPS) for seed in _seeds(fit, limits)]
    noise = np.max([trial.noise() for trial in trials], axis=0)
    best = choose_width(min(trials, key=lambda trial: trial.loss(noise)), limits)
    return refine(replace(best, modes=assay.modes + best.modes), probes, STEPS)


def _is_worthwhile(richer: Fit, plain: Fit) -> bool:
    """By the Bayesian information criterion, and by a gain large enough to matter."""
    noise, count = np.maximum(richer.noise(), plain.noise()), len(plain.probes)
    gain = 1 - richer.loss(noise) / plain.loss(noise)
    return gain > max(MODE_GAIN, (richer.slopes.shape[1] - plain.slopes.shape[1]) * math.log(count) / count)


def _seeds(fit: Fit, limits: Limits) -> list[Energy]:
    """Pairs of three-letter words, at any spacing, that mark the probes with the most unexplained signal."""
    probes, sequences = fit.probes, fit.probes.sequences
    # Ranks, so that no outlier chooses the seed; on a log scale, so that the strongest probes count most.
    order, excess = np.argsort(-fit.residuals, kind="stable"), np.empty(len(probes))
    excess[order] = -np.log(np.cumsum(probes.weights[order]) / probes.weights.sum() + TOP_SHARE)
    triplets = word_numbers(sequences.codes, 4, 3)
    owner = owners(sequences)[: len(triplets)]
    pull = (probes.weights * (excess - np.average(excess, weights=probes.weights)))[owner]
    weight, scores = probes.weights[owner], []
    for spacer in range(min(LONGEST_SPACER, max(limits.max_width - 6, 0)) + 1):
        span = 3 + spacer
        pairs = np.where(owner[span:] == owner[:-span], triplets[:-span] * 65 + triplets[span:], 64)
        sums, counts = (np.bincount(pairs, x[:-span], 65**2).reshape(65, 65)[:64, :64].ravel() for x in (pull, weight))
        if probes.both_strands:
            sums, counts = sums + reverse_complements(sums, 6), counts + reverse_complements(counts, 6)
            # Keep one word of each complementary pair. A palindrome was counted twice.
            partner = np.sign(reverse_complements(np.arange(4**6), 6) - np.arange(4**6))
            sums = sums * np.array([0, math.sqrt(0.5), 1])[partner + 1]
        scores.append(sums / np.sqrt(counts + 1))
    best = np.argsort(-np.concatenate(scores), kind="stable")[:SEEDS]
    return [_seed(fit, *divmod(int(index), 4**6), limits) for index in best]


def _seed(fit: Fit, spacer: int, word: int, limits: Limits) -> Energy:
    letters = np.eye(4)[np.array(np.unravel_index(word, (4,) * 6))]
    core = np.insert(MISMATCH * (0.25 - letters), [3] * spacer, 0, axis=0)[: limits.max_width]
    spare = int(np.clip(len(core) + 2 * FLANK, limits.min_width, limits.max_width)) - len(core)
    energies = np.pad(core, ((spare // 2, spare - spare // 2), (0, 0)))
    probes = fit.probes
    seed = Energy(probes.sequences.alphabet, energies, float(core.min(axis=1).sum()) - 1.5, np.ones(ZONES))
    bound = seed.signal(probes.sequences, probes.both_strands)
    best = np.argsort(-bound, kind="stable")[: 5 + len(probes) // 100]
    gain = np.median(fit.residuals[best]) / max(np.median(bound[best]) - np.median(bound), 0.01)
    return replace(seed, gains=seed.gains * np.clip(gain, 0.01, 10))
