"""Train a Markov model from a matrix. Each order is the prior of the next, after BaMMmotif."""

from dataclasses import replace
from functools import partial

import numpy as np

from motifsmith.analysis.evaluate import auroc
from motifsmith.core.arrays import Array
from motifsmith.discovery.corpus import Corpus
from motifsmith.discovery.found import Found
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.scorer import EDGE_COST, FLANK, Scorer, Statistics
from motifsmith.discovery.shard import Shard
from motifsmith.discovery.training import Expectation, as_member, best_ties, gather, refit_priors, windows
from motifsmith.models.markov import Markov, words_ending
from motifsmith.models.varied import read_sites
from motifsmith.stats.markov import log_dirichlet_multinomial

HIGHEST_ORDER, HIGHEST_PROTEIN_ORDER = 5, 1
QUICK_ORDER = 3  # enough to place the sites, in all but the last step
STRENGTHS = np.array([8.0, 32.0, 128.0, 512.0])  # pseudocounts that a context takes from the order below
ORDER_COST, FLANK_COST = 1.0, 1.5  # nats that a further letter of context must earn, and a further column
EXTENSION = 4
TRAINING_LETTERS, DECOY_LETTERS = 2_000_000, 100_000
FOLDS, FEWEST_HELD_OUT = 5, 20
STEPS, BROAD_STEPS, FINAL_STEPS, PRIOR_STEPS = 5, 12, 2, 4
BROAD_SHARE = 0.9  # of sequences taken to have a site, however weak
DEEPER = 2.0  # nats below the usual threshold that weak sites reach


def train(problem: Problem, found: Found) -> Found:
    """Let the matrix, a Markov model of its sites, and one that takes in weak sites too compete.

    Each is fitted to four fifths of the sequences. The one that best tells the rest from the negatives wins.
    """
    if found.shape == "two-block":  # one length of site cannot hold what it has found
        return found
    problem = problem.sample(TRAINING_LETTERS)
    deep = replace(problem, scorer=replace(problem.scorer, threshold=problem.scorer.threshold - DEEPER))
    training = replace(deep, corpus=problem.corpus.transformed(partial(_keep_fold, False)))
    held_out = problem.corpus.transformed(partial(_keep_fold, True))

    found = replace(found, model=Markov.independent(problem.alphabet, found.model.probabilities))
    rivals = [_step(training, found, 0)]
    rivals.append(_steps(training, rivals[0], STEPS, grow=True))
    scores = [_score_units(deep, rival, held_out) for rival in rivals]
    if tested := len(scores[0]) >= FEWEST_HELD_OUT:
        rivals.append(_steps(training, rivals[1], BROAD_STEPS, grow=True, broad=True))
        scores.append(_score_units(deep, rivals[2], held_out))
    negatives = problem.negatives.head(DECOY_LETTERS)
    pairs = zip(scores, rivals, strict=True)
    areas = [auroc(ours, _score_units(deep, rival, negatives)) for ours, rival in pairs if len(ours)]

    # Too few sequences decide nothing; then the evidence for any context at all does.
    winner = int(np.argmax(areas) if tested else _model(rivals[1]).order > 0)
    if winner:
        found = _steps(deep, rivals[winner], FINAL_STEPS, broad=winner == 2)
    model = replace(_model(found), held_out=(areas[0], areas[winner]) if areas else None)
    for _ in range(PRIOR_STEPS if winner == 2 else 0):
        # Sites are called, and the plain matrix is counted, at the rate that the data support.
        found = _step(problem, replace(found, model=model), 0)
    return replace(found, model=replace(model, probabilities=found.model.probabilities))


def _model(found: Found) -> Markov:
    assert isinstance(found.model, Markov)
    return found.model


def _steps(problem: Problem, found: Found, count: int, *, grow: bool = False, broad: bool = False) -> Found:
    highest = HIGHEST_ORDER if problem.alphabet.nucleic else HIGHEST_PROTEIN_ORDER
    for step in range(count):
        if broad and found.site_counts[0] > 1 - BROAD_SHARE:
            some = found.site_counts[1:]
            found = replace(found, site_counts=np.r_[1 - BROAD_SHARE, BROAD_SHARE * some / some.sum()])
        order = highest if step == count - 1 else min(highest, QUICK_ORDER)
        found = _step(problem, found, order, EXTENSION if grow and step == count // 3 else 0)
    return found


def _keep_fold(held: bool, shard: Shard) -> Shard:
    pieces = shard.pieces
    in_fold = (pieces.sequence + pieces.start // np.maximum(pieces.length, 1)) % FOLDS == FOLDS - 1
    return replace(shard, pieces=replace(pieces, weight=pieces.weight * (in_fold == held)))


def _score_units(problem: Problem, found: Found, corpus: Corpus) -> Array:
    return np.concatenate(corpus.map(partial(_summed_odds, problem.scorer, found)))


def _summed_odds(scorer: Scorer, found: Found, shard: Shard) -> Array:
    """For each unit that has any weight, as a scan would score it, but without the sites of other motifs."""
    hits = found.model.find_hits(shard.text, scorer.frequencies, scorer.threshold, scorer.both_strands)
    weighed = shard.weigh(hits, np.zeros(1, np.int64))
    odds = np.exp(hits.score.astype(float)) * np.isfinite(weighed.context)
    return np.bincount(weighed.unit, odds, len(shard.pieces.weight))[shard.pieces.weight > 0]


def _count(order: int, reach: int, expectation: Expectation) -> tuple[Statistics, Array]:
    """Also (columns, size**(order + 1)) counts of the words that end in each column, `reach` beyond each end."""
    text, width = expectation.shard.text, int(expectation.member.widths[0])
    size, probable = text.alphabet.size, expectation.probable
    codes = read_sites(text, expectation.weighed.hits, probable, np.arange(-reach, width + reach))
    kinds, columns = size ** (order + 1), codes.shape[1]
    cells = words_ending(codes.ravel(), size, order + 1).reshape(codes.shape) + kinds * np.arange(columns)
    weights = expectation.weight[probable, None] * (codes < size)
    return expectation.end(width), np.bincount(cells.ravel(), weights.ravel(), kinds * columns).reshape(columns, kinds)


def _step(problem: Problem, found: Found, order: int, reach: int = 0) -> Found:
    """One step of EM. Each end may grow by up to `reach` columns."""
    scorer, width = problem.scorer, found.model.longest_site
    reach = min(reach, (problem.settings.max_width - width) // 2)
    member = as_member(problem, found, found.model.probabilities)
    statistics, words = gather(problem, found, member, partial(_count, order, reach))
    if statistics.site_totals[0] < 1:
        return found
    found, _ = refit_priors(scorer, found, member, statistics)
    grown = range(reach, reach + 1)
    _, matrix, _ = best_ties(scorer, member, statistics, windows(width, grown, grown, 0, width + 2 * reach), 0.0)
    model, gains = _fit(problem, matrix, words, order)
    if reach:
        columns = slice(FLANK - reach, FLANK + width + reach)
        counts = statistics.counts[0, columns]
        gains += (counts[:, :-1] * np.log(matrix / problem.frequencies)).sum(axis=1) - EDGE_COST * counts[:, -1]
        gains += statistics.corrections[0, columns] - FLANK_COST
        left, right = (int(np.cumsum(np.r_[0, flank]).argmax()) for flank in (gains[:reach][::-1], gains[-reach:]))
        kept = slice(reach - left, reach + width + right)
        model, _ = _fit(problem, matrix[kept], words[kept], order)
    return replace(found, model=model)


def _fit(problem: Problem, matrix: Array, words: Array, highest: int) -> tuple[Markov, Array]:
    """The model, and each column's log evidence for having a context.

    At each order a column takes the strength of prior with most evidence, or stays with the order below.
    """
    width, size = matrix.shape
    tables, lower = list(matrix[:, None]), matrix[:, None]
    gains, dependence = np.zeros(width), np.zeros((width, highest))
    for order in range(1, highest + 1):
        counts = words.reshape(width, -1, size**order, size).sum(axis=1)
        lower = np.tile(lower, (1, size, 1))
        totals = counts.sum(axis=2)
        # A context with under two sites can say nothing against the order below.
        column, context = np.nonzero((totals >= 2) & (np.arange(width) >= order)[:, None])
        seen, centre = counts[column, context], lower[column, context]
        by_context = log_dirichlet_multinomial(seen, STRENGTHS[:, None, None] * centre) - (seen * np.log(centre)).sum(1)
        evidence = np.array([np.bincount(column, row, width) for row in by_context]) - ORDER_COST
        for deeper in np.flatnonzero(evidence.max(axis=0) > 0):
            strength = STRENGTHS[evidence[:, deeper].argmax()]
            table = (counts[deeper] + strength * lower[deeper]) / (totals[deeper, :, None] + strength)
            divergence = (table * np.log2(table / lower[deeper])).sum(axis=1)
            dependence[deeper, order - 1] = np.average(divergence, weights=totals[deeper])
            tables[deeper] = lower[deeper] = table
            gains[deeper] += evidence[:, deeper].max()
    used = np.flatnonzero(dependence.any(axis=0)).max(initial=-1) + 1
    return Markov(problem.alphabet, tuple(tables), matrix, dependence[:, :used]), gains
