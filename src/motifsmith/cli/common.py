"""Options and terminal output that several commands share."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import TYPE_CHECKING, Any

import click

from motifsmith.core.execution import Progress

if TYPE_CHECKING:
    from motifsmith.core.result import Result

PATIENCE = 1.5  # seconds before a progress bar appears

alphabet_option = click.option(
    "--alphabet", type=click.Choice(["auto", "dna", "rna", "protein"], case_sensitive=False), default="auto"
)
strand_option = click.option(
    "--strand", type=click.Choice(["auto", "both", "given"]), default="auto", help="DNA uses both by default."
)
seed_option = click.option("--seed", default=0, help="Seed of the random streams.")
threads_option = click.option("--threads", type=int, help="By default, all usable cores.")
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")


def option_group(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """One decorator that adds these options, in this order."""
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A listener that draws a bar on a terminal, once the work has proved long."""
    started = time.monotonic()
    bar: Any = None

    def update(step: str, done: float) -> None:
        nonlocal bar
        if bar is None and sys.stderr.isatty() and time.monotonic() - started > PATIENCE:
            from tqdm import tqdm

            bar = tqdm(total=1.0, leave=False, bar_format="{desc} {percentage:3.0f}%|{bar}|")
        if bar is not None:
            bar.n = min(done, 1.0)
            bar.set_description_str(step)

    try:
        yield update
    finally:
        if bar is not None:
            bar.close()


def show_notes(notes: Sequence[str]) -> None:
    if notes:
        click.echo(f"motifsmith: note: {'; '.join(notes)}", err=True)


def show_result(result: "Result", folder: str) -> None:
    """A short table of the motifs."""
    from motifsmith.formats.table import cell, motif_row

    show_notes(result.notes)
    columns = ["id", "name", "width", "sites", "share", "evalue", "significant", "shape"]
    rows = [[cell(motif_row(motif).get(column)) for column in columns] for motif in result.motifs]
    padded = [
        [text.ljust(max(map(len, (column, *texts)))) for text in (column, *texts)]
        for column, *texts in zip(columns, *rows, strict=True)
        if any(texts)
    ]
    for line in zip(*padded, strict=True):
        click.echo("  ".join(line).rstrip())
    if not any(motif.significant for motif in result.motifs):
        click.echo("No significant motif.")
    click.echo(f"Results are in {folder}")
