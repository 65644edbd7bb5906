from typing import Any

import click

from motifsmith.cli import common
from motifsmith.cli.input_options import input_options
from motifsmith.cli.method_options import method_options

discover_options = common.option_group(
    click.option(
        "--motifs", type=int, help="Report the N best, significant or not. By default, every significant one."
    ),
    click.option("--evalue", default=0.05, help="The largest E-value that is significant."),
    click.option("--width", default="4-50", help="A width, or a range."),
    input_options,
    click.option("--sites", default="auto", help="oops, zoops, anr or a MotifSampler prior; learned by default."),
    click.option("--max-sites", type=int, help="The most sites of one motif in one sequence."),
    click.option("--shape", default="auto", help="Force a shape; by default shapes compete on evidence."),
    click.option("--model", default="matrix", help="The kind of model to train from each motif."),
    click.option("--known", default="auto", metavar="FILE", help="Motifs to take names from, or none. JASPAR for DNA."),
    method_options,
    common.seed_option,
    common.threads_option,
    common.scheduler_option,
)


@click.command("discover")
@click.argument("sequences")
@click.option("-o", "--output", default="motifsmith_out", metavar="DIR", help="Output folder.")
@discover_options
def command(sequences: str, **options: Any) -> None:
    """Find motifs de novo, with their sites and E-values.

    SEQUENCES is FASTA or FASTQ, compressed or not; - is standard input.
    """
    from motifsmith.api.discover import discover

    with common.progress_bar() as progress:
        result = discover(sequences, progress=progress, **options)
    common.show_result(result, options["output"])
