"""Choose an engine by estimated cost, and refuse a request that is out of reach."""

import bisect
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from motifsmith.core.errors import UsageError
from motifsmith.core.sequences import Sequences
from motifsmith.exact.instance import Engine, Instance
from motifsmith.exact.prefixes import Prefixes
from motifsmith.exact.pruned import Pruned
from motifsmith.exact.query import Query
from motifsmith.exact.voting import Voting

ENGINES: tuple[type[Engine], ...] = (Voting, Prefixes, Pruned)
INSTANT = 0.3  # seconds, below which it does not pay to weigh another engine
SWAMPED = 100  # chance answers, above which a setting in a range can show nothing significant
# Seconds to look one word up, for each letter of the sequences.
PER_HAMMING_CELL, PER_EDITED_LETTER = 0.012e-9, 2.5e-9
BASE_BYTES, BYTES_PER_LETTER, BYTES_PER_ANSWER = 200e6, 30, 700


@dataclass(frozen=True)
class Limits:
    """`seconds` is CPU time. With `best`, only that many answers are kept, so any number may be found."""

    seconds: float = 1800
    megabytes: float = 2000
    answers: int = 1_000_000
    best: int | None = None
    threads: int = 1

    def __post_init__(self) -> None:
        if not (self.seconds > 0 and self.megabytes > 0 and self.answers > 0 and (self.best is None or self.best > 0)):
            raise UsageError("--max-time, --max-memory, --max-answers and --best must be above 0")


@dataclass(frozen=True, eq=False)
class Plan:
    """An instance with an engine, and what solving it will take on sequences with no motif."""

    instance: Instance
    engine: Engine
    limits: Limits

    @cached_property
    def answers(self) -> float:
        return self.instance.chance.expected()

    @cached_property
    def seconds(self) -> float:
        """Of CPU time."""
        instance, query, chance = self.instance, self.instance.query, self.instance.chance
        per_letter = (PER_EDITED_LETTER if query.edits else PER_HAMMING_CELL * query.length) * (1 + query.both_strands)
        seconds = self.engine.seconds + self.answers * (1e-6 + per_letter * len(instance.sequences.codes))
        if len(instance.control) and not self.engine.checks_controls:
            until_site = min(len(instance.control.codes), 1 / chance.rate)
            seconds += chance.expected(controlled=False) * (1e-6 + per_letter * until_site)
        return seconds

    @property
    def megabytes(self) -> float:
        letters = len(self.instance.sequences.codes) + len(self.instance.control.codes)
        answers = min(self.answers, self.limits.best or math.inf)
        engine = self.engine.shared_bytes + self.engine.thread_bytes * self.limits.threads
        return (BASE_BYTES + BYTES_PER_LETTER * letters + BYTES_PER_ANSWER * answers + engine) / 1e6

    @property
    def obstacle(self) -> str | None:
        """Why this is out of reach, and the option that allows it."""
        limits = self.limits
        if limits.best is None and self.answers > limits.answers:
            return f"would have about {self.answers:.2g} answers by chance alone (--max-answers is {limits.answers})"
        if self.megabytes > limits.megabytes:
            return f"would take about {self.megabytes:.0f} MB (--max-memory is {limits.megabytes:g})"
        return _too_slow(self.seconds, limits)


def _too_slow(seconds: float, limits: Limits) -> str | None:
    if seconds > limits.seconds:
        return f"would take about {format_duration(seconds)} of CPU time (--max-time is {limits.seconds:g} s)"
    return None


def format_duration(seconds: float) -> str:
    """
    >>> [format_duration(seconds) for seconds in (0.123, 200, 1e9)]
    ['0.12 s', '3.3 min', '32 years']
    """
    units = (("years", 365 * 86400), ("days", 86400), ("h", 3600), ("min", 60))
    unit, scale = next((pair for pair in units if seconds >= 2 * pair[1]), ("s", 1))
    return f"{float(f'{seconds / scale:.2g}'):g} {unit}"


def plan(sequences: Sequences, query: Query, control: Sequences | None = None, limits: Limits | None = None) -> Plan:
    """The quickest way that fits in memory or, if none does, the smallest."""
    instance = Instance.of(sequences, control, query)
    limits = limits or Limits()
    plans = [Plan(instance, engine(instance), limits) for engine in ENGINES if engine.suits(instance)]
    fitting = [option for option in plans if option.megabytes <= limits.megabytes]
    best, *others = fitting or [min(plans, key=lambda option: option.megabytes)]
    for other in others if limits.best or best.answers <= limits.answers else ():
        if best.seconds > max(INSTANT, other.engine.least_seconds) and other.seconds < best.seconds:
            best = other
    return best


def plan_within_limits(
    sequences: Sequences, queries: Sequence[Query], control: Sequences | None, limits: Limits, notes: list[str]
) -> list[Plan]:
    """Plans for the queries. Of several, those that chance would swamp are left out, with a note."""

    def planned(query: Query) -> Plan:
        return plan(sequences, query, control, limits)

    if len(queries) > 1:
        swamped = [q for q in queries if Instance.of(sequences, control, q).chance.expected() > SWAMPED]
        if swamped and len(swamped) < len(queries):
            least = {query.length: query for query in reversed(swamped)}.values()
            notes.append(f"skipped {' '.join(map(str, reversed(least)))} and higher d, which chance answers swamp")
            queries = [query for query in queries if query not in swamped]
    plans = []
    for query in sorted(queries, key=lambda query: (query.distance, query.length), reverse=True):
        plans.append(planned(query))
        if obstacle := plans[-1].obstacle:
            lower = [replace(query, distance=distance) for distance in range(query.distance)]
            feasible = bisect.bisect(lower, False, key=lambda easier: planned(easier).obstacle is not None)
            remedy = f"-l {query.length} -d {feasible - 1} is feasible" if feasible else "ask for more sites"
            raise UsageError(f"{query} {obstacle}; {remedy}, or raise the limit")
    if obstacle := _too_slow(sum(each.seconds for each in plans), limits):
        slowest = max(plans, key=lambda each: each.seconds).instance.query
        raise UsageError(f"these ranges {obstacle}; end them before {slowest}, or raise the limit")
    return plans[::-1]
