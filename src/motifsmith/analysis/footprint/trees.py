"""Trees of species, and their estimation from distances."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from motifsmith.core.arrays import Array

SHORTEST_BRANCH = 1e-4  # substitutions per site; a branch of zero would make a difference impossible
MOST_DIFFERENT = 0.73  # unrelated sequences differ at 0.75 of their letters, which is infinitely far


@dataclass(frozen=True, eq=False)
class Tree:
    """The leaves are the first nodes, every node comes before its parent, and the root is node `len(parents)`.

    Attributes:
        lengths: of the branch above each node but the root; NaN where it is not known.
    """

    names: Sequence[str]
    parents: Array
    lengths: Array

    def clades(self) -> Array:
        """Which leaves lie under each branch: (branches, leaves) bool."""
        under = np.eye(len(self.parents) + 1, len(self.names), dtype=bool)
        for node, parent in enumerate(self.parents):
            under[parent] |= under[node]
        return under[:-1]

    def pruned(self, names: Sequence[str]) -> Self:
        """The tree of two or more of the leaves, in this order."""
        leaves = [self.names.index(name) for name in names]
        used = np.isin(np.arange(len(self.parents) + 1), leaves)
        for node, parent in enumerate(self.parents.tolist()):
            used[parent] |= used[node]
        forks = np.flatnonzero(np.bincount(self.parents[used[:-1]]) > 1).tolist()
        numbers = {node: number for number, node in enumerate(leaves + forks)}
        parents, lengths = [], []
        for node in leaves + forks[:-1]:
            length, parent = self.lengths[node], self.parents[node]
            while parent not in numbers:
                length, parent = length + self.lengths[parent], self.parents[parent]
            parents.append(numbers[parent])
            lengths.append(length)
        return type(self)(names, np.array(parents, np.int64), np.array(lengths))

    def fitted(self, distances: Array) -> Self:
        """By least squares: one factor for all branches where their lengths are known, else a length for each."""
        first, second = np.triu_indices(len(self.names), 1)
        clades, wanted = self.clades(), distances[first, second]
        paths = (clades[:, first] ^ clades[:, second]).T
        if self.has_lengths:
            given = np.maximum(self.lengths, 0) / self.lengths.max()
            lengths = given * wanted.sum() / (paths.sum(axis=0) @ given)
        else:
            lengths = np.linalg.lstsq(paths.astype(float), wanted)[0]
        return replace(self, lengths=np.maximum(lengths, SHORTEST_BRANCH))

    @property
    def has_lengths(self) -> bool:
        return bool(np.isfinite(self.lengths).all() and (self.lengths > 0).any())


def pairwise_distances(columns: Array) -> Array:
    """Jukes-Cantor distances between the species of (n, species) codes.

    Two that share no column are joined by way of the first species.
    """
    known = (columns < 4).astype(np.float32)
    shared = (known.T @ known).astype(float)
    same = sum(present.T @ present for present in ((columns == letter).astype(np.float32) for letter in range(4)))
    different = np.minimum((shared - same) / np.maximum(shared, 1), MOST_DIFFERENT)
    distances = -0.75 * np.log1p(-different / 0.75)
    return np.where(shared > 0, distances, distances[0] + distances[0, :, None])


def join_neighbours(names: Sequence[str], distances: Array) -> Tree:
    """The topology that neighbour joining gives, without lengths."""
    count = len(names)
    nodes, parents = list(range(count)), [0] * (2 * count)
    while len(nodes) > 3:
        totals = distances.sum(axis=1)
        criterion = (len(nodes) - 2) * distances - totals - totals[:, None]
        np.fill_diagonal(criterion, np.inf)
        left, right = divmod(int(criterion.argmin()), len(nodes))
        distances = distances.copy()
        distances[left] = distances[:, left] = (distances[left] + distances[right] - distances[left, right]) / 2
        distances = np.delete(np.delete(distances, right, 0), right, 1)
        parents[nodes[left]] = parents[nodes[right]] = nodes[left] = count
        del nodes[right]
        count += 1
    for node in nodes:
        parents[node] = count
    return Tree(names, np.array(parents[:count], np.int64), np.full(count, np.nan))
