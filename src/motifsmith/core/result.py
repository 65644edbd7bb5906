"""The outcome of a discovery run."""

from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, Any

from motifsmith.core.alphabet import Alphabet
from motifsmith.core.background import Background
from motifsmith.core.motif import Motif
from motifsmith.core.sequences import Catalogue

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Source:
    """One input of a run: its role (such as `sequences` or `control`), its name and a SHA-256 checksum."""

    role: str
    name: str
    sha256: str


@dataclass(frozen=True, eq=False)
class Result:
    """Motifs, best first, and what is needed to repeat the run. `notes` count what was skipped or changed."""

    motifs: list[Motif]
    sequences: Catalogue
    background: Background
    both_strands: bool
    parameters: dict[str, Any] = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def alphabet(self) -> Alphabet:
        return self.background.alphabet

    def save(self, folder: str | PathLike[str]) -> None:
        """Write every output file, each whole or not at all."""
        from motifsmith.api.results import save

        save(self, folder)

    def to_pandas(self, table: str = "motifs") -> "DataFrame":
        """A row per motif, or with `table="sites"` a row per site."""
        from motifsmith.api.results import result_frame

        return result_frame(self, table)

    def _repr_html_(self) -> str:
        from motifsmith.api.results import result_html

        return result_html(self)

    def __repr__(self) -> str:
        return f"Result({self.motifs!r}, {len(self.sequences.ids)} sequences)"
