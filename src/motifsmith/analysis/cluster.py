"""Group alike motifs, then align, merge and rank each group."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np

from motifsmith.analysis.alignment import MISMATCH, Centred, Library
from motifsmith.core.arrays import Array
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.execution import InlineExecutor
from motifsmith.core.motif import Motif
from motifsmith.models.matrix import Matrix

SIMILARITY = 0.75
MOST_MOTIFS = 20_000  # the similarities of all pairs then take 4 GB
ROWS_PER_TASK = 64


@dataclass(frozen=True, eq=False)
class Member:
    """A motif in its group.

    Attributes:
        run: the index of the input that it came from.
        start: the column of the merged motif under which it starts, once reversed if `reverse`. May be negative.
        similarity: to the merged motif.
    """

    motif: Motif
    run: int
    start: int
    reverse: bool
    similarity: float


@dataclass(frozen=True, eq=False)
class Group:
    """A merged motif, with the name, score and E-value of the best of its `members`, which come best first."""

    motif: Motif
    members: tuple[Member, ...]

    @property
    def runs(self) -> int:
        """How many runs returned this motif."""
        return len({member.run for member in self.members})

    @property
    def left(self) -> int:
        """How far the members reach out before the merged motif."""
        return max(0, *(-member.start for member in self.members))

    @property
    def columns(self) -> int:
        """The width of the whole alignment."""
        return self.left + max(self.motif.width, *(member.start + member.motif.width for member in self.members))


def similarity_matrix(motifs: Sequence[Motif], both_strands: bool, executor: Executor | None = None) -> Array:
    """(motifs, motifs) float32: the cosine between centred matrices at their best offset and strand."""
    if len(motifs) > MOST_MOTIFS:
        raise DataError(f"cannot cluster {len(motifs):,} motifs; the limit is {MOST_MOTIFS:,}")
    library, norms = _library(motifs, both_strands)
    matrix = np.empty((len(motifs), len(motifs)), np.float32)

    def fill(first: int) -> None:
        for row in range(first, min(first + ROWS_PER_TASK, len(motifs))):
            matrix[row] = library.align_by_product(motifs[row].probabilities)[1] / (norms[row] * norms)

    list((executor or InlineExecutor()).map(fill, range(0, len(motifs), ROWS_PER_TASK)))
    return np.clip(matrix, -1, 1, out=matrix)


def group_motifs(
    motifs: Sequence[Motif], both_strands: bool, similarity: float = SIMILARITY, executor: Executor | None = None
) -> Array:
    """For each motif, the index of the first motif of its group.

    Two groups join while the mean similarity between their motifs is at least `similarity`.
    """
    if not 0 < similarity <= 1:
        raise UsageError(f"--similarity must be above 0 and at most 1, not {similarity}")
    if len(motifs) < 2:
        return np.arange(len(motifs))
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    distances = squareform(1 - similarity_matrix(motifs, both_strands, executor), checks=False)
    # The slack covers rounding in the kernel, so that identical motifs join at a similarity of 1.
    labels = fcluster(linkage(distances, "average"), max(1 - similarity, 2e-3), "distance")
    _, firsts, group = np.unique(labels, return_index=True, return_inverse=True)
    return firsts[group]


def cluster_motifs(
    motifs: Sequence[Motif],
    runs: Sequence[int],
    both_strands: bool,
    *,
    similarity: float = SIMILARITY,
    rank: str = "runs",
    executor: Executor | None = None,
) -> list[Group]:
    """Groups, best first: by the number of `runs` that they come from and then by `score`, or the reverse."""
    if rank not in ("runs", "score"):
        raise UsageError(f"unknown rank {rank!r}; choose runs or score")
    order = sorted(range(len(motifs)), key=lambda index: _merit(motifs[index]), reverse=True)
    members: dict[int, list[int]] = {}
    leaders = group_motifs([motifs[index] for index in order], both_strands, similarity, executor)
    for index, leader in zip(order, leaders.tolist(), strict=True):
        members.setdefault(leader, []).append(index)
    groups = [_merge([motifs[i] for i in own], [runs[i] for i in own], both_strands) for own in members.values()]
    groups.sort(key=lambda group: (_merit(group.motif), group.runs, len(group.members)), reverse=True)
    if rank == "runs":
        groups.sort(key=lambda group: group.runs, reverse=True)
    return [
        replace(group, motif=replace(group.motif, id=f"{number}-{group.motif.consensus}"))
        for number, group in enumerate(groups, 1)
    ]


def _merit(motif: Motif) -> tuple[float, float]:
    """E-values decide where there are any, since the scores of different tools are not on one scale."""
    evalue, score = motif.log10_evalue, motif.score
    return 0.0 if evalue is None else -evalue, -np.inf if score is None else score


def _library(motifs: Sequence[Motif], both_strands: bool) -> tuple[Library, Array]:
    centred = Centred.of([motif.probabilities for motif in motifs])
    return Library(centred.columns + 1 / motifs[0].alphabet.size, centred.edges, MISMATCH, both_strands), centred.norms


def _merge(motifs: Sequence[Motif], runs: Sequence[int], both_strands: bool) -> Group:
    """Align all to the best motif and average them; then do so again, against that average."""
    best, (library, norms) = motifs[0], _library(motifs, both_strands)
    merged, widths = best.probabilities, np.array([motif.width for motif in motifs])
    for _ in range(2):
        alignments, _ = library.align_by_product(merged)
        starts = alignments.offset.max() - alignments.offset
        sums = np.zeros(((starts + widths).max(), best.alphabet.size))
        for motif, start, reverse in zip(motifs, starts, alignments.reverse, strict=True):
            sums[start : start + motif.width] += motif.probabilities[::-1, ::-1] if reverse else motif.probabilities
        covered = np.flatnonzero(sums.sum(axis=1) >= min(len(motifs) / 2, sums.sum(axis=1).max()) - 1e-3)
        merged = Matrix.from_counts(sums[covered[0] : covered[-1] + 1], best.alphabet).probabilities
    alignments, products = library.align_by_product(merged)
    similarities = np.minimum(products / (norms * Centred.of([merged]).norms), 1)
    fields = ((-alignments.offset).tolist(), alignments.reverse.tolist(), similarities.tolist())
    motif = Motif(best.id, Matrix(best.alphabet, merged), best.name or best.id, best.site_count, best.log10_evalue)
    return Group(replace(motif, score=best.score, family=best.family), tuple(map(Member, motifs, runs, *fields)))
