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

# A match convinces at either of these E-values and similarities. A short motif can reach only the second.
CONVINCING = ((0.05, 0.75), (1.0, 0.9))
SURE = 1e-3  # the E-value at which a taxon's best match shares the name, however good the best of all is
MOST_NAMES = 3
MOST_MATCHES = 5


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
    own, theirs = (Centred.of([motif.model.probabilities for motif in motifs]) for motifs in (queries, targets))
    library = Library(_smooth(theirs, targets), theirs.edges, DISTANCES[distance], both_strands)
    matrices = np.split(_smooth(own, queries), own.edges[1:-1])
    ranks = np.arange(1, len(targets) + 1)

    def search(query: int) -> tuple[Array, ...]:
        alignments, pvalues = library.align_by_significance(matrices[query])
        kept = np.flatnonzero(pvalues <= evalue / len(targets))
        kept = kept[np.lexsort((-alignments.overlap[kept], -alignments.points[kept], pvalues[kept]))][:top]
        # Of the p-values after those kept, only the smallest for its rank bears on their q-values.
        rising, rest = np.sort(pvalues), min(len(kept), len(targets) - 1)
        needed = np.append(ranks[: len(kept)], ranks[rest + np.argmin(rising[rest:] / ranks[rest:])])
        logarithms = np.log10(np.maximum(rising[needed - 1], 1e-300))
        qvalues = log10_qvalues(logarithms, len(targets), needed)
        return np.full(len(kept), query), kept, logarithms[:-1], qvalues[:-1], *(field[kept] for field in alignments)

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
    """The same motifs, each named after its convincing matches, if it has any."""
    known = [motif for motif in known if motif.width <= WIDEST]
    if not motifs or not known:
        return list(motifs)
    found = compare_motifs(motifs, known, both_strands=motifs[0].alphabet == DNA, evalue=max(CONVINCING)[0])
    taxa = {motif.id: motif.taxon for motif in known}
    return [_named(motif, found.matches(index), taxa) for index, motif in enumerate(motifs)]


def _named(motif: Motif, matches: Sequence[Match], taxa: dict[str, str]) -> Motif:
    """A plant's factor may match a yeast's motif best, so the best of each taxon shares the name, if close or sure."""
    by_name: dict[str, Match] = {}
    for match in matches:
        if any(match.log10_evalue <= math.log10(most) and match.similarity >= least for most, least in CONVINCING):
            by_name.setdefault((match.name or match.id).lower(), match)
    if not (distinct := list(by_name.values())):
        return motif
    by_taxon = {taxa[distinct[0].id]: distinct[0]}
    for match in distinct:
        if match.log10_evalue <= max(distinct[0].log10_evalue / 2, math.log10(SURE)):
            by_taxon.setdefault(taxa[match.id], match)
    namesakes = list(by_taxon.values())[:MOST_NAMES]
    kept = [*namesakes, *(match for match in distinct if match not in namesakes)][:MOST_MATCHES]
    name = "/".join(match.name or match.id for match in namesakes)
    return replace(motif, name=name, matches=tuple(sorted(kept, key=distinct.index)))
