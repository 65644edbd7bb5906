import csv
import io
import itertools
import math

import numpy as np
import pytest

import motifsmith
from motifsmith import Matrix, Motif
from motifsmith.analysis.cluster import similarity_matrix
from motifsmith.analysis.compare import name_motifs
from motifsmith.core.alphabet import DNA, PROTEIN

DISTANCES = {
    "euclidean": lambda p, q: np.linalg.norm(p - q),
    "correlation": lambda p, q: 1 - np.corrcoef(p, q)[0, 1],
    "kullback-leibler": lambda p, q: ((p - q) * np.log10(p / q)).sum() / 2,
}


def random_motifs(rng, widths, alphabet=DNA):
    columns = [rng.dirichlet(np.full(alphabet.size, 1.2 / alphabet.size), width) for width in widths]
    return [Motif(f"m{index}", Matrix(alphabet, matrix)) for index, matrix in enumerate(columns)]


def pairings(width, length):
    return {
        offset: [(i, i + offset) for i in range(width) if 0 <= i + offset < length]
        for offset in range(1 - width, length)
    }


def reference_pvalues(query, targets, distance, strands):
    """Tomtom's method, one pair of columns at a time."""
    query, *targets = ((motif.probabilities * 20 + 0.1 / motif.alphabet.size) / 20.1 for motif in (query, *targets))
    views = [[target, target[::-1, ::-1]][:strands] for target in targets]
    columns = np.concatenate([view for own in views for view in own])
    scores = -np.array([[distance(p, q) for q in columns] for p in query])
    scores -= np.sort(scores)[:, [(len(columns) - 1) // 2]]
    points = np.rint(scores * math.floor(100 / (scores.max() - math.floor(scores.min())))).astype(int)
    chances = [np.bincount(row - points.min()) / len(row) for row in points]
    pvalues, start = [], 0
    for target in targets:
        ways = pairings(len(query), len(target)).values()
        starts = start + len(target) * np.arange(strands)
        best = max(sum(points[i, first + j] for i, j in pairs) for pairs in ways for first in starts)
        miss = 0.0
        for pairs in ways:
            total = np.ones(1)
            for i, _ in pairs:
                total = np.convolve(total, chances[i])
            miss += strands * math.log1p(-min(total[best - len(pairs) * points.min() :].sum(), 1 - 1e-12))
        pvalues.append(-math.expm1(miss))
        start += strands * len(target)
    return np.array(pvalues)


@pytest.mark.parametrize("distance", DISTANCES)
@pytest.mark.parametrize(("alphabet", "width"), [(DNA, 1), (DNA, 6), (DNA, 14), (PROTEIN, 5)])
def test_pvalues_equal_a_plain_reference(distance, alphabet, width):
    query, *targets = random_motifs(np.random.default_rng(width), [width, *range(1, 12), 6, 6, 9], alphabet)
    targets.append(Motif("part", Matrix(alphabet, query.probabilities[-10:])))
    found = motifsmith.compare(query, targets, distance=distance, evalue=math.inf)
    expected = reference_pvalues(query, targets, DISTANCES[distance], 1 + alphabet.nucleic)
    errors = np.abs(found.log10_pvalue - np.log10(expected[found.target]))
    assert len(found) == len(targets)
    assert np.median(errors) < 0.03 and errors.max() < 0.35  # a sum may round the other way by a point


def test_a_sample_of_a_large_library_gives_nearly_the_same_pvalues(monkeypatch):
    jaspar = motifsmith.read_motifs("jaspar")
    rng = np.random.default_rng(4)
    queries = [rng.multinomial(30, motif.probabilities) for motif in jaspar[::100]]
    sampled = motifsmith.compare(queries, jaspar, top=1)
    monkeypatch.setattr("motifsmith.analysis.alignment.SAMPLE", 10**9)
    whole = motifsmith.compare(queries, jaspar, top=1)
    assert (sampled.target == whole.target).mean() > 0.95
    assert 0 < np.median(np.abs(sampled.log10_pvalue - whole.log10_pvalue)) < 0.15


def test_offset_strand_and_qvalues():
    targets = random_motifs(np.random.default_rng(0), [12] * 60)
    query = Motif("q", Matrix(DNA, targets[7].probabilities[::-1, ::-1][3:]))
    found = motifsmith.compare(query, targets, evalue=math.inf)
    best = found.matches(0)[0]
    assert (best.id, best.offset, best.reverse, found.overlap[0]) == ("m7", 3, True, 9)
    assert best.similarity == pytest.approx(
        np.linalg.norm(query.probabilities - 0.25) / np.linalg.norm(best.probabilities - 0.25)
    )
    rates = 10**found.log10_pvalue * 60 / np.arange(1, 61)
    np.testing.assert_allclose(10**found.log10_qvalue, [min(rates[rank:].min(), 1) for rank in range(60)])
    np.testing.assert_allclose(motifsmith.compare(query, targets, top=3).log10_qvalue, found.log10_qvalue[:3])
    assert not motifsmith.compare(query, targets, strand="given", evalue=math.inf).reverse.any()


def test_unrelated_motifs_get_even_pvalues_on_any_number_of_threads():
    motifs = random_motifs(np.random.default_rng(1), list(range(6, 16)) * 24)
    one, two = (motifsmith.compare(motifs[:40], motifs[40:], evalue=math.inf, threads=count) for count in (1, 2))
    assert np.array_equal(one.log10_pvalue, two.log10_pvalue)
    assert 0.005 < (one.log10_pvalue < -2).mean() < 0.015


@pytest.mark.parametrize("alphabet", [DNA, PROTEIN])
def test_similarities_equal_brute_force(alphabet):
    motifs = random_motifs(np.random.default_rng(2), [1, 4, 7, 7, 13, 30], alphabet)
    found = similarity_matrix(motifs, alphabet.nucleic)
    for (row, first), (column, second) in itertools.product(enumerate(motifs), repeat=2):
        a, b = first.probabilities - 1 / alphabet.size, second.probabilities - 1 / alphabet.size
        views, ways = [b, b[::-1, ::-1]][: 1 + alphabet.nucleic], pairings(len(a), len(b)).values()
        best = max(sum(a[i] @ view[j] for i, j in pairs) for pairs in ways for view in views)
        assert found[row, column] == pytest.approx(best / np.linalg.norm(a) / np.linalg.norm(b), abs=3e-3)


def test_compare_command(run, tmp_path):
    (tmp_path / "q.jaspar").write_text(motifsmith.convert("jaspar:REB1", to="jaspar").replace("MA0363.3", "=1+1"))
    (row,) = csv.DictReader(io.StringIO(run("compare", "q.jaspar", "jaspar", "--top", 1).out), delimiter="\t")
    assert list(row.values())[:8] == ["'=1+1", "REB1", "MA0363.3", "REB1", "0", "+", "9", "1.000"]
    assert float(row["evalue"]) == pytest.approx(float(row["pvalue"]) * 2633, rel=0.1)
    (tmp_path / "none.meme").write_text("MEME version 5\n")
    assert run("compare", "none.meme").out.count("\n") == 1
    assert run("compare", "CACGTG", "none.meme").status == 1
    assert run("compare", "CACGTG", "--top", 0).status == 2
    with pytest.raises(motifsmith.DataError, match="limit is 255"):
        motifsmith.compare(np.full((256, 4), 0.25))


def test_naming_changes_nothing_else(run, tmp_path):
    reb1 = motifsmith.read_motifs("jaspar:REB1")
    motifsmith.simulate(reb1, count=200, length=60, output=tmp_path)
    motifsmith.convert(Motif("mine", reb1[0].model), output=tmp_path / "known.meme")
    for known in ("auto", "none", "known.meme"):
        assert run("discover", "sequences.fa", "-o", f"{known}_out", "--motifs", 1, "--known", known).status == 0
    named, plain, own = (motifsmith.load(f"{known}_out").motifs[0] for known in ("auto", "none", "known.meme"))
    assert (named.name, plain.name, own.name, plain.matches) == ("REB1", "", "mine", ())
    assert np.array_equal(named.probabilities, plain.probabilities) and named.log10_evalue == plain.log10_evalue
    np.testing.assert_allclose(named.matches[0].probabilities, reb1[0].probabilities)


def test_few_random_motifs_are_named_and_taxa_share_a_name():
    jaspar = motifsmith.read_motifs("jaspar")
    named = name_motifs(random_motifs(np.random.default_rng(3), [12] * 50), jaspar)
    assert sum(bool(motif.name) for motif in named) <= 5
    (ebox,) = name_motifs(motifsmith.read_motifs("GTCACGTGAC"), jaspar)
    taxa = {motif.id: motif.taxon for motif in jaspar}
    assert (
        len({taxa[match.id] for match in ebox.matches if match.name in ebox.name.split("/")})
        == ebox.name.count("/") + 1
        > 1
    )
