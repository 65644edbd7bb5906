"""The model of neutral evolution: HKY substitutions on a tree."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from motifsmith.analysis.footprint.trees import Tree, join_neighbours, pairwise_distances
from motifsmith.core.arrays import Array
from motifsmith.kernels.pruning import prune_columns

SAMPLE_LETTERS = 2_000_000  # over all species; more would not change the fit
SEARCH_SPANS = (1.0, 0.4, 0.1, 0.025)  # of log factors, from coarse to fine
IS_TRANSITION = np.eye(4, k=2) + np.eye(4, k=-2)


@dataclass(frozen=True, eq=False)
class Neutral:
    """Branch lengths are neutral substitutions per site.

    Attributes:
        kappa: the rate of a transition over that of a transversion.
        favoured: if given, selection holds the letters at these frequencies, as in Halpern and Bruno's model.
    """

    tree: Tree
    frequencies: Array
    kappa: float
    favoured: Array | None = None

    @property
    def equilibrium(self) -> Array:
        return self.frequencies if self.favoured is None else self.favoured

    def scaled(self, factor: float) -> Self:
        return replace(self, tree=replace(self.tree, lengths=self.tree.lengths * factor))

    def transitions(self) -> Array:
        """(branches, 4, 4) probabilities of a child's letter, given its parent's."""
        rates = (1 - np.eye(4) + (self.kappa - 1) * IS_TRANSITION) * self.frequencies
        rates /= self.frequencies @ rates.sum(axis=1)
        fitness = np.log(self.equilibrium / self.frequencies)
        gain = fitness - fitness[:, None]
        rates *= np.divide(gain, -np.expm1(-gain), out=np.ones((4, 4)), where=gain != 0)  # the chance of fixation
        rates -= np.diag(rates.sum(axis=1))
        root = np.sqrt(self.equilibrium)
        values, vectors = np.linalg.eigh(root[:, None] * rates / root)  # symmetric, because the model is reversible
        changes = np.einsum("ik,bk,jk->bij", vectors, np.expm1(self.tree.lengths[:, None] * values), vectors)
        return np.eye(4) + changes * root / root[:, None]


def log_likelihoods(models: list[Neutral], columns: Array) -> Array:
    """(columns, models), for models that share a topology and letter frequencies."""
    transitions = np.stack([model.transitions() for model in models], axis=-1)
    first = models[0]
    return prune_columns(
        np.ascontiguousarray(columns), first.tree.parents, np.ascontiguousarray(transitions), first.equilibrium
    )


def distinct_columns(columns: Array) -> tuple[Array, Array]:
    """The distinct rows of (n, species) codes, and the index of each row among them."""
    species = columns.shape[1]
    if species <= 8:  # integers sort several times as fast as byte strings
        keys = np.pad(columns, ((0, 0), (0, 8 - species))).view(np.uint64)
    else:
        keys = np.ascontiguousarray(columns).view(f"V{species}")
    distinct, index = np.unique(keys.ravel(), return_inverse=True)
    return distinct.view(np.uint8).reshape(len(distinct), -1)[:, :species], index


def fit_neutral(columns: Array, species: list[str], tree: Tree | None, rng: np.random.Generator) -> Neutral:
    """The overall rate and kappa by maximum likelihood. Distances supply whatever the tree leaves out."""
    size = SAMPLE_LETTERS // len(species)
    if len(columns) > size:
        columns = columns[rng.choice(len(columns), size, replace=False)]
    distances = pairwise_distances(columns)
    letters = np.bincount(columns.ravel(), minlength=5)[:4] + 1.0
    model = Neutral((tree or join_neighbours(species, distances)).fitted(distances), letters / letters.sum(), 3.0)
    patterns, index = distinct_columns(columns)
    counts = np.bincount(index)

    def likeliest(candidates: list[Neutral]) -> Neutral:
        return candidates[int(np.argmax(counts @ log_likelihoods(candidates, patterns)))]

    for span in SEARCH_SPANS:
        factors = np.exp(np.linspace(-span, span, 9)).tolist()
        model = likeliest([replace(model, kappa=model.kappa * factor) for factor in factors])
        model = likeliest([model.scaled(factor) for factor in factors])
    return model
