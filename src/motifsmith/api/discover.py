"""`discover`: find motifs de novo."""

from dataclasses import replace

from motifsmith.api.inputs import BackgroundLike, Reader, SequencesLike
from motifsmith.core.alphabet import alphabet_named, searches_both_strands
from motifsmith.core.execution import Progress, no_progress, thread_pool
from motifsmith.core.result import Result
from motifsmith.discovery import pipeline
from motifsmith.discovery.methods import method_named
from motifsmith.discovery.preparation import Evidence
from motifsmith.discovery.settings import NARROWEST, WIDEST, Settings, parse_width
from motifsmith.discovery.site_prior import parse_site_prior
from motifsmith.formats.files import PathName


def discover(
    sequences: SequencesLike,
    *,
    output: PathName | None = None,
    motifs: int | None = None,
    evalue: float = 0.05,
    width: int | str | tuple[int, int] = (NARROWEST, WIDEST),
    alphabet: str = "auto",
    strand: str = "auto",
    control: SequencesLike | None = None,
    background: BackgroundLike | None = None,
    order: int | None = None,
    sites: str = "auto",
    max_sites: int | None = None,
    shape: str = "auto",
    method: str = "auto",
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = no_progress,
) -> Result:
    """Find the motifs in a set of sequences, with their sites and E-values.

    Args:
        sequences: a file, strings, or a mapping from id to string.
        output: a folder for the output files. Nothing is written without it.
        motifs: report this many, significant or not. Without it, every significant motif.
        evalue: the largest E-value that counts as significant.
        width: one width, or the smallest and the largest.
        alphabet: `dna`, `rna` or `protein`.
        strand: `both` or `given`. By default DNA uses both.
        control: sequences in which a motif must be rarer.
        background: sequences or a model that give the Markov background. By default, the input.
        order: of the Markov background, when it is fitted to sequences.
        sites: `oops`, `zoops`, `anr` or a MotifSampler prior. By default it is learned for each motif.
        max_sites: the most sites of one motif in one sequence.
        shape: force a shape. By default, shapes compete on evidence.
        method: which stages to chain.
        threads: by default, all usable cores. The result does not depend on it.
    """
    min_width, max_width = parse_width(width)
    settings = Settings(motifs, evalue, min_width, max_width, parse_site_prior(sites, max_sites), shape, seed)
    parameters = {
        "motifs": motifs,
        "evalue": evalue,
        "width": [min_width, max_width],
        "order": order,
        "sites": sites,
        "max_sites": max_sites,
        "shape": shape,
        "method": method,
        "seed": seed,
    }
    plan = method_named(method)
    with thread_pool(threads) as executor:
        progress("reading", 0.0)
        reader = Reader()
        primary = reader.sequences(
            sequences, "sequences", None if alphabet == "auto" else alphabet_named(alphabet)
        )
        letters, both_strands = primary.alphabet, searches_both_strands(primary.alphabet, strand)
        if background is None and order is not None:
            background = primary
        evidence = Evidence(
            primary,
            both_strands,
            control=None if control is None else reader.sequences(control, "control", letters),
            background=None
            if background is None
            else reader.background(background, letters, both_strands, order),
        )
        result = pipeline.run(evidence, settings, plan, executor, progress)
    result = replace(result, parameters=parameters, sources=reader.sources, notes=reader.notes + result.notes)
    if output is not None:
        result.save(output)
    return result
