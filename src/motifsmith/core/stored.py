"""Arrays from values that were stored as JSON. Whatever does not fit raises ValueError."""

from typing import Any

import numpy as np

from motifsmith.core.arrays import Array

LARGEST = 1e100  # leaves room for sums and products


def numbers(values: Any, shape: tuple[int, ...], low: float = -LARGEST, high: float = LARGEST) -> Array:
    """Floats within these bounds. A side of -1 may have any length but 0."""
    array = np.array(values, float)
    fits = (side > 0 if wanted == -1 else side == wanted for side, wanted in zip(array.shape, shape, strict=True))
    if array.ndim != len(shape) or not all(fits):
        raise ValueError(f"an array has the shape {array.shape}, not {shape}")
    if len(outside := array[~((low <= array) & (array <= high))]):
        raise ValueError(f"{outside[0]} is not from {low:g} to {high:g}")
    return array


def distributions(values: Any, shape: tuple[int, ...]) -> Array:
    """Probabilities that sum to 1 along the last axis.

    >>> distributions([[0.5, 0.5], [1, 1]], (-1, 2))
    Traceback (most recent call last):
    ValueError: probabilities do not sum to 1
    """
    array = numbers(values, shape, 0, 1.001)
    if np.abs(array.sum(axis=-1) - 1).max(initial=0) > 0.001:
        raise ValueError("probabilities do not sum to 1")
    return array
