"""Sets of sequences with known answers, and how a found motif is judged on them.

A data folder holds `sets.tsv` (suite, set, known), `known.meme` and `SUITE/SET.fa.gz`. `known` lists ids in
`known.meme`, or is `-` when `SUITE/SET.sites.tsv` (sequence, start, end, strand) lists the sites.
"""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import motifsmith
from motifsmith.api.inputs import Reader
from motifsmith.core.alphabet import DNA

SAME_MOTIF = 0.85


@dataclass(frozen=True)
class KnownSet:
    name: str
    path: Path
    matrices: list[np.ndarray]
    sites: list[dict[str, str]]


def _rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


def read_suite(data: Path, suite: str) -> list[KnownSet]:
    library = {motif.id: motif.probabilities for motif in motifsmith.read_motifs(data / "known.meme")}
    sets = []
    for row in (row for row in _rows(data / "sets.tsv") if row["suite"] == suite):
        stem, by_sites = data / suite / row["set"], row["known"] == "-"
        matrices = [] if by_sites else [library[name] for name in row["known"].split(",")]
        sites = _rows(Path(f"{stem}.sites.tsv")) if by_sites else []
        sets.append(KnownSet(row["set"], Path(f"{stem}.fa.gz"), matrices, sites))
    return sets


def regulon_background(data: Path, order: int | None = None):
    return Reader().background(data / "regulon/background.fa.gz", DNA, True, order)


def is_known_motif(result: motifsmith.Result, known: KnownSet) -> bool:
    """Whether the first motif's cosine with a known one reaches `SAME_MOTIF`; its extra columns count a third."""
    for motif in result.motifs[:1]:
        for matrix in [*known.matrices, *(each[::-1, ::-1] for each in known.matrices)]:
            padded = np.pad(motif.probabilities - 0.25, ((len(matrix), len(matrix)), (0, 0)))
            for window in np.lib.stride_tricks.sliding_window_view(padded, matrix.shape)[:, 0]:
                energy = (2 * (window**2).sum() + (padded**2).sum()) / 3
                if (window * (matrix - 0.25)).sum() >= SAME_MOTIF * np.sqrt(energy * ((matrix - 0.25) ** 2).sum()):
                    return True
    return False


def site_measures(result: motifsmith.Result, known: KnownSet) -> tuple[float, float, float]:
    """Sensitivity, precision and F1 of the first motif. Sites pair off when they share a quarter of the longer."""
    sites = result.motifs[0].sites if result.motifs else motifsmith.Sites.empty()
    names, free = np.array(result.sequences.ids)[sites.sequence], np.ones(len(sites), bool)
    for name, start, end in sorted((row["sequence"], int(row["start"]), int(row["end"])) for row in known.sites):
        shared = np.minimum(sites.end, end) - np.maximum(sites.start, start)
        free[np.flatnonzero(free & (names == name) & (4 * shared >= np.maximum(sites.length, end - start)))[:1]] = False
    paired = np.count_nonzero(~free)
    return paired / len(known.sites), paired / max(len(sites), 1), 2 * paired / (len(sites) + len(known.sites))


def print_row(*cells: object, header: bool = False) -> None:
    """A row of a Markdown table."""
    print(
        "| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )
    if header:
        print("|" + "---|" * len(cells))
