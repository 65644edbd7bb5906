"""Fit Markov backgrounds, and make sequences with no motif in them."""

import numpy as np

from motifsmith.core.alphabet import Alphabet
from motifsmith.core.arrays import Array
from motifsmith.core.background import Background
from motifsmith.core.errors import UsageError
from motifsmith.core.sequences import Sequences
from motifsmith.kernels.maths import log_gammas, random_state
from motifsmith.kernels.shuffling import draw_markov, shuffle_runs
from motifsmith.kernels.words import count_pairs, word_numbers

LARGEST_TABLE = 2**24
CHUNK = 2**20
# Each order is the prior of the next, with whichever of these pseudocounts per letter fits best.
STRENGTHS = (1.0, 4.0, 16.0, 64.0, 256.0, 4096.0, 1e6)


def log_gamma(values: Array) -> Array:
    return log_gammas(np.array(values, np.float64).ravel()).reshape(np.shape(values))


def log_dirichlet_multinomial(counts: Array, alphas: Array) -> Array:
    """The log probability of an ordered sample with these counts along the last axis."""
    strength = alphas.sum(axis=-1)
    letters = (log_gamma(counts + alphas) - log_gamma(alphas)).sum(axis=-1)
    return letters + log_gamma(strength) - log_gamma(strength + counts.sum(axis=-1))


def count_words(codes: Array, size: int, length: int) -> Array:
    """How often each word of known letters occurs: (size**length,)."""
    counts = np.zeros((size**length + 1, 1), np.int32)
    column = np.zeros(min(len(codes), CHUNK), np.int32)
    for start in range(0, len(codes), CHUNK):
        count_pairs(word_numbers(codes[start : start + CHUNK + length - 1], size, length), column, counts)
    return counts[:-1, 0]


def reverse_complements(table: Array, length: int) -> Array:
    """A table over nucleotide words, each entry moved to its word's reverse complement."""
    return table[::-1].reshape((4,) * length).transpose().ravel()


def _check_order(alphabet: Alphabet, order: int) -> None:
    highest = int(np.log(LARGEST_TABLE) / np.log(alphabet.size) + 1e-9) - 1
    if not 0 <= order <= highest:
        raise UsageError(f"the Markov order for {alphabet.name} must be from 0 to {highest}, not {order}")


def fit_background(sequences: Sequences, *, order: int, both_strands: bool) -> Background:
    """A Markov model that stays near the next lower order wherever the data say no more."""
    _check_order(sequences.alphabet, order)
    size = sequences.alphabet.size
    transitions: list[Array] = []
    for length in range(1, order + 2):
        counts = count_words(sequences.codes, size, length).astype(float)
        if both_strands:
            counts = (counts + reverse_complements(counts, length)) / 2
        counts = counts.reshape(-1, size)
        alphas = np.ones((1, size))
        if transitions:
            lower = np.tile(transitions[-1], (size, 1)) * size
            # Averaged strands hold each observation in two rows, so one half is scored at double weight.
            evidence = [log_dirichlet_multinomial(counts * (1 + both_strands), s * lower).sum() for s in STRENGTHS]
            alphas = lower * STRENGTHS[int(np.argmax(evidence))] / (1 + both_strands)
        transitions.append((counts + alphas) / (counts + alphas).sum(axis=1, keepdims=True))
    return Background(sequences.alphabet, tuple(transitions))


def shuffle_codes(codes: Array, alphabet: Alphabet, order: int, rng: np.random.Generator) -> Array:
    """Shuffle each run of known letters, keeping its counts of words of up to `order + 1` letters."""
    _check_order(alphabet, order)
    shuffled = codes.copy()
    contexts = word_numbers(shuffled, alphabet.size, order)
    shuffle_runs(shuffled, alphabet.size, contexts, order, alphabet.size**order, random_state(rng))
    return shuffled


def shuffle(sequences: Sequences, *, order: int, rng: np.random.Generator) -> Sequences:
    """`shuffle_codes` for every sequence. Unknown letters stay where they are."""
    return sequences.with_codes(shuffle_codes(sequences.codes, sequences.alphabet, order, rng))


def draw_codes(background: Background, offsets: Array, rng: np.random.Generator) -> Array:
    """Random codes for `Sequences` with these offsets."""
    codes = np.zeros(offsets[-1], np.uint8)
    codes[offsets[1:] - 1] = background.alphabet.size
    draw_markov(codes, np.array(background.transitions[-1], np.float64), random_state(rng))
    return codes
