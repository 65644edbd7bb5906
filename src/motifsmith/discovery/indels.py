"""Train a profile with insertions and deletions from a matrix, and align its sites."""

from dataclasses import replace
from functools import partial

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.model import column_information
from motifsmith.core.motif import Motif
from motifsmith.core.sequences import Sequences
from motifsmith.discovery.column_prior import STRONG
from motifsmith.discovery.found import Found
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.scorer import FLANK, Scorer, Statistics
from motifsmith.discovery.training import (
    Expectation,
    Fit,
    as_member,
    best_ties,
    gather,
    refit_priors,
    settle,
    toll,
    windows,
)
from motifsmith.kernels.profiles import DELETE, INSERT, MATCH
from motifsmith.models.gapped import Gapped
from motifsmith.models.varied import complement, read_sites
from motifsmith.stats.markov import log_dirichlet_multinomial

# Pseudocounts of match, insert and delete after each state. Most columns have no gap at all.
MOVE_PRIOR = np.array([[2.0, 0.04, 0.04], [1.0, 0.7, 0.0], [1.0, 0.0, 0.7]])
OPEN, OPEN_WIDE = 0.02, 0.04  # the chance of a gap that EM starts from, and that where one is suspected
SPACER_BITS = 0.2
OWN_LETTER, SOFT_COUNT = 1.0, 0.5  # in sites
# Amino acid columns with one residue and no likeness among the rest: their share, and the pseudocounts of both parts.
LOOSE_SHARE, LOOSE_OWN, LOOSE_OTHERS = 0.4, 15.0, 10.0
MAJORITY = 0.6  # share of the sites at which an insertion becomes a column, or a column is dropped
SEARCH_LETTERS, TRAINING_LETTERS = 100_000, 2_000_000
MOST_STEPS, STRETCHES, STRETCH_STEPS, FIRMING_STEPS = 12, 4, 8, 2


def train(problem: Problem, found: Found) -> Found:
    """EM from the matrix; then, while that adds evidence, EM again with more columns at both ends."""
    if not problem.alphabet.nucleic:
        problem = replace(problem, scorer=_lenient(problem.scorer))
    shape = "plain" if found.shape == "two-block" else found.shape
    matrix, sample = found.model.probabilities, problem.sample(SEARCH_LETTERS)
    chance = np.where(column_information(matrix[1:], problem.frequencies) < SPACER_BITS, OPEN_WIDE, OPEN)
    found = replace(found, shape=shape, model=Gapped(problem.alphabet, matrix, _open_moves(len(matrix), chance)))
    best = settle(_step, sample, found, MOST_STEPS)
    for _ in range(STRETCHES):
        if best is None or (stretched := _stretch(sample, best.found)) is None:
            break
        if (fit := settle(_step, sample, stretched, MOST_STEPS, best.merit + 1)) is None:
            break
        best = fit
    if best and sample.corpus.letter_count < problem.corpus.letter_count:
        best = settle(_step, problem.sample(TRAINING_LETTERS), best.found, 2)
    return best.found if best else found


def _lenient(scorer: Scorer) -> Scorer:
    """For protein. Columns beyond a gap pay for the gap, and start partly misaligned: a toll too would bar them."""
    columns, frequencies = scorer.columns, scorer.frequencies
    columns = replace(
        columns,
        alphas=np.vstack([columns.alphas, LOOSE_OWN * np.eye(len(frequencies)) + LOOSE_OTHERS * frequencies]),
        weights=np.r_[columns.weights * (1 - LOOSE_SHARE * (columns.state_of == STRONG)), LOOSE_SHARE * frequencies],
        state_of=np.r_[columns.state_of, np.full(len(frequencies), STRONG)],
    )
    return replace(scorer, columns=columns, toll=min(scorer.toll, 0.0))


def _move_prior(width: int) -> Array:
    prior = np.tile(MOVE_PRIOR, (width - 1, 1, 1))
    prior[-1, :, DELETE] = 0
    return prior


def _normalised(moves: Array) -> Array:
    moves = moves * (_move_prior(len(moves) + 1) > 0)
    return moves / moves.sum(axis=2, keepdims=True)


def _open_moves(width: int, chance: Array | float) -> Array:
    """With this chance of an insertion after each column, and the same of a deletion."""
    moves = np.tile(MOVE_PRIOR, (width - 1, 1, 1))
    moves[:, MATCH] = np.transpose([1 - 2 * chance, chance, chance])
    return _normalised(moves)


def _stretch(problem: Problem, found: Found) -> Found | None:
    """With more columns at both ends whatever their evidence, and a few steps for EM to align them across gaps."""
    added = min(FLANK, (problem.settings.max_width - len(found.model.probabilities)) // 2)
    if added < 1:
        return None
    for growth in (added, *[0] * STRETCH_STEPS):
        if (fit := _update(problem, found, range(growth, growth + 1), OWN_LETTER)) is None:
            return None
        model = fit.found.model
        assert isinstance(model, Gapped)
        # Kept open, or a gap would close before the columns beyond it had taken form.
        moves = (model.moves + _open_moves(len(model.probabilities), OPEN_WIDE)) / 2
        found = replace(fit.found, model=replace(model, moves=moves))
    for _ in range(FIRMING_STEPS):  # alignments must be sharp again before the ends are judged
        if (fit := _step(problem, found, False)) is None:
            return None
        found = fit.found
    return found


def _count(model: Gapped, expectation: Expectation) -> tuple[Statistics, Statistics, Array, Array]:
    hits, probable = expectation.weighed.hits, expectation.probable
    sites = read_sites(expectation.shard.text, hits, probable, np.arange(model.longest_site))
    traces = model.trace(sites, hits.length[probable], expectation.weight[probable], expectation.scorer.frequencies)
    return expectation.end(1), expectation.end(1, last=True), traces.emitted, traces.moved


def _step(problem: Problem, found: Found, resize: bool) -> Fit | None:
    return _update(problem, found, range(-FLANK, FLANK + 1) if resize else range(1))


def _update(problem: Problem, found: Found, reach: range, discount: float = 0.0) -> Fit | None:
    """One step of Baum-Welch. Each end grows by the best of `reach`; given a choice, the middle may change too.

    `discount` is taken off every count. Among few sites, each one's own letters would hold it where it is.
    """
    model, scorer, settings = found.model, problem.scorer, problem.settings
    assert isinstance(model, Gapped)
    width, member = len(model.probabilities), as_member(problem, found, model.probabilities)
    first, last, (matched, inserted), moved = gather(problem, found, member, partial(_count, model))
    if first.site_totals[0] < 1:
        return None
    counts = np.vstack([first.counts[0, :FLANK], np.pad(matched, ((0, 0), (0, 1))), last.counts[0, -FLANK:]])
    counts = np.maximum(counts - discount, 0)
    corrections = np.r_[first.corrections[0, :FLANK], np.zeros(width), last.corrections[0, -FLANK:]]
    statistics = replace(first, counts=counts[None], corrections=corrections[None])
    found, fitness = refit_priors(scorer, found, member, statistics)
    prior = _move_prior(width)
    fitness += log_dirichlet_multinomial(moved, prior + 1e-9).sum() - (moved * np.log(model.moves + 1e-300)).sum()

    # One end at a time, which weighs far fewer windows than both together.
    before = 0
    for is_start in (True, False):
        ends = (reach, range(1)) if is_start else (range(before, before + 1), reach)
        ways = windows(width, *ends, settings.min_width, settings.max_width)
        way, matrix, evidence = best_ties(scorer, member, statistics, ways, scorer.width_priors[0, ways.max(1) + 1])
        before = FLANK - int(np.argmax(ways[way] == 0))
    moves, source = _open_moves(len(matrix), OPEN), np.arange(len(matrix) - 1) - before
    kept = (source >= 0) & (source < width - 1)
    # As the variational update does, count a fraction of a site for less, so that unused gaps close.
    firm = moved**2 / (moved + SOFT_COUNT)
    moves[kept] = (firm + prior)[source[kept]]
    model = Gapped(problem.alphabet, matrix, _normalised(moves))
    if len(reach) > 1 and not before and len(matrix) == width:
        model = _operate(problem, model, inserted, moved / first.site_totals[0])
    fitness += evidence
    return Fit(replace(found, model=model), fitness, fitness - toll(scorer, first) * len(matrix))


def _operate(problem: Problem, model: Gapped, inserted: Array, shares: Array) -> Gapped:
    """Turn the commonest insertion into a column, or drop the column most often left out, if most sites agree."""
    matrix, settings = model.probabilities, problem.settings
    inserts, deletes = shares[:, MATCH, INSERT], shares[:, :, DELETE].sum(axis=1)
    if inserts.max() > MAJORITY and len(matrix) < settings.max_width:
        place = int(inserts.argmax())
        letters = inserted[place] + problem.alphabet.size * problem.frequencies
        matrix = np.insert(matrix, place + 1, letters / letters.sum(), axis=0)
        moves = np.insert(model.moves, place, MOVE_PRIOR, axis=0)
    elif deletes.max() > MAJORITY and len(matrix) > settings.min_width:
        place = int(deletes.argmax())
        matrix, moves = np.delete(matrix, place + 1, axis=0), np.delete(model.moves, place, axis=0)
    else:
        return model
    moves[place : place + 2] = _open_moves(len(matrix), OPEN_WIDE)[place : place + 2]
    return Gapped(problem.alphabet, matrix, _normalised(moves))


def with_alignments(motif: Motif, sequences: Sequences, frequencies: Array) -> Motif:
    """The motif, its model holding the alignment of each of its sites."""
    model, sites = motif.model, motif.sites
    assert isinstance(model, Gapped)
    steps = np.minimum(np.arange(model.longest_site), sites.length[:, None] - 1)
    within = np.where(sites.reverse[:, None], sites.end[:, None] - 1 - steps, sites.start[:, None] + steps)
    codes = sequences.codes[sequences.offsets[sites.sequence, None] + within]
    codes[sites.reverse] = complement(codes[sites.reverse])
    return replace(motif, model=replace(model, alignments=tuple(model.align(codes, sites.length, frequencies))))
