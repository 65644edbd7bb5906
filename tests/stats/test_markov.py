from collections import Counter
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import word_counts
from scipy.stats import chisquare, hypergeom

from motifsmith.core.alphabet import DNA
from motifsmith.core.background import Background
from motifsmith.core.sequences import Sequences
from motifsmith.stats.enrichment import log_tail_bound
from motifsmith.stats.markov import count_words, draw_codes, fit_background, shuffle

texts = st.lists(st.text("ACGTACGTN", max_size=80), min_size=1, max_size=4)


@given(texts, st.integers(1, 4))
def test_word_counts_equal_a_counter(texts, length):
    expected = word_counts("N".join(texts), length)
    counts = count_words(Sequences.from_strings(texts, DNA).codes, 4, length)
    assert counts.tolist() == [expected["".join(word)] for word in product("ACGT", repeat=length)]


@given(texts, st.integers(0, 3))
def test_a_shuffle_keeps_words_and_unknowns(texts, order):
    shuffled = shuffle(Sequences.from_strings(texts, DNA), order=order, rng=np.random.default_rng(0))
    for index, text in enumerate(texts):
        for before, after in zip(text.split("N"), shuffled[index].split("N"), strict=True):
            assert len(before) == len(after)
            assert word_counts(before, order + 1) == word_counts(after, order + 1)


def test_a_shuffle_is_uniform_over_all_that_keep_the_counts():
    text = "ACAGCAAC"
    allowed = {w for w in map("".join, permutations(text)) if word_counts(w, 2) == word_counts(text, 2)}
    shuffled = shuffle(Sequences.from_strings([text] * 6000, DNA), order=1, rng=np.random.default_rng(0))
    seen = Counter(shuffled[index] for index in range(len(shuffled)))
    assert set(seen) == allowed
    assert chisquare(list(seen.values())).pvalue > 0.001


def test_a_fit_recovers_the_chain_that_drew_the_letters():
    rng = np.random.default_rng(0)
    table, offsets = rng.dirichlet(np.full(4, 5), 16), np.array([0, 400_001])
    truth = Background(DNA, (table[:1], table[:4], table))
    fitted = fit_background(
        Sequences(DNA, draw_codes(truth, offsets, rng), offsets, ["a"]), order=3, both_strands=False
    )
    np.testing.assert_allclose(fitted.transitions[2], table, atol=0.02)
    np.testing.assert_allclose(fitted.transitions[3], np.tile(table, (4, 1)), atol=0.02)
    assert fitted.word_probabilities(5).sum() == pytest.approx(1)


@given(st.integers(0, 200), st.integers(0, 300))
def test_the_tail_bound_is_never_below_fishers_p_and_is_close_when_small(hits, control_hits):
    exact = hypergeom.logsf(hits - 1, 500, hits + control_hits, 200)
    bound = log_tail_bound(np.array([float(hits)]), np.array([float(control_hits)]), 200, 300)[0]
    assert exact - 1e-5 <= bound <= (exact + 0.15 if exact < -6 else 0)
