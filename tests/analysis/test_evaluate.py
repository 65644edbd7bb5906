import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motifsmith import Matrix, Sequences, Sites
from motifsmith.analysis import evaluate
from motifsmith.analysis.evaluate import Confusion, discrimination, sequence_scores, site_accuracy
from motifsmith.core.alphabet import DNA, PROTEIN

LENGTHS = np.array([40, 40, 40])
spans = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 28), st.integers(1, 12)), max_size=12)


def as_sites(triples):
    sequence, start, length = np.array(triples, int).reshape(-1, 3).T
    return Sites(sequence, start, length, np.zeros(len(start), bool), np.zeros(len(start)))


def letters_of(*triples):
    return {(sequence, start + step) for sequence, start, length in triples for step in range(length)}


@given(spans, spans)
def test_counts_equal_those_of_sets_of_letters(predicted, known):
    accuracy = site_accuracy(as_sites(predicted), as_sites(known), LENGTHS)
    calls, truth = letters_of(*predicted), letters_of(*known)
    assert accuracy.letters == Confusion(
        len(calls & truth), len(calls - truth), len(truth - calls), 120 - len(calls | truth)
    )
    hits = [(p, k) for p in predicted for k in known if 4 * len(letters_of(p) & letters_of(k)) >= k[2]]
    right, found = {p for p, _ in hits}, {k for _, k in hits}
    assert accuracy.sites == Confusion(len(found), len(set(predicted) - right), len(set(known) - found))


def test_measures_of_a_worked_example():
    counts = Confusion(tp=6, fp=2, fn=4, tn=88)
    assert (counts.sensitivity, counts.precision, counts.performance_coefficient) == (0.6, 0.75, 0.5)
    assert (counts.specificity, counts.f1, counts.average_performance) == pytest.approx((88 / 90, 2 / 3, 0.675))
    truth, calls = np.repeat([[1, 0, 1, 0], [1, 1, 0, 0]], [6, 2, 4, 88], axis=1)
    assert counts.correlation == pytest.approx(np.corrcoef(truth, calls)[0, 1])
    assert math.isnan(Confusion(0, 0, 3).precision)


scores = st.lists(st.sampled_from([-math.inf, -1.0, 0.0, 0.5, 2.0, 7.0]), min_size=1, max_size=15)


@given(scores, scores)
def test_areas_equal_their_definitions(positives, negatives):
    areas = discrimination(np.array(positives), np.array(negatives))
    assert areas.auroc == pytest.approx(np.mean([(p > n) + (p == n) / 2 for p in positives for n in negatives]))
    precisions = [sum(p >= cut for p in positives) / sum(s >= cut for s in positives + negatives) for cut in positives]
    assert areas.average_precision == pytest.approx(np.mean(precisions))


@pytest.mark.parametrize(("alphabet", "both_strands"), [(DNA, True), (DNA, False), (PROTEIN, False)])
@pytest.mark.parametrize("summed", [False, True])
@pytest.mark.parametrize("chunk", [7, 2**18])
def test_sequence_scores_equal_brute_force(monkeypatch, alphabet, both_strands, summed, chunk):
    monkeypatch.setattr(evaluate, "CHUNK", chunk)
    rng, size = np.random.default_rng(0), alphabet.size
    matrix = Matrix(alphabet, rng.dirichlet(np.full(size, 0.5), 5))
    texts = ["".join(rng.choice([*alphabet.letters * 3, "-"], length)) for length in rng.integers(0, 40, 60)]
    tables = [matrix.probabilities, matrix.probabilities[::-1, ::-1]][: 1 + both_strands]
    expected = []
    for text in texts:
        words = [text[start : start + 5] for start in range(len(text) - 4) if "-" not in text[start : start + 5]]
        odds = [np.prod(size * table[range(5), alphabet.encode(word)]) for word in words for table in tables]
        expected.append(math.log((sum if summed else max)(odds)) if odds else -math.inf)
    sequences = Sequences.from_strings(texts, alphabet)
    found = sequence_scores(matrix, sequences, np.full(size, 1 / size), both_strands, summed=summed)
    assert found == pytest.approx(expected, abs=1e-4)
