"""A query with its data, and the shape of the engines that solve one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Protocol, Self

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.sequences import Sequences
from motifsmith.exact.chance import Chance
from motifsmith.exact.query import Query

FIRST_ROOM = 2**16
MOST_CANDIDATES = 2**21  # of one task


@dataclass(frozen=True, eq=False)
class Instance:
    """An answer has no site in `control`, which may hold no sequences."""

    sequences: Sequences
    control: Sequences
    query: Query

    @classmethod
    def of(cls, sequences: Sequences, control: Sequences | None, query: Query) -> Self:
        return cls(sequences, control or Sequences.from_strings([], sequences.alphabet), query)

    @cached_property
    def chance(self) -> Chance:
        return Chance(self.sequences, self.control, self.query)

    @property
    def misses(self) -> int:
        """How many sequences may lack a site."""
        return len(self.sequences) - self.query.needed


class Engine(Protocol):
    """A way to list candidates: every answer is among them, on one strand or the other. It can be pickled.

    Attributes:
        parts: the search falls into this many independent parts, once it is prepared.
        checks_controls: whether candidates have no site in the control.
        least_seconds: a bound on `seconds` that costs nothing to work out.
    """

    name: ClassVar[str]
    parts: int
    checks_controls: bool
    shared_bytes: int
    thread_bytes: int
    least_seconds: float

    def __init__(self, instance: Instance) -> None: ...

    @staticmethod
    def suits(instance: Instance) -> bool: ...

    @property
    def seconds(self) -> float:
        """The estimated CPU time of all parts."""

    def prepare(self) -> None:
        """Build what all parts share."""

    def candidates(self, first: int, last: int) -> Array:
        """(count, length) codes from a range of parts. Raises `CrowdedError` for more than MOST_CANDIDATES."""


class CrowdedError(Exception):
    """A range of parts has too many candidates to hold."""


def collect(search: Callable[[Array], int], row: tuple[int, ...], dtype: type) -> Array:
    """Run a kernel that fills an array as far as it can and returns the room it needs, or any more than it has."""
    for room in (FIRST_ROOM, MOST_CANDIDATES):
        found: Array = np.empty((room, *row), dtype)
        count = search(found)
        if count <= room:
            return found[:count]
    raise CrowdedError
