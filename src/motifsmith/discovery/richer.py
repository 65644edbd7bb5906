"""Models that are trained from a chosen matrix motif."""

from collections.abc import Callable

from motifsmith.discovery.found import Found
from motifsmith.discovery.problem import Problem

TRAINERS: dict[str, Callable[[Problem, Found], Found]] = {"matrix": lambda problem, found: found}
