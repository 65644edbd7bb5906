"""A motif: its model, and what is known about it."""

import math
from dataclasses import dataclass, field
from typing import Any

from motifsmith.core.alphabet import Alphabet
from motifsmith.core.arrays import Array
from motifsmith.core.model import Model
from motifsmith.core.sites import Sites

USUAL_SITE_COUNT = 20  # what the MEME Suite takes a motif to have, when its file does not say


@dataclass(frozen=True)
class Summary:
    """What discovery measured of a motif. docs/outputs.md defines each figure."""

    significant: bool
    shape: str
    repeat_like: bool
    share: float
    enrichment: float
    information: float
    consensus_score: float
    log_likelihood_ratio: float
    central_tendency: float
    position_prior: str
    return_ratio: float
    site_counts: list[float]


@dataclass(frozen=True, eq=False)
class Match:
    """A known motif, aligned to the motif that holds this match.

    Attributes:
        similarity: from -1 to 1, over the whole of both motifs.
        offset: column i of the motif pairs with column i + offset of `oriented`.
        reverse: whether the known motif matches as its reverse complement.
        probabilities: of the known motif, on its own strand.
    """

    id: str
    name: str
    similarity: float
    log10_pvalue: float
    log10_evalue: float
    offset: int
    reverse: bool
    probabilities: Array
    family: str = ""

    @property
    def oriented(self) -> Array:
        """The known motif's probabilities on the strand that matches."""
        return self.probabilities[::-1, ::-1] if self.reverse else self.probabilities


@dataclass(frozen=True, eq=False)
class Motif:
    """A motif read from a file has no sites and no summary; its file may give a count and an E-value.

    Attributes:
        matches: the known motifs that it resembles, best first.
        factor_class, family, taxon: describe the factor that binds it, where a database says so.
        score: the finding tool's own, where higher is better.
        totals: the count in each column, where a file gave counts. They need not be equal.
    """

    id: str
    model: Model
    name: str = ""
    site_count: float | None = None
    log10_evalue: float | None = None
    sites: Sites = field(default_factory=Sites.empty)
    summary: Summary | None = None
    matches: tuple[Match, ...] = ()
    factor_class: str = ""
    family: str = ""
    taxon: str = ""
    score: float | None = None
    totals: Array | None = None

    @property
    def alphabet(self) -> Alphabet:
        return self.model.alphabet

    @property
    def probabilities(self) -> Array:
        return self.model.probabilities

    @property
    def counts(self) -> Array:
        """(width, letters). Without a number of sites, as if there were the usual number."""
        if self.totals is not None and len(self.totals) == self.width:
            return self.probabilities * self.totals[:, None]
        return self.probabilities * (self.site_count or USUAL_SITE_COUNT)

    @property
    def width(self) -> int:
        return len(self.probabilities)

    @property
    def consensus(self) -> str:
        return self.alphabet.consensus(self.probabilities)

    @property
    def evalue(self) -> float | None:
        """Zero where it is too small for a float; `log10_evalue` always holds it."""
        return None if self.log10_evalue is None else 10 ** min(self.log10_evalue, 300)

    @property
    def significant(self) -> bool:
        return self.summary is not None and self.summary.significant

    def to_pandas(self) -> Any:
        """A row for each site."""
        from motifsmith.api.results import motif_frame

        return motif_frame(self)

    def _repr_html_(self) -> str:
        from motifsmith.api.results import motif_html

        return motif_html(self)

    def __repr__(self) -> str:
        return f"Motif({self.id!r}, {self.consensus})"


def format_log10(log10_value: float) -> str:
    """Scientific notation for a number that may be far below the range of a float.

    >>> format_log10(-1261.7), format_log10(0.9999)
    ('2.0e-1262', '1.0e+01')
    """
    exponent = math.floor(log10_value)
    mantissa = round(10 ** (log10_value - exponent), 1)
    if mantissa >= 10:
        mantissa, exponent = 1.0, exponent + 1
    return f"{mantissa:.1f}e{exponent:+03d}"
