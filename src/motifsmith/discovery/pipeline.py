"""The discovery pipeline: seed, refine, search, select, test and call sites."""

import math
from concurrent.futures import Executor

import numpy as np

from motifsmith.core.errors import UsageError
from motifsmith.core.execution import Progress
from motifsmith.core.result import Result
from motifsmith.discovery.calling import describe
from motifsmith.discovery.found import Found
from motifsmith.discovery.plan import Method, propose
from motifsmith.discovery.population import Population
from motifsmith.discovery.preparation import Evidence, prepare
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.richer import TRAINERS
from motifsmith.discovery.selection import Selection
from motifsmith.discovery.settings import MOST_MOTIFS, Settings

# Motifs are proposed on a sample that grows with the input; all of the input then refits and tests them.
LEAST_SAMPLE, SAMPLE_SHARE, MOST_SAMPLE = 240_000, 1 / 10, 4_000_000
FIRST_BATCH = 3


def run(evidence: Evidence, settings: Settings, method: Method, executor: Executor, progress: Progress) -> Result:
    if settings.model not in TRAINERS:
        raise UsageError(f"unknown model {settings.model!r}; choose from {', '.join(TRAINERS)}")
    progress("preparing", 0.0)
    problem, notes = prepare(evidence, settings, executor)
    found = _choose(problem, method, progress)
    progress("calling sites", 0.95)
    catalogue = evidence.sequences.catalogue
    motifs = describe(problem, found, catalogue.lengths)
    return Result(motifs, catalogue, problem.background.markov, evidence.both_strands, notes=notes)


def _choose(problem: Problem, method: Method, progress: Progress) -> list[Found]:
    """Propose and select in rounds. Each round seeds from what the motifs so far leave unexplained."""
    settings, letters = problem.settings, problem.corpus.letter_count
    sample = problem.sample(int(min(max(LEAST_SAMPLE, SAMPLE_SHARE * letters), MOST_SAMPLE)))
    is_whole = sample.corpus.letter_count == letters
    wanted, significant = settings.motifs or MOST_MOTIFS, -math.log(settings.evalue)
    promising = significant if is_whole else min(significant, -5.0)
    plan = method(sample)
    selection, pool, batch = Selection(sample, is_whole, plan.polish), problem.population([]), FIRST_BATCH
    for round_number in range(wanted):
        progress("searching", 0.1 + 0.7 * (1 - 0.6**round_number))
        rng = np.random.default_rng([settings.seed, round_number])
        pool = Population.concatenate([pool, propose(selection.problem, plan, rng)])
        before = len(selection.members)
        pool = selection.choose(sample.distinct(pool, len(pool)), min(batch, wanted - before), promising)
        taken = len(selection.members) - before
        if taken == 0 and settings.motifs:
            pool = selection.choose(pool, wanted - before, -np.inf)
        if len(selection.members) in (before, wanted):
            break
        batch *= 2
    if not is_whole and selection.members:
        progress("refitting on all sequences", 0.8)
        pool, selection = Population.concatenate(selection.members), Selection(problem, True, plan.polish)
        pool = problem.step(pool, resize=plan.polish)
        selection.choose(pool, wanted, -np.inf if settings.motifs else significant)
    return sorted(selection.found, key=lambda motif: -motif.log_evidence)
