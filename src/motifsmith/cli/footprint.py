from typing import Any

import click

from motifsmith.cli import common, discover
from motifsmith.cli.method_options import method_options

SHARED = ("output", "motifs", "evalue", "width", "sites", "shape", "model", "known", "strand", "background")


@click.command("footprint", params=[option for option in discover.command.params if option.name in SHARED])
@click.argument("alignments", nargs=-1, required=True)
@click.option("--tree", metavar="FILE", help="Newick tree of the species. By default, one is estimated.")
@click.option("--reference", metavar="NAME", help="The species whose coordinates are used. By default, the first.")
@click.option("--window", default=15, help="Letters tested together.")
@click.option("--fdr", default=0.05, help="False discovery rate among the windows of the conserved elements.")
@click.option("--all-sites", is_flag=True, help="Keep also the sites that the other species speak against.")
@method_options
@common.seed_option
@common.threads_option
def command(alignments: tuple[str, ...], **options: Any) -> None:
    """Find conserved elements in alignments, and the motifs in them.

    ALIGNMENTS are aligned FASTA with a file per locus, or MAF, or folders of them.
    """
    from motifsmith.api.footprint import footprint

    with common.progress_bar() as progress:
        result = footprint(alignments, progress=progress, **options)
    tree, elements = result.neutral.tree, result.elements
    click.echo(f"{len(tree.names)} species, {tree.lengths.sum():.3g} neutral substitutions per site over the tree")
    share = elements.length.sum() / result.sequences.lengths.sum()
    click.echo(f"{len(elements):,} conserved elements cover {share:.1%} of {tree.names[0]}")
    common.show_result(result, options["output"])
