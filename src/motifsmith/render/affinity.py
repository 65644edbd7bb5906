"""The page of an affinity fit."""

from pathlib import PurePath
from typing import TYPE_CHECKING

from motifsmith.core.result import Result
from motifsmith.render.pages import render_page

if TYPE_CHECKING:  # it would load Numba
    from motifsmith.analysis.affinity.validation import Validation


def format_affinity_page(result: Result, validation: "Validation | None" = None) -> str:
    """Without `validation`, as for a result read back from its file, the figures stand without their plot."""
    tables = [PurePath(source.name).name for source in result.sources if source.role == "table"]
    return render_page("affinity.html", result=result, validation=validation, table=tables[0])
