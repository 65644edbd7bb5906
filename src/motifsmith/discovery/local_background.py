"""The background that discovery scores against: Markov, adapted to each neighbourhood, aware of repeats."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from motifsmith.core.alphabet import Alphabet
from motifsmith.core.arrays import Array
from motifsmith.core.background import Background
from motifsmith.core.sequences import Sequences
from motifsmith.kernels.redundancy import (
    CONTINUES,
    SHORTEST_COPY,
    background_odds,
    mark_copies,
    sequence_hashes,
    tandem_states,
)
from motifsmith.kernels.words import word_numbers

STRENGTHS = (1e9, 1000.0, 300.0, 100.0, 30.0)
WORD_RARITY = 8  # possible words for each letter of input, so that few are shared by chance
RELATEDNESS_POWER = 2.0
WORD_CHOICES = 4  # weaker still, and a cluster of sites would predict itself
CLEAR_GAIN = 50.0  # nats that adapting must save, because sites are part of what it adapts to
ORDER_LENGTHS = (18, 40)  # sequence lengths from which the order is 1 and 2
FITTING_LETTERS = 30_000
SHORTEST_DUPLICATE = 16  # shorter sequences are identical by chance, or because they are bare sites


@dataclass(frozen=True, eq=False)
class LocalBackground:
    """The strengths are those of `background_odds`. `gain` is the nats per letter it saves over the frequencies."""

    markov: Background
    frequencies: Array
    letter_strength: float = STRENGTHS[0]
    word_strength: float = STRENGTHS[0]
    gain: float = 0.0

    def log_corrections(self, letters: Array, bounds: Array) -> Array:
        """For each letter, log(frequency / local probability); 0 for unknowns."""
        size, order = len(self.frequencies), self.markov.order
        contexts = np.full(len(letters), size**order, np.int32)
        contexts[order:] = word_numbers(letters, size, order)[: len(letters) - order]
        transitions = np.vstack([self.markov.transitions[-1], self.frequencies])
        tandem, strengths = tandem_states(letters, size), (self.letter_strength, self.word_strength)
        return np.log(background_odds(letters, tandem, bounds, contexts, transitions, self.frequencies, *strengths))

    def fitted(self, letters: Array, bounds: Array) -> Self:
        """With the greatest strengths that predict the first of these sequences nearly as well as any."""
        bounds = bounds[: max(int(np.searchsorted(bounds, FITTING_LETTERS, "right")), 2)]
        letters = letters[: bounds[-1]]

        def cost(background: Self) -> float:
            return float(background.log_corrections(letters, bounds).sum())

        def stiffest(choices: list[Self]) -> Self:
            costs = np.array([cost(choice) for choice in choices])
            return choices[int(np.argmax(costs <= costs.min() + CLEAR_GAIN))]

        best = stiffest([replace(self, letter_strength=strength) for strength in STRENGTHS])
        best = stiffest([replace(best, word_strength=strength) for strength in STRENGTHS[:WORD_CHOICES]])
        return replace(best, gain=max(-cost(best), 0) / max(int(np.count_nonzero(letters < len(self.frequencies))), 1))


def usual_order(alphabet: Alphabet, typical_length: int) -> int:
    """The order of the background and of shuffles. In short sequences, trinucleotides spell out the motif."""
    return int(np.searchsorted(ORDER_LENGTHS, typical_length, "right")) if alphabet.nucleic else 0


def without_repeats(sequences: Sequences, copies: Array) -> Sequences:
    """With copies and the tails of tandem repeats unknown, so that they do not shape the Markov model."""
    size = sequences.alphabet.size
    repeated = copies.view(bool) | (tandem_states(sequences.codes, size) == CONTINUES)
    return sequences.with_codes(np.where(repeated, np.uint8(size), sequences.codes))


def find_copies(sequences: Sequences, both_strands: bool) -> Array:
    """A uint8 flag for each code: it lies in a duplicate, an overlap or a repeat that occurred before."""
    size, count = sequences.alphabet.size, len(sequences.codes)
    copies = np.zeros(count, np.uint8)
    if size == 4:
        seed_length = max(int(np.log2(count + 1) / 2) + 1, 10)
        table = np.zeros(1 << max(count.bit_length() - 1, 12), np.uint32)
        mark_copies(sequences.codes, size, both_strands, seed_length, table, copies)
    duplicate = sequences.lengths >= SHORTEST_DUPLICATE
    duplicate[np.unique(sequence_hashes(sequences.codes, sequences.offsets, both_strands), return_index=True)[1]] = (
        False
    )
    copies |= np.repeat(duplicate, sequences.lengths + 1)
    copies &= sequences.codes < size
    return copies


def relatedness_weights(sequences: Sequences) -> Array:
    """A weight for each protein, lower the more of its words other proteins share.

    Homologs are too diverged to be marked as copies, yet they are not independent evidence.
    """
    size, lengths = sequences.alphabet.size, sequences.lengths
    length = int(np.clip(np.ceil(np.log(WORD_RARITY * len(sequences.codes)) / np.log(size)), 3, 7))
    words = word_numbers(sequences.codes, size, length).astype(np.int64)
    owners = np.repeat(np.arange(len(lengths)), lengths + 1)[: len(words)]
    words, owners = np.divmod(np.unique((words * len(lengths) + owners)[words < size**length]), len(lengths))
    _, word_of, holders = np.unique(words, return_inverse=True, return_counts=True)
    own, total = (np.bincount(owners, share, len(lengths)) for share in (1 / holders[word_of], None))
    return np.where(lengths >= SHORTEST_COPY, (own + 1) / (total + 1), 1.0) ** RELATEDNESS_POWER
