"""Each refiner's defining property, with no seeder or search behind it."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from reference import make_problem, placements, window_scores

import motifsmith
from motifsmith.api.textbook_em import textbook_em
from motifsmith.core.alphabet import DNA
from motifsmith.core.background import Background
from motifsmith.discovery import objectives
from motifsmith.discovery.refiners import bayes, discriminative, em_models, gibbs, gibbs_runs, online_em
from motifsmith.discovery.site_prior import parse_site_prior
from motifsmith.discovery.starts import as_population
from motifsmith.kernels.maths import random_state
from motifsmith.stats.markov import log_dirichlet_multinomial

WORD = "TGACCTAGCA"


def spelled(population):
    return DNA.decode(population.best(1).matrix(0).argmax(axis=1))


def flat_problem(texts, **options):
    """A uniform background with no local correction."""
    problem = make_problem(texts, background=Background.uniform(DNA), **options)
    return problem.transformed(lambda shard: replace(shard, residual=np.zeros_like(shard.residual)))


def test_textbook_em_follows_the_recipe_letter_by_letter():
    texts = ["ACGTAC", "TACGT", "GGACGAT"]
    first, second = textbook_em(texts, width=3, start="ACG", iterations=2)
    counts, likelihood = np.zeros((3, 4)), 0.0
    for row, codes in zip(first.expectation, map(DNA.encode, texts), strict=True):
        joint = [
            math.prod(
                first.motif[at - start, c] if 0 <= at - start < 3 else first.background[c] for at, c in enumerate(codes)
            )
            for start in range(len(codes) - 2)
        ]
        np.testing.assert_allclose(row, np.pad(joint, (0, len(row) - len(joint))) / sum(joint))
        likelihood += math.log(np.mean(joint))
        for start in range(len(joint)):
            counts[np.arange(3), codes[start : start + 3]] += row[start]
    assert first.log_likelihood == pytest.approx(likelihood)
    np.testing.assert_allclose(second.motif, counts / 3)


@pytest.mark.parametrize("seed", range(5))
def test_textbook_em_never_lowers_the_likelihood(seed):
    sequences = motifsmith.simulate(WORD, mismatches=2, count=10, length=40, seed=seed).sequences
    gains = np.diff([step.log_likelihood for step in textbook_em(sequences, width=8, seed=seed, iterations=50)])
    assert gains.min() > -1e-9
    assert gains.sum() > 5


def test_textbook_em_names_a_sequence_with_no_room():
    with pytest.raises(motifsmith.DataError, match="seq2 has no room"):
        textbook_em(["ACGTACGT", "ACNGT"], width=4)


@pytest.mark.parametrize("sites", ["oops", "zoops", "anr"])
def test_em_steps_raise_the_evidence_until_it_settles(sites):
    problem = make_problem(
        motifsmith.simulate(WORD, mismatches=1, count=30, length=80).sequences, sites=parse_site_prior(sites)
    )
    member, evidence = as_population(problem, ["TGACGTTGCA"]), []
    for _ in range(12):
        member = problem.step(member, resize=False)
        evidence.append(member.fitness[0])
    # Pruned windows, and columns set to their posterior mean, make a step inexact by a fraction of a nat.
    assert np.diff(evidence).min() > -0.1
    assert evidence[-1] > evidence[0] + 10
    assert spelled(member) == WORD


@pytest.mark.parametrize(("model", "share", "sites", "expected"), [("zoops", 0.5, 1, 0.5), ("tcm", 1.0, 3, 3.0)])
def test_em_models_learn_the_number_of_sites(model, share, sites, expected):
    problem = make_problem(motifsmith.simulate(WORD, count=40, length=150, share=share, sites=sites).sequences)
    fitted = em_models.refine(problem, as_population(problem, ["TGACGTAGCA"]), np.random.default_rng(0), model=model)
    assert fitted.site_counts[0] @ np.arange(fitted.site_counts.shape[1]) == pytest.approx(expected, rel=0.15)


def test_one_site_em_is_blurred_by_sequences_without_a_site():
    problem = make_problem(
        motifsmith.simulate(WORD, count=40, length=150, share=0.5).sequences, min_width=10, max_width=10
    )
    start, rng = as_population(problem, [WORD]), np.random.default_rng(0)
    one, at_most = (
        em_models.refine(problem, start, rng, model=m).matrix(0).max(axis=1).mean() for m in ("oops", "zoops")
    )
    assert one < at_most - 0.05


def test_one_pass_of_online_em_outruns_one_of_em_and_sees_each_sequence_once():
    problem = make_problem(motifsmith.simulate(WORD, mismatches=1, count=300, length=60, share=0.3).sequences)
    start, rng = as_population(problem, ["TGTCGTAGGA"]), np.random.default_rng(0)
    weights = np.array([corpus.shards[0].pieces.weight for corpus, _ in online_em.batches(problem.corpus, 50, rng)])
    assert weights.sum(axis=1).max() == 50
    assert (weights.sum(axis=0) == 1).all()
    online = online_em.refine(problem, start, rng, batch=50, passes=1)
    assert online.fitness[0] > problem.step(problem.step(start)).fitness[0] + 5  # it ends with one whole step too
    assert WORD in spelled(online_em.refine(problem, start, rng))


@pytest.mark.parametrize("both_strands", [False, True])
def test_runs_sample_the_enumerated_posterior(both_strands):
    texts, strands = ["ACGTACA", "TACGTT", "GGACGA"], 1 + both_strands
    problem = flat_problem(texts, both_strands=both_strands, sites=parse_site_prior("e0.3_0.7"))
    choices = []
    for codes in map(DNA.encode, texts):
        windows = [np.eye(4)[codes[start : start + 4]] for start in range(len(codes) - 3)]
        windows += [window[::-1, ::-1] for window in windows if both_strands]
        choices.append([(np.zeros((4, 4)), 0.3), *((window, 0.7 * 4**4 / len(windows)) for window in windows)])
    expected, total = np.zeros((4, 4)), 0.0
    for state in product(*choices):
        counts = sum(window for window, _ in state)
        letters = log_dirichlet_multinomial(counts, np.full(4, gibbs.PSEUDOCOUNT / 4)).sum()
        weight = math.exp(letters) * math.prod(prior for _, prior in state)
        expected, total = expected + weight * counts, total + weight
    sampler = replace(gibbs_runs.build_sampler(problem, np.array([4]), 5, False, 100), fewest=0)
    sampler = replace(sampler, schedule=np.array([5, 10, 300_000]))
    sampled = sampler.run(np.full((4, 4), 0.25), strands, False, random_state(np.random.default_rng(0)))
    np.testing.assert_allclose(sampled, expected / total, atol=0.015)


@pytest.mark.parametrize("averaged", [False, True])
def test_the_number_of_sites_is_drawn_from_its_posterior_or_is_its_rounded_mean(averaged):
    text, rng = "ACGTTACGTGACCT", np.random.default_rng(0)
    problem = flat_problem([text], both_strands=False, sites=parse_site_prior("e0.6_0.3_0.1"))
    start = problem.soften(DNA.encode("ACGT"), 0.3)
    odds = np.exp(list(window_scores(DNA.encode(text), np.log(4 * start), False).values()))
    posterior = [
        p * np.mean([odds[list(way)].prod() for way in placements(range(11), 4, k)])
        for k, p in enumerate((0.6, 0.3, 0.1))
    ]
    posterior /= np.sum(posterior)
    sampler = replace(
        gibbs_runs.build_sampler(problem, np.array([4]), 5, averaged, 100), fewest=0, schedule=np.array([0, 0, 1])
    )
    numbers = [round(sampler.run(start, 1, False, random_state(rng))[0].sum()) for _ in range(3000)]
    expected = np.eye(3)[round(posterior @ np.arange(3))] if averaged else posterior
    np.testing.assert_allclose(np.bincount(numbers, minlength=3) / 3000, expected, atol=0.03)


def test_runs_report_their_convergence_and_return_ratio():
    options = {
        "method": "gibbs",
        "motifs": 1,
        "width": 10,
        "sites": "u",
        "max_sites": 1,
        "options": {"runs": 30},
        "known": None,
    }
    planted = motifsmith.discover(motifsmith.simulate(WORD, count=12, length=60).sequences, **options)
    empty = motifsmith.discover(motifsmith.simulate(count=5, length=60).sequences, **options)
    assert planted.parameters["reports"][0]["convergence_rate"] > 0.9
    assert planted.motifs[0].summary.return_ratio > 0.8
    assert empty.parameters["reports"][0]["convergence_rate"] < 0.5


def test_bayes_scores_a_set_of_sites_by_its_exact_posterior():
    planted = motifsmith.simulate(WORD, count=12, length=50)
    problem = flat_problem(
        planted.sequences, both_strands=False, min_width=10, max_width=10, sites=parse_site_prior("e0.5_0.5")
    )
    prior, counts = problem.scorer.columns, 12 * np.eye(4)[DNA.encode(WORD)]
    by_component = np.exp(log_dirichlet_multinomial(counts[:, None], prior.alphas)) * prior.weights * 4.0**12
    emissions = by_component @ np.eye(len(prior.transitions))[prior.state_of]
    chain = prior.edges[0] * emissions[0]
    for column in emissions[1:]:
        chain = chain @ prior.transitions * column
    expected = math.log(chain @ prior.edges[1]) + problem.scorer.width_priors[0, 10] + 12 * math.log(0.5 / 41)
    assert bayes.climb(problem, as_population(problem, [WORD])).fitness[0] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("start", [WORD[2:8], f"NNN{WORD}NNNN"])
def test_bayes_climbs_to_the_true_width(start):
    problem = make_problem(motifsmith.simulate(WORD, count=40, length=60).sequences)
    member = bayes.climb(problem, as_population(problem, [start]))
    for _ in range(4):
        before, member = member.fitness[0], bayes.climb(problem, member)
        assert member.fitness[0] >= before
    assert spelled(member) == WORD
    assert bayes.width_posterior(problem, member)[10] > 0.7


def test_the_discriminative_step_improves_the_split_and_ignores_what_the_control_shares():
    planted = motifsmith.simulate([WORD, "GGCATTAC"], count=200, length=80, share=0.5)
    problem = make_problem(
        planted.sequences, control=motifsmith.simulate("GGCATTAC", count=200, length=80, share=0.5, seed=1).sequences
    )
    starts = as_population(problem, ["TGACGTAG", "GGCATTAC"])
    refined = discriminative.refine(problem, starts, np.random.default_rng(0))
    before, after = objectives.enrichment(problem, starts), objectives.enrichment(problem, refined)
    assert WORD in spelled(refined)
    assert after[0] > before[0]
    assert after[1] < 10
