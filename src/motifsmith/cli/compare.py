from typing import Any

import click

from motifsmith.cli import common


@click.command("compare")
@click.argument("queries")
@click.argument("targets", nargs=-1)
@click.option("-o", "--output", default="-", metavar="FILE", help="By default, standard output.", show_default=False)
@click.option(
    "--distance",
    type=click.Choice(["euclidean", "correlation", "kullback-leibler"]),
    default="euclidean",
    help="Between two columns.",
)
@click.option("--evalue", default=10.0, help="The largest E-value that is reported.")
@click.option("--top", type=int, metavar="N", help="Report at most N targets for each query.")
@common.strand_option
@common.threads_option
def command(queries: str, targets: tuple[str, ...], **options: Any) -> None:
    """Find the known motifs that each motif resembles.

    QUERIES and TARGETS are motif files, folders of results or IUPAC words. TARGETS may be `jaspar`, which is
    the default, or a part of it such as `jaspar:vertebrates`.
    """
    from motifsmith.api.compare import compare

    compare(queries, targets or "jaspar", **options)
