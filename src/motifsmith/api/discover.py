"""`discover`: find motifs de novo."""

import os
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

from motifsmith.analysis.compare import name_motifs
from motifsmith.api.evidence import InputOptions, gather_evidence
from motifsmith.api.inputs import Reader, SequencesLike
from motifsmith.api.motifs import MotifsLike, read_known, read_motifs
from motifsmith.api.results import RESULT_FILES
from motifsmith.core.errors import UsageError
from motifsmith.core.execution import Progress, Scheduler, no_progress, open_executor
from motifsmith.core.motif import Motif
from motifsmith.core.result import Result, Source
from motifsmith.discovery import pipeline
from motifsmith.discovery.methods import MethodOptions, choose_method, listed
from motifsmith.discovery.plan import Method
from motifsmith.discovery.preparation import Evidence
from motifsmith.discovery.richer import TRAINERS
from motifsmith.discovery.settings import NARROWEST, WIDEST, Settings, parse_width
from motifsmith.discovery.site_prior import parse_site_prior
from motifsmith.formats.files import PathName, check_output


class DiscoverOptions(InputOptions, MethodOptions, total=False):
    """The keywords that decide the result of `discover`: these, `InputOptions` and `MethodOptions`.

    Attributes:
        motifs: report this many, significant or not. Without it, every significant motif.
        evalue: the largest E-value that counts as significant; 0.05 by default.
        width: one width, or the smallest and the largest; 4 to 50 by default.
        sites: `oops`, `zoops`, `anr` or a MotifSampler prior. By default it is learned for each motif.
        max_sites: the most sites of one motif in one sequence.
        shape: force a shape. By default, shapes compete on evidence.
        model: the kind of model to train from each motif; `matrix` by default.
        known: motifs to name the results after: JASPAR by default for DNA; None or `none` for no names.
        seed: of the random streams; 0 by default.
    """

    motifs: int | None
    evalue: float
    width: int | str | tuple[int, int]
    sites: str
    max_sites: int | None
    shape: str
    model: str
    known: MotifsLike | None
    seed: int


@dataclass(frozen=True, eq=False)
class Search:
    """A run whose files have been read, so that it can be sent to another machine."""

    evidence: Evidence
    settings: Settings
    method: Method
    parameters: dict[str, object]
    sources: list[Source]
    notes: list[str]

    def run(self, executor: Executor, progress: Progress = no_progress) -> Result:
        result = pipeline.run(self.evidence, self.settings, self.method, executor, progress)
        return replace(result, parameters=self.parameters, sources=self.sources, notes=self.notes + result.notes)


def discover(
    sequences: SequencesLike,
    *,
    output: PathName | None = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
    progress: Progress = no_progress,
    **options: Unpack[DiscoverOptions],
) -> Result:
    """Find the motifs in a set of sequences, with their sites and E-values.

    Args:
        sequences: a file, strings, or a mapping from id to string.
        output: a folder for the output files. Nothing is written without it.
        threads: by default, all usable cores. The result does not depend on it.
        scheduler: the address of a Dask scheduler, or a client, to run on instead of threads.
        options: `motifs`, `evalue`, `width`, `control` and the rest of `DiscoverOptions`.
    """
    if output is not None:
        check_output(output, RESULT_FILES, [sequences, *options.values()])
    with open_executor(threads, scheduler) as executor:
        progress("reading", 0.0)
        search, known = read_search(sequences, options)
        result = search.run(executor, progress)
    return finish(result, known, output)


def check_options(options: DiscoverOptions, reader: Reader | None = None) -> tuple[Settings, Method, dict[str, object]]:
    """What can be settled before the sequences are read: the settings, the method, and the method's description."""
    if unknown := options.keys() - DiscoverOptions.__annotations__.keys():
        raise TypeError(f"discover() got an unexpected keyword argument {min(unknown)!r}")
    settings = Settings(
        options.get("motifs"),
        options.get("evalue", Settings.evalue),
        *parse_width(options.get("width", (NARROWEST, WIDEST))),
        parse_site_prior(options.get("sites", "auto"), options.get("max_sites")),
        options.get("shape", Settings.shape),
        options.get("model", Settings.model),
        options.get("seed", Settings.seed),
    )
    if settings.model not in TRAINERS:
        raise UsageError(f"unknown model {settings.model!r}; choose from {', '.join(TRAINERS)}")
    return settings, *choose_method(options | {"start": _read_starts(options.get("start"), reader or Reader())})


def _read_starts(given: Any, reader: Reader) -> list[Any]:
    """Files become motifs. Words stay text, because only the sequences tell which alphabet they are in."""
    starts: list[Any] = []
    for start in listed(given):
        if not isinstance(start, str | os.PathLike):
            starts.append(start)
        elif str(start).replace(",", "").isalpha() and start != "jaspar" and not Path(start).exists():
            starts += str(start).split(",")
        elif motifs := read_motifs(start, reader=reader, role="start"):
            starts += motifs
        else:
            raise UsageError(f"--start {start} holds no motif")
    return starts


def read_search(sequences: SequencesLike, options: DiscoverOptions) -> tuple[Search, list[Motif]]:
    """The search, and the known motifs that will name its results."""
    reader = Reader()
    settings, method, method_parameters = check_options(options, reader)
    evidence, input_parameters = gather_evidence(reader, sequences, options, settings.seed)
    known, known_label = read_known(options.get("known", "auto"), evidence.sequences.alphabet, reader)
    parameters = {
        **{"motifs": settings.motifs, "evalue": settings.evalue, "width": [settings.min_width, settings.max_width]},
        **{"sites": options.get("sites", "auto"), "max_sites": options.get("max_sites"), "shape": settings.shape},
        **{"model": settings.model, "known": known_label, "seed": settings.seed},
        **method_parameters,
        **input_parameters,
    }
    return Search(evidence, settings, method, parameters, reader.sources, reader.notes), known


def finish(result: Result, known: list[Motif], output: PathName | None) -> Result:
    """Name the motifs of a search, and write its files."""
    result = replace(result, motifs=name_motifs(result.motifs, known))
    if output is not None:
        result.save(output)
    return result
