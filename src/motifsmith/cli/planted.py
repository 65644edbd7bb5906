import sys
from typing import Any

import click

from motifsmith.cli import common
from motifsmith.cli.input_options import region_options


@click.command("planted")
@click.argument("sequences")
@click.option("-l", "--length", required=True, metavar="N|N-M", help="Letters in a word, or a range.")
@click.option("-d", "--distance", required=True, metavar="N|N-M", help="Differences allowed in a site, or a range.")
@click.option("-q", "--quorum", metavar="N|SHARE", help="Sequences that need a site: 15, 0.75 or 75%. By default, all.")
@click.option("--votes", metavar="N|auto", help="Count every site, any number in a sequence, and ask for this many.")
@click.option("--evalue", default=0.05, help="The words expected by chance at the threshold of --votes auto.")
@click.option("--edits", is_flag=True, help="Insertions and deletions are differences too.")
@click.option("--control", metavar="FILE", help="Sequences that must hold no site.")
@common.alphabet_option
@click.option("--strand", type=click.Choice(["given", "both"]), default="given")
@region_options
@click.option("--best", type=int, metavar="N", help="Keep only the N best words.")
@click.option("-o", "--output", metavar="DIR", help="Also write the words, sites and matrices to this folder.")
@click.option("--matrices", default=100, help="Words whose sites and matrices are written.")
@click.option("--estimate", is_flag=True, help="Print the estimated time, memory and answers, and stop.")
@click.option("--max-time", default=1800.0, help="Refuse a search estimated to take more CPU seconds.")
@click.option("--max-memory", default=2000.0, help="Refuse a search estimated to take more MB.")
@click.option("--max-answers", default=1_000_000, help="Refuse a search with more answers.")
@common.threads_option
@common.scheduler_option
def command(sequences: str, **options: Any) -> None:
    """List every word of l letters within d differences of a site in enough sequences.

    SEQUENCES is FASTA or FASTQ, compressed or not, or regions; - is standard input.
    """
    from motifsmith.api.planted import planted

    with common.progress_bar() as progress:
        result = planted(sequences, progress=progress, **options)
    common.show_notes(result.notes)
    sys.stdout.writelines(result.estimates() if options["estimate"] else result.lines())
