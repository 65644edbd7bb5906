"""What a batch came to: an outcome for each sample, and the motifs clustered across them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from motifsmith.analysis.cluster import MOST_MOTIFS, SIMILARITY, cluster_motifs
from motifsmith.api.cluster import Clustering
from motifsmith.api.results import load
from motifsmith.api.samples import Sample
from motifsmith.core.alphabet import Alphabet
from motifsmith.core.background import Background
from motifsmith.core.errors import DataError, MotifsmithError
from motifsmith.core.motif import Motif
from motifsmith.core.result import Result
from motifsmith.core.sites import Sites
from motifsmith.formats.files import write_files
from motifsmith.formats.table import data_frame, format_table, motif_row
from motifsmith.render.pages import render_page

if TYPE_CHECKING:
    from pandas import DataFrame

INDEX_FILES = ("index.html", "samples.tsv")
COLUMNS = ("name", "status", "sequences", "motifs", "best", "best_name", "best_evalue", "folder", "input", "error")


@dataclass(frozen=True, eq=False)
class Outcome:
    """One sample. `motifs` are the significant ones, without their sites; `load` gives the whole result."""

    name: str
    path: str
    folder: Path
    status: Literal["done", "skipped", "failed"]
    error: str = ""
    motifs: list[Motif] = field(default_factory=list)
    sequences: int | None = None
    alphabet: Alphabet | None = None
    both_strands: bool = False

    @classmethod
    def of(cls, sample: Sample, status: Literal["done", "skipped"], result: Result) -> Self:
        motifs = [replace(motif, sites=Sites.empty()) for motif in result.motifs if motif.significant]
        searched = len(result.sequences.ids), result.alphabet, result.both_strands
        return cls(sample.name, sample.path, sample.folder, status, "", motifs, *searched)

    @classmethod
    def failure(cls, sample: Sample, error: Exception) -> Self:
        message = str(error) if isinstance(error, MotifsmithError | OSError) else repr(error)
        message = "out of memory" if isinstance(error, MemoryError) else " ".join(message.splitlines())
        return cls(sample.name, sample.path, sample.folder, "failed", message)

    def load(self) -> Result:
        if self.error:
            raise DataError(f"{self.name} has no result: {self.error}")
        return load(self.folder)

    def row(self) -> tuple[object, ...]:
        """The values of `COLUMNS`."""
        best = motif_row(self.motifs[0]) if self.motifs else {}
        found = None if self.error else len(self.motifs), best.get("consensus"), best.get("name"), best.get("evalue")
        return self.name, self.status, self.sequences, *found, self.folder.name, self.path, self.error

    def __repr__(self) -> str:
        return f"Outcome({self.name!r}, {self.status}, {self.error or self.motifs})"


@dataclass(frozen=True, eq=False)
class BatchResult:
    """`samples` are in the order given. `clusters` are by alphabet; their runs are the samples' names."""

    samples: list[Outcome]
    clusters: dict[str, Clustering]
    notes: list[str]

    @property
    def failed(self) -> list[Outcome]:
        return [sample for sample in self.samples if sample.error]

    def to_pandas(self) -> "DataFrame":
        """The rows of `samples.tsv`."""
        return data_frame(dict(zip(COLUMNS, zip(*(sample.row() for sample in self.samples), strict=True), strict=True)))

    def __repr__(self) -> str:
        return f"BatchResult({len(self.samples)} samples, {len(self.failed)} failed)"


def write_index(outcomes: list[Outcome], folder: Path, notes: list[str]) -> BatchResult:
    """Cluster the motifs of each alphabet, and write all that is not one sample's."""
    alphabets = {outcome.alphabet.name: outcome.alphabet for outcome in outcomes if outcome.alphabet}
    by_alphabet = {
        name: [each for each in outcomes if each.alphabet and each.alphabet.name == name] for name in alphabets
    }
    clusters = {name: _cluster(own, Background.uniform(alphabets[name]), notes) for name, own in by_alphabet.items()}
    for alphabet, clustering in clusters.items():
        clustering.save(folder / f"clusters-{alphabet}")
    result = BatchResult(outcomes, clusters, notes)
    contents: tuple[str | bytes, ...] = (
        render_page("batch.html", result=result, by_alphabet=by_alphabet),
        format_table(COLUMNS, (outcome.row() for outcome in outcomes)).encode(errors="replace"),
    )
    write_files(folder, dict(zip(INDEX_FILES, contents, strict=True)))
    return result


def _cluster(outcomes: Sequence[Outcome], background: Background, notes: list[str]) -> Clustering:
    ranked = sorted((rank, run) for run, outcome in enumerate(outcomes) for rank in range(len(outcome.motifs)))
    if len(ranked) > MOST_MOTIFS:
        notes.append(f"of {len(ranked):,} motifs, the {MOST_MOTIFS:,} that rank highest in their samples are clustered")
    ranked = ranked[:MOST_MOTIFS]
    motifs, runs = [outcomes[run].motifs[rank] for rank, run in ranked], [run for _, run in ranked]
    both_strands = any(outcome.both_strands for outcome in outcomes)
    groups = cluster_motifs(motifs, runs, both_strands)
    return Clustering(groups, [outcome.name for outcome in outcomes], SIMILARITY, background, both_strands)
