"""Solve an instance: run the parts of its plan on an executor, and rank what they find."""

import math
from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from motifsmith.core.errors import UsageError
from motifsmith.core.execution import InlineExecutor, Progress, no_progress
from motifsmith.core.sharing import Shared
from motifsmith.exact.instance import CrowdedError, Engine
from motifsmith.exact.planning import Plan, plan
from motifsmith.exact.query import Answers, as_keys
from motifsmith.exact.sites import SiteFinder

__all__ = ["plan", "solve"]

# A task is long enough to hide its overhead, and short enough for even loads and a prompt interrupt.
SHORTEST_TASK, LONGEST_TASK, TASKS = 0.01, 0.5, 400
PENDING = 256


def solve(
    chosen: Plan,
    executor: Executor,
    *,
    top: int | None = None,
    progress: Progress = no_progress,
) -> Answers:
    """Every answer, best first, or the `top` best.

    >>> from motifsmith.core.alphabet import DNA
    >>> from motifsmith.core.sequences import Sequences
    >>> from motifsmith.exact.query import Query
    >>> sequences = Sequences.from_strings(["TTGATTACA", "GATCACAGG", "CGATTAGAC"], DNA)
    >>> answers = solve(plan(sequences, Query(length=7, distance=1, needed=3)), InlineExecutor())
    >>> [DNA.decode(word) for word in answers.words], answers.total_distance.tolist()
    (['GATTACA'], [2])
    """
    instance, engine, query = chosen.instance, chosen.engine, chosen.instance.query
    task = _Task(engine, SiteFinder(instance.sequences, query), SiteFinder(instance.control, query), top)
    kept = [task.finder.measure(np.empty((0, query.length), np.uint8))]
    if instance.misses < 0 and not query.every_site:
        return kept[0]
    engine.prepare()
    held, limit = 0, chosen.limits.answers if top is None else top
    for done, answers in _run(task, chosen, executor):
        kept.append(answers)
        held += len(answers)
        if held > 2 * limit or done == 1:
            kept = [Answers.concatenate(kept).best(top)]
            held = len(kept[0])
            if held > limit:
                raise UsageError(
                    f"{query} has more than {limit:,} answers; lower -d, ask for the best with --best, "
                    "or raise --max-answers"
                )
        progress(f"searching {query}", done)
    return kept[0]


@dataclass(frozen=True, eq=False)
class _Task:
    engine: Engine
    finder: SiteFinder
    control: SiteFinder
    top: int | None

    def __call__(self, parts: range) -> Answers | None:
        """The answers from a range of parts, or None if it has too many candidates."""
        query = self.finder.query
        try:
            words = self.engine.candidates(parts.start, parts.stop)
        except CrowdedError:
            return None
        if query.both_strands:
            flipped = 3 - words[:, ::-1]
            words = np.where((as_keys(flipped) < as_keys(words))[:, None], flipped, words)
        words = words[np.unique(as_keys(words), return_index=True)[1]]
        answers = self.finder.measure(words[self.control.lacks(words)])
        return answers[answers.sites >= query.needed].best(self.top)


def _run(task: _Task, chosen: Plan, executor: Executor) -> Iterator[tuple[float, Answers]]:
    """The answers of each task, with the share of the parts that is done."""
    parts, seconds = task.engine.parts, chosen.seconds
    step = math.ceil(parts * min(max(seconds / TASKS, SHORTEST_TASK), LONGEST_TASK) / max(seconds, SHORTEST_TASK))
    shared, ahead = Shared(executor, task), 1 if isinstance(executor, InlineExecutor) else PENDING

    def solved(spans: list[range]) -> Iterator[tuple[float, Answers]]:
        for span, answers in zip(spans, shared.in_order(spans, ahead), strict=True):
            if answers is not None:
                yield span.stop / parts, answers
            elif len(span) > 1:
                yield from solved([span[: len(span) // 2], span[len(span) // 2 :]])
            else:
                raise UsageError(f"{task.finder.query} has millions of answers around one site; lower -d")

    return solved([range(first, min(first + step, parts)) for first in range(0, parts, step)])
