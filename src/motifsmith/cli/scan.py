from typing import Any

import click

from motifsmith.cli import common
from motifsmith.core.execution import no_progress


@click.command("scan")
@click.argument("motifs")
@click.argument("sequences")
@click.option("-o", "--output", default="-", metavar="FILE", help="By default, standard output.", show_default=False)
@click.option(
    "--format", type=click.Choice(["auto", "tsv", "bed", "gff"]), default="auto", help="As -o ends, or else tsv."
)
@click.option("--pvalue", type=float, help="The largest p-value of a site: 1e-4, unless --min-scaled or --best.")
@click.option("--min-scaled", type=float, help="The lowest score of a site, from the motif's worst (0) to best (1).")
@click.option("--best", is_flag=True, help="Only the best site of each motif in each sequence.")
@click.option("--qvalues", is_flag=True, help="Add q-values, at the cost of a second pass.")
@click.option("--background", metavar="FILE", help="Sequences, a model file or `uniform`. By default, the input.")
@click.option("--order", default=0, help="Order of the Markov background for p-values.")
@click.option("--pseudocount", default=0.1, help="Letters of the background added to each column.")
@click.option("--genome", metavar="FILE", help="Turns regions into sequences.")
@click.option("--size", type=int, metavar="N", help="Scan N letters about each summit, not the whole region.")
@common.alphabet_option
@common.strand_option
@common.threads_option
@common.scheduler_option
def command(motifs: str, sequences: str, output: str, **options: Any) -> None:
    """Find every site of known motifs.

    MOTIFS is a motif file, a folder of results, an IUPAC word, `jaspar` or `jaspar:CTCF`. SEQUENCES is FASTA
    or FASTQ, or regions with --genome; - is standard input.
    """
    from motifsmith.api.scan import write_scan

    with common.progress_bar() as progress:
        # On standard output, a bar would be drawn among the rows.
        notes = write_scan(motifs, sequences, output, progress=no_progress if output == "-" else progress, **options)
    common.show_notes(notes)
