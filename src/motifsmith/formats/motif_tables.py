"""The tables that `compare` and `cluster` write."""

from collections.abc import Iterator, Sequence
from functools import cache

from motifsmith.analysis.cluster import Group
from motifsmith.analysis.compare import Comparison
from motifsmith.core.motif import format_log10
from motifsmith.formats.table import cell, format_table

MATCH_COLUMNS = (
    *("query_id", "query_name", "target_id", "target_name", "offset", "strand", "overlap", "similarity"),
    *("pvalue", "evalue", "qvalue", "query_consensus", "target_consensus", "target_family"),
)
GROUP_COLUMNS = ("id", "name", "consensus", "width", "motifs", "runs", "return_ratio", "evalue", "score", "members")
MEMBER_COLUMNS = ("cluster", "id", "name", "run", "start", "strand", "similarity", "consensus", "evalue", "score")
_ROWS_AT_ONCE = 10_000


def match_rows(found: Comparison) -> Iterator[tuple[object, ...]]:
    """The MATCH_COLUMNS of each match, with p, E and q-values as logarithms."""

    @cache
    def consensus(target: int, reverse: bool) -> str:
        probabilities = found.targets[target].probabilities
        return found.targets[target].alphabet.consensus(probabilities[::-1, ::-1] if reverse else probabilities)

    words = [motif.consensus for motif in found.queries]
    arrays = (found.query, found.target, found.offset, found.reverse, found.overlap, found.similarity)
    logarithms = (found.log10_pvalue, found.log10_evalue, found.log10_qvalue)
    for first in range(0, len(found), _ROWS_AT_ONCE):
        columns = (values[first : first + _ROWS_AT_ONCE].tolist() for values in (*arrays, *logarithms))
        for query, target, offset, reverse, *figures in zip(*columns, strict=True):
            own, known = found.queries[query], found.targets[target]
            labels = (own.id, own.name, known.id, known.name)
            yield *labels, offset, "+-"[reverse], *figures, words[query], consensus(target, reverse), known.family


def format_matches(found: Comparison) -> Iterator[str]:
    yield format_table(MATCH_COLUMNS, ())
    text = cache(cell)
    for row in match_rows(found):
        own: tuple[float, ...] = row[4:11]  # type: ignore[assignment]
        offset, strand, overlap, similarity, *logarithms = own
        figures = (str(offset), str(strand), str(overlap), f"{similarity:.3f}", *map(format_log10, logarithms))
        yield "\t".join((*map(text, row[:4]), *figures, *map(text, row[11:]))) + "\n"


def _evalue(log10_evalue: float | None) -> str | None:
    return None if log10_evalue is None else format_log10(log10_evalue)


def group_row(group: Group, runs: int) -> tuple[object, ...]:
    motif, members = group.motif, [member.motif.id for member in group.members]
    counts = (len(members), group.runs, group.runs / runs)
    return (
        motif.id,
        motif.name,
        motif.consensus,
        motif.width,
        *counts,
        _evalue(motif.log10_evalue),
        motif.score,
        members,
    )


def format_groups(groups: Sequence[Group], runs: int) -> str:
    return format_table(GROUP_COLUMNS, (group_row(group, runs) for group in groups))


def format_members(groups: Sequence[Group], runs: Sequence[str]) -> str:
    rows = []
    for group in groups:
        for member in group.members:
            motif, place = member.motif, (member.start, "+-"[member.reverse], member.similarity)
            figures = (motif.consensus, _evalue(motif.log10_evalue), motif.score)
            rows.append((group.motif.id, motif.id, motif.name, runs[member.run], *place, *figures))
    return format_table(MEMBER_COLUMNS, rows)
