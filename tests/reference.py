"""Plain, slow versions of the fast routines, and small helpers that several tests use."""

from collections import Counter
from itertools import combinations

import numpy as np

from motifsmith.core.alphabet import DNA
from motifsmith.core.execution import InlineExecutor
from motifsmith.core.sequences import Sequences
from motifsmith.discovery.preparation import Evidence, prepare
from motifsmith.discovery.settings import Settings


def reverse_complement(word):
    return word[::-1].translate(str.maketrans("ACGT", "TGCA"))


def random_text(rng, length, letters="ACGT"):
    return "".join(rng.choice(list(letters), length))


def word_counts(text, length):
    return Counter(text[start : start + length] for start in range(len(text) - length + 1))


def window_scores(codes, log_odds, both_strands):
    """{(start, reverse): score} for every window of known letters."""
    width, size = log_odds.shape
    scores = {}
    for start in range(len(codes) - width + 1):
        word = codes[start : start + width]
        if (word < size).all():
            scores[start, False] = log_odds[np.arange(width), word].sum()
            if both_strands:
                scores[start, True] = log_odds[np.arange(width), 3 - word[::-1]].sum()
    return scores


def placements(starts, width, count):
    """Every way to choose `count` of these windows so that none overlap, as tuples of indices."""
    return [
        chosen
        for chosen in combinations(range(len(starts)), count)
        if all(abs(starts[a] - starts[b]) >= width for a, b in combinations(chosen, 2))
    ]


def site_f1(called, true):
    """Sites match when they are in one sequence and share half of the shorter."""
    shared = np.minimum(called.end[:, None], true.end) - np.maximum(called.start[:, None], true.start)
    match = (called.sequence[:, None] == true.sequence) & (
        2 * shared >= np.minimum(called.length[:, None], true.length)
    )
    return (match.any(axis=0).sum() + match.any(axis=1).sum()) / (len(called) + len(true))


def holds_word(motif, word):
    """Whether the most likely letters of a motif contain the word, on either strand."""
    best = motif.alphabet.decode(motif.probabilities.argmax(axis=1))
    return word in best or (motif.alphabet == DNA and reverse_complement(word) in best)


def make_problem(sequences, *, both_strands=True, control=None, background=None, **settings):
    if not isinstance(sequences, Sequences):
        sequences = Sequences.from_strings(sequences, DNA)
    return prepare(Evidence(sequences, both_strands, control, background), Settings(**settings), InlineExecutor())[0]
