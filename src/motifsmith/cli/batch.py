from collections import Counter
from pathlib import Path
from typing import Any

import click

from motifsmith.cli import common
from motifsmith.cli.discover import discover_options


@click.command("batch")
@click.argument("inputs", nargs=-1)
@click.option("--sheet", metavar="FILE", help="TSV or CSV: a row for each input, with its name, control and so on.")
@click.option("-o", "--output", default="motifsmith_batch", metavar="DIR", help="Output folder.")
@click.option("--force", is_flag=True, help="Also run the inputs that are finished and unchanged.")
@discover_options
def command(inputs: tuple[str, ...], **options: Any) -> int:
    """Find motifs in many inputs, and cluster them across all.

    INPUTS are files as for `discover`. The exit status is 1 if any of them fails; the others still run.
    """
    from motifsmith.api.batch import batch
    from motifsmith.api.batch_results import COLUMNS
    from motifsmith.formats.table import format_table

    with common.progress_bar() as progress:
        result = batch(inputs, progress=progress, **options)
    common.show_notes(result.notes)
    shown = COLUMNS.index("folder")
    click.echo(format_table(COLUMNS[:shown], (sample.row()[:shown] for sample in result.samples)), nl=False)
    for sample in result.failed:
        click.echo(f"motifsmith: error: {sample.name}: {sample.error}", err=True)
    counts = ", ".join(f"{count} {status}" for status, count in Counter(each.status for each in result.samples).items())
    click.echo(f"{counts}. The index is {Path(options['output'], 'index.html')}")
    return 1 if result.failed else 0
