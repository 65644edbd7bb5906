from typing import Any

import click

from motifsmith.cli import common
from motifsmith.cli.input_options import region_options


@click.command("background")
@click.argument("sequences")
@click.option("-o", "--output", default="-", metavar="FILE", help="- is standard output.")
@click.option("--order", type=int, help="By default 3, and 1 for protein.")
@click.option("--format", type=click.Choice(["meme", "motifsampler"], case_sensitive=False), default="meme")
@common.alphabet_option
@common.strand_option
@region_options
@click.option("--mask-lowercase", is_flag=True, help="Leave soft-masked letters out.")
def command(sequences: str, **options: Any) -> None:
    """Build a Markov background model.

    SEQUENCES is sequences, a whole genome, regions with --genome, or a model to convert.
    """
    from motifsmith.api.background import background

    background(sequences, **options)
