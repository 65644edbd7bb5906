"""Each model's hits against brute force, and its stored form."""

import json
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from motifsmith.core.alphabet import DNA, PROTEIN
from motifsmith.core.text import MARGIN, Text
from motifsmith.models import model_class
from motifsmith.models.gapped import Gapped
from motifsmith.models.markov import Markov
from motifsmith.models.two_blocks import TwoBlocks

MATCH, INSERT, DELETE = range(3)


def columns(rng, count, alphabet):
    return rng.dirichlet(np.full(alphabet.size, 0.6), count)


def two_blocks(rng, alphabet):
    left, right, filler = np.split(columns(rng, 8, alphabet), [3, 7])
    return TwoBlocks(alphabet, left, right, np.array([0, 0.5, 0, 0.2, 0.3]), filler[0])


def markov(rng, alphabet):
    orders = [0, 1, 0, 2, 1, 5, 3] if alphabet.nucleic else [0, 1, 0, 1]
    tables = tuple(columns(rng, alphabet.size**order, alphabet) for order in orders)
    dependence = rng.random((len(orders), max(orders)))
    return Markov(alphabet, tables, columns(rng, len(orders), alphabet), dependence, (0.7, 0.8))


def gapped(rng, alphabet):
    moves = rng.random((3, 3, 3))
    moves[:, INSERT, DELETE] = moves[:, DELETE, INSERT] = moves[-1, :, DELETE] = 0
    return Gapped(alphabet, columns(rng, 4, alphabet), moves / moves.sum(axis=2, keepdims=True))


@cache
def paths(width, length, column=0, state=MATCH):
    """Every list of (column, state) that goes on from here to the last column and uses `length` letters."""
    length -= state != DELETE
    if column == width - 1:
        return [[(column, state)]] * (state == MATCH and length == 0)
    onward = [(column + 1, MATCH), (column, INSERT), (column + 1, DELETE)] if length > 0 else []
    return [[(column, state), *rest] for step in onward for rest in paths(width, length, *step)]


def alignments(model, word, frequencies):
    """(odds, text, path) of every alignment of a word."""
    for path in paths(len(model.probabilities), len(word)):
        odds, text, letters = 1.0, "", iter(word)
        for (column, state), (_, following) in zip(path, [*path[1:], (None, None)], strict=True):
            letter = None if state == DELETE else next(letters)
            odds *= model.probabilities[column, letter] / frequencies[letter] if state == MATCH else 1
            odds *= 1 if following is None else model.moves[column, state, following]
            text += "-" if state == DELETE else [str.upper, str.lower][state](model.alphabet.letters[letter])
        yield odds, text, path


def site_odds(model, word, frequencies):
    if model.kind == "gapped":
        return sum(odds for odds, _, _ in alignments(model, word, frequencies))
    if model.kind == "two_blocks":
        if (spacer := len(word) - model.columns) < 0:
            return 0.0
        letters = np.r_[word[: len(model.left)], word[-len(model.right) :]]
        matrix = np.vstack([model.left, model.right])
        return model.spacers[spacer] * np.prod(matrix[np.arange(len(matrix)), letters] / frequencies[letters])
    odds = float(len(word) == len(model.tables))
    for column, (table, letter) in enumerate(zip(model.tables, word, strict=False)):
        context = sum(int(code) * model.alphabet.size**back for back, code in enumerate(word[:column][::-1]))
        odds *= table[context % len(table), letter] / frequencies[letter]
    return odds


def brute_force(model, codes, frequencies, threshold, both_strands):
    scores = {}
    for reverse in (False, True)[: 1 + both_strands]:
        strand = np.where(codes < 4, 3 - codes, codes)[::-1] if reverse else codes
        for start in range(len(codes)):
            words = [strand[start:stop] for stop in range(start + 1, min(start + model.longest_site, len(codes)) + 1)]
            sites = [
                (site_odds(model, word, frequencies), len(word)) for word in words if word.max() < len(frequencies)
            ]
            for odds, length in sorted(sites)[-1:] if model.kind == "gapped" else sites:
                if odds > 0 and np.log(odds) >= threshold:
                    scores[len(codes) - start - length if reverse else start, length, reverse] = np.log(odds)
    return scores


def found(model, codes, frequencies, threshold, both_strands):
    hits = model.find_hits(Text.from_codes(codes, model.alphabet), frequencies, threshold, both_strands)
    assert (np.diff(hits.position) >= 0).all()
    keys = zip((hits.position - MARGIN).tolist(), hits.length.tolist(), hits.reverse.tolist(), strict=True)
    return dict(zip(keys, hits.score.tolist(), strict=True))


def setting(make, alphabet):
    rng = np.random.default_rng(1)
    frequencies = np.array([0.3, 0.2, 0.2, 0.3]) if alphabet.nucleic else rng.dirichlet(np.full(20, 20))
    codes = rng.integers(alphabet.size, size=80 if make is gapped else 400).astype(np.uint8)
    codes[:: 9 if make is gapped else 37] = alphabet.size
    return make(rng, alphabet), codes, frequencies


@pytest.mark.parametrize("threshold", [-np.inf, -1.5])
@pytest.mark.parametrize("alphabet", [DNA, PROTEIN], ids=["dna", "protein"])
@pytest.mark.parametrize("make", [two_blocks, markov, gapped])
def test_hits_equal_enumeration(make, alphabet, threshold):
    arguments = (*setting(make, alphabet), threshold, alphabet.nucleic)
    expected = brute_force(*arguments)
    assert len(expected) > 5
    assert found(*arguments) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("make", [two_blocks, markov, gapped])
def test_a_stored_model_gives_the_same_scores(make):
    model, *rest = setting(make, DNA)
    loaded = model_class(model.kind).from_dict(json.loads(json.dumps(model.to_dict())), DNA)
    assert found(loaded, *rest, -3.0, True) == found(model, *rest, -3.0, True)
    assert loaded.to_dict() == model.to_dict()


@pytest.mark.parametrize(
    ("make", "damage"),
    [(two_blocks, {"spacers": []}), (markov, {"dependence": [[0.0]] * 7}), (gapped, {"moves": [[[1, 0, 0]] * 3]})],
)
def test_a_damaged_model_is_refused(make, damage):
    model = make(np.random.default_rng(0), DNA)
    with pytest.raises(ValueError):
        model.from_dict(model.to_dict() | damage, DNA)


@pytest.mark.parametrize("length", [2, 3, 4, 5, 7])
def test_viterbi_and_expected_moves_equal_enumeration(length):
    rng = np.random.default_rng(length)
    model, frequencies, word = gapped(rng, DNA), np.full(4, 0.25), rng.integers(4, size=length).astype(np.uint8)
    every = list(alignments(model, word, frequencies))
    assert model.align(word[None], np.array([length]), frequencies) == [max(every)[1]]
    moved = np.zeros_like(model.moves)
    for odds, _, path in every:
        for (column, state), (_, following) in pairwise(path):
            moved[column, state, following] += odds / site_odds(model, word, frequencies)
    traces = model.trace(word[None], np.array([length]), np.ones(1), frequencies)
    np.testing.assert_allclose(traces.moved, moved, atol=1e-8)
    np.testing.assert_allclose(traces.emitted.sum(axis=(0, 1)), np.bincount(word, minlength=4), atol=1e-7)


def test_padding_lines_up_the_columns():
    model = Gapped(DNA, np.full((3, 4), 0.25), np.zeros((2, 3, 3)), ("AttCG", "A-G", "ACaG"))
    assert model.padded_alignments(3) == ["AttC.G", "A..-.G", "A..CaG"]
