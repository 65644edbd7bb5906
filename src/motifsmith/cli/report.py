from pathlib import Path

import click


@click.command("report")
@click.argument("results")
@click.option("-o", "--output", metavar="PATH", help="An .html file, or a folder. By default, beside the results.")
def command(results: str, output: str | None) -> None:
    """Rebuild report.html from the results of a run.

    RESULTS is a results.json, or the folder that holds it.
    """
    from motifsmith.api.report import report, report_path

    folder = Path(results) if Path(results).is_dir() else Path(results).parent
    path = report_path(output) if output else folder / "report.html"
    report(results, output=path)
    click.echo(f"The report is {path}")
