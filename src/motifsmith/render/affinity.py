"""The page of an affinity fit."""

from pathlib import PurePath

from motifsmith.analysis.affinity.validation import Validation
from motifsmith.core.result import Result
from motifsmith.render.pages import render_page


def format_affinity_page(result: Result, validation: Validation | None) -> str:
    tables = [PurePath(source.name).name for source in result.sources if source.role == "table"]
    return render_page("affinity.html", result=result, validation=validation, table=tables[0])
