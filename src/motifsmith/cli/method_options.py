"""The options that choose the stages of discovery."""

import click

from motifsmith.cli import common


def _pairs(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if bad := [text for text in given if "=" not in text]:
        raise click.BadParameter(f"write {bad[0]!r} as NAME=VALUE")
    return dict(text.split("=", 1) for text in given)


method_options = common.option_group(
    click.option("--method", default="auto", help="auto, hybrid, or a stage that `motifsmith methods` lists."),
    click.option("--seeder", multiple=True, metavar="NAMES", help="Replace the seeders; none starts at random."),
    click.option("--refiner", multiple=True, metavar="NAMES", help="Replace the refiners, or none."),
    click.option("--search", metavar="NAME", help="Replace the population search, or none."),
    click.option("--objective", metavar="NAME", help="likelihood, enrichment, central or consensus."),
    click.option(
        "--option", "options", multiple=True, callback=_pairs, metavar="NAME=VALUE", help="A stage's setting."
    ),
    click.option("--start", multiple=True, metavar="MOTIFS", help="Begin from a motif file or words."),
)
