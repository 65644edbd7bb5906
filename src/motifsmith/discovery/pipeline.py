"""The discovery pipeline: seed, refine, search, select, test and call sites."""

from concurrent.futures import Executor

import numpy as np

from motifsmith.core.execution import Progress
from motifsmith.core.result import Result
from motifsmith.discovery.calling import describe
from motifsmith.discovery.found import Found
from motifsmith.discovery.plan import Method, Plan, propose
from motifsmith.discovery.population import Population
from motifsmith.discovery.preparation import Evidence, prepare
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.refiners.em import converge
from motifsmith.discovery.richer import aligned
from motifsmith.discovery.seeders import words
from motifsmith.discovery.selection import Selection
from motifsmith.discovery.settings import MOST_MOTIFS, Settings

# Motifs are proposed on a sample that grows with the input; all of the input then refits and tests them.
LEAST_SAMPLE, SAMPLE_SHARE, MOST_SAMPLE = 240_000, 1 / 10, 4_000_000
FIRST_BATCH = 3
RUNNERS_UP = 3
RARE_FROM = 4  # times the sample's size from which it may miss a motif that the whole input shows
RARE_Z, RARE_SEEDS, RARE_STEPS = 6.5, 6, 8


def run(evidence: Evidence, settings: Settings, method: Method, executor: Executor, progress: Progress) -> Result:
    progress("preparing", 0.0)
    problem, notes = prepare(evidence, settings, executor)
    found = _choose(problem, method, progress)
    progress("calling sites", 0.95)
    catalogue = evidence.sequences.catalogue
    motifs = describe(problem, found, catalogue.lengths)
    motifs = [aligned(motif, evidence.sequences, problem.frequencies) for motif in motifs]
    return Result(motifs, catalogue, problem.background.markov, evidence.both_strands, notes=notes)


def _choose(problem: Problem, method: Method, progress: Progress) -> list[Found]:
    settings, letters = problem.settings, problem.corpus.letter_count
    sample = problem.sample(int(min(max(LEAST_SAMPLE, SAMPLE_SHARE * letters), MOST_SAMPLE)))
    plan, is_whole = method(sample), sample.corpus.letter_count == letters
    wanted, significant = settings.motifs or MOST_MOTIFS, settings.significant_evidence
    selection = Selection(sample, is_whole, plan.polish)
    spare = _search(selection, plan, wanted, significant if is_whole else min(significant, 0.0), progress)
    if not is_whole:
        progress("refitting on all sequences", 0.8)
        # A motif too rare to be sure of in the sample may be sure in the whole.
        pool = Population.concatenate([*selection.members, spare.best(RUNNERS_UP)])
        selection, spare = Selection(problem, True, plan.polish), spare.best()[RUNNERS_UP:]
        pool = selection.choose(problem.step(pool, resize=plan.polish), wanted, significant)
        spare = Population.concatenate([pool, spare])
        if len(selection.found) < wanted and letters >= RARE_FROM * sample.corpus.letter_count:
            selection.choose(_rare_candidates(selection.problem, plan), wanted - len(selection.found), significant)
    if settings.motifs:
        selection.choose(spare, wanted - len(selection.found), -np.inf)
        _search(selection, plan, wanted, -np.inf, progress)
    # A forced shape is tested again, and may have lost its significance.
    return [motif for motif in selection.ranked() if settings.motifs or motif.log_evidence >= significant]


def _rare_candidates(problem: Problem, plan: Plan) -> Population:
    """Motifs from the words that are still unexplained, and beyond chance, in the whole input."""
    if words.seed not in plan.seeders or not plan.polish:
        return problem.population([])
    seeds = words.seed(problem, np.random.default_rng(problem.settings.seed))
    seeds = seeds[seeds.fitness >= RARE_Z].best(RARE_SEEDS)
    return converge(problem, seeds.replace(returns=np.full(len(seeds), 1 / RARE_SEEDS)), RARE_STEPS)


def _search(selection: Selection, plan: Plan, wanted: int, promising: float, progress: Progress) -> Population:
    """Propose and select in rounds, each seeded from what is still unexplained. Returns the candidates left over."""
    pool, batch = selection.problem.population([]), FIRST_BATCH
    for round_number in range(wanted - len(selection.found)):
        progress("searching", 0.1 + 0.7 * (1 - 0.6**round_number))
        problem, before = selection.problem, len(selection.found)
        rng = np.random.default_rng([problem.settings.seed, before])
        pool = Population.concatenate([pool, propose(problem, plan, rng)])
        pool = selection.choose(problem.distinct(pool, len(pool)), min(batch, wanted - before), promising)
        if len(selection.found) in (before, wanted):
            break
        batch *= 2
    return pool
