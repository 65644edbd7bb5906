"""Mini-batch EM: motifs move after each batch of sequences, towards a running mean of its counts."""

from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Annotated

import numpy as np

from motifsmith.discovery.corpus import Corpus
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.refiners.em import KEPT
from motifsmith.discovery.scorer import Statistics
from motifsmith.discovery.stage_settings import About


def refine(
    problem: Problem,
    population: Population,
    rng: np.random.Generator,
    *,
    batch: Annotated[int | None, About("sequences in a batch; a third of them, at most 500", 1)] = None,
    passes: Annotated[int, About("passes over the sequences; ends move after each", 1, 1000)] = 4,
    forgetting: Annotated[float, About("batch t has the weight t to the minus this", 0.5, 1)] = 0.7,
) -> Population:
    size = batch or min(-(-problem.corpus.unit_count // 3), 500)
    for _ in range(passes if len(population) else 0):
        running = None
        for seen, (corpus, share) in enumerate(batches(problem.corpus, size, rng), 1):
            fresh = problem.count(problem.scorer.expect, population, corpus)
            weight = seen**-forgetting
            running = _scaled(fresh, weight / share) + _scaled(running or fresh, 1 - weight)
            population = problem.scorer.maximise(population, running, resize=False)
        assert running is not None
        # The running counts mix several models, so only a whole step can rank the members.
        population = problem.step(problem.scorer.maximise(population, running))
        population = problem.distinct(population, max(KEPT, len(population) // 2))
    return population


def batches(corpus: Corpus, size: int, rng: np.random.Generator) -> Iterator[tuple[Corpus, float]]:
    """Random batches, each with its share of the units. A batch is one shard whose other units weigh nothing."""
    for index in rng.permutation(len(corpus.shards)):
        shard, units = corpus.shards[index], int(corpus.units[index])
        parts = -(-units // size)
        dealt = rng.permutation(units) % parts
        for part in range(parts):
            weighted = replace(shard, pieces=replace(shard.pieces, weight=shard.pieces.weight * (dealt == part)))
            alone = replace(corpus, shards=(weighted,), letters=corpus.letters[[index]], units=corpus.units[[index]])
            yield alone, np.count_nonzero(dealt == part) / corpus.unit_count


def _scaled(statistics: Statistics, factor: float) -> Statistics:
    return Statistics(*(getattr(statistics, field.name) * factor for field in fields(statistics)))
