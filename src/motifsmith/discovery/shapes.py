"""Shapes that compete with the plain matrix on evidence."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from motifsmith.core.errors import UsageError
from motifsmith.discovery import repeats, significance, spacers
from motifsmith.discovery.found import Found
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.training import Fit, Step, settle, toll

MOST_STEPS, REFIT_STEPS = 12, 1


@dataclass(frozen=True)
class Shape:
    """`starts` screens a plain motif, and gives the guesses worth fitting. `share` is the shape's prior."""

    starts: Callable[[Problem, Found, str], list[Found]]
    step: Step
    share: float
    narrowest: int
    pays_toll: bool = True


SHAPES = {
    "direct-repeat": Shape(repeats.starts, repeats.step, 0.04, repeats.NARROWEST_REPEAT),
    "periodic": Shape(repeats.starts, repeats.step, 0.02, repeats.NARROWEST_PERIODIC, pays_toll=False),
    "two-block": Shape(spacers.starts, spacers.step, 0.04, 2 * spacers.NARROWEST_BLOCK),
}


def best_shape(problem: Problem, member: Population, log_evidence: float) -> Found:
    """The chosen member, whose fitness is its log Bayes factor, in the shape with most evidence."""
    plain, asked = Found.from_member(member, problem.alphabet, log_evidence), problem.settings.shape
    if asked in SHAPES and problem.settings.max_width < SHAPES[asked].narrowest:
        raise UsageError(f"--shape {asked} needs a --width of at least {SHAPES[asked].narrowest}")
    sample = problem.sample(1)
    wanted = [name for name in SHAPES if asked in ("auto", name)]
    best = _contest(sample, member, [start for name in wanted for start in SHAPES[name].starts(sample, plain, name)])
    if best and sample.corpus.letter_count < problem.corpus.letter_count:
        best = _contest(problem, member, [best.found], REFIT_STEPS)
    return replace(best.found, log_evidence=_log_evidence(problem, best, plain)) if best else plain


def _contest(problem: Problem, member: Population, starts: list[Found], most_steps: int = MOST_STEPS) -> Fit | None:
    """The best fit from these starts, unless the member beats them all. A forced shape has no rival."""
    free, best = problem.settings.shape == "auto", None
    fitness = width_toll = 0.0
    lead = 0.0 if free else -math.inf
    if free and starts:
        statistics = problem.count(problem.scorer.expect, member, problem.corpus)
        fitness = problem.scorer.maximise(member, statistics, resize=False).fitness[0]
        width_toll = toll(problem.scorer, statistics) * member.widths[0]
    for start in starts:
        shape = SHAPES[start.shape]
        log_prior = math.log(shape.share) if free else 0.0
        rival = fitness - width_toll * shape.pays_toll - log_prior
        if fit := settle(shape.step, problem, start, most_steps, rival + lead):
            best, lead = replace(fit, fitness=fit.fitness + log_prior), fit.merit - rival
    return best


def _log_evidence(problem: Problem, fit: Fit, plain: Found) -> float:
    """The shape's Bayes factor, with its nearest matrix set against the negatives.

    Tied columns find the sites that the plain matrix found, so they keep its E-value: tying would
    otherwise promote every microsatellite.
    """
    free = problem.settings.shape == "auto"
    if free and fit.found.shape != "two-block":
        return plain.log_evidence
    nearest = problem.population([fit.found.model.probabilities])
    nearest = nearest.replace(site_counts=fit.found.site_counts[None], fitness=np.array([fit.fitness]))
    own = float(significance.log_evidence(problem, nearest)[0])
    return max(own, plain.log_evidence) if free else own
