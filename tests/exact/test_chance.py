"""Expected numbers of answers, against counts on random sequences."""

import numpy as np
import pytest

import motifsmith
from motifsmith.core.alphabet import DNA
from motifsmith.core.execution import InlineExecutor
from motifsmith.exact.planning import plan
from motifsmith.exact.query import Query
from motifsmith.exact.solve import solve


@pytest.mark.parametrize(
    ("query", "gc", "controls"),
    [
        (Query(9, 2, 6), 0.5, 0),
        (Query(9, 2, 7), 0.3, 0),
        (Query(9, 2, 8, both_strands=True), 0.5, 0),
        (Query(9, 2, 6), 0.5, 5),
        (Query(9, 2, 8, every_site=True), 0.5, 0),
        (Query(8, 1, 3, edits=True), 0.5, 0),
        (Query(9, 2, 8, edits=True), 0.5, 0),
    ],
    ids=repr,
)
def test_the_expected_number_of_answers_is_near_the_mean_count(query, gc, controls):
    counts, expected = [], []
    for seed in range(4):
        made = motifsmith.simulate(count=10, length=150, gc=gc, controls=controls, seed=seed)
        chosen = plan(made.sequences, query, made.control)
        counts.append(len(solve(chosen, InlineExecutor())))
        expected.append(chosen.answers)
    assert 0.5 < np.mean(counts) / np.mean(expected) < (3 if query.edits else 2)


def test_the_challenge_instance_has_the_published_number_of_chance_answers():
    # Buhler and Tompa's formula gives 1.6 for (9,2) on 20 sequences of 600 letters.
    chosen = plan(motifsmith.Sequences.from_strings(["ACGT" * 150] * 20, DNA), Query(9, 2, 20))
    assert chosen.answers == pytest.approx(1.6, abs=0.05)
