"""Compare motifs with a set of targets, and name motifs after the known ones that they resemble."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np

from motifsmith.analysis.alignment import DISTANCES, WIDEST, Alignments, Centred, Library
from motifsmith.core.alphabet import DNA
from motifsmith.core.arrays import Array
from motifsmith.core.errors import UsageError
from motifsmith.core.execution import InlineExecutor
from motifsmith.core.motif import USUAL_SITE_COUNT, Match, Motif
from motifsmith.stats.false_discovery import log10_qvalues

PSEUDOCOUNT = 0.1  # Tomtom's
QUERIES_PER_TASK = 16

# A name needs a match that is both unlikely by chance and alike over most of both motifs.
NAMING_PVALUE = 1e-3
NAMING_SIMILARITY = 0.8
MOST_NAMES = 5


@dataclass(frozen=True, eq=False)
class Comparison:
    """The matches found, by query and then best first. Each array has an entry for each match.

    Attributes:
        query, target: indices into `queries` and `targets`.
        overlap: the number of paired columns.
        offset, reverse, similarity: as in `Match`.
    """

    queries: Sequence[Motif]
    targets: Sequence[Motif]
    query: Array
    target: Array
    overlap: Array
    offset: Array
    reverse: Array
    similarity: Array
    log10_pvalue: Array
    log10_qvalue: Array

    @property
    def log10_evalue(self) -> Array:
        return self.log10_pvalue + math.log10(len(self.targets))

    def __len__(self) -> int:
        return len(self.query)

    def matches(self, query: int) -> tuple[Match, ...]:
        """The matches of the query with this index, best first."""
        rows = slice(*np.searchsorted(self.query, [query, query + 1]))
        fields = (self.target, self.similarity, self.log10_pvalue, self.offset, self.reverse)
        tests = math.log10(len(self.targets))
        return tuple(
            Match(known.id, known.name, similarity, p, p + tests, offset, reverse, known.probabilities, known.family)
            for target, similarity, p, offset, reverse in zip(*(field[rows].tolist() for field in fields), strict=True)
            for known in [self.targets[target]]
        )


def compare_motifs(
    queries: Sequence[Motif],
    targets: Sequence[Motif],
    *,
    both_strands: bool,
    distance: str = "euclidean",
    evalue: float = 10.0,
    top: int | None = None,
    executor: Executor | None = None,
) -> Comparison:
    """For each query, the `top` targets with an E-value of at most `evalue`. There must be a target."""
    if distance not in DISTANCES:
        raise UsageError(f"unknown distance {distance!r}; choose {', '.join(DISTANCES)}")
    if not evalue > 0 or (top is not None and top < 1):
        raise UsageError("--evalue must be above 0, and --top at least 1")
    if not queries:
        return Comparison(queries, targets, *np.zeros((8, 0), int))
    own, theirs = (Centred.of([motif.probabilities for motif in motifs]) for motifs in (queries, targets))
    library = Library(_smooth(theirs, targets), theirs.edges, DISTANCES[distance], both_strands)
    matrices = np.split(_smooth(own, queries), own.edges[1:-1])
    ranks = np.arange(1, len(targets) + 1)

    def search(query: int) -> tuple[Array, ...]:
        alignments, pvalues = library.align_by_significance(matrices[query])
        log10_pvalues = np.log10(np.maximum(pvalues, 1e-300))
        kept = np.flatnonzero(pvalues * len(targets) <= evalue)
        kept = kept[np.lexsort((-alignments.overlap[kept], -alignments.points[kept], log10_pvalues[kept]))][:top]
        qvalues = log10_qvalues(np.sort(log10_pvalues), len(targets), ranks)[: len(kept)]
        return np.full(len(kept), query), kept, log10_pvalues[kept], qvalues, *(field[kept] for field in alignments)

    def task(first: int) -> tuple[Array, ...]:
        found = map(search, range(first, min(first + QUERIES_PER_TASK, len(queries))))
        query, target, pvalue, qvalue, *fields = map(np.concatenate, zip(*found, strict=True))
        aligned = Alignments(*fields)
        similarity = own.similarity(query, theirs, target, aligned)
        return query, target, aligned.overlap, aligned.offset, aligned.reverse, similarity, pvalue, qvalue

    parts = (executor or InlineExecutor()).map(task, range(0, len(queries), QUERIES_PER_TASK))
    return Comparison(queries, targets, *map(np.concatenate, zip(*parts, strict=True)))


def _smooth(centred: Centred, motifs: Sequence[Motif]) -> Array:
    """The motifs' columns, end to end, after a pseudocount that is shared evenly among the letters."""
    counts = np.array([motif.site_count or USUAL_SITE_COUNT for motif in motifs], float)
    kept = np.repeat(np.minimum(counts / (counts + PSEUDOCOUNT), 1 - 1e-9), np.diff(centred.edges))
    return centred.columns * kept[:, None] + 1 / centred.columns.shape[1]


def name_motifs(motifs: Sequence[Motif], known: Sequence[Motif]) -> list[Motif]:
    """The same motifs, each with its convincing matches and the name of the best."""
    known = [motif for motif in known if motif.width <= WIDEST]
    if not motifs or not known:
        return list(motifs)
    comparison = compare_motifs(
        motifs, known, both_strands=motifs[0].alphabet == DNA, evalue=NAMING_PVALUE * len(known)
    )
    named = []
    for index, motif in enumerate(motifs):
        matches = [match for match in comparison.matches(index) if match.similarity >= NAMING_SIMILARITY]
        name = (matches[0].name or matches[0].id) if matches else motif.name
        named.append(replace(motif, name=name, matches=tuple(matches[:MOST_NAMES])))
    return named
