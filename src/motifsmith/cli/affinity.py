from typing import Any

import click

from motifsmith.cli import common


@click.command("affinity")
@click.argument("table")
@click.option("-o", "--output", default="motifsmith_out", metavar="DIR", help="Output folder.")
@click.option("--predict", metavar="SEQUENCES", help="Write predictions.tsv for FASTA, a list or a table of sequences.")
@click.option("--sequence-column", metavar="NAME|N", help="By default, told from the content.")
@click.option("--signal-column", metavar="NAME|N", help="Needed only if several columns could be the signal.")
@click.option("--motifs", default=3, help="The most modes of binding; each must improve the fit.")
@click.option("--width", default="4-30", help="A width, or a range.")
@click.option("--folds", default=3, help="Folds of the cross-validation; 0 for none.")
@click.option("--known", default="auto", metavar="FILE", help="Motifs to name the modes after, or none.")
@click.option("--alphabet", type=click.Choice(["auto", "dna", "rna"], case_sensitive=False), default="auto")
@common.strand_option
@click.option("--genome", metavar="FILE", help="Read TABLE as scored regions of this genome.")
@click.option("--size", default="auto", metavar="N|given", help="The window about each region's summit.")
@common.seed_option
@common.threads_option
def command(table: str, **options: Any) -> None:
    """Fit binding energies to sequences with a measured signal.

    TABLE has a column of sequences and one of signals, higher for more binding. The output folder or results.json
    of an earlier run predicts without refitting.
    """
    from motifsmith.api.affinity import affinity

    with common.progress_bar() as progress:
        result = affinity(table, progress=progress, **options)
    common.show_notes(result.notes)
    for motif in result.motifs:
        click.echo(f"{motif.id}\twidth {motif.width}\t{len(motif.sites)} sites\t{motif.name}".rstrip())
    if validation := result.validation:
        click.echo(
            f"Cross-validated correlation: Pearson {validation.pearson:.3f}, Spearman {validation.spearman:.3f}"
            f" (Pearson from composition alone: {validation.pearson_without_sites:.3f})"
        )
    if predictions := result.predictions:
        accuracy = "" if predictions.pearson is None else f"; Pearson {predictions.pearson:.3f} with their signals"
        click.echo(f"Predicted {len(predictions.values):,} sequences{accuracy}")
    click.echo(f"Results are in {options['output']}")
