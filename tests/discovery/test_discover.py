import numpy as np
import pytest
from reference import holds_word, random_text, site_f1

import motifsmith

WORD = "TGACCTAGGA"


def test_three_widths_with_overlapping_sites_are_all_found():
    words = ["GATAAG", "CCTATGCGTTAC", "ATCGGCTAACGTTCAGGACTTGCA"]
    matrices = [motifsmith.Matrix.from_word(word).probabilities * 0.92 + 0.02 for word in words]
    planted = motifsmith.simulate(matrices, count=600, length=100, share=0.5, overlap=True, strand="both")
    found = sorted(motifsmith.discover(planted.sequences).motifs, key=lambda motif: motif.width)
    assert len(found) == 3
    for motif, word, truth in zip(found, words, planted.motifs, strict=True):
        assert abs(motif.width - len(word)) <= 2
        assert holds_word(motif, word)
        assert site_f1(motif.sites, truth.sites) > 0.6


@pytest.mark.parametrize(
    ("alphabet", "word", "count", "length", "sites"),
    [
        ("dna", "TGACCTAGGATCAA", 12, 300, 1),
        ("dna", "TGACCTAGGATCAA", 1, 12_000, 25),
        ("rna", "UGUACAUACG", 200, 80, 1),
        ("protein", "WHEDGKLCYP", 10, 300, 1),
    ],
)
def test_a_planted_word_is_the_only_motif(alphabet, word, count, length, sites):
    planted = motifsmith.simulate(word, alphabet=alphabet, count=count, length=length, sites=sites, mismatches=1)
    result = motifsmith.discover([planted.sequences[index] for index in range(count)])
    assert result.alphabet.name == alphabet
    assert [holds_word(motif, word) for motif in result.motifs] == [True]
    assert site_f1(result.motifs[0].sites, planted.motifs[0].sites) > 0.85


def test_a_large_input_gives_the_same_files_on_any_number_of_threads(tmp_path):
    planted = motifsmith.simulate([WORD, "CCGTTAAC"], count=5000, length=100, share=0.1, strand="both")
    for threads in (1, 2, 3):
        result = motifsmith.discover(planted.sequences, threads=threads, output=tmp_path / str(threads))
    assert site_f1(result.motifs[0].sites, planted.motifs[0].sites) > 0.95
    for name in ("motifs.meme", "sites.bed", "results.json"):
        assert len({(tmp_path / str(threads) / name).read_bytes() for threads in (1, 2, 3)}) == 1


@pytest.mark.parametrize("method", ["auto", "hybrid"])
def test_a_motif_that_the_control_shares_is_not_reported(method):
    shared = "CCGTTAACGGAT"
    planted = motifsmith.simulate([shared, WORD], count=400, length=100, share=0.6, seed=1)
    control = motifsmith.simulate(shared, count=400, length=100, share=0.6, seed=2)
    result = motifsmith.discover(planted.sequences, control=control.sequences, method=method)
    assert [holds_word(motif, WORD) for motif in result.motifs] == [True]


@pytest.mark.parametrize(("length", "gc"), [(30, 0.6), (1000, 0.6), (100, 0.35)])
def test_a_control_of_other_lengths_or_composition_makes_no_motif(length, gc):
    ours = motifsmith.simulate(count=500, length=100, gc=0.6, seed=1)
    theirs = motifsmith.simulate(count=500, length=length, gc=gc, seed=2)
    assert motifsmith.discover(ours.sequences, control=theirs.sequences).motifs == []


def test_random_sequences_rarely_give_a_motif():
    sets = (motifsmith.simulate(count=count, length=120, seed=count) for count in (2, 3, 5, 10, 20, 40, 100, 300, 1000))
    assert sum(bool(motifsmith.discover(null.sequences).motifs) for null in sets) <= 1


def test_copies_and_microsatellites_do_not_outrank_the_motif_and_copies_keep_their_sites():
    rng = np.random.default_rng(0)
    texts = [random_text(rng, 45) + WORD + random_text(rng, 45) for _ in range(15)]
    texts += [random_text(rng, 100)] * 30 + [random_text(rng, 20) + "CA" * 30 + random_text(rng, 20) for _ in range(8)]
    result = motifsmith.discover([*texts, texts[0]])
    assert holds_word(result.motifs[0], WORD)
    assert set(result.motifs[0].sites.sequence) == {*range(15), len(texts)}
    assert all(motif.summary.repeat_like for motif in result.motifs[1:])


def test_motifs_asked_for_are_reported_and_marked():
    result = motifsmith.discover(motifsmith.simulate(WORD, count=30, length=100).sequences, motifs=3)
    assert [motif.significant for motif in result.motifs] == [True, False, False]


@pytest.mark.parametrize(("width", "allowed"), [(7, [7]), ("14-16", [14, 15, 16]), (4, [4]), (50, [50])])
def test_the_width_stays_within_its_bounds(width, allowed):
    result = motifsmith.discover(motifsmith.simulate(WORD, count=30, length=100).sequences, motifs=1, width=width)
    assert result.motifs[0].width in allowed


def test_no_site_spans_an_unknown_letter():
    rng = np.random.default_rng(0)
    texts = [random_text(rng, 30) + (WORD if index % 4 else "TGACNTAGGA") + random_text(rng, 30) for index in range(40)]
    sites = motifsmith.discover([*texts, "", "AC"]).motifs[0].sites
    assert set(sites.sequence) == {index for index in range(40) if index % 4}


def test_a_saved_result_loads_whole(tmp_path):
    result = motifsmith.discover(motifsmith.simulate(WORD, count=30, length=100).sequences, output=tmp_path / "a")
    loaded = motifsmith.load(tmp_path / "a")
    np.testing.assert_array_equal(loaded.motifs[0].probabilities, result.motifs[0].probabilities)
    loaded.save(tmp_path / "b")
    for path in (tmp_path / "a").iterdir():
        assert path.read_bytes() == (tmp_path / "b" / path.name).read_bytes()


def test_bare_sites_give_their_motif():
    rng = np.random.default_rng(0)
    found = motifsmith.discover([WORD[:5] + random_text(rng, 2) + WORD[5:] for _ in range(30)]).motifs
    assert [(motif.width, len(motif.sites), motif.summary.shape) for motif in found] == [(12, 30, "plain")]


def test_adapters_on_every_read_do_not_hide_the_motif():
    rng = np.random.default_rng(0)
    left, right = random_text(rng, 33), random_text(rng, 33)
    inserts = [random_text(rng, start % 30) + WORD + random_text(rng, 30 - start % 30) for start in range(200)]
    inserts += [random_text(rng, 40) for _ in range(400)]
    assert any(holds_word(motif, WORD) for motif in motifsmith.discover([left + own + right for own in inserts]).motifs)


def test_many_motifs_can_be_asked_of_random_sequences():
    assert len(motifsmith.discover(motifsmith.simulate(count=30, length=100).sequences, motifs=25).motifs) == 25
