import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import window_scores

import motifsmith
from motifsmith.core.alphabet import DNA, PROTEIN
from motifsmith.core.text import MARGIN, Text
from motifsmith.models.matrix import find_matrix_hits


@given(st.integers(0, 2**32), st.sampled_from([DNA, PROTEIN]), st.sampled_from([0, 3, 70, 300, 2500]))
def test_hits_equal_the_plain_scan(seed, alphabet, length):
    rng = np.random.default_rng(seed)
    codes = np.where(rng.random(length) < 0.02, alphabet.size, rng.integers(alphabet.size, size=length))
    widths = rng.integers(1, rng.choice([6, 51]), size=3)
    log_odds = rng.normal(0, rng.choice([0.01, 1, 5]), (3, widths.max(), alphabet.size)).astype(np.float32)
    log_odds[rng.random(log_odds.shape) < rng.choice([0, 0.02])] = -np.inf
    strands = rng.integers(1, 2 + alphabet.nucleic, size=3)
    scores = [window_scores(codes, log_odds[m, : widths[m]].astype(float), strands[m] == 2) for m in range(3)]
    possible = [{key: np.float32(score) for key, score in own.items() if score > -np.inf} for own in scores]
    # A threshold that some window meets exactly is the hardest for the filter.
    thresholds = np.array([rng.choice([*own.values(), -np.inf]) for own in possible])

    hits = find_matrix_hits(Text.from_codes(codes, alphabet), log_odds, widths, strands, thresholds)

    for motif, own in enumerate(possible):
        part = slice(*hits.offsets[motif : motif + 2])
        expected = sorted(key for key, score in own.items() if score >= thresholds[motif])
        assert list(zip(hits.position[part] - MARGIN, hits.reverse[part], strict=True)) == expected
        np.testing.assert_allclose(hits.score[part], [own[key] for key in expected], atol=1e-4)


def test_no_hit_is_lost_when_every_window_is_one():
    hits = find_matrix_hits(Text.from_codes(np.zeros(50_000), DNA), np.zeros((2, 4, 4)), np.array([4, 3]), 2, -1.0)
    assert np.diff(hits.offsets).tolist() == [2 * 49_997, 2 * 49_998]


EVERY_WIDTH = """
import runpy, sys, motifsmith
sys.path.insert(0, sys.argv[1])
import conftest
runpy.run_path(sys.argv[2])["test_hits_equal_the_plain_scan"]()
motifsmith.discover(motifsmith.simulate("TGACGYCATT", count=60, length=100).sequences, output=sys.argv[3], motifs=2)
"""


@pytest.mark.parametrize("lanes", ["16", "32", "64", "portable"])
def test_every_lane_width_gives_the_same_answers(lanes, tmp_path):
    arguments = [Path(__file__).parents[1], __file__, tmp_path / "lanes"]
    subprocess.run(
        [sys.executable, "-c", EVERY_WIDTH, *arguments],
        env=os.environ | {"MOTIFSMITH_LANES": lanes},
        check=True,
    )
    sequences = motifsmith.simulate("TGACGYCATT", count=60, length=100).sequences
    motifsmith.discover(sequences, output=tmp_path / "default", motifs=2)
    for name in ("motifs.meme", "sites.bed"):
        assert (tmp_path / "lanes" / name).read_bytes() == (tmp_path / "default" / name).read_bytes()
