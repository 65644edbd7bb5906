"""The options that say how to read the input."""

import click

from motifsmith.cli import common

input_options = common.option_group(
    common.alphabet_option,
    common.strand_option,
    click.option("--control", metavar="FILE", help="Sequences to discriminate against."),
    click.option("--background", metavar="FILE", help="Sequences or a model that give the Markov background."),
    click.option("--order", type=int, help="Order of the Markov background."),
)
