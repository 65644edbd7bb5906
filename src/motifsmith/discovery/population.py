"""Many candidate motifs in a few arrays, so that one kernel call serves them all."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from motifsmith.core.arrays import Array


@dataclass(frozen=True, eq=False)
class Population:
    """Every array has a row per member.

    Attributes:
        probabilities: (members, columns, size). Columns past a member's width mean nothing, but are positive.
        widths: int64.
        mirrored: whether the member is held to be a palindrome.
        site_counts: (members, most + 1) probability that a sequence has each number of sites.
        profiles: index of the position prior.
        fitness: what the last stage maximised; after an EM step, the log Bayes factor.
        returns: the share of starts that ended at this member.
    """

    probabilities: Array
    widths: Array
    mirrored: Array
    site_counts: Array
    profiles: Array
    fitness: Array
    returns: Array

    def __len__(self) -> int:
        return len(self.widths)

    def __getitem__(self, which: Array | slice | list[int]) -> Self:
        chosen = {field.name: getattr(self, field.name)[which] for field in fields(self)}
        chosen["probabilities"] = chosen["probabilities"][:, : chosen["widths"].max(initial=1)]
        return type(self)(**chosen)

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        others = (np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)[1:])
        columns = max(part.probabilities.shape[1] for part in parts)
        return cls(np.concatenate([widen(part.probabilities, columns, 1) for part in parts]), *others)

    def replace(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def matrix(self, member: int) -> Array:
        return self.probabilities[member, : self.widths[member]]

    def with_matrices(self, matrices: Sequence[Array]) -> Self:
        """The same members with new (width, size) matrices."""
        widths = np.array([len(matrix) for matrix in matrices], np.int64)
        stacked = np.ones((len(matrices), widths.max(initial=1), self.probabilities.shape[2]))
        for row, matrix in zip(stacked, matrices, strict=True):
            row[: len(matrix)] = matrix
        return self.replace(probabilities=stacked, widths=widths)

    @property
    def inside(self) -> Array:
        """(members, columns) whether each column is within its member's width."""
        return np.arange(self.probabilities.shape[1]) < self.widths[:, None]

    def best(self, count: int | None = None) -> Self:
        """The fittest members, or all of them, best first."""
        return self[np.argsort(-self.fitness, kind="stable")[:count]]

    def fairest(self, count: int) -> Self:
        """The fittest plain members and the fittest palindromes, three to one.

        A palindrome has half the parameters, so early in a search it outscores plain motifs that will overtake it.
        """
        ranked = self.best()
        turns = np.where(ranked.mirrored, 3 * np.cumsum(ranked.mirrored), np.cumsum(~ranked.mirrored))
        return ranked[np.sort(np.argsort(turns, kind="stable")[:count])]


def widen(array: Array, columns: int, filler: float) -> Array:
    """Pad the second axis."""
    if array.shape[1] == columns:
        return array
    wide = np.full((len(array), columns, *array.shape[2:]), filler, float)
    wide[:, : array.shape[1]] = array
    return wide
