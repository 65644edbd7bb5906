"""Collapsed Gibbs sampling, after the site sampler and MotifSampler.

Each sequence's sites are drawn given the other sequences' sites, so no site props itself up as in EM.
Between bouts of sampling, the averaged sites move the motif's ends, which also shifts its phase.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.scorer import Scorer, Statistics
from motifsmith.discovery.shard import Posterior, Shard, Weighed
from motifsmith.kernels.maths import random_state
from motifsmith.kernels.placement import sample_sites

BOUTS, BURN_IN, SWEEPS = 2, 3, 10
EXTRA_SLACK = 2.0  # nats by which the threshold drops, since the sampler wanders from its start
PSEUDOCOUNT = 1.5


def refine(problem: Problem, population: Population, rng: np.random.Generator) -> Population:
    moved = population
    for _ in range(BOUTS):
        moved = problem.step(moved, expect=partial(_expect, problem.scorer, int(rng.integers(2**32))))
    return problem.step(problem.step(moved))  # sampling gives no likelihood


def sample(scorer: Scorer, population: Population, shard: Shard, seed: int, sweeps: int) -> tuple[Weighed, Posterior]:
    """The candidate sites of each member, and their probabilities averaged over a chain."""
    weighed = replace(scorer, threshold=scorer.threshold - EXTRA_SLACK).weigh(population, shard)
    hits, strands = weighed.hits, scorer.strands(population)
    sites, totals = np.zeros(len(hits)), np.zeros(population.site_counts.shape)
    for member, width in enumerate(population.widths.tolist()):
        own, mirrored = slice(*hits.offsets[member : member + 2]), bool(population.mirrored[member])
        candidates = hits.position[own], hits.length[own], hits.reverse[own], weighed.unit[own]
        odds = weighed.context[own], weighed.log_odds[own]
        text = shard.text.letters, shard.units, shard.runs, shard.pieces.weight
        pseudocounts = np.tile(PSEUDOCOUNT * scorer.frequencies, (width, 1))
        model = strands[member], mirrored, population.site_counts[member], scorer.frequencies, pseudocounts
        chain = BURN_IN, sweeps, random_state(np.random.default_rng([seed, member]))
        sample_sites(*candidates, *odds, *text, *model, *chain, sites[own], totals[member])
    totals[:, 0] = np.maximum(shard.eligible[population.widths] - totals.sum(axis=1), 0)
    return weighed, Posterior(sites, totals, np.zeros(len(population)))


def _expect(scorer: Scorer, seed: int, population: Population, shard: Shard) -> Statistics:
    return scorer.tally(population, shard, *sample(scorer, population, shard, seed, SWEEPS))
