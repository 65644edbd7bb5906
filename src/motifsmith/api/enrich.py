"""`enrich`: which known motifs stand out in a set of sequences."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from motifsmith.analysis.enrichment.excess import Abundance, Association, cropped_control, shuffled_controls
from motifsmith.analysis.enrichment.position import ANCHORS, Position, Spacing, trimmed
from motifsmith.analysis.enrichment.ranking import Row, by_group, rank_outcomes
from motifsmith.analysis.enrichment.testing import Outcome, Profile, Scoring, Test, draw_profiles, run_test
from motifsmith.analysis.pieces import composition, join, masked
from motifsmith.api.inputs import Reader, SequencesLike
from motifsmith.api.motifs import MotifsLike, read_motifs
from motifsmith.core.alphabet import Alphabet, alphabet_named, searches_both_strands
from motifsmith.core.arrays import Array
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.execution import Progress, no_progress, thread_pool
from motifsmith.core.motif import Motif
from motifsmith.core.sequences import Sequences
from motifsmith.discovery.local_background import find_copies
from motifsmith.formats.enrichment import enrichment_columns, format_by_set, format_enrichment
from motifsmith.formats.files import PathName, check_output, display_name, write_files
from motifsmith.formats.table import data_frame
from motifsmith.formats.values import parse_values
from motifsmith.stats.scores import RandomWords

if TYPE_CHECKING:
    from pandas import DataFrame

# A table of ids and numbers, a mapping from id to number, or a number for each sequence.
ScoresLike: TypeAlias = PathName | Mapping[str, float] | Iterable[float]

TESTS = ("abundance", "central", "local", "spacing", "score")
FILES = ("enrichment.tsv", "by_set.tsv", "report.html")
PLOTTED_GROUPS, WIDEST_MARGIN = 20, 10_000


@dataclass(frozen=True, eq=False)
class Enrichment:
    """A row for each motif in each set, best first. `profiles` are the histograms of the first groups."""

    test: str
    rows: list[Row]
    sets: list[str]
    profiles: dict[int, list[Profile]]
    notes: list[str]

    @property
    def groups(self) -> list[list[Row]]:
        """The significant rows, in groups of alike motifs."""
        return by_group(self.rows)

    def save(self, folder: PathName) -> None:
        from motifsmith.render.enrichment import enrichment_page

        page = enrichment_page(self.test, self.rows, self.sets, self.profiles, self.notes)
        contents = format_enrichment(self.rows), format_by_set(self.rows, self.sets), page
        write_files(folder, dict(zip(FILES, contents, strict=True)))

    def to_pandas(self) -> "DataFrame":
        """The rows of `enrichment.tsv`. A value too small for a float is 0; `log10_evalue` always holds it."""
        columns = enrichment_columns(self.rows)
        logs = np.array([(row.log10_pvalue, row.log10_evalue, row.log10_qvalue) for row in self.rows])
        return data_frame({**columns, **dict(zip(("pvalue", "evalue", "qvalue"), 10**logs.T, strict=True))})

    def __repr__(self) -> str:
        return f"Enrichment({self.test!r}, {len(self.groups)} groups, best {self.rows[0]!r})"


def enrich(
    motifs: MotifsLike,
    sequences: SequencesLike | None = None,
    *,
    sets: Mapping[str, SequencesLike] | Iterable[PathName] = (),
    output: PathName | None = None,
    test: str = "auto",
    evalue: float = 0.05,
    control: SequencesLike | None = None,
    order: int | None = None,
    match_gc: bool = True,
    anchor: str = "center",
    primary: MotifsLike | None = None,
    margin: int = 100,
    scores: ScoresLike | None = None,
    ranked: bool = False,
    ascending: bool = False,
    pvalue: float | None = None,
    pseudocount: float = 0.1,
    keep_copies: bool = False,
    alphabet: str = "auto",
    strand: str = "auto",
    genome: PathName | None = None,
    size: int | str = "auto",
    top: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = no_progress,
) -> Enrichment:
    """Test each motif, with corrections for the choice of threshold and for the number of motifs and sets.

    Args:
        sets: several inputs instead of `sequences`: files, or a mapping from name to sequences.
        output: a folder for the tables and the report. Nothing is written without it.
        test: `abundance`, `central`, `local`, `spacing` or `score`. By default, the one that the options call for.
        control, order: what abundance is set against: these sequences, or else shuffles of this order.
        match_gc: compare sequences only with those of like GC content, given a control or scores.
        anchor: `center`, `start` or `end`, from which positions count.
        primary, margin: for spacing, the id of one of `motifs` or any single motif, and how far from it to look.
        scores, ranked, ascending: a score for each sequence, or their order; `ascending` says that low is best.
        pvalue: of the weakest site that may count. By default it follows the length of the sequences.
        keep_copies: count duplicates and long repeats as independent evidence.
    """
    test = _choose_test(test, {"abundance": control, "spacing": primary, "score": True if ranked else scores})
    if not evalue > 0 or not (pvalue is None or 0 < pvalue <= 1) or seed < 0:
        raise UsageError("--evalue must be above 0, --pvalue above 0 and at most 1, and --seed at least 0")
    if anchor not in ANCHORS or not 0 < margin <= WIDEST_MARGIN:
        raise UsageError(f"--anchor must be center, start or end, and --margin from 1 to {WIDEST_MARGIN}")
    if ranked and scores is not None:
        raise UsageError("give --ranked or --scores, not both")
    if order is not None and (test != "abundance" or control is not None):
        raise UsageError("--order is that of shuffles, and this test uses none; leave it out")
    given = _name_sets(sequences, sets)
    if output is not None:
        check_output(output, FILES, (motifs, control, scores, primary, *given.values()))

    inputs = _Inputs(Reader(genome=genome, size=size, top=top), strand, keep_copies)
    inputs.alphabet = None if alphabet == "auto" else alphabet_named(alphabet)
    loaded = {name: inputs.sequences(own, "sequences", name) for name, own in given.items()}
    everything, reader = join(list(loaded.values())), inputs.reader
    listed = read_motifs(motifs, alphabet=inputs.alphabet, reader=reader)
    if not listed:
        raise DataError("there is no motif to test")
    both_strands = searches_both_strands(everything.alphabet, strand)
    words = RandomWords.from_background(composition(everything), 0, both_strands)
    scoring, scanned = Scoring(words, both_strands, pseudocount, pvalue), listed

    tests: dict[str, Test]
    if test == "abundance" and control is None:
        order, rng = 2 * everything.alphabet.nucleic if order is None else order, np.random.default_rng(seed)
        tests = {name: Abundance(own, shuffled_controls(own, order, rng), False) for name, own in loaded.items()}
    elif control is not None:
        negatives = inputs.sequences(control, "control", "the control")
        tests = {name: _against(own, name, negatives, match_gc, reader.notes) for name, own in loaded.items()}
    elif primary is not None:
        core, scanned = trimmed(_primary_motif(primary, listed, reader)), list(map(trimmed, listed))
        tests = {name: Spacing(own, core, margin, scoring) for name, own in loaded.items()}
    elif test == "score":
        values = _values(scores, loaded, reader)
        tests = {name: Association(own, (-1) ** ascending * values[name], match_gc) for name, own in loaded.items()}
    else:
        tests = {name: Position(own, anchor, test == "local") for name, own in loaded.items()}

    outcomes: dict[str, list[Outcome]] = {name: [] for name in tests}
    with thread_pool(threads) as executor:
        for place, (name, own_test) in enumerate(tests.items()):
            for outcome in run_test(own_test, scanned, scoring, executor):
                outcomes[name].append(outcome)
                progress(f"testing {name}", (place + len(outcomes[name]) / len(listed)) / len(tests))
        rows = rank_outcomes(listed, outcomes, evalue, both_strands, executor)
    profiles = _profiles(tests, {motif.id: motif for motif in scanned}, rows, scoring)
    result = Enrichment(test, rows, list(tests), profiles, reader.notes)
    if output is not None:
        result.save(output)
    return result


@dataclass
class _Inputs:
    """Reads sets of one alphabet, that of the first unless it is given."""

    reader: Reader
    strand: str
    keep_copies: bool
    alphabet: Alphabet | None = None

    def sequences(self, given: SequencesLike, role: str, name: str) -> Sequences:
        sequences = self.reader.sequences(given, role, self.alphabet)
        self.alphabet = sequences.alphabet
        if self.keep_copies:
            return sequences
        copies = find_copies(sequences, searches_both_strands(sequences.alphabet, self.strand))
        if count := np.count_nonzero(copies):
            self.reader.notes.append(f"{name}: {count:,} letters in copies of other sequence, counted once")
        return masked(sequences, copies)


def _choose_test(test: str, options: Mapping[str, object]) -> str:
    """`options` holds, for some tests, the option that only it takes."""
    flags = {"abundance": "--control", "spacing": "--primary", "score": "--scores or --ranked"}
    if test not in ("auto", *TESTS):
        raise UsageError(f"unknown test {test!r}; choose one of {', '.join(TESTS)}")
    implied = [name for name, option in options.items() if option is not None]
    test = next(iter(implied), "abundance") if test == "auto" else test
    for other in implied:
        if other != test:
            raise UsageError(f"{flags[other]} belongs to the {other} test, not to the {test} test; run them separately")
    if test in ("spacing", "score") and not implied:
        raise UsageError(f"the {test} test needs {flags[test]}")
    return test


def _name_sets(
    sequences: SequencesLike | None, sets: Mapping[str, SequencesLike] | Iterable[PathName]
) -> dict[str, SequencesLike]:
    named: dict[str, SequencesLike] = dict(sets) if isinstance(sets, Mapping) else {}
    paths = [] if isinstance(sets, Mapping) else list(sets)
    if (sequences is None) == (not named and not paths):
        raise UsageError("give either sequences or sets")
    if isinstance(sequences, str | os.PathLike):
        paths = [sequences]
    elif sequences is not None:
        return {"sequences": sequences}
    full = list(map(display_name, paths))
    if len(set(full)) < len(full):
        raise UsageError(f"{max(full, key=full.count)} is given twice; give each set once")
    short = [Path(name).name for name in full]
    return named | dict(zip(short if len(set(short)) == len(short) else full, paths, strict=True))


def _against(sequences: Sequences, name: str, control: Sequences, match_gc: bool, notes: list[str]) -> Abundance:
    cropped = cropped_control(control, sequences)
    if cut := control.letter_count - cropped.letter_count:
        notes.append(f"{cut:,} letters cut from the ends of control sequences that are longer than those of {name}")
    test = Abundance(sequences, [cropped], match_gc)
    if test.comparable < 0.75:
        notes.append(
            f"{1 - test.comparable:.0%} of {name} has no control of like GC content, and so gives no evidence;"
            " use a closer control, shuffles or --no-match-gc"
        )
    return test


def _primary_motif(given: MotifsLike, motifs: list[Motif], reader: Reader) -> Motif:
    found = [motif for motif in motifs if motif.id == given] if isinstance(given, str) else []
    found = found or [motif for motif in motifs if isinstance(given, str) and motif.name == given]
    found = found or read_motifs(given, alphabet=motifs[0].alphabet, reader=reader, role="primary")
    if len(found) != 1:
        ids = ", ".join(motif.id for motif in found[:5])
        raise UsageError(f"--primary must be one motif, but it gives {len(found)} ({ids}); give the id of one")
    return found[0]


def _values(scores: ScoresLike | None, sets: Mapping[str, Sequences], reader: Reader) -> dict[str, Array]:
    """A number for each sequence of each set, or NaN. Without scores, the first sequence has the highest."""
    if scores is None:
        return {name: -np.arange(len(own), dtype=float) for name, own in sets.items()}
    if isinstance(scores, str | os.PathLike):
        with reader.text(scores, "scores") as (_, blocks, file):
            scores = parse_values(blocks, file.name)
    if not isinstance(scores, Mapping):
        listed = np.fromiter(scores, float)
        if any(len(own) != len(listed) for own in sets.values()):
            raise DataError(f"there are {len(listed):,} scores; give one for each sequence, or a mapping from ids")
        return dict.fromkeys(sets, listed)
    values = {name: np.array([scores.get(id, np.nan) for id in own.ids], float) for name, own in sets.items()}
    for name, own in values.items():
        if (missing := int(np.isnan(own).sum())) == len(own):
            examples = f"{sets[name].ids[0]!r}, and the scores {next(iter(scores), '')!r}"
            raise DataError(f"no sequence of {name} has a score: it has ids like {examples}; use the same ids")
        if missing:
            reader.notes.append(f"{name}: {missing:,} sequences without a score left out")
    return values


def _profiles(
    tests: Mapping[str, Test], scanned: Mapping[str, Motif], rows: list[Row], scoring: Scoring
) -> dict[int, list[Profile]]:
    leaders, profiles = [group[0] for group in by_group(rows)[:PLOTTED_GROUPS]], dict[int, list[Profile]]()
    for name, test in tests.items():
        if own := {group: row for group, row in enumerate(leaders, 1) if row.set == name}:
            motifs, outcomes = [scanned[row.motif.id] for row in own.values()], [row.outcome for row in own.values()]
            profiles.update(zip(own, draw_profiles(test, motifs, outcomes, scoring), strict=True))
    return profiles
