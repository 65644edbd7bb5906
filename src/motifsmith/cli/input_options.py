"""The options that say how to read the input."""

import click

from motifsmith.cli import common

region_options = common.option_group(
    click.option("--genome", metavar="FILE", help="FASTA (plain or compressed) or 2bit: turns regions into sequences."),
    click.option(
        "--size",
        default="auto",
        metavar="N|given",
        help="A window about each summit, or the given extent. By default, 100 where there are summits.",
    ),
    click.option("--top", type=int, metavar="N", help="Take the N strongest regions, or the first N sequences."),
)

input_options = common.option_group(
    common.alphabet_option,
    common.strand_option,
    region_options,
    click.option("--control", metavar="FILE", help="Sequences to discriminate against."),
    click.option("--background", metavar="FILE", help="Sequences or a model that give the Markov background."),
    click.option("--order", type=int, help="Order of the Markov background."),
)
