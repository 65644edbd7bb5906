"""Choose motifs together: each must add evidence beyond those chosen before it.

A chosen motif claims its sites in proportion to their probability. Nothing is erased: a later motif may
still use those letters, if it explains them better.
"""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.refiners.em import converge
from motifsmith.discovery.scorer import Scorer
from motifsmith.discovery.shard import Shard
from motifsmith.discovery.significance import log_evidence

VARIANT = 0.8  # likeness at which a candidate only repeats a chosen motif
BATCH = 3
REFIT_STEPS = 3


@dataclass
class Selection:
    """`problem` carries the claims of the `chosen`, which are populations of one whose fitness is -log E."""

    problem: Problem
    chosen: list[Population] = field(default_factory=list)

    def choose(self, pool: Population, most: int, least_evidence: float) -> Population:
        """Take up to `most` of the pool, best first, and return the rest.

        Claims only lower a candidate's evidence, so just the leaders are refitted after each choice.
        """
        fresh = np.zeros(len(pool), bool)
        bound = pool.fitness
        limit = len(self.chosen) + most
        while len(self.chosen) < limit:
            order = np.argsort(-bound, kind="stable")
            order = order[self._novel(pool)[order]]
            pool, fresh, bound = pool[order], fresh[order], bound[order]
            if not len(pool) or (fresh[0] and bound[0] < least_evidence):
                break
            if fresh[0]:
                self._take(pool[:1].replace(fitness=bound[:1]))
                pool, fresh, bound = pool[1:], np.zeros(len(pool) - 1, bool), bound[1:]
                continue
            stale = np.flatnonzero(~fresh)[:BATCH]
            rest = np.setdiff1d(np.arange(len(pool)), stale)
            refitted = self.problem.step(converge(self.problem, pool[stale], REFIT_STEPS), resize=False)
            pool = Population.concatenate([refitted, pool[rest]])
            fresh = np.r_[np.ones(len(stale), bool), fresh[rest]]
            bound = np.r_[log_evidence(self.problem, refitted), bound[rest]]
        return pool.replace(fitness=bound)

    def _novel(self, pool: Population) -> np.ndarray:
        novel = np.isfinite(pool.fitness)
        for member in self.chosen:
            novel &= (
                self.problem.leaders(Population.concatenate([member, pool]), len(pool) + 1, VARIANT)[1:] != 0
            )
        return novel

    def _take(self, member: Population) -> None:
        self.chosen.append(member)
        corpus, control = self.problem.corpus, self.problem.control
        claim = partial(_claim, self.problem.scorer, member)
        self.problem = replace(
            self.problem, corpus=corpus.transformed(claim), control=control and control.transformed(claim)
        )


def _claim(scorer: Scorer, member: Population, shard: Shard) -> Shard:
    weighed = scorer.weigh(member, shard)
    return shard.claimed(weighed.hits, scorer.posterior(member, shard, weighed).sites)
