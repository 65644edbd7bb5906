import itertools
import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import random_text, window_scores

import motifsmith
from motifsmith import Matrix, Motif, Sequences
from motifsmith.analysis import scan as scanning
from motifsmith.api.scan import prepare_scan, stream_scan
from motifsmith.core.alphabet import DNA, PROTEIN, RNA
from motifsmith.core.background import Background
from motifsmith.models.two_blocks import TwoBlocks


def random_motif(rng, width, alphabet=DNA, id="m"):
    return Motif(id, Matrix(alphabet, rng.dirichlet(np.full(alphabet.size, 0.4), width)), site_count=12)


def hundredths(motif, frequencies):
    return np.rint(100 * np.log2((12 * motif.probabilities + 0.1 * frequencies) / 12.1 / frequencies))


def every_word(steps):
    words = np.array(list(itertools.product(range(steps.shape[1]), repeat=len(steps))))
    return words, steps[np.arange(len(steps)), words].sum(axis=1)


def brute_force(motifs, sequences, frequencies, both_strands):
    """(sequence, start, motif, reverse, score, scaled score, p-value) of every window, in order."""
    rows = []
    for index, motif in enumerate(motifs):
        steps = hundredths(motif, frequencies)
        words, scores = every_word(steps)
        chances = frequencies[words].prod(axis=1)
        for sequence in range(len(sequences)):
            windows = window_scores(sequences.alphabet.encode(sequences[sequence]), steps, both_strands)
            for (start, reverse), score in windows.items():
                scaled = (score - scores.min()) / np.ptp(scores)
                rows.append((sequence, start, index, reverse, score / 100, scaled, chances[scores >= score].sum()))
    return sorted(rows)


def rows_of(found):
    sites = found.sites
    columns = sites.sequence, sites.start, found.motif, sites.reverse, sites.score, found.scaled, found.pvalue
    return np.array(columns, float).T


def random_case(seed, alphabet):
    rng = np.random.default_rng(seed)
    widths = rng.integers(2, 6 if alphabet.nucleic else 4, size=rng.integers(1, 4))
    motifs = [random_motif(rng, width, alphabet, f"m{index}") for index, width in enumerate(widths)]
    letters = alphabet.letters * 8 + alphabet.wildcard
    sequences = Sequences.from_strings(
        [random_text(rng, n, letters) for n in (*rng.integers(40, size=3), 90)], alphabet
    )
    background = Background.from_frequencies(alphabet, rng.uniform(1, 2, alphabet.size))
    windows = brute_force(motifs, sequences, background.strand_frequencies(alphabet == DNA), alphabet == DNA)
    return motifs, sequences, background, windows


def small_chunks(letters):
    return patch.multiple(scanning, LONGEST_CHUNK=letters, SHORTEST_CHUNK=letters)


CASES = st.integers(0, 2**32), st.sampled_from([DNA, DNA, RNA, PROTEIN]), st.sampled_from([3, 37, 1000])


@given(*CASES, st.sampled_from([(0.2, None), (1, None), (None, 0.8), (0.3, 0.6)]))
def test_sites_and_pvalues_equal_brute_force(seed, alphabet, chunk, thresholds):
    motifs, sequences, background, windows = random_case(seed, alphabet)
    pvalue, min_scaled = thresholds
    with small_chunks(chunk):
        found = motifsmith.scan(motifs, sequences, background=background, pvalue=pvalue, min_scaled=min_scaled)
    expected = [row for row in windows if row[6] <= (pvalue or 1) + 1e-9 and row[5] >= (min_scaled or 0) - 1e-9]
    np.testing.assert_allclose(rows_of(found), np.reshape(expected, (-1, 7)), rtol=1e-5)


@given(*CASES, st.sampled_from([None, 0.2]))
def test_the_best_site_is_the_first_of_the_highest(seed, alphabet, chunk, pvalue):
    motifs, sequences, background, windows = random_case(seed, alphabet)
    best = {}
    for row in sorted(windows, key=lambda row: -row[4]):
        if row[6] <= (pvalue or 2):
            best.setdefault((row[0], row[2]), row)
    with small_chunks(chunk):
        found = motifsmith.scan(motifs, sequences, background=background, best=True, pvalue=pvalue, threads=1)
    np.testing.assert_allclose(rows_of(found), np.reshape(sorted(best.values()), (-1, 7)), rtol=1e-5)


def test_qvalues_are_benjamini_and_hochbergs():
    motifs, sequences, background, windows = random_case(3, DNA)
    found = motifsmith.scan(motifs, sequences, background=background, pvalue=1, qvalues=True)
    for index in range(len(motifs)):
        pvalues = np.array([row[6] for row in windows if row[2] == index])
        rates = pvalues * len(pvalues) / (pvalues[:, None] >= pvalues).sum(axis=1)
        expected = [min(rates[pvalues >= pvalue].min(), 1) for pvalue in pvalues]
        np.testing.assert_allclose(found.qvalue[found.motif == index], expected, rtol=1e-5)


def test_pvalues_under_a_markov_background():
    rng = np.random.default_rng(0)
    transitions = rng.dirichlet(np.ones(4), 4)
    stationary = np.linalg.matrix_power(transitions, 200)[0]
    background, motif = Background(DNA, (stationary[None], transitions)), random_motif(rng, 5)
    found = motifsmith.scan(motif, [random_text(rng, 200)], background=background, order=1, strand="given", pvalue=1)
    words, scores = every_word(hundredths(motif, stationary))
    chances = stationary[words[:, 0]] * transitions[words[:, :-1], words[:, 1:]].prod(axis=1)
    expected = [chances[scores >= round(100 * score)].sum() for score in found.sites.score]
    assert len(expected) == 196
    np.testing.assert_allclose(found.pvalue, expected, rtol=1e-5)


def test_impossible_letters_make_no_site():
    found = motifsmith.scan("ACGR", ["ACGTACGAACGG"], pseudocount=0, pvalue=1, background="uniform", strand="given")
    assert found.sites.start.tolist() == [4, 8]
    assert found.pvalue == pytest.approx(2 / 256)


@dataclass(frozen=True)
class Opaque:
    """A model that the scan cannot tell is a matrix."""

    matrix: Matrix

    def __getattr__(self, name):
        return getattr(self.matrix, name)


def test_estimated_pvalues_follow_the_exact_ones_far_into_the_tail():
    rng = np.random.default_rng(1)
    motif = random_motif(rng, 14)
    sequences = motifsmith.simulate(motif, count=300, length=100, strand="both").sequences
    found = motifsmith.scan([Motif("opaque", Opaque(motif.model)), motif], sequences, pseudocount=0, pvalue=1e-3)
    assert "opaque are estimates" in found.notes[0]
    keys = 1000 * found.sites.sequence + 2 * found.sites.start + found.sites.reverse
    estimated, exact = found.motif == 0, found.motif == 1
    shared, own, theirs = np.intersect1d(keys[estimated], keys[exact], return_indices=True)
    assert len(shared) > 0.95 * max(estimated.sum(), exact.sum())
    errors = np.abs(np.log(found.pvalue[estimated][own] / found.pvalue[exact][theirs]))
    assert found.pvalue.min() < 1e-7
    assert np.quantile(errors, 0.95) < math.log(1.5)


def test_a_model_with_a_spacer_is_calibrated_and_unaffected_by_chunks():
    rng = np.random.default_rng(2)
    blocks = (random_motif(rng, 5).probabilities for _ in range(2))
    motif = Motif("spaced", TwoBlocks(DNA, *blocks, np.array([0, 0.5, 0.2, 0.3]), np.full(4, 0.25)))
    sequences = motifsmith.simulate(count=2, length=500_000).sequences
    found = motifsmith.scan(motif, sequences, pvalue=2e-3, strand="given")
    for level in (2e-3, 2e-4):
        sites = found.sites[found.pvalue <= level]
        assert len(set(zip(sites.sequence, sites.start, strict=True))) == pytest.approx(1e6 * level, rel=0.25)
    with small_chunks(1501):
        assert np.array_equal(rows_of(motifsmith.scan(motif, sequences, pvalue=2e-3, strand="given")), rows_of(found))


class PicklingExecutor(ThreadPoolExecutor):
    submitted = 0

    def submit(self, *task):
        self.submitted += 1
        return super().submit(*pickle.loads(pickle.dumps(task)))


def test_tasks_can_be_pickled_and_run_only_a_little_ahead():
    sequences = motifsmith.simulate("GATTACAG", count=100, length=500).sequences
    prepared, parts = prepare_scan("GATTACAG", sequences, {"pvalue": 1})
    with small_chunks(1000), PicklingExecutor(3) as executor:
        batches = scanning.stream_sites(prepared, parts, executor, ahead=3)
        first = next(batches)
        assert executor.submitted < 10
        starts = np.concatenate([batch.sites.start for batch in (first, *batches)])
    assert starts.tolist() == np.tile(np.arange(493).repeat(2), 100).tolist()


def test_a_stream_holds_the_sites_of_a_scan():
    sequences = motifsmith.simulate("GATTACAG", count=50, length=500).sequences
    with small_chunks(5000):
        parts = list(stream_scan("GATTACAG", sequences, pvalue=0.9))
    assert len(parts) > 1
    whole = motifsmith.scan("GATTACAG", sequences, pvalue=0.9)
    np.testing.assert_array_equal(np.concatenate(list(map(rows_of, parts))), rows_of(whole))
    assert whole.to_pandas().sequence.iloc[-1] == "seq50"
