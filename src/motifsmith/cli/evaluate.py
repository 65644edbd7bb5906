from typing import Any

import click

from motifsmith.cli import common
from motifsmith.cli.input_options import region_options


@click.command("evaluate")
@click.argument("predicted")
@click.option("--known", metavar="FILE", help="The true sites, to evaluate predicted sites.")
@click.option("--sequences", metavar="FILE", help="With --known: what was searched. A result knows its own.")
@click.option("--positives", metavar="FILE", help="Sequences that should score high, to evaluate motifs.")
@click.option("--negatives", metavar="FILE", help="Sequences that should score low; by default, shuffles.")
@click.option(
    "--score", type=click.Choice(["best", "sum"]), default="best", help="A sequence's best site, or the sum of all."
)
@click.option("--background", metavar="FILE", help="Gives the letter frequencies; by default, the negatives do.")
@click.option("-o", "--output", metavar="FILE", help="Write the table here, not to standard output.")
@common.alphabet_option
@common.strand_option
@region_options
@common.seed_option
@common.threads_option
def command(predicted: str, **options: Any) -> None:
    """Measure sites against known ones, or motifs on two sets of sequences.

    With --known, PREDICTED is sites (BED, GFF or a folder of results), and the table has sensitivity, precision,
    performance coefficient and correlation. With --positives, PREDICTED is motifs, and the table has the areas
    under the ROC and precision-recall curves.
    """
    from motifsmith.api.evaluate import evaluate

    with common.progress_bar() as progress:
        evaluation = evaluate(predicted, progress=progress, **options)
    common.show_notes(evaluation.notes)
    if options["output"] is None:
        click.echo(evaluation.to_tsv(), nl=False)
