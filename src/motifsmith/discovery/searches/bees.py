"""Employed bees vary their own motif, onlookers the better ones, and scouts replace those that are spent."""

from itertools import cycle
from typing import Annotated

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.matches import as_words, letter_counts
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.scorer import FLANK
from motifsmith.discovery.searches.loop import Generations
from motifsmith.discovery.searches.space import Size, Space, keep_better
from motifsmith.discovery.stage_settings import About, Report, no_report

VARIED = 0.25  # the share of columns that a bee changes
ONLOOKER_DECAY = 0.6  # each rank attracts this share of the onlookers of the one above


def rule(
    problem: Problem,
    elite: Population,
    rng: np.random.Generator,
    *,
    size: Size = 32,
    limit: Annotated[int, About("failed visits after which a source is left", 1)] = 60,
    pareto: Annotated[bool, About("also seek and report the Pareto set over width, support and similarity")] = False,
    report: Report = no_report,
) -> Generations:
    space = Space.around(problem, elite)
    sources, places = space.first(elite, size, rng), np.arange(size)
    trials, fitness, failures = sources.copy(), np.full(size, -np.inf), np.zeros(size)
    merits, front = np.zeros((size, 3)), dict[str, Array]()
    try:
        for onlookers in cycle((False, True)):
            scored, _ = yield space.decode(trials)
            worth = scored.fitness
            if pareto:
                words, new = measure(problem, scored)
                front = pareto_set(front | dict(zip(words, new, strict=True)))
                fitness[places[dominates(new, merits[places])]] = -np.inf
                worth = np.where(dominates(merits[places], new), -np.inf, worth)
                keep_better(merits, fitness.copy(), places, new, worth)
            failures += np.bincount(places, minlength=size)
            failures[keep_better(sources, fitness, places, trials, worth)] = 0

            appeal = ONLOOKER_DECAY ** np.argsort(-fitness, kind="stable").argsort()
            places = rng.choice(size, size, p=appeal / appeal.sum()) if onlookers else np.arange(size)
            neighbours = sources[(places + rng.integers(1, size, size)) % size]
            strides = rng.uniform(-1, 1, sources.shape) * (rng.random((*sources.shape[:2], 1)) < VARIED)
            trials = np.clip(sources[places] + strides * (sources[places] - neighbours), 0, 1)
            if not onlookers:
                spent = np.flatnonzero((failures >= limit) & (appeal < 1))
                trials[spent], fitness[spent], merits[spent] = space.random(len(spent), rng), -np.inf, 0
    finally:
        if pareto:
            rows = sorted((*merit.tolist(), word) for word, merit in front.items())
            listed = [{"consensus": word, "width": int(w), "support": n, "similarity": s} for w, n, s, word in rows]
            report(f"a Pareto set of {len(listed)} motifs is in results.json", {"pareto": listed})


def measure(problem: Problem, population: Population) -> tuple[list[str], Array]:
    """Each consensus word, and (members, 3) width, support and similarity.

    Support counts the sequences that match three quarters of the word, and similarity is the share of
    those matches' letters that agree with it.
    """
    words, rows = as_words(population), []
    for member, table in enumerate(letter_counts(problem, problem.corpus, words, words.widths // 4)):
        counts = table[FLANK:-FLANK]
        rows.append((len(counts), counts[0].sum(), (counts * words.matrix(member)).sum() / max(counts.sum(), 1e-9)))
    return [problem.alphabet.decode(words.matrix(member).argmax(axis=1)) for member in range(len(words))], np.array(
        rows
    )


def dominates(first: Array, second: Array) -> Array:
    return np.logical_and((first >= second).all(axis=-1), (first > second).any(axis=-1))


def pareto_set(merits: dict[str, Array]) -> dict[str, Array]:
    """The words in at least two sequences that no other beats on one count and equals on the rest."""
    merits = {word: merit for word, merit in merits.items() if merit[1] >= 2}
    table = np.array(list(merits.values())).reshape(-1, 3)
    beaten: Array = dominates(table[:, None], table).max(axis=0, initial=False)
    return {word: merit for (word, merit), lost in zip(merits.items(), beaten, strict=True) if not lost}
