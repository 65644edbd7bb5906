from dataclasses import replace

import numpy as np
import pytest
from reference import holds_word, make_problem, random_text, site_f1

import motifsmith
from motifsmith.core.alphabet import DNA
from motifsmith.core.execution import InlineExecutor, no_progress
from motifsmith.core.sequences import Sequences
from motifsmith.discovery import pipeline
from motifsmith.discovery.auto import auto
from motifsmith.discovery.preparation import Evidence
from motifsmith.discovery.settings import Settings
from motifsmith.discovery.site_prior import parse_site_prior

WORD = "TGACCTAGGCAT"
COPIES = [0] * 6 + [1] * 12 + [2] * 6 + [3] * 6


@pytest.fixture(scope="module")
def mixed():
    rng = np.random.default_rng(0)
    return [WORD.join(random_text(rng, 120 // (copies + 1)) for _ in range(copies + 1)) for copies in COPIES]


def sites_per_sequence(texts, **options):
    return np.bincount(motifsmith.discover(texts, motifs=1, **options).motifs[0].sites.sequence, minlength=len(texts))


@pytest.mark.parametrize(
    ("spelling", "weights"),
    [
        ("0.9_0.25", [0.1, 0.9, 0.225, 0.05625]),
        ("u", [1, 1, 1, 1]),
        ("b0.5", [1 / 8, 3 / 8, 3 / 8, 1 / 8]),
        ("e0.1_0.6_0.3", [0.1, 0.6, 0.3]),
        ("f0_1", [0, 1]),
    ],
)
def test_motifsampler_priors_are_read_in_its_spelling(spelling, weights):
    assert parse_site_prior(spelling, 3).weights == pytest.approx(weights)


@pytest.mark.parametrize("spelling", ["", "b2", "e1", "f-1_2", "0.9", "enan_1", "1.5_0.2"])
def test_impossible_priors_are_refused(spelling):
    with pytest.raises(motifsmith.UsageError, match="--sites"):
        parse_site_prior(spelling)


@pytest.mark.parametrize(
    ("options", "fewest", "most"),
    [
        ({}, 0, 3),
        ({"sites": "anr"}, 0, 3),
        ({"sites": "0.9_0.25"}, 0, 3),
        ({"sites": "zoops"}, 0, 1),
        ({"max_sites": 2}, 0, 2),
        ({"sites": "oops"}, 1, 1),
        ({"sites": "f0_0_1"}, 2, 2),
    ],
)
def test_each_sequence_gets_its_sites_as_far_as_the_prior_allows(mixed, options, fewest, most):
    assert sites_per_sequence(mixed, **options).tolist() == np.clip(COPIES, fewest, most).tolist()


def test_a_fixed_prior_ignores_what_the_letters_say(mixed):
    problem = make_problem(mixed, sites=parse_site_prior("f0_0.7_0.3"))
    scorer, shard = replace(problem.scorer, threshold=-np.inf), problem.corpus.shards[0]
    member = problem.population([problem.soften(DNA.encode(WORD), 0.3)])
    member = member.replace(site_counts=np.maximum(scorer.sites.mean, 1e-100)[None])
    weighed = scorer.weigh(member, shard)
    assert np.bincount(weighed.unit, scorer.posterior(member, shard, weighed).sites) == pytest.approx([1.3] * 30)


def test_the_summary_gives_the_learned_distribution(mixed):
    summary = motifsmith.discover(mixed).motifs[0].summary
    assert summary.site_counts == pytest.approx([0.2, 0.4, 0.2, 0.2])
    assert summary.share == pytest.approx(0.8)
    assert summary.enrichment > 1000
    assert summary.return_ratio > 0.1


@pytest.mark.parametrize(("place", "name", "tendency"), [(47, "centre", 0.9), (1, "start", -0.9), (90, "end", -0.8)])
def test_a_position_prior_is_learned(place, name, tendency):
    rng = np.random.default_rng(1)
    starts = place + rng.integers(4, size=60)
    texts = [random_text(rng, start) + "GATAAG" + random_text(rng, 94 - start) for start in starts]
    motif = motifsmith.discover(texts).motifs[0]
    assert motif.summary.position_prior == name
    assert motif.summary.central_tendency == pytest.approx(tendency, abs=0.15)


def test_a_palindrome_is_named_and_a_plain_motif_is_not():
    planted = motifsmith.simulate(["TGTGANNNNTCACA", WORD], count=60, length=120, mismatches=1, strand="both")
    found = motifsmith.discover(planted.sequences).motifs
    assert {motif.summary.shape: holds_word(motif, WORD) for motif in found} == {"palindrome": False, "plain": True}


def test_two_wide_sites_in_a_row_are_two_sites():
    unit = "TGCATAAGTCCGATTC"
    found = motifsmith.discover(motifsmith.simulate(f"{unit}NNNN{unit}", count=15, mismatches=4).sequences).motifs
    assert found[0].width == 16
    assert len(found[0].sites) == pytest.approx(30, abs=2)


def best_motif(evidence):
    return pipeline.run(evidence, Settings(motifs=1), auto, InlineExecutor(), no_progress).motifs[0]


def test_a_prior_per_position_finds_what_is_otherwise_too_weak():
    planted = motifsmith.simulate("GATTCAGC", count=15, length=1000, mismatches=1)
    truth, sequences = planted.motifs[0].sites, planted.sequences
    prior = np.full(len(sequences.codes), 0.002)
    prior[(sequences.offsets[:-1] + truth.start)[:, None] + np.arange(-3, 11)] = 1
    assert site_f1(best_motif(Evidence(sequences, True)).sites, truth) < 0.3
    assert site_f1(best_motif(Evidence(sequences, True, position_prior=prior)).sites, truth) > 0.8


def test_weights_decide_which_motif_comes_first():
    rng = np.random.default_rng(2)
    words = [WORD] * 25 + ["CCGTATTCAGTG"] * 15
    sequences = Sequences.from_strings([random_text(rng, 40) + word + random_text(rng, 40) for word in words], DNA)
    assert holds_word(best_motif(Evidence(sequences, True)), WORD)
    assert holds_word(best_motif(Evidence(sequences, True, weights=np.r_[[0.2] * 25, [1] * 15])), words[-1])


def test_every_copy_of_a_repeated_protein_domain_is_a_site():
    planted = motifsmith.simulate("CXXCGKAFXXXSXLXXH", alphabet="protein", count=10, length=300, sites=3)
    assert site_f1(motifsmith.discover(planted.sequences).motifs[0].sites, planted.motifs[0].sites) > 0.95


def test_a_shuffle_of_uneven_sequences_has_no_motif():
    """Each sequence has a composition of its own, which one Markov model does not describe."""
    rng = np.random.default_rng(3)
    texts = ["".join(rng.choice(list("ACGT"), 100, p=rng.dirichlet([6] * 4))) for _ in range(1000)]
    assert motifsmith.discover(texts).motifs == []
