"""Fit the prior on DNA columns to known motifs, and print the tables of `discovery/column_prior.py`.

python benchmarks/fit_column_prior.py jaspar

Each column is reduced to a sample of 24 letters, as a small input would show it. The families treat all
letters alike, so the prior learns how conserved columns are, and nothing of any factor's motif.
"""

import sys
from itertools import combinations

import numpy as np
from scipy.optimize import minimize
from scipy.special import gammaln, softmax

import motifsmith
from motifsmith.discovery import column_prior

SAMPLE = 24
STATES, FAVOURED = np.array([(family[0], family[2]) for family in column_prior.NUCLEIC_FAMILIES]).T


def unpack(parameters):
    weights, strengths, floors = np.exp(parameters[:-12].reshape(3, -1))
    chain = softmax(parameters[-12:].reshape(4, 3), axis=1)
    return weights / np.bincount(STATES, weights)[STATES], strengths * (FAVOURED > 0), floors, chain[:3], chain[3]


def cost(parameters, kinds, columns):
    """Minus the log-likelihood per column. `columns` index `kinds`, and are -1 past a motif's end."""
    weights, strengths, floors, chain, first = unpack(parameters)
    emissions = np.zeros((len(kinds), 3))
    for state, favoured, weight, strength, floor in zip(STATES, FAVOURED, weights, strengths, floors, strict=True):
        members = np.array([np.isin(range(4), letters) for letters in combinations(range(4), favoured)])
        alphas = members * strength / max(favoured, 1) + floor / 4
        logs = (gammaln(kinds[:, None] + alphas) - gammaln(alphas)).sum(axis=2)
        logs += gammaln(strength + floor) - gammaln(strength + floor + SAMPLE)
        emissions[:, state] += weight * np.exp(logs).mean(axis=1)
    total, ahead = 0.0, np.tile(first, (len(columns), 1))
    for column in columns.T:
        joint = ahead * emissions[column]
        total += np.log(joint.sum(axis=1))[column >= 0].sum()
        ahead = joint / joint.sum(axis=1, keepdims=True) @ chain
    return -total / (columns >= 0).sum()


def main():
    rng = np.random.default_rng(0)
    samples = [np.sort(rng.multinomial(SAMPLE, motif.probabilities)) for motif in motifsmith.read_motifs(sys.argv[1])]
    kinds, index = np.unique(np.vstack(samples), axis=0, return_inverse=True)
    widths = np.array([len(sample) for sample in samples])
    columns = np.full((len(samples), widths.max()), -1)
    columns[np.arange(widths.max()) < widths[:, None]] = index
    families = np.array(column_prior.NUCLEIC_FAMILIES)[:, [1, 3, 4]].T
    start = np.log(np.r_[families.ravel(), np.ravel(column_prior.NUCLEIC_CHAIN), column_prior.NUCLEIC_EDGE] + 1e-3)
    fit = minimize(cost, start, (kinds, columns), "L-BFGS-B", bounds=[(-5, 5)] * len(start), options={"maxiter": 60})
    weights, strengths, floors, chain, first = unpack(fit.x)
    print(f"nats per column: {cost(start, kinds, columns):.3f} as shipped, {fit.fun:.3f} fitted")
    print("families", np.c_[STATES, weights, FAVOURED, strengths, floors].round(2).tolist())
    print("chain", chain.round(2).tolist(), "edge", first.round(2).tolist())
    print(f"width: median {np.exp(np.log(widths).mean()):.1f}, spread {np.log(widths).std():.2f}")


if __name__ == "__main__":
    main()
