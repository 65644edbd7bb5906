"""The protocol through which every motif is scanned, evaluated, drawn and stored."""

from typing import Any, ClassVar, Protocol, Self

import numpy as np

from motifsmith.core.alphabet import Alphabet
from motifsmith.core.arrays import Array
from motifsmith.core.text import Hits, Text


class Model(Protocol):
    """A way to score a site."""

    kind: ClassVar[str]

    @property
    def alphabet(self) -> Alphabet: ...

    @property
    def probabilities(self) -> Array:
        """The nearest plain matrix: (width, alphabet size), each row summing to 1."""

    @property
    def longest_site(self) -> int: ...

    def find_hits(self, text: Text, frequencies: Array, threshold: float, both_strands: bool) -> Hits:
        """Every site whose log-odds against `frequencies` is at least `threshold` nats.

        No site holds an unknown letter. With `both_strands`, `frequencies` equal their complements'.
        """

    def to_dict(self) -> dict[str, Any]:
        """The parameters, as JSON holds them."""

    @classmethod
    def from_dict(cls, stored: dict[str, Any], alphabet: Alphabet) -> Self: ...


def column_information(probabilities: Array, frequencies: Array | float) -> Array:
    """Relative entropy of each column, in bits.

    >>> column_information(np.array([[1., 0, 0, 0], [.5, .5, 0, 0]]), 0.25).tolist()
    [2.0, 1.0]
    """
    return (probabilities * np.log2(np.maximum(probabilities, 1e-300) / frequencies)).sum(axis=-1)
