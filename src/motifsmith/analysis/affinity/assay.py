"""Measured sequences, and the model of a whole assay that predicts their signal."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from motifsmith.core.arrays import Array, offsets_of
from motifsmith.core.sequences import Sequences
from motifsmith.core.stored import numbers
from motifsmith.kernels.words import count_pairs, gather, word_numbers
from motifsmith.models.energy import Energy

WORD = 3  # letters in the words whose counts stand for non-specific binding


@dataclass(frozen=True)
class Limits:
    min_width: int
    max_width: int
    most_modes: int


def owners(sequences: Sequences) -> Array:
    """The index of the sequence at each position of its codes."""
    return np.repeat(np.arange(len(sequences), dtype=np.int32), np.diff(sequences.offsets))


def covariates(sequences: Sequences) -> Array:
    """A one, then the count of each short word: (sequences, 1 + 4**WORD) float32."""
    counts = np.zeros((len(sequences), 4**WORD + 1), np.int32)
    count_pairs(owners(sequences), word_numbers(sequences.codes, 4, WORD), counts)
    return np.concatenate([np.ones((len(sequences), 1)), counts[:, :-1]], axis=1, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Probes:
    """Sequences with a signal. In a sample, each stands for `weights` rows of the whole table."""

    sequences: Sequences
    both_strands: bool
    signals: Array
    weights: Array
    covariates: Array

    @classmethod
    def build(cls, sequences: Sequences, signals: Array, both_strands: bool) -> Self:
        return cls(sequences, both_strands, signals, np.ones(len(signals)), covariates(sequences))

    def __len__(self) -> int:
        return len(self.signals)

    def __getitem__(self, rows: Array) -> Self:
        whole = self.sequences
        lengths = whole.lengths[rows]
        codes = gather(whole.codes, whole.offsets[rows], lengths, 4)
        sequences = Sequences(whole.alphabet, codes, offsets_of(lengths + 1), ())
        return type(self)(sequences, self.both_strands, self.signals[rows], self.weights[rows], self.covariates[rows])


@dataclass(frozen=True, eq=False)
class Assay:
    """The signal is a linear function of `covariates`, plus what each mode of binding adds, up to a ceiling."""

    modes: tuple[Energy, ...]
    both_strands: bool
    nonspecific: Array
    ceiling: float = np.inf

    def predict(self, sequences: Sequences) -> Array:
        specific = sum(mode.signal(sequences, self.both_strands) for mode in self.modes)
        return np.minimum(covariates(sequences) @ self.nonspecific + specific, self.ceiling)

    def rescaled(self, unit: float, zero: float) -> Self:
        """The assay whose signal is `zero + unit * signal`."""
        nonspecific = self.nonspecific * unit
        nonspecific[0] += zero
        modes = tuple(replace(mode, gains=mode.gains * unit) for mode in self.modes)
        return type(self)(modes, self.both_strands, nonspecific, zero + unit * self.ceiling)

    def to_dict(self) -> dict[str, Any]:
        """All but the modes and the strands, which a result holds already."""
        return {"nonspecific": self.nonspecific.tolist(), "ceiling": None if self.ceiling == np.inf else self.ceiling}

    @classmethod
    def from_dict(cls, stored: dict[str, Any], modes: tuple[Energy, ...], both_strands: bool) -> Self:
        nonspecific = numbers(stored["nonspecific"], (1 + 4**WORD,))
        ceiling = np.inf if stored["ceiling"] is None else float(numbers(stored["ceiling"], ()))
        return cls(modes, both_strands, nonspecific, ceiling)
