from typing import Any

import click

from motifsmith.cli import common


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
@common.alphabet_option
@common.strand_option
@common.threads_option
def command(motifs: str, sequences: str, output: str, format: str, threads: int | None, **options: Any) -> None:
    """Find every site of known motifs.

    MOTIFS is a motif file, a folder of results, an IUPAC word, `jaspar` or `jaspar:CTCF`. SEQUENCES is FASTA
    or FASTQ, or regions with --genome; - is standard input.
    """
    from motifsmith.api.scan import prepare_scan, write_scan

    prepared = prepare_scan(motifs, sequences, **options)
    common.show_notes(prepared.notes)
    if output == "-":  # a bar would be drawn among the rows
        write_scan(prepared, output, format=format, threads=threads)
        return
    with common.progress_bar() as progress:
        write_scan(prepared, output, format=format, threads=threads, progress=progress)
