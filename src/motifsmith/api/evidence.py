"""Assemble all that a run learns from: sequences, control, background, weights and priors."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypedDict

from motifsmith.api.inputs import BackgroundLike, Reader, SequencesLike
from motifsmith.core.alphabet import alphabet_named, searches_both_strands
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.sequences import Sequences
from motifsmith.discovery.preparation import Evidence
from motifsmith.formats.files import PathName

if TYPE_CHECKING:
    from motifsmith.api.motifs import MotifsLike
    from motifsmith.api.tracks import PerSequence
    from motifsmith.core.regions import Regions

DEFAULT_UPSTREAM = 500


class InputOptions(TypedDict, total=False):
    """The keywords that say how to read the input. docs/inputs.md has the details.

    Attributes:
        alphabet: `dna`, `rna` or `protein`; detected by default.
        strand: `both` or `given`. By default DNA uses both.
        genome: FASTA or 2bit, which turns regions into sequences.
        size: letters about each summit, or `given` for each region's extent. By default, 100 about a summit.
        top: take only the strongest regions, or the first sequences or genes.
        annotation: GFF3 or GTF. With it the input is a list of genes, whose promoters are taken.
        genes: that list, as the command line names it. It must be the input.
        upstream, downstream: letters of a promoter before and after the gene's start.
        stop_at_neighbour: end a promoter where the neighbouring gene lies.
        control: sequences or regions in which a motif must be rarer; or `genome`, the default for regions
            and genes; or `shuffle`, the default for sequences.
        background: sequences or a model that give the Markov background. By default, the input.
        order: of the Markov background.
        mask: `lowercase`, `low-complexity` or a file of regions, or several of these.
        mask_motifs: motifs whose sites are hidden.
        weights: for the sequences: a file, a number each, or numbers by id.
        position_prior: for the letters: a MEME PSP or bedGraph file, an array for each sequence, or arrays by id.
    """

    alphabet: str
    strand: str
    genome: PathName | None
    size: int | str
    top: int | None
    annotation: PathName | None
    genes: PathName | Iterable[str] | None
    upstream: int | None
    downstream: int | None
    stop_at_neighbour: bool
    control: SequencesLike | None
    background: BackgroundLike | None
    order: int | None
    mask: PathName | Sequence[PathName] | None
    mask_motifs: "MotifsLike | None"
    weights: "PerSequence | None"
    position_prior: "PerSequence | None"


def gather_evidence(
    reader: Reader, sequences: SequencesLike, options: InputOptions, seed: int
) -> tuple[Evidence, dict[str, object]]:
    """The evidence, and the options that shaped it for `results.json`."""
    mask = options.get("mask") or []
    kinds = [mask] if isinstance(mask, str | os.PathLike) else list(mask)
    reader.genome, reader.size, reader.top = options.get("genome"), options.get("size", "auto"), options.get("top")
    reader.mask_lowercase = "lowercase" in kinds
    primary, promoters = _primary(reader, sequences, options)
    alphabet = primary.alphabet
    both_strands = searches_both_strands(alphabet, options.get("strand", "auto"))
    control, control_kind = _control(reader, options.get("control"), primary, promoters, seed)
    if set(kinds) - {"lowercase"} or options.get("mask_motifs"):
        from motifsmith.api.tracks import Masker

        masker = Masker(reader, kinds, options.get("mask_motifs"), primary)
        primary = masker.masked(primary, both_strands, True)
        control = control and masker.masked(control, both_strands, False)
    for role, given in (("input", primary), ("control", control)):
        if given is not None and given.codes.min() == alphabet.size:
            raise DataError(f"every letter of the {role} is unknown or masked; check the file and --mask")

    background, order = options.get("background"), options.get("order")
    if background is not None:
        background = reader.background(background, alphabet, both_strands, order)
    elif order is not None:
        background = Reader().background(primary, alphabet, both_strands, order)
    weights, prior = options.get("weights"), options.get("position_prior")
    if weights is not None or prior is not None:
        from motifsmith.api.tracks import read_position_prior, read_weights

        weights = None if weights is None else read_weights(reader, weights, primary)
        prior = None if prior is None else read_position_prior(reader, prior, primary)
    if reader.genome is not None and not any(source.role == "genome" for source in reader.sources):
        reader.notes.append("the genome is not used, since no input holds regions; see --control genome")

    parameters: dict[str, object] = {"order": order, "control": control_kind, "mask": list(map(str, kinds))}
    if primary.origins is not None and promoters is None:
        parameters["size"] = int(str(reader.size)) if str(reader.size).isdecimal() else reader.size
    for key in ("top", "upstream", "downstream", "stop_at_neighbour"):
        if options.get(key):
            parameters[key] = options.get(key)
    return Evidence(primary, both_strands, control, background, weights, prior), parameters


def _primary(reader: Reader, given: Any, options: InputOptions) -> tuple[Sequences, "Regions | None"]:
    """The input, and for a gene list the promoters of all genes."""
    name, annotation, genes = options.get("alphabet", "auto"), options.get("annotation"), options.get("genes")
    alphabet = None if name == "auto" else alphabet_named(name)
    upstream, downstream, stop = options.get("upstream"), options.get("downstream"), options.get("stop_at_neighbour")
    if annotation is None:
        if genes is not None or upstream is not None or downstream is not None or stop:
            raise UsageError("promoters need --genes, --annotation and --genome together")
        return reader.sequences(given, "sequences", alphabet), None
    from motifsmith.api.genes import PromoterShape, read_promoters

    if genes is not None and given is not None and given is not genes and given != genes:
        raise UsageError("give sequences or --genes, not both")
    shape = PromoterShape(DEFAULT_UPSTREAM if upstream is None else upstream, downstream or 0, bool(stop))
    return read_promoters(reader, given if genes is None else genes, annotation, shape, alphabet)


def _control(
    reader: Reader, given: SequencesLike | None, primary: Sequences, promoters: "Regions | None", seed: int
) -> tuple[Sequences | None, str]:
    """The control, and its kind. With none, discovery shuffles the input."""
    if given is None:
        given = "genome" if primary.origins is not None and reader.genome is not None else "shuffle"
    if not isinstance(given, str) or given not in ("genome", "shuffle"):
        return reader.sequences(given, "control", primary.alphabet), "given"
    control = reader.genome_reader.control(primary, seed, promoters) if given == "genome" else None
    return control, "shuffle" if control is None else "genome"
