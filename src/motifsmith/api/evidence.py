"""Assemble all that a run learns from: sequences, control, background, weights and priors."""

from typing import TypedDict

from motifsmith.api.inputs import BackgroundLike, Reader, SequencesLike
from motifsmith.core.alphabet import alphabet_named, searches_both_strands
from motifsmith.discovery.preparation import Evidence
from motifsmith.formats.files import PathName


class InputOptions(TypedDict, total=False):
    """The keywords that say how to read the input.

    Attributes:
        alphabet: `dna`, `rna` or `protein`; detected by default.
        strand: `both` or `given`. By default DNA uses both.
        control: sequences in which a motif must be rarer.
        background: sequences or a model that give the Markov background. By default, the input.
        order: of the Markov background, when it is fitted to sequences.
    """

    alphabet: str
    strand: str
    control: SequencesLike | None
    background: BackgroundLike | None
    order: int | None
    genome: PathName | None
    size: int | str
    top: int | None


def gather_evidence(
    reader: Reader, sequences: SequencesLike, options: InputOptions, seed: int
) -> tuple[Evidence, dict[str, object]]:
    """The evidence, and the options that shaped it for `results.json`."""
    reader.genome, reader.size, reader.top = options.get("genome"), options.get("size", "auto"), options.get("top")
    alphabet, order = options.get("alphabet", "auto"), options.get("order")
    control, background = options.get("control"), options.get("background")
    primary = reader.sequences(sequences, "sequences", None if alphabet == "auto" else alphabet_named(alphabet))
    letters, both_strands = (
        primary.alphabet,
        searches_both_strands(primary.alphabet, options.get("strand", "auto")),
    )
    if background is None and order is not None:
        background = primary
    evidence = Evidence(
        primary,
        both_strands,
        control=None if control is None else reader.sequences(control, "control", letters),
        background=None if background is None else reader.background(background, letters, both_strands, order),
    )
    return evidence, {"order": order}
