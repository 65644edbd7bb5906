"""Models that are trained from a chosen matrix motif. Their code is loaded only when it is asked for."""

from collections.abc import Callable

from motifsmith.core.arrays import Array
from motifsmith.core.motif import Motif
from motifsmith.core.sequences import Sequences
from motifsmith.discovery.found import Found
from motifsmith.discovery.problem import Problem


def _markov(problem: Problem, found: Found) -> Found:
    from motifsmith.discovery.dependence import train

    return train(problem, found)


def _gapped(problem: Problem, found: Found) -> Found:
    from motifsmith.discovery.indels import train

    return train(problem, found)


TRAINERS: dict[str, Callable[[Problem, Found], Found]] = {
    "matrix": lambda problem, found: found,
    "markov": _markov,
    "gapped": _gapped,
}


def aligned(motif: Motif, sequences: Sequences, frequencies: Array) -> Motif:
    """A gapped motif with the alignments of its called sites; any other as it is."""
    if motif.model.kind != "gapped":
        return motif
    from motifsmith.discovery.indels import with_alignments

    return with_alignments(motif, sequences, frequencies)
