from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import make_problem, placements, random_text, window_scores

from motifsmith.core.alphabet import DNA
from motifsmith.core.background import Background
from motifsmith.discovery.refiners import gibbs
from motifsmith.discovery.scorer import FLANK
from motifsmith.discovery.site_prior import parse_site_prior
from motifsmith.stats.markov import log_dirichlet_multinomial


def exact_problem(texts, **options):
    """No threshold, and a flat background with no local correction."""
    problem = make_problem(texts, background=Background.uniform(DNA), **options)
    shard = problem.corpus.shards[0]
    return (
        replace(problem.scorer, threshold=-np.inf),
        replace(shard, residual=np.zeros_like(shard.residual)),
        problem,
    )


@given(st.integers(0, 2**32), st.booleans())
def test_posteriors_and_counts_equal_enumeration(seed, both_strands):
    rng = np.random.default_rng(seed)
    texts = [random_text(rng, length) for length in (15, 13, 3)]
    prior = parse_site_prior("e" + "_".join(map(str, rng.uniform(0.1, 1, 4))))
    scorer, shard, problem = exact_problem(texts, both_strands=both_strands, sites=prior)
    population = problem.population([rng.dirichlet(np.ones(4) * 3, 4)])

    total, marginals, counts = 0.0, [], np.zeros((4, 4))
    for codes in map(DNA.encode, texts[:2]):
        scores = window_scores(codes, np.log(population.matrix(0) * 4), both_strands)
        keys, odds = list(scores), np.exp(list(scores.values()))
        likelihood, own = 0.0, np.zeros(len(keys))
        for count, probability in enumerate(prior.mean):
            ways = placements([start for start, _ in keys], 4, count)
            for chosen in map(list, ways):
                weight = probability / len(ways) * odds[chosen].prod()
                likelihood += weight
                own[chosen] += weight
        total += np.log(likelihood)
        marginals += list(own / likelihood)
        for (start, reverse), share in zip(keys, own / likelihood, strict=True):
            word = codes[start : start + 4]
            counts[np.arange(4), 3 - word[::-1] if reverse else word] += share

    posterior = scorer.posterior(population, shard, scorer.weigh(population, shard))
    np.testing.assert_allclose(posterior.sites, marginals, atol=1e-5)
    assert posterior.log_likelihood[0] == pytest.approx(total, abs=1e-4)
    assert posterior.count_totals[0] @ np.arange(4) == pytest.approx(sum(marginals), abs=1e-4)
    np.testing.assert_allclose(scorer.expect(population, shard).counts[0, FLANK:-FLANK, :4], counts, atol=0.03)


def test_the_sampler_visits_sites_as_the_collapsed_posterior_says():
    texts = ["ACGTAC", "TACGTT", "GGACGA"]
    scorer, shard, problem = exact_problem(texts, both_strands=False, sites=parse_site_prior("e0.3_0.7"))
    expected = np.zeros((3, 4))
    for starts in product(range(4), repeat=3):  # 3 stands for no site
        words = [DNA.encode(text)[start : start + 4] for text, start in zip(texts, starts, strict=True) if start < 3]
        counts = sum((np.eye(4)[word] for word in words), np.zeros((4, 4)))
        letters = log_dirichlet_multinomial(counts, np.full(4, gibbs.PSEUDOCOUNT / 4)).sum()
        expected[np.arange(3), starts] += np.exp(letters) * (4**4 * 0.7 / 3) ** len(words) * 0.3 ** (3 - len(words))
    expected /= expected[0].sum()

    _, posterior = gibbs.sample(scorer, problem.population([np.full((4, 4), 0.25)]), shard, seed=1, sweeps=1_000_000)
    np.testing.assert_allclose(posterior.sites.reshape(3, 3), expected[:, :3], atol=0.005)
