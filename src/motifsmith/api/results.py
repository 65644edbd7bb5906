"""Save a result as a folder of files, read it back, and show it in Jupyter or pandas."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.errors import UsageError
from motifsmith.core.motif import Motif
from motifsmith.core.result import Result
from motifsmith.core.sites import Sites
from motifsmith.formats.bed import format_bed
from motifsmith.formats.files import PathName, read_bytes, write_files
from motifsmith.formats.meme import format_meme
from motifsmith.formats.results import format_results, parse_results
from motifsmith.formats.table import MOTIF_COLUMNS, data_frame, format_motif_table, motif_row
from motifsmith.render.affinity import format_affinity_page, is_affinity
from motifsmith.render.pages import render_page
from motifsmith.render.report import describe_run, format_report

if TYPE_CHECKING:
    from pandas import DataFrame

RESULT_FILES = ("motifs.meme", "sites.bed", "motifs.tsv", "results.json", "report.html")


def save(result: Result, folder: PathName, extra: Mapping[str, Iterable[str]] | None = None) -> None:
    """Write RESULT_FILES, and any `extra` texts under their names, in one batch."""
    contents = (
        format_meme(result.motifs, result.background, result.both_strands),
        (format_bed(motif.id, motif.sites, result.sequences) for motif in result.motifs),
        format_motif_table(result.motifs),
        format_results(result),
        result_page(result),
    )
    files = {**dict(zip(RESULT_FILES, contents, strict=True)), **(extra or {})}
    write_files(folder, files, [source.name for source in result.sources])


def result_page(result: Result) -> str:
    """report.html. A fit that was read back from its file has no held-out predictions to plot."""
    if is_affinity(result):
        return format_affinity_page(result, getattr(result, "validation", None))
    return format_report(result)


def load(path: PathName) -> Result:
    """Read a result from its folder or its `results.json`."""
    path = Path(path, "results.json") if Path(path).is_dir() else Path(path)
    return parse_results(read_bytes(path), str(path))


def motif_html(motif: Motif) -> str:
    return render_page("notebook.html", motifs=[motif], sentence="")


def result_html(result: Result) -> str:
    if is_affinity(result):
        return result_page(result)
    return render_page("notebook.html", motifs=result.motifs, sentence=describe_run(result))


def motif_frame(motif: Motif) -> "DataFrame":
    """A row per site. `sequence` is an index into the input."""
    sites = motif.sites
    return _site_frame(sites, sites.sequence, sites.start, sites.reverse)


def result_frame(result: Result, table: str = "motifs") -> "DataFrame":
    """The rows of `motifs.tsv`, or with `table="sites"` those of `sites.bed`, at full precision."""
    if table == "motifs":
        rows = [motif_row(motif) | {"evalue": motif.evalue} for motif in result.motifs]
        columns = {column: [row.get(column) for row in rows] for column in MOTIF_COLUMNS}
        return data_frame(columns | {"log10_evalue": [motif.log10_evalue for motif in result.motifs]})
    if table != "sites":
        raise UsageError(f"unknown table {table!r}; choose motifs or sites")
    sites = Sites.concatenate([motif.sites for motif in result.motifs])
    ids = np.repeat([motif.id for motif in result.motifs], [len(motif.sites) for motif in result.motifs])
    return _site_frame(sites, *sites.placed(result.sequences)).assign(motif=ids)


def _site_frame(sites: Sites, sequences: list[str] | Array, starts: Array, reverse: Array) -> "DataFrame":
    ends, strands = starts + sites.length, np.where(reverse, "-", "+")
    return data_frame({"sequence": sequences, "start": starts, "end": ends, "strand": strands, "score": sites.score})
