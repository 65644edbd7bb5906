"""Many independent runs of a collapsed Gibbs sampler with phase shifts, ranked as in MotifSampler's workflow."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from motifsmith.core.arrays import Array, offsets_of
from motifsmith.core.text import Hits
from motifsmith.discovery.matches import from_counts
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.refiners import gibbs
from motifsmith.discovery.refiners.em import KEPT
from motifsmith.discovery.shard import Shard
from motifsmith.discovery.stage_settings import About, Report, no_report
from motifsmith.discovery.starts import excerpt
from motifsmith.kernels.maths import random_state
from motifsmith.kernels.site_sampler import AVERAGED, FORCED, SAMPLED, run_chain

FEWEST_SITES = 3  # a run with fewer is abandoned
MOST_SITES = 8  # of a unit, within a run; more would overflow the odds
WARMING, AVERAGING = 0.4, 0.15  # shares of a run: at first with one site in each sequence, and at last
SAME_MOTIF = 0.8


@dataclass(frozen=True, eq=False)
class Sampler:
    """The arguments of `run_chain` that all runs share, with a `context` for each width."""

    letters: Array
    bounds: Array
    contexts: dict[int, Array]
    frequencies: Array
    priors: Array
    rule: int
    schedule: Array
    fewest: int

    def run(self, start: Array, strands: int, mirrored: bool, state: Array) -> Array | None:
        """The mean letter counts at the end of a run, or None if it was abandoned."""
        counts = np.zeros(start.shape)
        text = self.letters, self.bounds, self.contexts[len(start)]
        model = np.ascontiguousarray(start), strands, mirrored, self.frequencies, gibbs.PSEUDOCOUNT * self.frequencies
        chain = self.priors, self.rule, self.schedule, self.fewest, state
        return counts if run_chain(*text, *model, *chain, counts) else None


def refine(
    problem: Problem,
    population: Population,
    rng: np.random.Generator,
    *,
    runs: Annotated[int, About("independent runs, which take the starts in turn", 1, 100_000)] = 100,
    sweeps: Annotated[int, About("visits to each sequence in a run", 5)] = 60,
    count: Annotated[Literal["sample", "average"], About("how a sequence's number of sites is set")] = "sample",
    returns: Annotated[int, About("runs that must end at a motif, unless none has so many", 1)] = 1,
    letters: Annotated[int, About("the most letters that runs look at", 100)] = 20_000,
    report: Report = no_report,
) -> Population:
    starts = population[np.arange(runs) % len(population)]
    sampler = build_sampler(problem, starts.widths, sweeps, count == "average", letters)
    arguments = map(starts.matrix, range(runs)), problem.scorer.strands(starts).tolist(), starts.mirrored.tolist()
    ends = list(problem.corpus.executor.map(sampler.run, *arguments, [random_state(rng) for _ in range(runs)]))
    converged = [run for run, counts in enumerate(ends) if counts is not None]
    figures = {"runs": runs, "converged": len(converged), "convergence_rate": len(converged) / runs}
    report(f"{len(converged)} of {runs} runs converged", figures)
    if not converged:
        return population[:0]
    found = from_counts(problem, [counts for counts in ends if counts is not None])
    found = found.replace(mirrored=starts.mirrored[converged], returns=np.full(len(found), 1 / len(found)))
    found = problem.distinct(problem.step(found), runs, SAME_MOTIF)
    returned = np.round(found.returns * len(converged))
    return gibbs.refine(problem, found[returned >= min(returns, returned.max())][:KEPT], rng)


def build_sampler(problem: Problem, widths: Array, sweeps: int, averaged: bool, letters: int) -> Sampler:
    (shard, bounds), prior = excerpt(problem, letters), problem.scorer.sites
    weights = prior.weights[: max(MOST_SITES, prior.fewest) + 1]
    one_site = np.where(np.arange(len(weights)) == 1, 1.0, 0.0)
    return Sampler(
        letters=shard.text.letters,
        bounds=bounds,
        contexts={width: _context(shard, bounds, width) for width in set(widths.tolist())},
        frequencies=problem.frequencies,
        priors=np.array([one_site, weights]),
        rule=FORCED if prior.forced else AVERAGED if averaged else SAMPLED,
        schedule=np.array([WARMING * sweeps, min((1 - AVERAGING) * sweeps, sweeps - 1), sweeps], np.int64),
        fewest=min(FEWEST_SITES, len(bounds) - 1),
    )


def _context(shard: Shard, bounds: Array, width: int) -> Array:
    """What the background, the claims and the user's prior make of each window's odds."""
    unknown = offsets_of(shard.text.letters[: bounds[-1]] == shard.text.alphabet.size)
    starts = np.flatnonzero(unknown[width:] == unknown[:-width]).astype(np.int32)
    lengths, nothing = np.full(len(starts), width, np.uint8), np.zeros(len(starts), np.float32)
    hits = Hits(np.array([0, len(starts)]), starts, lengths, nothing.astype(bool), nothing)
    context = np.zeros(len(shard.text.letters), np.float32)
    context[starts] = np.exp(np.minimum(shard.weigh(hits, np.zeros(1, np.int64)).context, 30))
    return context
