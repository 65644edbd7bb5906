"""What the user asked of a discovery run."""

import math
from dataclasses import dataclass, field

from motifsmith.core.errors import UsageError
from motifsmith.discovery.site_prior import SitePrior, parse_site_prior

NARROWEST, WIDEST = 4, 50
MOST_MOTIFS = 100
SHAPES = ("auto", "plain", "palindrome", "direct-repeat", "periodic", "two-block")


@dataclass(frozen=True)
class Settings:
    """`motifs` is None for every significant motif."""

    motifs: int | None = None
    evalue: float = 0.05
    min_width: int = NARROWEST
    max_width: int = WIDEST
    sites: SitePrior = field(default_factory=lambda: parse_site_prior("auto"))
    shape: str = "auto"
    model: str = "matrix"
    seed: int = 0

    def __post_init__(self) -> None:
        if self.motifs is not None and not 1 <= self.motifs <= MOST_MOTIFS:
            raise UsageError(f"--motifs must be from 1 to {MOST_MOTIFS}, not {self.motifs}")
        if not 0 < self.evalue < float("inf"):
            raise UsageError(f"--evalue must be a number above 0, not {self.evalue}")
        if not NARROWEST <= self.min_width <= self.max_width <= WIDEST:
            raise UsageError(f"--width must lie within {NARROWEST}-{WIDEST}, the smaller number first")
        if self.shape not in SHAPES:
            raise UsageError(f"unknown shape {self.shape!r}; choose from {', '.join(SHAPES)}")
        if self.seed < 0:
            raise UsageError(f"--seed must not be negative, not {self.seed}")

    @property
    def significant_evidence(self) -> float:
        """The evidence, as minus the log E-value, from which a motif is significant."""
        return -math.log(self.evalue)


def parse_width(width: int | str | tuple[int, int]) -> tuple[int, int]:
    """
    >>> parse_width(12), parse_width("6-30")
    ((12, 12), (6, 30))
    """
    bounds = width if isinstance(width, tuple) else str(width).split("-", 1)
    try:
        return int(bounds[0]), int(bounds[-1])
    except ValueError:
        raise UsageError(f"cannot read --width {width!r}; give a number or a range such as 6-30") from None
