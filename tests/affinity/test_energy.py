import itertools
import json
from dataclasses import replace

import numpy as np
import pytest

from motifsmith.core.alphabet import DNA
from motifsmith.core.sequences import Sequences
from motifsmith.core.text import MARGIN, Text
from motifsmith.models import model_class
from motifsmith.models.energy import Energy

TEXTS = ["ACGTTGCANNGTACCATGA", "", "GA", "TTGACGTCAATGCCGTAGGCTAAC", "ACGTA", "CCGTA"]


def random_model(width):
    rng = np.random.default_rng(width)
    return Energy(DNA, rng.normal(size=(width, 4)), -1.0, rng.uniform(0.5, 2, 5))


def plain_signal(model, text, both_strands):
    width, total = len(model.energies), 0.0
    overhang = min(width // 2 + 2, width - 1)
    padded = "N" * overhang + text + "N" * overhang
    for start in range(len(padded) - width + 1 if text else 0):
        window = padded[start : start + width]
        zone = np.clip(int((start - overhang + width / 2) * 5 / len(text)), 0, 4)
        for word in [window, window[::-1].translate(str.maketrans("ACGT", "TGCA"))][: 1 + both_strands]:
            energy = sum(model.energies[j, "ACGT".index(letter)] for j, letter in enumerate(word) if letter != "N")
            total += model.gains[zone] / (1 + np.exp(energy - model.potential))
    return total


@pytest.mark.parametrize("both_strands", [False, True])
@pytest.mark.parametrize("width", [4, 7, 8, 13])
def test_signal_equals_a_plain_sum_over_windows(width, both_strands):
    model = random_model(width)
    signals = model.signal(Sequences.from_strings(TEXTS, DNA), both_strands)
    assert signals == pytest.approx([plain_signal(model, text, both_strands) for text in TEXTS])


@pytest.mark.parametrize("both_strands", [False, True])
def test_slopes_equal_finite_differences(both_strands):
    model, sequences = random_model(6), Sequences.from_strings(TEXTS, DNA)
    slopes = np.zeros((len(TEXTS), 2 + len(model.parameters)), np.float32)
    base = model.signal(sequences, both_strands, slopes, 2)
    for index, step in enumerate(1e-6 * np.eye(len(model.parameters))):
        values = model.parameters + step
        moved = replace(model, energies=values[:24].reshape(6, 4), potential=values[24], gains=np.exp(values[25:]))
        difference = (moved.signal(sequences, both_strands) - base) / 1e-6
        assert (np.abs(slopes[:, 2 + index] - difference) <= 0.02 * base + 1e-6).all()  # weak windows are left out


def test_hits_are_scored_by_boltzmann_odds():
    model, sequences = random_model(4), Sequences.from_strings(["ACGTTGCATT"], DNA)
    hits = model.find_hits(Text.from_codes(sequences.codes, DNA), np.full(4, 0.25), -np.inf, False)

    def affinity(word):
        return np.exp(-model.energies[range(4), word].sum())

    mean = np.mean([affinity(word) for word in itertools.product(range(4), repeat=4)])
    assert (hits.position - MARGIN).tolist() == list(range(7))
    assert hits.score == pytest.approx([np.log(affinity(sequences.codes[p : p + 4]) / mean) for p in range(7)], 1e-4)


def test_scores_survive_json():
    model, sequences = random_model(9), Sequences.from_strings(TEXTS, DNA)
    restored = model_class("energy").from_dict(json.loads(json.dumps(model.to_dict())), DNA)
    assert (restored.signal(sequences, True) == model.signal(sequences, True)).all()
    assert (restored.probabilities == model.probabilities).all()
