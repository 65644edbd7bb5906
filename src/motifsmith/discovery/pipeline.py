"""The discovery pipeline: seed, refine, search, select, test and call sites."""

import math
from concurrent.futures import Executor

import numpy as np

from motifsmith.core.execution import Progress
from motifsmith.core.result import Result
from motifsmith.discovery import objectives
from motifsmith.discovery.calling import Found, describe
from motifsmith.discovery.methods import Method, Plan
from motifsmith.discovery.palindromes import with_twins
from motifsmith.discovery.population import Population
from motifsmith.discovery.preparation import Evidence, prepare
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.searches.loop import evolve
from motifsmith.discovery.selection import Selection
from motifsmith.discovery.settings import MOST_MOTIFS, Settings
from motifsmith.models.matrix import Matrix

# Motifs are proposed on a sample that grows with the input; all of the input then refits and tests them.
LEAST_SAMPLE, SAMPLE_SHARE, MOST_SAMPLE = 240_000, 1 / 10, 4_000_000
FIRST_BATCH = 3


def run(
    evidence: Evidence, settings: Settings, method: Method, executor: Executor, progress: Progress
) -> Result:
    progress("preparing", 0.0)
    problem, notes = prepare(evidence, settings, executor)
    found = [_as_found(problem, member) for member in _choose(problem, method, progress)]
    progress("calling sites", 0.95)
    catalogue = evidence.sequences.catalogue
    motifs = describe(problem, found, catalogue.lengths)
    return Result(motifs, catalogue, problem.background.markov, evidence.both_strands, notes=notes)


def propose(problem: Problem, plan: Plan, rng: np.random.Generator) -> Population:
    """Candidates from one pass through the plan's stages, with their log Bayes factors as fitness."""
    pool = Population.concatenate([seeder(problem, rng) for seeder in plan.seeders])
    pool = pool.replace(returns=np.full(len(pool), 1 / max(len(pool), 1)))
    if not len(pool):
        return pool
    for rank, refiner in enumerate(plan.refiners):
        refined = plan.objective(problem, refiner(problem, pool, rng))
        pool = (
            Population.concatenate([pool, refined.replace(returns=np.zeros(len(refined)))])
            if rank
            else refined
        )
    if plan.objective is objectives.likelihood and plan.refiners:
        pool = with_twins(problem, problem.distinct(pool, len(pool)))
    if plan.search is not None:
        pool = evolve(
            problem,
            pool if plan.refiners else plan.objective(problem, pool),
            plan.search,
            plan.objective,
            rng,
        )
    if plan.objective is not objectives.likelihood or not (plan.refiners or plan.search):
        pool = pool.replace(fitness=problem.step(pool, resize=False).fitness)
    return problem.distinct(pool, len(pool))


def _choose(problem: Problem, method: Method, progress: Progress) -> list[Population]:
    """Propose and select in rounds. Each round seeds from what the motifs so far leave unexplained."""
    settings, letters = problem.settings, problem.corpus.letter_count
    sample = problem.sample(int(min(max(LEAST_SAMPLE, SAMPLE_SHARE * letters), MOST_SAMPLE)))
    is_whole = sample.corpus.letter_count == letters
    wanted, significant = settings.motifs or MOST_MOTIFS, -math.log(settings.evalue)
    promising = significant if is_whole else min(significant, -5.0)
    selection, pool, batch = Selection(sample), problem.population([]), FIRST_BATCH
    for round_number in range(wanted):
        progress("searching", 0.1 + 0.7 * (1 - 0.6**round_number))
        rng = np.random.default_rng([settings.seed, round_number])
        pool = Population.concatenate([pool, propose(selection.problem, method(sample), rng)])
        before = len(selection.chosen)
        pool = selection.choose(sample.distinct(pool, len(pool)), min(batch, wanted - before), promising)
        taken = len(selection.chosen) - before
        if taken == 0 and settings.motifs:
            pool = selection.choose(pool, wanted - before, -np.inf)
        if len(selection.chosen) in (before, wanted):
            break
        batch *= 2
    if not is_whole and selection.chosen:
        progress("refitting on all sequences", 0.8)
        pool, selection = Population.concatenate(selection.chosen), Selection(problem)
        pool = problem.step(pool)
        selection.choose(pool, wanted, -np.inf if settings.motifs else significant)
    return sorted(selection.chosen, key=lambda member: -member.fitness[0])


def _as_found(problem: Problem, member: Population) -> Found:
    return Found(
        model=Matrix(problem.alphabet, member.matrix(0)),
        shape="palindrome" if member.mirrored[0] else "plain",
        log_evidence=float(member.fitness[0]),
        site_counts=member.site_counts[0],
        profile=int(member.profiles[0]),
        returns=float(member.returns[0]),
    )
