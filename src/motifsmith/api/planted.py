"""`planted`: exact (l, d) motif search."""

import logging
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import dataclass, replace

from motifsmith.api.inputs import Reader, SequencesLike
from motifsmith.core.alphabet import alphabet_named, searches_both_strands
from motifsmith.core.background import Background
from motifsmith.core.errors import UsageError
from motifsmith.core.execution import Progress, Scheduler, no_progress, open_executor, usable_cores
from motifsmith.core.motif import Motif, format_log10
from motifsmith.core.sequences import Sequences
from motifsmith.exact.instance import Instance
from motifsmith.exact.planning import Limits, Plan, format_duration, plan_within_limits
from motifsmith.exact.query import Query
from motifsmith.exact.ranking import Word, as_motif, ranked_words
from motifsmith.formats.bed import format_bed
from motifsmith.formats.files import PathName, write_files
from motifsmith.formats.meme import format_meme
from motifsmith.formats.table import format_table

WORTH_ANNOUNCING = 5  # seconds


@dataclass(frozen=True, eq=False)
class PlantedResult:
    """`words` are best first. `plans` hold the estimates for each (l, d) that was searched."""

    words: list[Word]
    plans: list[Plan]
    notes: list[str]

    def motifs(self, count: int = 100) -> list[Motif]:
        """The best words, each with its sites and their matrix."""
        instances = {(plan.instance.query.length, plan.instance.query.distance): plan.instance for plan in self.plans}
        return [as_motif(row, rank, instances[len(row.word), row.d]) for rank, row in enumerate(self.words[:count], 1)]

    def lines(self) -> Iterator[str]:
        """The table of words."""
        yield "word\tsupport\ttotal_distance\texpected\tsites\td\n"
        texts = {value: format_log10(value) for value in {row.log10_expected for row in self.words}}
        for word, support, total_distance, expected, sites, distance in self.words:
            yield f"{word}\t{support}\t{total_distance}\t{texts[expected]}\t{sites}\t{distance}\n"

    def estimates(self) -> str:
        """A table of what each search takes."""
        rows = []
        for plan in self.plans:
            query, costs = plan.instance.query, (plan.seconds, round(plan.megabytes), plan.answers)
            rows.append((query.length, query.distance, query.needed, plan.engine.name, *costs))
        return format_table(("l", "d", "sites", "engine", "cpu_seconds", "megabytes", "chance_answers"), rows)

    def save(self, folder: PathName, matrices: int = 100) -> None:
        """Write `words.tsv`, and `sites.bed` and `motifs.meme` for the best `matrices` words."""
        motifs, instance = self.motifs(matrices), self.plans[0].instance
        background = Background.from_frequencies(instance.sequences.alphabet, instance.chance.frequencies)
        files: dict[str, Iterable[str]] = {
            "words.tsv": self.lines(),
            "sites.bed": (format_bed(motif.id, motif.sites, instance.sequences.catalogue) for motif in motifs),
            "motifs.meme": format_meme(motifs, background, instance.query.both_strands),
        }
        write_files(folder, files)

    def __repr__(self) -> str:
        return f"PlantedResult({len(self.words)} words: {[row.word for row in self.words[:5]]})"


def planted(
    sequences: SequencesLike,
    *,
    length: int | str | Iterable[int],
    distance: int | str | Iterable[int],
    quorum: int | float | str | None = None,
    votes: int | str | None = None,
    evalue: float = 0.05,
    edits: bool = False,
    control: SequencesLike | None = None,
    alphabet: str = "auto",
    strand: str = "given",
    genome: PathName | None = None,
    size: int | str | None = "auto",
    top: int | None = None,
    best: int | None = None,
    output: PathName | None = None,
    matrices: int = 100,
    estimate: bool = False,
    max_time: float = Limits.seconds,
    max_memory: float = Limits.megabytes,
    max_answers: int = Limits.answers,
    threads: int | None = None,
    scheduler: Scheduler = None,
    executor: Executor | None = None,
    progress: Progress = no_progress,
) -> PlantedResult:
    """Every word of `length` letters that is within `distance` differences of a site in enough of the sequences.

    Args:
        length, distance: a number, a range such as `"8-12"`, or several numbers.
        quorum: how many sequences need a site: an int, a share such as `0.5` or `"50%"`, or by default all.
        votes: count every site instead, and ask for this many; `"auto"` takes the fewest that `evalue` words
            would reach by chance.
        edits: insertions and deletions are differences too.
        control: sequences that must hold no site.
        genome, size, top: turn regions into sequences, as for `discover`.
        best: keep only this many words.
        output, matrices: a folder for the words, and for the sites and matrices of this many.
        estimate: only plan the search.
        max_time, max_memory, max_answers: refuse a search estimated to need more CPU seconds, MB or rows.
        scheduler: the address of a Dask scheduler, or a client, to run on instead of threads.
        executor: runs the tasks in place of either.

    >>> planted(["TTGATTACA", "GATCACAGG", "CGATTAGAC"], length=7, distance=1).words[0][:3]
    ('GATTACA', 3, 2)
    """
    if quorum is not None and votes is not None:
        raise UsageError("--quorum counts sequences and --votes counts sites; give only one")
    if matrices < 0 or not evalue > 0:
        raise UsageError("--matrices must not be negative, and --evalue must be above 0")
    limits = Limits(max_time, max_memory, max_answers, best, threads or usable_cores())
    lengths, distances = _numbers(length, "-l"), _numbers(distance, "-d")
    reader = Reader(genome=genome, size=size, top=top)
    given = reader.sequences(sequences, "sequences", None if alphabet == "auto" else alphabet_named(alphabet))
    unwanted = None if control is None else reader.sequences(control, "control", given.alphabet)
    both_strands = searches_both_strands(given.alphabet, strand)
    pairs = [(each, d) for each in lengths for d in distances if d < each] or [(lengths[0], distances[0])]
    needed = _quorum_count(quorum, len(given))
    queries = [Query(*pair, needed, votes is not None, edits, both_strands) for pair in pairs]
    if votes is not None:
        queries = [replace(query, needed=_vote_count(votes, evalue, given, unwanted, query)) for query in queries]
    plans = plan_within_limits(given, queries, unwanted, limits, reader.notes)
    if estimate:
        return PlantedResult([], plans, reader.notes)
    _announce(plans, reader.notes)
    with nullcontext(executor) if executor else open_executor(threads, scheduler) as pool:
        result = PlantedResult(ranked_words(plans, pool, progress), plans, reader.notes)
    if output is not None:
        result.save(output, matrices)
        if len(result.words) > matrices:
            result.notes.append(f"sites and matrices are written for the best {matrices} words; see --matrices")
    return result


def _announce(plans: Sequence[Plan], notes: list[str]) -> None:
    longest = max(plans, key=lambda plan: plan.instance.query.length).instance
    if not longest.query.every_site and (short := int((longest.chance.windows == 0).sum())) > longest.misses:
        notes.append(f"{short} of the sequences have no room for a site of {longest.query}; lower -l or --quorum")
    if (seconds := sum(plan.seconds for plan in plans)) > WORTH_ANNOUNCING:
        megabytes, answers = max(plan.megabytes for plan in plans), sum(plan.answers for plan in plans)
        message = "expect about %s of CPU time, %.0f MB and %.2g answers by chance"
        logging.getLogger("motifsmith").info(message, format_duration(seconds), megabytes, answers)


def _numbers(given: int | str | Iterable[int], option: str) -> list[int]:
    numbers: Iterable[int] = []
    if not isinstance(given, str):
        numbers = map(int, given) if isinstance(given, Iterable) else [int(given)]
    elif match := re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", given.strip()):
        numbers = range(int(match[1]), int(match[2] or match[1]) + 1)
    if not (listed := sorted(set(numbers))):
        raise UsageError(f"{option} must be a number or a rising range such as 4-6, not {given!r}")
    return listed


def _quorum_count(quorum: int | float | str | None, sequences: int) -> int:
    if quorum is None:
        return sequences
    text = str(quorum).strip()
    try:
        share = int(text) / sequences if text.isdigit() else float(text.removesuffix("%")) / 100 ** text.endswith("%")
    except ValueError:
        share = math.nan
    if not 0 < share <= 1:
        raise UsageError(f"--quorum must be a count from 1 to {sequences} or a share such as 0.5 or 50%, not {text}")
    return max(1, math.ceil(share * sequences - 1e-6))


def _vote_count(votes: int | str, evalue: float, sequences: Sequences, control: Sequences | None, query: Query) -> int:
    if votes == "auto":
        return max(2, Instance.of(sequences, control, query).chance.rare_count(evalue))
    if not str(votes).isdecimal() or not 1 <= int(votes) <= sequences.letter_count:
        raise UsageError(f"--votes must be auto or a count from 1 to {sequences.letter_count}, not {votes}")
    return int(votes)
