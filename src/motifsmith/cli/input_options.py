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


def _stand_in_for_sequences(context: click.Context, _: click.Parameter, genes: str | None) -> str | None:
    """A gene list is the input, so the command's argument may be left out."""
    if genes is not None:
        context.default_map = {**(context.default_map or {}), "sequences": genes}
    return genes


input_options = common.option_group(
    common.alphabet_option,
    common.strand_option,
    region_options,
    click.option(
        "--genes",
        metavar="FILE",
        is_eager=True,
        callback=_stand_in_for_sequences,
        help="Gene names, whose promoters stand in place of SEQUENCES. Needs --annotation and --genome.",
    ),
    click.option("--annotation", metavar="FILE", help="GFF3 or GTF."),
    click.option("--upstream", type=int, metavar="N", help="Letters of a promoter before the gene; 500 by default."),
    click.option("--downstream", type=int, metavar="N", help="Letters of a promoter within the gene; 0 by default."),
    click.option("--stop-at-neighbour", "--stop-at-neighbor", is_flag=True, help="End a promoter at the next gene."),
    click.option(
        "--control",
        metavar="FILE|genome|shuffle",
        help="Sequences or regions to discriminate against. By default, genome for regions and else shuffle.",
    ),
    click.option("--background", metavar="FILE", help="Sequences, or a MEME or MotifSampler background model."),
    click.option("--order", type=int, help="Order of the Markov background."),
    click.option("--mask", multiple=True, metavar="lowercase|low-complexity|BED", help="Hide letters; repeatable."),
    click.option("--mask-motifs", multiple=True, metavar="FILE|WORD", help="Hide these motifs' sites; repeatable."),
    click.option("--weights", metavar="FILE", help="A weight for each sequence: lines of an id and a number."),
    click.option("--position-prior", metavar="FILE", help="Where sites are likely: MEME PSP or bedGraph."),
)
