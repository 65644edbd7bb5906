import numpy as np
import pytest

from motifsmith import Matrix, Motif, Result, Sites
from motifsmith.core.alphabet import DNA
from motifsmith.core.background import Background
from motifsmith.core.motif import Match, Summary
from motifsmith.core.result import Source
from motifsmith.core.sequences import Catalogue


def build_result(*, label="x", sites=30, sequences=20, significant=(True, False), alphabet=DNA):
    """Two motifs. The first matches a known one on the other strand, which overhangs it by 2 and 1 columns."""
    rng = np.random.default_rng(0)
    known = Matrix.from_word("GTGTAATCGG", alphabet).probabilities
    match = Match(f"{label}-id", f"{label}-name", 0.97, -9.0, -6.0, 2, True, known, f"{label}-family")
    motifs = []
    for word, is_significant in zip(("GATTACA", "CCAAT"), significant, strict=False):
        placed = rng.integers(sequences, size=sites), rng.integers(90, size=sites), np.full(sites, len(word))
        found = Sites(*placed, rng.random(sites) < 0.5, rng.uniform(5, 15, sites).round(3)).sorted()
        summary = Summary(is_significant, "plain", False, 0.5, 12.0, 14.0, 2.0, 99.0, 0.0, "none", 0.5, [0.5, 0.5])
        matches = (match, match) if alphabet.nucleic and not motifs else ()
        model, evalue = Matrix.from_word(word, alphabet), -400.0 if is_significant else 1.0
        motifs.append(Motif(f"{label}-{word}", model, label, sites, evalue, found, summary, matches))
    catalogue = Catalogue([f"{label}{index}" for index in range(sequences)], np.full(sequences, 100))
    sources = [Source("sequences", f"{label}.fa", "0" * 64)]
    background = Background.uniform(alphabet)
    return Result(motifs, catalogue, background, alphabet == DNA, {"known": label}, sources, [f"3 of {label} skipped"])


@pytest.fixture
def made_result():
    return build_result
