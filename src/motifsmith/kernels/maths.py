"""Logarithms that vectorise, and random numbers, for use inside kernels."""

import math

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import helper, kernel

_LOG_2 = math.log(2)
_HALF_LOG_2_PI = math.log(2 * math.pi) / 2
_BITS_OF_ROOT_HALF = int(np.float64(math.sqrt(0.5)).view(np.int64))
U = np.uint64


@helper
def log(x: float) -> float:
    """The natural logarithm of a positive number, to 1e-12. Unlike the C library's, it is inlined."""
    bits = np.float64(x).view(np.int64)
    exponent = (bits - _BITS_OF_ROOT_HALF) >> 52
    mantissa = np.int64(bits - (exponent << 52)).view(np.float64)
    s = (mantissa - 1) / (mantissa + 1)
    z = s * s
    series = 2 + z * (2 / 3 + z * (2 / 5 + z * (2 / 7 + z * (2 / 9 + z * (2 / 11 + z * (2 / 13))))))
    return exponent * _LOG_2 + s * series


@helper
def log_gamma(x: float) -> float:
    """Stirling's series four steps up, to 1e-7."""
    y = x + 4
    z = 1 / y
    series = z * (1 / 12 - z * z * (1 / 360 - z * z * (1 / 1260)))
    return (y - 0.5) * log(y) - y + _HALF_LOG_2_PI + series - log(x * (x + 1) * (x + 2) * (x + 3))


@kernel
def log_gammas(values: Array) -> Array:
    """`log_gamma` of a flat float64 array. Importing SciPy for this would take a tenth of a second."""
    result = np.empty(len(values), np.float64)
    for index in range(len(values)):
        result[index] = log_gamma(values[index])
    return result


@helper
def uniform(state: Array) -> float:
    """A draw from [0, 1) by SplitMix64. `state` is one uint64, which it advances."""
    state[0] += U(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ (bits >> U(30))) * U(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> U(27))) * U(0x94D049BB133111EB)
    return ((bits ^ (bits >> U(31))) >> U(11)) * 2.0**-53


def random_state(rng: np.random.Generator) -> Array:
    """A fresh state for `uniform`."""
    return rng.integers(2**63, size=1, dtype=np.uint64)
