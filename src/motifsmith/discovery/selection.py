"""Choose motifs together: each must add evidence beyond those chosen before it.

A chosen motif claims its sites in proportion to their probability. Nothing is erased: a later motif may
still use those letters, if it explains them better.
"""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.calling import is_repeat_like
from motifsmith.discovery.contrast import best_split
from motifsmith.discovery.found import Found
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.refiners.em import converge
from motifsmith.discovery.richer import TRAINERS
from motifsmith.discovery.shapes import best_shape
from motifsmith.discovery.significance import LOOSENESS, log_evidence
from motifsmith.discovery.tandems import single_unit

VARIANT = 0.8  # likeness at which a candidate only repeats a chosen motif
REPEAT_DISCOUNT = 0.5
BATCH = 3
REFIT_STEPS = 3
HOPE = 5.0  # nats that a refit may add


@dataclass
class Selection:
    """`problem` carries the claims of the motifs `found`, which came from the populations of one in `members`.

    Only a `final` selection tries other shapes and models. Without `polish`, candidates are tested as they come.
    """

    problem: Problem
    final: bool
    polish: bool
    members: list[Population] = field(default_factory=list)
    found: list[Found] = field(default_factory=list)
    separations: list[float] = field(default_factory=list)

    def choose(self, pool: Population, most: int, least_evidence: float) -> Population:
        """Take up to `most` of the pool, best first, and return the rest.

        Claims only lower a candidate's evidence, so just the leaders are refitted after each choice.
        """
        evidence = np.full(len(pool), np.nan)
        limit = len(self.found) + most
        while len(self.found) < limit:
            merit = self._merit(pool, evidence)
            order = np.argsort(-merit, kind="stable")
            order = order[self._novel(pool)[order]]
            pool, evidence, merit = pool[order], evidence[order], merit[order]
            if not len(pool) or (merit[0] + HOPE if np.isnan(evidence[0]) else evidence[0]) < least_evidence:
                break
            if not np.isnan(evidence[0]):
                self._take(pool[:1], float(evidence[0]))
                pool, evidence = pool[1:], np.full(len(pool) - 1, np.nan)
                continue
            stale = np.flatnonzero(np.isnan(evidence))[:BATCH]
            rest = np.setdiff1d(np.arange(len(pool)), stale)
            refitted = self.problem.step(converge(self.problem, pool[stale], REFIT_STEPS * self.polish), resize=False)
            pool = Population.concatenate([refitted, pool[rest]])
            evidence = np.r_[log_evidence(self.problem, refitted), evidence[rest]]
        return pool

    def ranked(self) -> list[Found]:
        """Best first. In a large set, significant motifs go by how well they tell input from negatives.

        E-values favour a wide motif in a few sequences; the motif of an experiment is the one most have.
        """
        least = self.problem.settings.significant_evidence
        keys = [
            (True, separation)
            if found.log_evidence >= least and not self.problem.small
            else (False, found.log_evidence)
            for found, separation in zip(self.found, self.separations, strict=True)
        ]
        return [self.found[index] for index in sorted(range(len(keys)), key=keys.__getitem__, reverse=True)]

    def _merit(self, pool: Population, evidence: Array) -> Array:
        """Among significant motifs the Bayes factor decides: unlike counts, it prefers a whole to its parts."""
        sure = (evidence >= self.problem.settings.significant_evidence) & (not self.problem.has_control)
        return np.where(sure | np.isnan(evidence), pool.fitness + LOOSENESS, evidence)

    def _novel(self, pool: Population) -> Array:
        novel = np.isfinite(pool.fitness)
        for member in self.members:
            novel &= self.problem.leaders(Population.concatenate([member, pool]), len(pool) + 1, VARIANT)[1:] != 0
        return novel

    def _take(self, member: Population, evidence: float) -> None:
        problem = self.problem
        if self.final and self.polish and (unit := single_unit(problem, member)) is not None:
            # The search chose the pair, so the pair's evidence stands.
            member = unit
        if self.final and (self.polish or problem.settings.shape != "auto"):
            found = best_shape(problem, member, evidence)
        else:
            found = Found.from_member(member, problem.alphabet, evidence)
        if self.final:
            found = TRAINERS[problem.settings.model](problem, found)
        further = problem.settings.sites.weights[1:]
        if len(further) >= len(found.site_counts):  # the search allowed fewer sites than the user does
            none = found.site_counts[0]
            found = replace(found, site_counts=np.r_[none, (1 - none) * further / further.sum()])
        separation = float(best_split(problem, member).area[0]) - 0.5 if self.final and not problem.small else 0.0
        repetitive = is_repeat_like(member.matrix(0), problem.frequencies)
        self.separations.append(separation * (REPEAT_DISCOUNT if repetitive else 1))
        self.members.append(member)
        self.found.append(found)
        self.problem = problem.transformed(partial(found.claim, problem.scorer))
