"""Expectation maximisation over the windows that pass the filter, under a choice of site model."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.refiners import em
from motifsmith.discovery.scorer import NO_SITE_FLOOR
from motifsmith.discovery.site_prior import SitePrior, parse_site_prior
from motifsmith.discovery.stage_settings import About
from motifsmith.stats.markov import log_gamma

RATE_STEPS = 8


def refine(
    problem: Problem,
    population: Population,
    rng: np.random.Generator,
    *,
    model: Annotated[
        Literal["sites", "oops", "zoops", "tcm"], About("that of --sites, one site, at most one, or two components")
    ] = "sites",
) -> Population:
    if model == "sites":
        return em.refine(problem, population, rng)
    prior = SitePrior(poisson_counts(np.ones(1))[0]) if model == "tcm" else parse_site_prior(model)
    own = replace(problem, scorer=replace(problem.scorer, sites=prior))
    population = em.refine(own, _under(own, population), rng)
    for _ in range(RATE_STEPS if model == "tcm" and len(population) else 0):
        population = two_component_step(own, population)
    return _under(problem, population)


def two_component_step(problem: Problem, population: Population) -> Population:
    """A step of EM in which every window starts a site at one rate, so that their number is Poisson."""
    statistics = problem.count(problem.scorer.expect, population, problem.corpus)
    rates = (statistics.site_totals + 1) / (statistics.count_totals.sum(axis=1) + 1)
    return problem.scorer.maximise(population, statistics).replace(site_counts=poisson_counts(rates))


def poisson_counts(rates: Array) -> Array:
    """(rates, most + 1) probability of each number of sites."""
    counts = np.arange(parse_site_prior("anr").most + 1)
    weights = np.exp(counts * np.log(rates[:, None]) - log_gamma(counts + 1.0))
    return weights / weights.sum(axis=1, keepdims=True)


def _under(problem: Problem, population: Population) -> Population:
    """The members with numbers of sites that suit this problem's prior."""
    prior, known = problem.scorer.sites, population.site_counts
    counts = np.tile(np.maximum(prior.mean, NO_SITE_FLOOR), (len(population), 1))
    if prior.learned:
        shared = min(known.shape[1], counts.shape[1])
        counts *= NO_SITE_FLOOR
        counts[:, :shared] += known[:, :shared]
    return population.replace(site_counts=counts / counts.sum(axis=1, keepdims=True))
