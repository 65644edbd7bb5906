"""The options that choose the stages of discovery."""

import click

from motifsmith.cli import common

method_options = common.option_group(
    click.option("--method", default="auto", help="Which stages to chain."),
)
