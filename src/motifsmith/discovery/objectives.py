"""What a search maximises. An objective returns the population with its fitness set."""

from collections.abc import Callable
from typing import TypeAlias

from motifsmith.discovery.contrast import best_split
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem

Objective: TypeAlias = Callable[[Problem, Population], Population]


def likelihood(problem: Problem, population: Population) -> Population:
    """The log Bayes factor of the sites that each member picks. Members take on those sites' letters."""
    return problem.step(population)


def enrichment(problem: Problem, population: Population) -> Population:
    """Minus the log p-value of Fisher's test against the control, at the best threshold."""
    return population.replace(fitness=-best_split(problem, population).log_p)


OBJECTIVES: dict[str, Objective] = {"likelihood": likelihood, "enrichment": enrichment}
