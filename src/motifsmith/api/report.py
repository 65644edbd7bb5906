"""`report`: rebuild the page of a run."""

from pathlib import Path

from motifsmith.api.results import load, result_page
from motifsmith.core.result import Result
from motifsmith.formats.files import PathName, write_files


def report(results: PathName | Result, *, output: PathName | None = None) -> str:
    """The HTML page of a result, its folder or its `results.json`.

    Args:
        output: a file to write it to, or a folder for `report.html`. Nothing is written without it.
    """
    page = result_page(results if isinstance(results, Result) else load(results))
    if output is not None:
        path = report_path(output)
        write_files(path.parent, {path.name: page}, [results])
    return page


def report_path(output: PathName) -> Path:
    path = Path(output)
    return path if path.suffix.lower() in (".html", ".htm") else path / "report.html"
