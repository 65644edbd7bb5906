from typing import Any

import click

from motifsmith.cli import common


@click.command("simulate")
@click.argument("motifs", nargs=-1)
@click.option("-o", "--output", default="motifsmith_simulated", metavar="DIR", help="Output folder.")
@click.option("-l", "word_lengths", type=int, multiple=True, help="Plant a random word of this length.")
@click.option("-d", "--mismatches", default=0, help="Letters changed in each site.")
@click.option("--edits", is_flag=True, help="A change may also be an insertion or a deletion.")
@click.option("--controls", default=0, help="Also write this many sequences that hold no variant, to control.fa.")
@click.option("-n", "--count", default=20, help="Number of sequences.")
@click.option("--length", default=600, help="Letters in each sequence.")
@click.option("--share", default=1.0, help="Share of the sequences that get each motif.")
@click.option("--sites", default=1, help="Sites in each of those sequences.")
@click.option("--overlap", is_flag=True, help="Let sites of different motifs overlap.")
@click.option("--alphabet", type=click.Choice(["dna", "rna", "protein"]), default="dna")
@click.option("--strand", type=click.Choice(["given", "both"]), default="given")
@click.option("--gc", default=0.5, help="GC content of the random letters.")
@click.option("--background", metavar="FILE", help="Draw the letters from a Markov model of these sequences.")
@common.seed_option
def command(motifs: tuple[str, ...], word_lengths: tuple[int, ...], **options: Any) -> None:
    """Plant motifs in random sequences, and write the true sites.

    MOTIFS are IUPAC words or motif files.
    """
    from motifsmith.api.simulate import simulate

    for motif in simulate([*motifs, *word_lengths], **options).motifs:
        click.echo(f"{motif.id}\t{len(motif.sites)} sites")
    click.echo(f"Results are in {options['output']}")
