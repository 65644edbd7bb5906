"""Two blocks with a variable spacer, grown from a matrix that holds one block or one spacing."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.model import column_information
from motifsmith.discovery.found import Found
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.scorer import FLANK, Scorer, Statistics
from motifsmith.discovery.shard import Shard
from motifsmith.discovery.training import Expectation, Fit, as_member, best_ties, gather, refit_priors, toll, windows
from motifsmith.kernels.words import word_numbers
from motifsmith.models.two_blocks import TwoBlocks
from motifsmith.models.varied import read_sites
from motifsmith.stats.markov import log_dirichlet_multinomial

NARROWEST_BLOCK, WIDEST_BLOCK = 3, 22
LONGEST_SPACER = 32
SPREAD = 4  # a first guess at the spacer allows this many letters either way
MOST_USUAL = 0.7  # when one spacing has a larger share of the sites, the motif is a plain one with some variants
RARE = 0.03  # share of the sites below which the shortest or longest spacing is dropped
ANOTHER_LENGTH = 0.75  # prior probability that the range of spacers goes on
LEAST_BLOCK_BITS = 4.0  # a weaker block only describes the composition near the other
LEAST_SIDE = 0.25  # share of a matrix's information that each side of a cut keeps
SPACER_BITS = 0.35
SHARP = 0.55  # share of the best column's information
SITES_READ = 400
PARTNER_SURPRISE, PARTNER_SHARE = 12.0, 0.15


def starts(problem: Problem, found: Found, shape: str) -> list[Found]:
    guesses = (_cut(problem, found.model.probabilities), _with_partner(problem, found))
    return [replace(found, shape=shape, model=model) for model in guesses if model]


def _guess(problem: Problem, left: Array, right: Array, spacer: int, usual: float) -> TwoBlocks:
    """`usual` of the sites have this spacer, and the rest are spread around it."""
    spacers = 1.0 * (np.arange(min(spacer + SPREAD, LONGEST_SPACER) + 1) >= spacer - SPREAD)
    spacers *= (1 - usual) / spacers.sum()
    spacers[min(spacer, LONGEST_SPACER)] += usual
    return TwoBlocks(problem.alphabet, left[-WIDEST_BLOCK:], right[:WIDEST_BLOCK], spacers, problem.frequencies)


def _cut(problem: Problem, matrix: Array) -> TwoBlocks | None:
    """The matrix without its least informative stretch, or cut in the middle if it has none."""
    forced = problem.settings.shape != "auto"
    if forced and (lack := 2 * NARROWEST_BLOCK - len(matrix)) > 0:
        matrix = np.vstack([matrix, np.tile(problem.frequencies, (lack, 1))])
    before = np.r_[0, np.cumsum(column_information(matrix, problem.frequencies))]
    stop, start = np.indices((len(before), len(before)))
    weaker = np.minimum(before[stop], before[-1] - before[start])
    allowed = (stop >= NARROWEST_BLOCK) & (stop <= start) & (start <= len(matrix) - NARROWEST_BLOCK)
    strong = allowed & (weaker >= max(LEAST_SIDE * before[-1], LEAST_BLOCK_BITS))
    if not (strong.any() or forced):
        return None
    emptiness = SPACER_BITS * (start - stop) - (before[start] - before[stop]) + 0.01 * weaker
    best = np.argmax(np.where(strong if strong.any() else allowed, emptiness, -np.inf))
    left, right = matrix[: stop.flat[best]], matrix[start.flat[best] :]
    return _guess(problem, left, right, len(matrix) - len(left) - len(right), 0.4)


def _read_flanks(scorer: Scorer, found: Found, offsets: Array, shard: Shard) -> Array:
    weighed, posterior = found.expect(scorer, shard)
    return read_sites(shard.text, weighed.hits, np.flatnonzero(posterior.sites > 0.3)[:SITES_READ], offsets)


def _with_partner(problem: Problem, found: Found) -> TwoBlocks | None:
    """The matrix and the word that is most surprising at one range of distances from its sites, if any is."""
    matrix, size = found.model.probabilities, problem.alphabet.size
    information = column_information(matrix, problem.frequencies)
    # Only the sharpest stretch: the rest may be the partner, blurred by its moving about.
    before = np.r_[
        0, np.cumsum(np.where(information >= SHARP * information.max(), information, -2 * information.max()))
    ]
    first, last = np.unravel_index(np.triu(before[1:] - before[:-1, None]).argmax(), (len(matrix), len(matrix)))
    length, span = 4 if problem.alphabet.nucleic else 2, 2 * SPREAD - 1
    reach = min(LONGEST_SPACER, problem.settings.max_width - (last + 1 - first) - length) + length
    if reach < length + span or last + 1 - first < NARROWEST_BLOCK:
        return None
    offsets = np.r_[first - reach : first, last + 1 : last + 1 + reach]
    flanks = np.concatenate(problem.corpus.map(partial(_read_flanks, problem.scorer, found, offsets)))
    if not len(flanks):
        return None

    places, kinds = reach - length + 1, size**length
    words = word_numbers(np.r_[flanks.ravel(), np.zeros(length - 1, np.uint8)], size, length)
    cells = words.reshape(-1, 2, reach)[:, :, :places] + (kinds + 1) * np.arange(2 * places).reshape(2, places)
    counts = np.bincount(cells.ravel(), minlength=2 * places * (kinds + 1)).reshape(2, places, -1)[:, :, :-1]
    running = np.cumsum(np.pad(counts, ((0, 0), (1, 0), (0, 0))), axis=1)
    near = running[:, span:] - running[:, :-span]
    spelling = np.arange(kinds)[:, None] // size ** np.arange(length)[::-1] % size
    elsewhere = (counts.sum(axis=(0, 1)) - near) / (2 * places - span)
    expected = span * np.maximum(elsewhere, len(flanks) * problem.frequencies[spelling].prod(axis=1))
    usual = np.max([counts[:, shift : shift + near.shape[1]] for shift in range(span)], axis=0)
    excess = near - expected
    common = np.nonzero((excess >= PARTNER_SHARE * len(flanks)) & (usual <= MOST_USUAL * excess))
    near, expected = near[common], expected[common]
    surprise = near * np.log(near / expected) - near + expected
    if surprise.max(initial=0) < PARTNER_SURPRISE * (0.5 if problem.settings.shape != "auto" else 1):
        return None

    after, place, word = (int(axis[surprise.argmax()]) for axis in common)
    place += round(np.average(np.arange(span), weights=counts[after, place : place + span, word]))
    partner = problem.soften(np.r_[spelling[word], [size] * (2 * (length < NARROWEST_BLOCK))].astype(int), 0.8)
    core = matrix[first : last + 1]
    if after:
        return _guess(problem, core, partner, place, 0.0)
    return _guess(problem, partner, core, max(reach - place - len(partner), 0), 0.0)


def _count(model: TwoBlocks, expectation: Expectation) -> tuple[Statistics, Statistics, Array]:
    lengths = expectation.weighed.hits.length.astype(np.int64) - model.columns
    spacings = np.bincount(lengths, expectation.weight, len(model.spacers))
    return expectation.end(len(model.left)), expectation.end(len(model.right), last=True), spacings


def step(problem: Problem, found: Found, resize: bool) -> Fit | None:
    model, scorer, settings = found.model, problem.scorer, problem.settings
    assert isinstance(model, TwoBlocks)
    member = as_member(problem, found, np.vstack([model.left, model.right]))
    left, right, spacings = gather(problem, found, member, partial(_count, model))
    free = settings.shape == "auto"
    if spacings.sum() < 1 or (free and spacings.max() > MOST_USUAL * spacings.sum()):
        return None
    joined = {
        name: np.concatenate([getattr(left, name)[:, :-FLANK], getattr(right, name)[:, FLANK:]], axis=1)
        for name in ("counts", "corrections")
    }
    found, fitness = refit_priors(scorer, found, member, replace(left, **joined))
    possible = np.flatnonzero(model.spacers)
    fitness += _spacer_evidence(spacings[possible]) - spacings[possible] @ np.log(model.spacers[possible])

    # Each block may grow outwards, and into the spacer as far as the shortest one allows.
    shortest, longest = np.flatnonzero(spacings >= min(RARE * spacings.sum(), spacings.max()))[[0, -1]]
    room, shift, blocks = settings.max_width - model.columns - int(spacings.argmax()), 0, []
    for side, (block, statistics) in enumerate(((model.left, left), (model.right, right))):
        outer = range(-2, max(min(2, room), -2) + 1) if resize else range(1)
        inner = range(-min(2, LONGEST_SPACER - longest - shift), min(2, shortest + shift) + 1) if resize else range(1)
        ways = windows(len(block), *((inner, outer) if side else (outer, inner)), NARROWEST_BLOCK, WIDEST_BLOCK)
        if not len(ways):
            return None
        way, matrix, evidence = best_ties(scorer, member, statistics, ways, -math.log(WIDEST_BLOCK - NARROWEST_BLOCK))
        grown = FLANK - int(np.argmax(ways[way] == 0))
        inwards = grown if side else len(matrix) - len(block) - grown
        room, shift, fitness = room - (len(matrix) - len(block) - inwards), shift - inwards, fitness + evidence
        blocks.append(matrix)

    spacers = np.r_[np.zeros(shortest + shift), spacings[shortest : longest + 1] + 1]
    if resize:  # the next step may find sites just beyond the range
        spacers = np.r_[spacers, 0.0][: LONGEST_SPACER + 1]
        spacers[max(shortest + shift - 1, 0) :] += 0.1 * RARE * spacings.sum()
    model = replace(model, left=blocks[0], right=blocks[1], spacers=spacers / spacers.sum())
    weaker = min(column_information(block, problem.frequencies).sum() for block in blocks)
    fits = settings.min_width <= len(model.probabilities) <= settings.max_width
    if not resize and (not fits or (free and weaker < LEAST_BLOCK_BITS)):
        return None
    mean_length = model.columns + model.spacers @ np.arange(len(model.spacers))
    return Fit(replace(found, model=model), fitness, fitness - toll(scorer, left) * mean_length)


def _spacer_evidence(spacings: Array) -> float:
    """Any shortest spacer, a geometric number of lengths, and any distribution over those."""
    log_prior = math.log(ANOTHER_LENGTH ** (len(spacings) - 1) * (1 - ANOTHER_LENGTH) / (LONGEST_SPACER + 1))
    return log_prior + float(log_dirichlet_multinomial(spacings, np.ones(len(spacings))))
