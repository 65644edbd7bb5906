"""`evaluate`: sites against known sites, or motifs against positive and negative sequences."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from motifsmith.analysis.evaluate import Confusion, discrimination, sequence_scores, site_accuracy
from motifsmith.api.inputs import BackgroundLike, Reader, SequencesLike
from motifsmith.api.motifs import MotifsLike, read_motifs
from motifsmith.api.sites import SitesLike, place_sites, read_sites, searched_regions, unbounded_regions
from motifsmith.core.alphabet import alphabet_named, searches_both_strands
from motifsmith.core.arrays import Array
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.execution import Progress, no_progress, thread_pool
from motifsmith.core.motif import Motif
from motifsmith.core.sequences import Sequences
from motifsmith.formats.files import PathName, write_files
from motifsmith.formats.table import data_frame, format_table
from motifsmith.models.matrix import Matrix
from motifsmith.models.pseudocounts import without_zeros

if TYPE_CHECKING:
    from pandas import DataFrame

SITE_MEASURES = ("sensitivity", "precision", "f1", "performance_coefficient", "average_performance", "tp", "fp", "fn")
LETTER_MEASURES = ("sensitivity", "precision", "specificity", "performance_coefficient", "correlation")
MOST_ROWS = 100  # more names than this in a file are those of sites, not of motifs
BATCH = 64  # motifs between reports of progress
UNLIKE_LENGTHS = 0.05  # how far from one half the AUROC of length alone may be


@dataclass(frozen=True)
class Evaluation:
    """A table with at least one row. A measure that is undefined is NaN. docs/evaluate.md defines the columns."""

    rows: list[dict[str, Any]]
    notes: list[str]

    def to_tsv(self) -> str:
        cells = (["NA" if _is_missing(value) else value for value in row.values()] for row in self.rows)
        return format_table(list(self.rows[0]), cells)

    def to_pandas(self) -> "DataFrame":
        return data_frame({column: [row[column] for row in self.rows] for column in self.rows[0]})


def evaluate(
    predicted: Any,
    *,
    known: SitesLike | None = None,
    sequences: SequencesLike | None = None,
    positives: SequencesLike | None = None,
    negatives: SequencesLike | None = None,
    score: str = "best",
    background: BackgroundLike | None = None,
    alphabet: str = "auto",
    strand: str = "auto",
    genome: PathName | None = None,
    size: int | str = "auto",
    top: int | None = None,
    output: PathName | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = no_progress,
) -> Evaluation:
    """Measure sites against `known` ones, or motifs against `positives` and `negatives`.

    Args:
        predicted: sites (`SitesLike`) for the first, motifs (`MotifsLike`) for the second. A result serves for both.
        sequences: those that were searched, for the measures that count true negatives. A result knows its own.
        negatives: by default, a shuffle of each positive.
        score: a sequence scores as its `best` site, or as the `sum` of the odds of all its windows.
        background: gives the letter frequencies; by default, the negatives do.
        genome, size, top: for sequences given as regions.
        output: a file for the table.

    >>> evaluate([("a", 0, 8), ("a", 50, 58)], known=[("a", 4, 12)]).rows[0]["site_precision"]
    0.5
    """
    if (known is None) == (positives is None):
        raise UsageError("give either --known, to evaluate sites, or --positives, to evaluate motifs")
    if score not in ("best", "sum") or seed < 0:
        raise UsageError("--score must be best or sum, and --seed must not be negative")
    reader = Reader(genome=genome, size=size, top=top)
    letters = None if alphabet == "auto" else alphabet_named(alphabet)
    if known is not None:
        if negatives is not None or background is not None:
            raise UsageError("--negatives and --background go with --positives, not with --known")
        rows = _site_rows(predicted, known, sequences, reader)
    elif positives is not None:
        if sequences is not None:
            raise UsageError("--sequences goes with --known, not with --positives")
        real = reader.sequences(positives, "positives", letters)
        both_strands = searches_both_strands(real.alphabet, strand)
        decoys = _negatives(negatives, real, seed, reader)
        markov = reader.background(decoys if background is None else background, real.alphabet, both_strands, 0)
        contest = _Contest(real, decoys, markov.strand_frequencies(both_strands), both_strands, score == "sum")
        rows = _motif_rows(predicted, contest, reader, threads, progress)
    evaluation = Evaluation(rows, reader.notes)
    if output is not None:
        inputs = (predicted, known, sequences, positives, negatives, background, genome)
        write_files(Path(output).parent, {Path(output).name: evaluation.to_tsv()}, inputs)
    return evaluation


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _site_rows(
    predicted: SitesLike, known: SitesLike, sequences: SequencesLike | None, reader: Reader
) -> list[dict[str, Any]]:
    """All the predicted sites together, and then those of each motif."""
    calls, truth = (
        read_sites(predicted, "predicted sites", reader.notes),
        read_sites(known, "known sites", reader.notes),
    )
    if not len(truth.regions):
        raise DataError(f"there is no site in {truth.name}; give at least one known site")
    if sequences is not None:
        searched = searched_regions([batch.catalogue for batch in reader.batches(sequences, "sequences", None)])
    else:
        searched = calls.searched or truth.searched or unbounded_regions(calls, truth)
    bounded = bool(sequences is not None or calls.searched or truth.searched)
    if not bounded:
        reader.notes.append("specificity and correlation need --sequences")
    (sites, ids), (true_sites, _) = (place_sites(given, searched, reader.notes) for given in (calls, truth))

    groups, distinct = [("all", sites)], dict.fromkeys(ids.tolist())
    if 1 < len(distinct) < min(len(sites), MOST_ROWS + 1):
        groups += [(motif_id, sites[ids == motif_id]) for motif_id in distinct]
    rows = []
    for motif_id, group in groups:
        accuracy = site_accuracy(group, true_sites, searched.lengths)
        letters = accuracy.letters if bounded else replace(accuracy.letters, tn=None)
        by_letter = _columns("letter", letters, (*LETTER_MEASURES, *asdict(letters)))
        rows.append({"motif": motif_id, **_columns("site", accuracy.sites, SITE_MEASURES), **by_letter})
    return rows


def _columns(prefix: str, counts: Confusion, measures: Sequence[str]) -> dict[str, Any]:
    return {f"{prefix}_{measure}": getattr(counts, measure) for measure in measures}


@dataclass(frozen=True, eq=False)
class _Contest:
    positives: Sequences
    negatives: Sequences
    frequencies: Array
    both_strands: bool
    summed: bool

    def row(self, motif: Motif) -> dict[str, Any]:
        model, sets = motif.model, (self.positives, self.negatives)
        if isinstance(model, Matrix):  # a zero would tie every sequence that lacks a near-perfect site
            model = replace(model, probabilities=without_zeros(motif, self.frequencies))
        real, decoys = (
            sequence_scores(model, s, self.frequencies, self.both_strands, summed=self.summed) for s in sets
        )
        if np.isneginf(real).all() and np.isneginf(decoys).all():
            areas = dict.fromkeys(("auroc", "average_precision"), math.nan)  # wider than every sequence
        else:
            areas = asdict(discrimination(real, decoys))
        return {"motif": motif.id, "name": motif.name, **areas, "positives": len(real), "negatives": len(decoys)}


def _negatives(given: SequencesLike | None, positives: Sequences, seed: int, reader: Reader) -> Sequences:
    from motifsmith.stats.markov import shuffle

    if given is None:
        reader.notes.append("the negatives are shuffles of the positives")
        return shuffle(positives, order=2 * positives.alphabet.nucleic, rng=np.random.default_rng(seed))
    negatives = reader.sequences(given, "control", positives.alphabet)
    by_length = discrimination(positives.lengths, negatives.lengths).auroc
    if abs(by_length - 0.5) > UNLIKE_LENGTHS:
        reader.notes.append(f"longer sequences score higher, and length alone gives an AUROC of {by_length:.2f}")
    return negatives


def _motif_rows(
    given: MotifsLike, contest: _Contest, reader: Reader, threads: int | None, progress: Progress
) -> list[dict[str, Any]]:
    motifs = read_motifs(given, alphabet=contest.positives.alphabet, reader=reader)
    if not motifs:
        raise DataError("there is no motif to evaluate")
    rows: list[dict[str, Any]] = []
    with thread_pool(threads) as executor:
        for first in range(0, len(motifs), BATCH):
            progress("scoring", first / len(motifs))
            rows += executor.map(contest.row, motifs[first : first + BATCH])
    return rows
