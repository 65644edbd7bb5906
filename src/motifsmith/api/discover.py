"""`discover`: find motifs de novo."""

from dataclasses import replace
from typing import Unpack

from motifsmith.analysis.compare import name_motifs
from motifsmith.api.evidence import InputOptions, gather_evidence
from motifsmith.api.inputs import Reader, SequencesLike
from motifsmith.api.motifs import MotifsLike, read_known
from motifsmith.core.execution import Progress, Scheduler, no_progress, open_executor
from motifsmith.core.result import Result
from motifsmith.discovery import pipeline
from motifsmith.discovery.methods import MethodOptions, choose_method
from motifsmith.discovery.settings import NARROWEST, WIDEST, Settings, parse_width
from motifsmith.discovery.site_prior import parse_site_prior
from motifsmith.formats.files import PathName


class DiscoverOptions(InputOptions, MethodOptions):
    pass


def discover(
    sequences: SequencesLike,
    *,
    output: PathName | None = None,
    motifs: int | None = None,
    evalue: float = 0.05,
    width: int | str | tuple[int, int] = (NARROWEST, WIDEST),
    sites: str = "auto",
    max_sites: int | None = None,
    shape: str = "auto",
    model: str = "matrix",
    known: MotifsLike | None = "auto",
    seed: int = 0,
    threads: int | None = None,
    scheduler: Scheduler = None,
    progress: Progress = no_progress,
    **options: Unpack[DiscoverOptions],
) -> Result:
    """Find the motifs in a set of sequences, with their sites and E-values.

    Args:
        sequences: a file, strings, or a mapping from id to string.
        output: a folder for the output files. Nothing is written without it.
        motifs: report this many, significant or not. Without it, every significant motif.
        evalue: the largest E-value that counts as significant.
        width: one width, or the smallest and the largest.
        sites: `oops`, `zoops`, `anr` or a MotifSampler prior. By default it is learned for each motif.
        max_sites: the most sites of one motif in one sequence.
        shape: force a shape. By default, shapes compete on evidence.
        model: the kind of model to train from each motif.
        known: motifs to name the results after: JASPAR by default for DNA; None or `none` for no names.
        threads: by default, all usable cores. The result does not depend on it.
        scheduler: the address of a Dask scheduler, or a client, to run on instead of threads.
        options: see `InputOptions` and `MethodOptions`.
    """
    if unknown := options.keys() - DiscoverOptions.__annotations__.keys():
        raise TypeError(f"discover() got an unexpected keyword argument {min(unknown)!r}")
    widths = parse_width(width)
    settings = Settings(motifs, evalue, *widths, parse_site_prior(sites, max_sites), shape, model, seed)
    method, method_parameters = choose_method(options)
    with open_executor(threads, scheduler) as executor:
        progress("reading", 0.0)
        reader = Reader()
        evidence, input_parameters = gather_evidence(reader, sequences, options, seed)
        known_motifs, known_label = read_known(known, evidence.sequences.alphabet, reader)
        result = pipeline.run(evidence, settings, method, executor, progress)
    parameters = {
        **{"motifs": motifs, "evalue": evalue, "width": list(widths), "sites": sites, "max_sites": max_sites},
        **{"shape": shape, "model": model, "known": known_label, "seed": seed, **method_parameters, **input_parameters},
    }
    result = replace(result, motifs=name_motifs(result.motifs, known_motifs))
    result = replace(result, parameters=parameters, sources=reader.sources, notes=reader.notes + result.notes)
    if output is not None:
        result.save(output)
    return result
