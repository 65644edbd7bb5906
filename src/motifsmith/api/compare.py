"""`compare`: which motifs of one set resemble those of another."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from motifsmith.analysis.compare import Comparison, compare_motifs
from motifsmith.api.inputs import Reader
from motifsmith.api.motifs import MotifsLike, log_notes, read_motifs, relabel
from motifsmith.core.alphabet import searches_both_strands
from motifsmith.core.errors import DataError
from motifsmith.core.execution import thread_pool
from motifsmith.formats.files import PathName
from motifsmith.formats.motif_tables import MATCH_COLUMNS, format_matches, match_rows
from motifsmith.formats.output import write_output
from motifsmith.formats.table import data_frame

if TYPE_CHECKING:
    from pandas import DataFrame

FEW_TARGETS = 20


@dataclass(frozen=True, eq=False, repr=False)
class MatchTable(Comparison):
    def to_pandas(self) -> "DataFrame":
        """The rows of the command's table, at full precision."""
        columns = list(zip(*match_rows(self), strict=True)) or [()] * len(MATCH_COLUMNS)
        values = {"pvalue": self.log10_pvalue, "evalue": self.log10_evalue, "qvalue": self.log10_qvalue}
        return data_frame(dict(zip(MATCH_COLUMNS, columns, strict=True)) | {key: 10.0 ** values[key] for key in values})

    def __repr__(self) -> str:
        return f"MatchTable({len(self)} matches of {len(self.queries)} queries among {len(self.targets)} targets)"


def compare(
    queries: MotifsLike,
    targets: MotifsLike = "jaspar",
    *,
    output: PathName | None = None,
    distance: str = "euclidean",
    evalue: float = 10.0,
    top: int | None = None,
    strand: str = "auto",
    threads: int | None = None,
) -> MatchTable:
    """Align each query to each target at its best offset and strand, and say how surprising the match is.

    Args:
        output: a file for the table; `-` is standard output.
        distance: between columns: `euclidean`, `correlation` or `kullback-leibler`.
        evalue: the largest E-value that is reported.
        top: report at most this many targets for each query.
        strand: `both` or `given`. By default, DNA queries use both.

    >>> best = compare("CGGGTAAC", "jaspar:fungi", top=1).matches(0)[0]
    >>> best.name, best.reverse
    ('REB1', True)
    """
    reader = Reader()
    own, theirs = read_motifs(queries, reader=reader), read_motifs(targets, reader=reader)
    if not theirs:
        raise DataError("the targets hold no motif; give a file of known motifs, or `jaspar`")
    alphabet = (own or theirs)[0].alphabet
    own, theirs, both_strands = (
        relabel(own, alphabet),
        relabel(theirs, alphabet),
        searches_both_strands(alphabet, strand),
    )
    with thread_pool(threads) as executor:
        found = compare_motifs(
            own, theirs, both_strands=both_strands, distance=distance, evalue=evalue, top=top, executor=executor
        )
    if len(theirs) < FEW_TARGETS:
        reader.notes.append(f"chance is judged from the targets, so with fewer than {FEW_TARGETS} p-values are rough")
    log_notes(reader.notes)
    if output is not None:
        write_output(output, format_matches(found), [source.name for source in reader.sources])
    return MatchTable(**vars(found))
