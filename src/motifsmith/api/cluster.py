"""`cluster`: which motifs, from any tools or runs, are the same."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from motifsmith.analysis.cluster import SIMILARITY, Group, cluster_motifs
from motifsmith.api.motifs import MotifsLike, join_files, read_motif_files
from motifsmith.core.alphabet import searches_both_strands
from motifsmith.core.background import Background
from motifsmith.core.execution import thread_pool
from motifsmith.core.motif import Motif
from motifsmith.formats.files import PathName, check_output, write_files
from motifsmith.formats.matrix_values import MotifFile
from motifsmith.formats.meme import format_meme
from motifsmith.formats.motif_tables import GROUP_COLUMNS, format_groups, format_members, group_row
from motifsmith.formats.table import data_frame

if TYPE_CHECKING:
    from pandas import DataFrame

OUTPUTS = ("clusters.meme", "clusters.tsv", "members.tsv", "clusters.html")
# MotifSampler puts all its runs in one file.
_SAMPLER_RUN = re.compile(r"box_(\d+)_\d+_")


@dataclass(frozen=True, eq=False)
class Clustering:
    """Groups, best first. `runs` are the names that `Member.run` indexes."""

    groups: list[Group]
    runs: list[str]
    similarity: float
    background: Background
    both_strands: bool

    @property
    def motifs(self) -> list[Motif]:
        """The merged motif of each group."""
        return [group.motif for group in self.groups]

    def save(self, folder: PathName) -> None:
        from motifsmith.render.pages import render_page

        contents = (
            format_meme(self.motifs, self.background, self.both_strands),
            format_groups(self.groups, len(self.runs)),
            format_members(self.groups, self.runs),
            render_page("cluster.html", **vars(self)),
        )
        write_files(folder, dict(zip(OUTPUTS, contents, strict=True)))

    def to_pandas(self) -> "DataFrame":
        """The rows of `clusters.tsv`."""
        rows = [group_row(group, len(self.runs)) for group in self.groups]
        columns = {name: [row[index] for row in rows] for index, name in enumerate(GROUP_COLUMNS)}
        return data_frame(columns | {"evalue": [motif.evalue for motif in self.motifs]})

    def __repr__(self) -> str:
        return f"Clustering({sum(len(group.members) for group in self.groups)} motifs in {len(self.groups)} groups)"


def cluster(
    motifs: MotifsLike,
    *,
    output: PathName | None = None,
    similarity: float = SIMILARITY,
    rank: str = "runs",
    strand: str = "auto",
    threads: int | None = None,
) -> Clustering:
    """Group alike motifs, merge each group, and rank the groups.

    Args:
        motifs: a list of files, results or lists of motifs. Each counts as one run.
        output: a folder for the output files. Nothing is written without it.
        similarity: the lowest mean similarity, from 0 to 1, at which two groups join.
        rank: put first the groups that most `runs` returned, or those with the best `score`.
        strand: `both` or `given`. By default DNA uses both.

    >>> [len(group.members) for group in cluster(["TGACTCA", "CACGTG", "ATGAGTCA"]).groups]
    [2, 1]
    """
    files = read_motif_files(motifs)
    if output is not None:
        check_output(output, OUTPUTS, [file.name for file in files])
    listed, background, _ = join_files(files)
    both_strands, (names, runs) = searches_both_strands(background.alphabet, strand), _runs(files)
    with thread_pool(threads) as executor:
        groups = cluster_motifs(listed, runs, both_strands, similarity=similarity, rank=rank, executor=executor)
    clustering = Clustering(groups, names, similarity, background, both_strands)
    if output is not None:
        clustering.save(output)
    return clustering


def _runs(files: list[MotifFile]) -> tuple[list[str], list[int]]:
    """The name of each run, and the run of each motif. A run that found nothing counts too."""
    names: list[str] = []
    runs = []
    for file in files:
        own = [_SAMPLER_RUN.match(motif.id) for motif in file.motifs]
        labels = [f"{file.name}, run {found[1]}" if found else file.name for found in own]
        numbers = {label: len(names) + index for index, label in enumerate(dict.fromkeys(labels or [file.name]))}
        names += numbers
        runs += [numbers[label] for label in labels]
    return names, runs
