"""The default chains, which choose their stages for the data."""

from motifsmith.discovery.plan import Plan
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.refiners import discriminative, em, gibbs
from motifsmith.discovery.searches import genetic
from motifsmith.discovery.seeders import branching, words


def hybrid(problem: Problem) -> Plan:
    if problem.small:
        return Plan((words.seed, branching.seed), (em.refine, gibbs.refine, discriminative.refine), genetic.rule)
    return Plan((words.seed,), (em.refine, discriminative.refine), genetic.rule)


def auto(problem: Problem) -> Plan:
    """`hybrid`, less the discriminative step when there is no control to discriminate against."""
    plan = hybrid(problem)
    return plan if problem.control else Plan(plan.seeders, plan.refiners[:-1], plan.search)
