"""Shapes that compete with the plain matrix on evidence."""

from motifsmith.discovery.found import Found
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem


def best_shape(problem: Problem, member: Population, log_evidence: float) -> Found:
    """The chosen member, whose fitness is its log Bayes factor, in the shape with most evidence."""
    return Found.from_member(member, problem.alphabet, log_evidence)
