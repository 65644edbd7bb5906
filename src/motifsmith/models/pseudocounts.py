"""Make every letter of a matrix possible, for uses that take its logarithm."""

from motifsmith.core.arrays import Array
from motifsmith.core.motif import USUAL_SITE_COUNT, Motif

PSEUDOCOUNT = 0.1


def without_zeros(motif: Motif, frequencies: Array | float) -> Array:
    """The motif's probabilities. If any is zero, each column gains PSEUDOCOUNT letters of these frequencies."""
    if motif.probabilities.all():
        return motif.probabilities
    sites = motif.site_count or USUAL_SITE_COUNT
    return (motif.probabilities * sites + PSEUDOCOUNT * frequencies) / (sites + PSEUDOCOUNT)
