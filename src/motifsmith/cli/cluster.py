from typing import Any

import click

from motifsmith.cli import common

SHOWN = 20


@click.command("cluster")
@click.argument("motifs", nargs=-1, required=True)
@click.option("-o", "--output", default="motifsmith_clusters", metavar="DIR", help="Output folder.")
@click.option("--similarity", default=0.75, help="The lowest mean similarity at which two groups join.")
@click.option(
    "--rank", type=click.Choice(["runs", "score"]), default="runs", help="Put first the most returned, or the best."
)
@common.strand_option
@common.threads_option
def command(motifs: tuple[str, ...], **options: Any) -> None:
    """Group alike motifs, and merge and rank the groups.

    MOTIFS are motif files from any tools, folders of results, IUPAC words or `jaspar`. Each counts as one run.
    """
    from motifsmith.api.cluster import cluster
    from motifsmith.formats.table import format_table

    groups = cluster(motifs, **options).groups
    rows = ((group.motif.id, group.motif.name, len(group.members), group.runs) for group in groups[:SHOWN])
    click.echo(format_table(("id", "name", "motifs", "runs"), rows), nl=False)
    if len(groups) > SHOWN:
        click.echo(f"and {len(groups) - SHOWN} more")
    click.echo(f"Results are in {options['output']}")
