"""Save a result as a folder of files, and read it back."""

from pathlib import Path

from motifsmith.core.result import Result
from motifsmith.formats.bed import format_bed
from motifsmith.formats.files import PathName, read_bytes, write_files
from motifsmith.formats.meme import format_meme
from motifsmith.formats.results import format_results, parse_results
from motifsmith.formats.table import format_motif_table


def save(result: Result, folder: PathName) -> None:
    write_files(
        folder,
        {
            "motifs.meme": format_meme(result.motifs, result.background, result.both_strands),
            "sites.bed": (format_bed(motif.id, motif.sites, result.sequences) for motif in result.motifs),
            "motifs.tsv": format_motif_table(result.motifs),
            "results.json": format_results(result),
        },
    )


def load(path: PathName) -> Result:
    """Read a result from its folder or its `results.json`."""
    path = Path(path, "results.json") if Path(path).is_dir() else Path(path)
    return parse_results(read_bytes(path), str(path))
