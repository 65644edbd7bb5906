from typing import Any

import click


@click.command("logo")
@click.argument("motifs", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    default="motifsmith_logos",
    metavar="PATH",
    help="A folder for a file per motif, or one .svg, .png or .pdf file for all.",
)
@click.option(
    "--format",
    type=click.Choice(["svg", "png", "pdf"], case_sensitive=False),
    help="By default the suffix of the output, or else svg. png and pdf need the plot extra.",
)
@click.option(
    "--kind",
    type=click.Choice(["information", "probability", "energy"]),
    default="information",
    help="What the heights show.",
)
@click.option("--only", multiple=True, metavar="ID", help="Draw the motifs of this id or name; may be repeated.")
@click.option("--reverse-complement", is_flag=True, help="Draw the other strand.")
def command(motifs: tuple[str, ...], **options: Any) -> None:
    """Draw sequence logos.

    MOTIFS are motif files, folders of results, IUPAC words, or jaspar.
    """
    from motifsmith.api.logo import logo

    count = len(logo(motifs, **options))
    click.echo(f"Wrote {options['output']}" + (f", with {count:,} files" if count > 1 else ""))
