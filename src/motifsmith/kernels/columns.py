"""The evidence for columns of counts under a Dirichlet mixture, and for the best window of them.

Components belong to a few states (a spacer, a weak column, a strong one), and states follow each other
as a Markov chain, so a run of spacer columns costs less than the same number scattered about.
"""

import math

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import kernel
from motifsmith.kernels.maths import log, log_gamma

U = np.uint64


@kernel
def column_evidence(
    counts: Array,
    spans: Array,
    alphas: Array,
    log_gamma_alphas: Array,
    constants: Array,
    state_of: Array,
    state_shares: Array,
    scale: Array,
    emissions: Array,
    means: Array,
) -> None:
    """Integrate out the letter probabilities of the first `spans[m]` columns of each motif.

    Args:
        counts: (motifs, columns, at least size).
        alphas: (size + 1, components), their sum last. `log_gamma_alphas` is the same shape.
        constants: (components,) log weight within its state, plus log gamma of the sum.
        scale, emissions: filled so that a state's marginal likelihood is `exp(scale) * emissions[state]`.
        means: (motifs, columns, size), filled with the posterior mean.
    """
    size, components = alphas.shape[0] - 1, alphas.shape[1]
    weights = np.empty(components, np.float64)
    for motif in range(len(counts)):
        for column in range(spans[motif]):
            observed, total = counts[motif, column], 0.0
            for letter in range(size):
                total += observed[letter]
            sums = alphas[size]
            for component in range(components):
                weights[component] = constants[component] - log_gamma(sums[component] + total)
            for letter in range(size):
                count, row, base = observed[letter], alphas[letter], log_gamma_alphas[letter]
                if count > 0:
                    for component in range(components):
                        weights[component] += log_gamma(row[component] + count) - base[component]
            top = -np.inf
            for component in range(components):
                top = max(top, weights[component])
            scale[motif, column] = top
            by_state = emissions[motif, column]
            by_state[:] = 1e-30
            normaliser = pooled = 0.0
            for component in range(components):
                relative = weights[component] - top
                weight = math.exp(relative) if relative > -12 else 0.0
                by_state[U(state_of[component])] += weight
                weight *= state_shares[U(state_of[component])]
                normaliser += weight
                weights[component] = weight / (sums[component] + total)
                pooled += weights[component]
            for letter in range(size):
                mean, row = observed[letter] * pooled, alphas[letter]
                for component in range(components):
                    mean += weights[component] * row[component]
                means[motif, column, letter] = mean / normaliser


@kernel
def best_windows(
    gains: Array,
    emissions: Array,
    tolls: Array,
    spans: Array,
    mirrored: Array,
    flank: int,
    reach: int,
    edges: Array,
    transitions: Array,
    width_priors: Array,
    starts: Array,
    widths: Array,
    evidence: Array,
) -> None:
    """For each motif, the window of columns with most evidence. Fills the last three arguments.

    Args:
        gains: (motifs, columns) log factor that multiplies a column's `emissions`.
        tolls: (motifs, columns) what a column must add to be worth keeping; it only guides the choice.
        mirrored: palindromes, whose windows are centred and whose evidence lies in the left half.
        flank, reach: the present window starts at `flank`; each end may move `reach` columns.
        edges: (2, states) probability of the first state, and the weight of ending in each.
        width_priors: (2, widest + 1) log prior of each width, for plain motifs and for palindromes.
    """
    states = len(transitions)
    chain = np.empty(2 * states, np.float64)
    for motif in range(len(gains)):
        span, mirror = spans[motif], mirrored[motif]
        best = -np.inf
        starts[motif], widths[motif], evidence[motif] = flank, span - 2 * flank, -np.inf
        for start in range(max(flank - reach, 0), min(flank + reach + 1, span)):
            stop = (span + 1) // 2 if mirror else min(span, span - flank + reach)
            total, paid, shrink = 0.0, 0.0, 1.0
            for state in range(states):
                chain[states + state] = edges[0, state]
            for column in range(start, stop):
                mass = ending = 0.0
                for state in range(states):
                    chain[state] = chain[states + state] * emissions[motif, column, state]
                    mass += chain[state]
                    ending += chain[state] * edges[1, state]
                total += gains[motif, column]
                paid += tolls[motif, column]
                width = span - 2 * start if mirror else column + 1 - start
                if width >= width_priors.shape[1]:
                    break
                if column + 1 == stop or (not mirror and column + 1 >= span - flank - reach):
                    score = total + log(shrink * (mass if mirror else ending)) + width_priors[int(mirror), width]
                    if score - paid > best:
                        best = score - paid
                        starts[motif], widths[motif], evidence[motif] = start, width, score
                for state in range(states):
                    reached = 0.0
                    for previous in range(states):
                        reached += chain[previous] * transitions[previous, state]
                    chain[states + state] = reached / mass
                shrink *= mass
