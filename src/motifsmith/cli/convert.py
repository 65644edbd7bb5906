from typing import Any

import click

from motifsmith.cli import common


@click.command("convert")
@click.argument("motifs", nargs=-1, required=True)
@click.option("-o", "--output", default="-", metavar="FILE", help="By default, standard output.", show_default=False)
@click.option(
    "--to",
    "--format",
    type=click.Choice(["auto", "meme", "jaspar", "transfac", "homer", "inclusive"], case_sensitive=False),
    default="auto",
    help="As -o ends, or else meme.",
)
@click.option(
    "--rows",
    type=click.Choice(["auto", "letters", "positions"]),
    default="auto",
    help="What the rows are, in a square matrix without labels.",
)
@common.alphabet_option
def command(motifs: tuple[str, ...], **options: Any) -> None:
    """Write motifs in another format.

    MOTIFS are motif files in any format, folders of results, IUPAC words, `jaspar` or `jaspar:CTCF`;
    - is standard input.
    """
    from motifsmith.api.convert import convert

    convert(motifs, **options)
