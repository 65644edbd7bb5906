"""The table of methods: which seeders, refiners and search a run chains."""

from typing import TypedDict

from motifsmith.core.errors import UsageError
from motifsmith.discovery.plan import Method, Plan
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.refiners import discriminative, em, gibbs
from motifsmith.discovery.searches import genetic
from motifsmith.discovery.seeders import branching, words


class MethodOptions(TypedDict, total=False):
    """The keywords of `discover` that choose its stages.

    Attributes:
        method: a row of `METHODS`.
    """

    method: str


def hybrid(problem: Problem) -> Plan:
    if problem.small:
        return Plan((words.seed, branching.seed), (em.refine, gibbs.refine, discriminative.refine), genetic.rule)
    return Plan((words.seed,), (em.refine, discriminative.refine), genetic.rule)


def auto(problem: Problem) -> Plan:
    """`hybrid`, less the discriminative step when there is no control to discriminate against."""
    plan = hybrid(problem)
    return plan if problem.control else Plan(plan.seeders, plan.refiners[:-1], plan.search)


METHODS: dict[str, Method] = {"auto": auto, "hybrid": hybrid}


def choose_method(options: MethodOptions) -> tuple[Method, dict[str, object]]:
    """The method, and its description for `results.json`."""
    name = options.get("method", "auto")
    if name not in METHODS:
        raise UsageError(f"unknown method {name!r}; choose from {', '.join(METHODS)}")
    return METHODS[name], {"method": name}
