"""Answers as rows ranked by significance, and as motifs with sites."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from motifsmith.core.execution import Progress
from motifsmith.core.motif import Motif
from motifsmith.exact.instance import Instance
from motifsmith.exact.planning import Plan
from motifsmith.exact.sites import SiteFinder
from motifsmith.exact.solve import solve
from motifsmith.models.matrix import Matrix


class Word(NamedTuple):
    """An answer.

    Attributes:
        support: the sequences that have a site.
        total_distance: summed over the sites.
        log10_expected: of the number of words of this length with as many sites within `d` in random sequences.
        sites: the best one of each supporting sequence or, with votes, all of them.
    """

    word: str
    support: int
    total_distance: int
    log10_expected: float
    sites: int
    d: int


def ranked_words(plans: Sequence[Plan], executor: Executor, progress: Progress) -> list[Word]:
    """The answers of all plans, most significant first. A word that answers several keeps its best row."""
    shares = np.array([plan.seconds for plan in plans]) + 1e-3
    shares /= shares.sum()
    rows: list[Word] = []
    for index, plan in enumerate(plans):

        def report(step: str, done: float, index: int = index) -> None:
            progress(step, float(shares[:index].sum() + done * shares[index]))

        answers = solve(plan, executor, top=plan.limits.best, progress=report)
        length, distance = plan.instance.query.length, plan.instance.query.distance
        text = plan.instance.sequences.alphabet.decode(answers.words.ravel())
        expected = plan.instance.chance.log10_expected(answers.sites.max(initial=0))[answers.sites]
        columns = (column.tolist() for column in (answers.support, answers.total_distance, expected, answers.sites))
        words = (text[start : start + length] for start in range(0, len(text), length))
        rows += map(Word, words, *columns, [distance] * len(answers))
    if len(plans) == 1:
        return rows
    best: dict[str, Word] = {}
    for row in sorted(rows, key=lambda row: (row.log10_expected, -row.sites, row.total_distance, row.word)):
        best.setdefault(row.word, row)
    return list(best.values())[: plans[0].limits.best]


def as_motif(row: Word, rank: int, instance: Instance) -> Motif:
    """The matrix counts the letters of the sites. A deleted letter adds nothing to it, or to a site's score."""
    alphabet = instance.sequences.alphabet
    sites, letters = SiteFinder(instance.sequences, instance.query).locate(alphabet.encode(row.word))
    present = letters[:, :, None] == np.arange(alphabet.size)
    model = Matrix.from_counts(present.sum(axis=0).astype(float), alphabet)
    bits = np.log2(np.maximum(model.probabilities, 1e-300) / instance.chance.frequencies)
    scored = replace(sites, score=np.einsum("swl,wl->s", present, bits))
    return Motif(f"{rank}-{row.word}", model, row.word, len(sites), row.log10_expected, scored)
