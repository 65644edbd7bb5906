"""The page of an affinity fit."""

from pathlib import PurePath
from typing import TYPE_CHECKING

from motifsmith.core.result import Result
from motifsmith.render.pages import render_page

if TYPE_CHECKING:  # it would load Numba
    from motifsmith.analysis.affinity.validation import Validation

MEASURES = {
    "pearson": "Pearson correlation",
    "spearman": "Spearman correlation",
    "pearson_without_sites": "Pearson, from composition alone",
}


def is_affinity(result: Result) -> bool:
    return "assay" in result.parameters and all(motif.model.kind == "energy" for motif in result.motifs)


def format_affinity_page(result: Result, validation: "Validation | None" = None) -> str:
    """Without `validation`, as for a result read back from its file, the figures stand without their plot."""
    tables = [PurePath(source.name).name for source in result.sources if source.role == "table"]
    stored = result.parameters.get("accuracy")
    figures = stored if isinstance(stored, dict) else {}
    accuracy = {label: figures[key] for key, label in MEASURES.items() if isinstance(figures.get(key), float)}
    table = tables[0] if tables else "a table"
    return render_page("affinity.html", result=result, validation=validation, table=table, accuracy=accuracy)
