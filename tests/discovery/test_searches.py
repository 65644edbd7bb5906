"""Searches from random starts, with no refiner, on a fitness that does not move its members."""

from functools import cache

import numpy as np
import pytest
from reference import make_problem
from scipy.stats import wilcoxon

import motifsmith
from motifsmith.discovery import objectives
from motifsmith.discovery.searches import bees, cuckoo
from motifsmith.discovery.searches.loop import Stopping, evolve
from motifsmith.discovery.stages import STAGES
from motifsmith.discovery.starts import random_starts

SEARCHES = [stage for stage in STAGES if stage.kind == "search"]
STARTS, SIZE, GENERATIONS = 64, 32, 16


@cache
def planted_problem():
    return make_problem(motifsmith.simulate("TGACCTAGCATG", mismatches=2, count=20, length=50).sequences)


def sample(seed, count):
    problem = planted_problem()
    return objectives.score(problem, random_starts(problem, np.random.default_rng(seed), count), objectives.likelihood)


@cache
def best_of_random(seed):
    return sample(seed, STARTS + SIZE * GENERATIONS).fitness.max()


@pytest.mark.parametrize("stage", SEARCHES, ids=lambda stage: stage.name)
def test_a_search_beats_random_sampling_at_as_many_evaluations(stage):
    def rule(*arguments):
        return stage.function(*arguments, size=SIZE)

    def counted(problem, population):
        evaluations.append(len(population))
        return objectives.likelihood(problem, population)

    leads = []
    for seed in range(20):
        evaluations, stopping = [], Stopping(generations=GENERATIONS, patience=GENERATIONS)
        elite = evolve(
            planted_problem(), sample(seed, STARTS), rule, counted, np.random.default_rng([seed, 1]), stopping
        )
        assert sum(evaluations) <= SIZE * GENERATIONS
        leads.append(elite.fitness[0] - best_of_random(seed))
    assert wilcoxon(leads, alternative="greater").pvalue < 0.01


@pytest.mark.parametrize(("limit", "expected"), [(99, 3), (2, 2)])
def test_the_loop_stops_when_nothing_gains_or_the_rule_ends(limit, expected):
    def idle(problem, elite, rng):
        while len(generations) < limit:
            generations.append((yield elite))

    generations = []
    evolve(planted_problem(), sample(0, 8), idle, objectives.likelihood, None, Stopping(patience=4))
    assert len(generations) == expected


def test_levy_steps_have_a_power_law_tail():
    lengths = np.abs(cuckoo.levy_steps((400_000,), np.random.default_rng(0)))
    assert np.log(np.mean(lengths > 5) / np.mean(lengths > 50)) / np.log(10) == pytest.approx(cuckoo.INDEX, abs=0.15)


def test_the_bees_pareto_set_trades_width_against_support_and_similarity():
    sequences = motifsmith.simulate("TGACCTAGCATG", mismatches=1, count=15, length=50).sequences
    options = {"pareto": True, "generations": 10}
    result = motifsmith.discover(sequences, method="bees", options=options, motifs=1, strand="given", known=None)
    front = result.parameters["reports"][0]["pareto"]
    merits = np.array([[row["width"], row["support"], row["similarity"]] for row in front])
    assert len(set(merits[:, 0])) > 2
    assert not any((one >= other).all() and (one > other).any() for one in merits for other in merits)
    assert bees.dominates(np.array([8, 5, 1.0]), np.array([8, 4, 1.0]))
    word = front[len(front) // 2]["consensus"]
    nearest = [
        min(sum(a != b for a, b in zip(word, text[start:], strict=False)) for start in range(51 - len(word)))
        for text in sequences
    ]
    assert sum(errors <= len(word) // 4 for errors in nearest) == front[len(front) // 2]["support"]
