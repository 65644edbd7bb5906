"""The best answers of the exact (l, d) search: every word that a quorum of the sequences votes for."""

from typing import Annotated

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.errors import UsageError
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.seeders.lmers import (
    Length,
    Letters,
    Lmers,
    Mismatches,
    Quorum,
    open_sequences,
    seeds_from,
    shapes,
)
from motifsmith.discovery.stage_settings import About
from motifsmith.exact.query import Query
from motifsmith.exact.solve import plan, solve

WORDS = 100
PATIENCE = 60  # times `effort` that the highest quorum may take


def seed(
    problem: Problem,
    rng: np.random.Generator,
    *,
    length: Length = None,
    mismatches: Mismatches = None,
    quorum: Quorum = None,
    letters: Letters = 15_000,
    effort: Annotated[float, About("estimated seconds for a length; the quorum rises to fit them", 0.01)] = 1.0,
) -> Population:
    sequences, words = open_sequences(problem, letters), list[Array]()
    for size, errors in shapes(problem, length, mismatches):
        quorums = Lmers.of(problem, size, letters).quorums(errors, quorum)
        for needed in reversed(quorums):
            chosen = plan(sequences, Query(size, errors, needed, both_strands=problem.scorer.both_strands))
            if needed == quorums[0] and chosen.seconds > PATIENCE * effort:
                raise UsageError(
                    f"voting on {chosen.instance.query} would take about {chosen.seconds:,.0f} s; "
                    "lower --option mismatches, or raise --option effort"
                )
            if chosen.seconds <= effort or needed == quorums[0]:
                words += list(solve(chosen, problem.corpus.executor, top=WORDS).words)
                break
    return seeds_from(problem, words)
