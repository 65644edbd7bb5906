import numpy as np
from scipy import stats

from motifsmith.stats.tails import log_binomial_tail, log_fisher_tail


def test_tails_equal_scipys_for_an_excess_and_are_one_otherwise():
    rng = np.random.default_rng(0)
    marked, others = rng.integers(1, 400, (2, 300))
    draws = rng.integers(1, marked + others)
    counts = rng.integers(np.maximum(draws - others, 0), np.minimum(draws, marked) + 1)
    means = draws * marked / (marked + others)
    fisher = np.log(stats.hypergeom.sf(counts - 1, marked + others, marked, draws))
    binomial = stats.binom.logsf(counts - 1, draws, means / draws)
    np.testing.assert_allclose(log_fisher_tail(counts, draws, marked, others), fisher * (counts > means), atol=1e-7)
    np.testing.assert_allclose(log_binomial_tail(counts, draws, means), binomial * (counts >= means + 1), atol=1e-7)
