from typing import Any

import click

from motifsmith.cli import common
from motifsmith.cli.input_options import region_options

SHOWN_GROUPS = 10


@click.command("enrich")
@click.argument("motifs")
@click.argument("sequences", nargs=-1, required=True)
@click.option("-o", "--output", default="motifsmith_enriched", metavar="DIR", help="Output folder.")
@click.option(
    "--test",
    type=click.Choice(["auto", "abundance", "central", "local", "spacing", "score"]),
    default="auto",
    help="Abundance, unless --primary, --scores or --ranked is given.",
)
@click.option("--evalue", default=0.05, help="The largest E-value that is significant.")
@click.option("--control", metavar="FILE", help="Sequences to compare with. By default, shuffles.")
@click.option("--order", type=int, help="Markov order that shuffles keep: 2, or 0 for protein.")
@click.option("--match-gc/--no-match-gc", default=True, help="Allow for GC content, given a control or scores.")
@click.option("--anchor", type=click.Choice(["center", "start", "end"]), default="center", help="Of positions.")
@click.option("--primary", metavar="MOTIF", help="Test spacing from this motif: an id in MOTIFS, a word or a file.")
@click.option("--margin", default=100, help="Letters searched on each side of the primary motif.")
@click.option("--scores", metavar="FILE", help="Test association with these scores: an id and a number on each line.")
@click.option("--ranked", is_flag=True, help="Test association with the order of the input, best first.")
@click.option("--ascending", is_flag=True, help="Low scores are the best.")
@click.option("--pvalue", type=float, help="Of the weakest site that may count. By default, set by sequence length.")
@click.option("--pseudocount", default=0.1, help="Letters of the background added to each column.")
@click.option("--keep-copies", is_flag=True, help="Count duplicates and long repeats as independent evidence.")
@common.alphabet_option
@common.strand_option
@region_options
@common.seed_option
@common.threads_option
def command(motifs: str, sequences: tuple[str, ...], **options: Any) -> None:
    """Find which known motifs are enriched, central, or spaced from another.

    MOTIFS is a motif file, a folder of results, an IUPAC word, `jaspar` or `jaspar:vertebrates`. Each of
    SEQUENCES is a set: FASTA or FASTQ, or regions with --genome.
    """
    from motifsmith.api.enrich import enrich
    from motifsmith.formats.enrichment import enrichment_columns
    from motifsmith.formats.table import format_table

    with common.progress_bar() as progress:
        result = enrich(motifs, sets=sequences, progress=progress, **options)
    common.show_notes(result.notes)
    if groups := result.groups:
        columns = enrichment_columns([group[0] for group in groups[:SHOWN_GROUPS]])
        shown = ["group", *["set"] * (len(sequences) > 1), "motif", "name", "evalue", "sites", "enrichment"]
        shown += [name for name in ("from", "to", "arrangement", "spearman") if name in columns]
        click.echo(format_table(shown, zip(*(columns[name] for name in shown), strict=True)), nl=False)
        if len(groups) > SHOWN_GROUPS:
            click.echo(f"and {len(groups) - SHOWN_GROUPS} more")
    else:
        click.echo("No significant motif.")
    click.echo(f"Results are in {options['output']}")
