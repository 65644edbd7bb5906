import numpy as np
import pytest
from reference import holds_word, random_text, reverse_complement

import motifsmith
from motifsmith.core.alphabet import DNA, PROTEIN
from motifsmith.core.errors import UsageError
from motifsmith.core.sequences import Sequences
from motifsmith.discovery.richer import aligned

LEFT, RIGHT = "TTGACAGC", "TATAATCG"


def plant(patterns, count, *, letters="ACGT", changed=0.06, length=80, seed=0):
    """Each sequence gets one of the patterns, in which a dot is any letter. Also (sequence, start, length) of each."""
    rng, texts, truth = np.random.default_rng(seed), [], set()
    for index in range(count):
        pattern = patterns[index % len(patterns)]
        site = "".join(rng.choice(list(letters)) if c == "." or rng.random() < changed else c for c in pattern)
        site = reverse_complement(site) if letters == "ACGT" and rng.random() < 0.5 else site
        start = int(rng.integers(length - len(site)))
        texts.append(random_text(rng, start, letters) + site + random_text(rng, length - start - len(site), letters))
        truth.add((index, start, len(site)))
    return texts, truth


def exact_share(motif, truth):
    sites = motif.sites
    return len(truth & set(zip(sites.sequence, sites.start, sites.length, strict=True))) / max(len(truth), len(sites))


def spaced(*spacers, left=LEFT, right=RIGHT):
    return [left + "." * spacer + right for spacer in spacers]


@pytest.mark.parametrize("count", [40, 400])
@pytest.mark.parametrize(
    ("patterns", "shape"),
    [
        (["TGACCTAGGATCAG"], "plain"),
        (spaced(6), "plain"),
        (["TGTGAT....ATCACA"], "palindrome"),
        (["AGGTCA...AGGTCA"], "direct-repeat"),
        (["G..A..C..C..T..G..A..G"], "periodic"),
        (spaced(9, 10, 11, 12, 13), "two-block"),
        (spaced(0, 1, 2), "two-block"),
    ],
)
def test_a_planted_shape_is_recovered_and_named(patterns, shape, count):
    texts, truth = plant(patterns, count)
    (motif,) = motifsmith.discover(texts).motifs
    assert motif.summary.shape == shape
    assert exact_share(motif, truth) > 0.85


def test_a_leucine_zipper_is_periodic():
    texts, _ = plant(["L......L......L......L......L"], 40, letters=PROTEIN.letters, changed=0.03)
    (motif,) = motifsmith.discover(texts).motifs
    assert (motif.summary.shape, motif.consensus) == ("periodic", "LXXXXXXLXXXXXXLXXXXXXLXXXXXXL")


def test_the_spacer_distribution_is_learned_from_many_shards_on_any_number_of_threads():
    texts, truth = plant(spaced(4, 5, 5, 5, 6, 6, 7, 7), 2000, length=100)
    one, two = (motifsmith.discover(texts, threads=threads).motifs[0] for threads in (1, 2))
    np.testing.assert_allclose(one.model.spacers, np.array([0, 0, 0, 0, 1, 3, 2, 2]) / 8, atol=0.02)
    assert exact_share(one, truth) > 0.95
    assert one.model.to_dict() == two.model.to_dict()


def test_a_rare_other_spacing_leaves_a_motif_plain():
    texts, _ = plant(spaced(*[3] * 9, 5), 300)
    assert motifsmith.discover(texts).motifs[0].summary.shape == "plain"


@pytest.mark.parametrize("shape", ["direct-repeat", "periodic", "two-block"])
def test_a_shape_can_be_forced_within_the_width(shape):
    texts, _ = plant(["TGACCTAGGATCAG"], 40)
    (motif,) = motifsmith.discover(texts, shape=shape, motifs=1, width="8-16").motifs
    assert motif.summary.shape == shape
    assert 8 <= motif.width <= 16
    with pytest.raises(UsageError, match="needs a --width of at least"):
        motifsmith.discover(texts, shape=shape, motifs=1, width=5)


@pytest.mark.parametrize("shape", ["direct-repeat", "periodic", "two-block"])
def test_a_forced_shape_is_not_significant_in_random_sequences(shape):
    for seed in range(3):
        sequences = motifsmith.simulate(count=30, length=100, seed=seed).sequences
        assert not motifsmith.discover(sequences, shape=shape, motifs=1).motifs[0].significant


def test_the_markov_model_shows_which_positions_depend_on_each_other():
    texts, _ = plant([f"TGACCT{letter}G{letter}ATCAG" for letter in "ACGT"], 600, changed=0.2)
    (motif,) = motifsmith.discover(texts, model="markov").motifs
    column, back = np.unravel_index(motif.model.dependence.argmax(), motif.model.dependence.shape)
    assert back + 1 == 2
    assert motif.consensus[column - 2 : column + 1] in ("NGN", "NCN")
    assert np.sort(motif.model.dependence.ravel())[-2] < 0.1 < 0.6 < motif.model.dependence.max()
    assert motif.model.held_out[1] > motif.model.held_out[0] > 0.8


def test_the_markov_model_of_a_few_independent_sites_is_the_matrix():
    texts, _ = plant(["TGACCTAGGATCAG"], 25)
    matrix, markov = (motifsmith.discover(texts, model=model).motifs[0] for model in ("matrix", "markov"))
    assert markov.model.order == 0
    np.testing.assert_allclose(markov.probabilities, matrix.probabilities)


@pytest.mark.parametrize(
    ("alphabet", "word", "count"), [(DNA, "TGACCTAGCATCAGTGCA", 60), (PROTEIN, "WHEDGKLCYPMNFTRQ", 24)]
)
def test_the_gapped_model_finds_whole_sites_and_aligns_them(alphabet, word, count):
    patterns = [word, word[:5] + ".." + word[5:], word[:11] + word[12:], word]
    texts, truth = plant(patterns, count, letters=alphabet.letters)
    result = motifsmith.discover(texts, model="gapped")
    (motif,) = result.motifs
    assert holds_word(motif, word)
    assert exact_share(motif, truth) > 0.85

    frequencies = result.background.strand_frequencies(result.both_strands)
    rows, sites = aligned(motif, Sequences.from_strings(texts, alphabet), frequencies).model.alignments, motif.sites
    for row, index, start, end, reverse in zip(
        rows, sites.sequence, sites.start, sites.end, sites.reverse, strict=True
    ):
        site = texts[index][start:end]
        assert row.replace("-", "").upper() == (reverse_complement(site) if reverse else site)
    gaps = [(sum(map(str.islower, row)), row.count("-")) for row in rows]
    assert (
        np.mean([gap == [(0, 0), (2, 0), (0, 1), (0, 0)][i % 4] for gap, i in zip(gaps, sites.sequence, strict=True)])
        > 0.85
    )


@pytest.mark.parametrize(
    ("options", "kind", "heading"),
    [
        ((), "two_blocks", "letters between the blocks"),
        (("--model", "gapped", "--sites", "oops"), "gapped", "Insertions and deletions"),
        (("--model", "markov", "--shape", "plain"), "markov", "Held-out AUROC"),
    ],
)
def test_the_command_saves_and_draws_each_model(run, tmp_path, options, kind, heading):
    texts, _ = plant(spaced(2, 3, 4), 120)
    (tmp_path / "in.fa").write_text("".join(f">s{index}\n{text}\n" for index, text in enumerate(texts)))
    assert run("discover", "in.fa", "-o", "a", "--motifs", 1, *options).status == 0
    assert heading in (tmp_path / "a/report.html").read_text()
    loaded = motifsmith.load(tmp_path / "a")
    assert loaded.motifs[0].model.kind == kind
    loaded.save(tmp_path / "b")
    assert (tmp_path / "a/results.json").read_bytes() == (tmp_path / "b/results.json").read_bytes()
