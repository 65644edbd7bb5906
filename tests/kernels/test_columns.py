from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import gammaln, logsumexp

from motifsmith.discovery.column_prior import column_prior
from motifsmith.kernels.columns import best_windows
from motifsmith.stats.markov import log_gamma


def test_log_gamma_equals_scipy():
    values = np.geomspace(1e-4, 1e8, 500)
    np.testing.assert_allclose(log_gamma(values), gammaln(values), atol=1e-6, rtol=1e-11)


@given(st.integers(0, 2**32), st.sampled_from([4, 20]), st.sampled_from([3, 40, 5000]))
def test_column_evidence_equals_the_plain_mixture(seed, size, sites):
    rng = np.random.default_rng(seed)
    prior = column_prior(rng.dirichlet(np.full(size, 20)))
    counts = rng.dirichlet(np.full(size, 0.5)) * sites
    alphas, strengths = prior.alphas, prior.alphas.sum(axis=1)
    logs = (gammaln(alphas + counts) - gammaln(alphas)).sum(axis=1) + gammaln(strengths) - gammaln(strengths + sites)
    logs += np.log(prior.weights * prior.state_shares[prior.state_of])

    scale, emissions, means = prior.integrate(counts[None, None], np.array([1]))

    assert scale[0, 0] + np.log(emissions[0, 0] @ prior.state_shares) == pytest.approx(logsumexp(logs), abs=2e-3)
    expected = np.exp(logs - logsumexp(logs)) @ ((alphas + counts) / (strengths + sites)[:, None])
    np.testing.assert_allclose(means[0, 0], expected, atol=1e-3)


@given(st.integers(0, 2**32))
def test_the_best_window_equals_enumeration_of_windows_and_states(seed):
    rng = np.random.default_rng(seed)
    gains, emissions = rng.normal(0, 2, 6), rng.random((6, 2))
    edges, transitions, priors = rng.random((2, 2)), rng.dirichlet([1, 1], 2), rng.normal(size=(2, 7))

    def evidence(start, stop):
        total = 0.0
        for path in map(list, product(range(2), repeat=stop - start)):
            chain = edges[0, path[0]] * transitions[path[:-1], path[1:]].prod() * edges[1, path[-1]]
            total += chain * emissions[np.arange(start, stop), path].prod()
        return np.log(total) + gains[start:stop].sum() + priors[0, stop - start]

    expected = max((evidence(a, b), a, b - a) for a in range(5) for b in range(max(a + 1, 2), 7))
    found = np.zeros(1, np.int64), np.zeros(1, np.int64), np.zeros(1)
    best_windows(
        gains[None],
        emissions[None],
        np.zeros((1, 6)),
        np.array([6]),
        np.array([False]),
        2,
        2,
        edges,
        transitions,
        priors,
        *found,
    )
    assert (found[2][0], found[0][0], found[1][0]) == pytest.approx(expected)
