"""`affinity`: fit binding energies to sequences with a measured signal, and predict others."""

import os
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Self

import numpy as np

from motifsmith.analysis.affinity.assay import Assay, Limits, Probes
from motifsmith.analysis.affinity.sites import bound_sites
from motifsmith.analysis.affinity.validation import Validation, distinct_sequences, fit_and_validate, pearson
from motifsmith.analysis.compare import name_motifs
from motifsmith.api.inputs import Reader, SequencesLike
from motifsmith.api.motifs import MotifsLike, read_known
from motifsmith.api.results import RESULT_FILES, load, save
from motifsmith.api.signals import TableLike, read_queries, read_signals
from motifsmith.core.alphabet import alphabet_named, searches_both_strands
from motifsmith.core.arrays import Array
from motifsmith.core.background import Background
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.execution import Progress, no_progress, thread_pool
from motifsmith.core.motif import Motif
from motifsmith.core.result import Result
from motifsmith.core.sequences import Sequences
from motifsmith.discovery.settings import Settings, parse_width
from motifsmith.formats.files import PathName, check_output, first_bytes, write_files
from motifsmith.formats.signals import Column, format_energies, format_predictions
from motifsmith.models.energy import Energy

FEWEST_SEQUENCES, MOST_MODES, MOST_FOLDS = 20, 10, 20
CONVINCING = -2.0  # log10 of the p-value below which the energies have proved their use
ENERGIES, PREDICTIONS = "energies.tsv", "predictions.tsv"


@dataclass(frozen=True, eq=False)
class Predictions:
    """In input order. `measured` is there when the sequences came in a table with signals; NaN where one is missing."""

    sequences: Sequences
    values: Array
    measured: Array | None

    @property
    def pearson(self) -> float | None:
        if self.measured is None or (known := np.isfinite(self.measured)).sum() < 3:
            return None
        return pearson(self.measured[known], self.values[known])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Affinity(Result):
    """A result whose motifs are the modes of `assay`, strongest first."""

    assay: Assay
    validation: Validation | None = None
    predictions: Predictions | None = None

    @classmethod
    def from_result(cls, result: Result, name: str) -> Self:
        modes = tuple(motif.model for motif in result.motifs if isinstance(motif.model, Energy))
        try:
            assay = Assay.from_dict(result.parameters["assay"], modes, result.both_strands)
        except (LookupError, TypeError, ValueError, OverflowError):
            raise DataError(f"{name} holds no affinity model; give the output of motifsmith affinity") from None
        return cls(*(getattr(result, field.name) for field in fields(Result)), assay=assay)

    def predict(self, sequences: SequencesLike) -> Array:
        """The signal of each sequence, in the units of the training table."""
        return self.assay.predict(read_queries(Reader(), sequences, self.alphabet, None, None)[0])

    def save(self, folder: PathName) -> None:
        energies = format_energies([motif.id for motif in self.motifs], self.assay.modes)
        save(self, folder, {ENERGIES: energies, **_prediction_file(self.predictions)})


def affinity(
    table: TableLike | Result,
    *,
    output: PathName | None = None,
    predict: SequencesLike | None = None,
    sequence_column: Column = None,
    signal_column: Column = None,
    motifs: int = 3,
    width: int | str | tuple[int, int] = (4, 30),
    folds: int = 3,
    known: MotifsLike | None = "auto",
    alphabet: str = "auto",
    strand: str = "auto",
    genome: PathName | None = None,
    size: int | str = "auto",
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = no_progress,
) -> Affinity:
    """Fit energy matrices to sequences and their signals, where a higher signal means more binding.

    Args:
        table: a file, a mapping from sequence to signal, pairs, or a data frame; with `genome`, scored regions.
            An earlier result, its folder or its `results.json` is used as it is, with no fitting.
        output: a folder for the output files. Nothing is written without it.
        predict: sequences whose signal is wanted.
        sequence_column, signal_column: a heading, or a number from 1. By default, told from the content.
        motifs: the most modes of binding. One after the first is kept only if it improves the fit.
        width: one width, or the smallest and the largest.
        folds: of the cross-validation; 0 for none.
        known: motifs to name the modes after, as in `discover`.
        threads: by default, all usable cores. The result does not depend on it.
    """
    if not 1 <= motifs <= MOST_MODES:
        raise UsageError(f"--motifs must be from 1 to {MOST_MODES}, not {motifs}")
    if folds != 0 and not 2 <= folds <= MOST_FOLDS:
        raise UsageError(f"--folds must be from 2 to {MOST_FOLDS}, or 0 for no cross-validation, not {folds}")
    narrowest, widest = parse_width(width)
    Settings(min_width=narrowest, max_width=widest, seed=seed)  # checks them
    reader, saved = Reader(genome=genome, size=size), _saved(table)
    if saved and predict is None and not isinstance(table, Result):
        raise UsageError(f"{table} is a saved model; add --predict with the sequences to predict")
    if output is not None:
        names = [*(() if saved else (*RESULT_FILES, ENERGIES)), *(() if predict is None else (PREDICTIONS,))]
        check_output(output, names, (table, predict))

    progress("reading", 0.0)
    if saved:
        letters = saved.alphabet
    else:
        assert not isinstance(table, Result)
        given = None if alphabet == "auto" else alphabet_named(alphabet)
        if given and not given.nucleic:
            raise UsageError("affinity needs DNA or RNA; leave out --alphabet protein")
        sequences, signals = read_signals(reader, table, given, sequence_column, signal_column)
        letters = sequences.alphabet
    queries = None if predict is None else read_queries(reader, predict, letters, sequence_column, signal_column)
    if saved:
        result = replace(saved, notes=reader.notes)
    else:
        probes = Probes.build(sequences, signals, searches_both_strands(letters, strand))
        known_motifs, _ = read_known(known, letters, reader)
        result = _fit(probes, reader, Limits(narrowest, widest, motifs), folds, seed, threads, progress)
        result = replace(result, motifs=name_motifs(result.motifs, known_motifs))
    if queries is not None:
        result = replace(result, predictions=Predictions(queries[0], result.assay.predict(queries[0]), queries[1]))
    if output is not None and saved:
        write_files(output, _prediction_file(result.predictions))
    elif output is not None:
        result.save(output)
    return result


def _saved(given: TableLike | Result) -> Affinity | None:
    if isinstance(given, Result):
        return Affinity.from_result(given, "the result")
    if isinstance(given, str | os.PathLike) and (Path(given).is_dir() or first_bytes(given, 64).lstrip()[:1] == b"{"):
        return Affinity.from_result(load(given), os.fspath(given))
    return None


def _fit(
    probes: Probes, reader: Reader, limits: Limits, folds: int, seed: int, threads: int | None, progress: Progress
) -> Affinity:
    sequences, notes = probes.sequences, reader.notes
    name = next(source.name for source in reader.sources if source.role == "table")
    if not sequences.alphabet.nucleic:
        raise DataError(f"{name} holds proteins; affinity needs DNA or RNA")
    if (distinct := int(distinct_sequences(probes).max()) + 1) < FEWEST_SEQUENCES:
        raise DataError(f"{name} has {distinct} distinct sequences with a signal; give at least {FEWEST_SEQUENCES}")
    if not np.ptp(probes.signals):
        raise DataError(f"every signal in {name} is {probes.signals[0]:g}; give signals that vary, or --signal-column")
    if unknown := np.count_nonzero(sequences.codes == 4) - len(sequences):
        notes.append(f"{unknown:,} unknown letters")
    with thread_pool(threads) as executor:
        assay, validation = fit_and_validate(probes, limits, folds, seed, executor, progress)
    if validation and validation.log10_pvalue > CONVINCING:
        notes.append("the energies predict held-out signals no better than composition alone, so do not rely on them")
    motifs = []
    for rank, mode in enumerate(assay.modes, 1):
        sites, consensus = (
            bound_sites(mode, sequences, probes.both_strands),
            mode.alphabet.consensus(mode.probabilities),
        )
        evalue = validation.log10_pvalue if validation else None
        motifs.append(Motif(f"{rank}-{consensus}", mode, site_count=len(sites), log10_evalue=evalue, sites=sites))
    measures = ("pearson", "spearman", "pearson_without_sites") if validation else ()
    parameters = {
        **{"motifs": limits.most_modes, "width": [limits.min_width, limits.max_width], "folds": folds, "seed": seed},
        **{"accuracy": {measure: getattr(validation, measure) for measure in measures}, "assay": assay.to_dict()},
    }
    return Affinity(
        *(motifs, sequences.catalogue, Background.uniform(sequences.alphabet), probes.both_strands),
        *(parameters, reader.sources, notes),
        assay=assay,
        validation=validation,
    )


def _prediction_file(predictions: Predictions | None) -> dict[str, str]:
    if predictions is None:
        return {}
    return {PREDICTIONS: format_predictions(predictions.sequences, predictions.measured, predictions.values)}
