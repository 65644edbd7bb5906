"""Tables: tab-separated, or for pandas."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, fields
from typing import TYPE_CHECKING

from motifsmith.core.errors import UsageError
from motifsmith.core.motif import Motif, Summary, format_log10

if TYPE_CHECKING:
    from pandas import DataFrame


def cell(value: object) -> str:
    """Text stays text: it cannot break the row, and a spreadsheet does not take it for a formula.

    >>> [cell(value) for value in ("=1+1", "a\\tb", "-", -2, 0.123456, True, [0.5, 0.25])]
    ["'=1+1", 'a b', '-', '-2', '0.1235', 'yes', '0.5,0.25']
    """
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.4g}"
    if isinstance(value, list):
        return ",".join(map(cell, value))
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = " ".join(value.split())
    return f"'{text}" if len(text) > 1 and text.startswith(("=", "+", "-", "@", '"')) else text


def format_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    return "".join("\t".join(map(cell, row)) + "\n" for row in (header, *rows))


def data_frame(columns: Mapping[str, object]) -> "DataFrame":
    try:
        from pandas import DataFrame
    except ModuleNotFoundError:
        raise UsageError("to_pandas() needs pandas; install motifsmith[pandas]") from None
    return DataFrame(columns)


MOTIF_COLUMNS = (
    "id",
    "name",
    "consensus",
    "width",
    "sites",
    "evalue",
    *(field.name for field in fields(Summary)),
)


def motif_row(motif: Motif) -> dict[str, object]:
    evalue = None if motif.log10_evalue is None else format_log10(motif.log10_evalue)
    basics = (motif.id, motif.name, motif.consensus, motif.width, motif.site_count, evalue)
    return dict(zip(MOTIF_COLUMNS, basics, strict=False)) | (asdict(motif.summary) if motif.summary else {})


def format_motif_table(motifs: Sequence[Motif]) -> str:
    return format_table(MOTIF_COLUMNS, (motif_row(motif).values() for motif in motifs))
