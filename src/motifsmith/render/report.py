"""report.html: what a discovery run found, on one page."""

from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
from markupsafe import Markup

from motifsmith.core.motif import Match, Motif
from motifsmith.core.result import Result
from motifsmith.formats.bed import format_bed
from motifsmith.formats.meme import format_meme
from motifsmith.formats.table import cell, format_motif_table
from motifsmith.render.logo import matrix_logo_svg
from motifsmith.render.pages import counted, download, number, percent, render_page
from motifsmith.render.sites import count_plot, position_plot, site_map

CARRIED_SITES = 5000  # in the page's downloads, shared among the motifs; this bounds its size
SHOWN_MATCHES = 4
LARGEST_FOLD = 1000  # beyond it, a ratio to almost nothing tells no more
MAIN_ROLES = ("sequences", "genes", "alignment", "table")  # the input that gives the page its title
ALPHABET_NAMES = {"dna": "DNA", "rna": "RNA", "protein": "protein"}
SHAPE_NAMES = {"plain": "", "direct-repeat": "direct repeat", "two-block": "two blocks"}
POSITION_NAMES = {"centre": "central", "start": "near the start", "end": "near the end"}


@dataclass(frozen=True)
class Card:
    """What the page shows of one motif.

    Attributes:
        views: for each strand, the motif's logo and then that of its best match, aligned.
        figures: label and value.
        plots: caption and drawing.
    """

    motif: Motif
    warnings: list[str]
    badges: list[str]
    views: list[list[Markup]]
    figures: dict[str, str]
    plots: dict[str, Markup]
    others: list[tuple[Match, Markup]]
    downloads: list[Markup]


def format_report(result: Result) -> str:
    inputs = [PurePath(source.name).name for source in result.sources if source.role in MAIN_ROLES]
    motifs, background = result.motifs, result.background
    frequencies = zip(result.alphabet.letters, background.frequencies, strict=True)
    return render_page(
        "report.html",
        result=result,
        title=f"Motifs in {inputs[0]}" if inputs else "Motifs",
        sentence=describe_run(result),
        named=any(motif.name for motif in motifs),
        none_significant=not any(motif.significant for motif in motifs),
        cards=[_card(motif, result) for motif in motifs],
        site_map=site_map(motifs, result.sequences),
        downloads=[
            download("All motifs (MEME)", "motifs.meme", format_meme(motifs, background, result.both_strands)),
            download("Table (TSV)", "motifs.tsv", format_motif_table(motifs)),
        ],
        options={name: cell(value) for name, value in result.parameters.items() if value is not None},
        frequencies=", ".join(f"{letter} {share:.3f}" for letter, share in frequencies),
    )


def describe_run(result: Result) -> str:
    """What was searched, and what came of it."""
    lengths, significant = result.sequences.lengths, [motif for motif in result.motifs if motif.significant]
    sizes = " to ".join(map(number, sorted({int(lengths.min()), int(lengths.max())})))
    kind = f"{ALPHABET_NAMES[result.alphabet.name]} {'region' if result.sequences.origins else 'sequence'}"
    found = counted(len(significant), "significant motif") if significant else "No significant motif"
    text = f"{found} in {counted(len(lengths), kind)} of {sizes} letters"
    if result.alphabet.nucleic:
        text += ", on both strands" if result.both_strands else ", on the given strand"
    if controls := [PurePath(source.name).name for source in result.sources if source.role == "control"]:
        text += f", against {controls[0]}"
    if not significant:
        return text + "."
    best = significant[0]
    resembles = f" resembles {_known_as(best.matches[0])} and" if best.matches else ""
    share = percent(np.count_nonzero(np.bincount(best.sites.sequence)) / len(lengths))
    return f"{text}. The best, {best.consensus},{resembles} occurs in {share} of them."


def _known_as(match: Match) -> str:
    return match.name or match.id


def _fold(enrichment: float) -> str:
    shown = f">{number(LARGEST_FOLD)}" if enrichment > LARGEST_FOLD else number(enrichment)
    return shown + "\N{MULTIPLICATION SIGN}"


def _card(motif: Motif, result: Result) -> Card:
    sites, lengths, summary = motif.sites, result.sequences.lengths, motif.summary
    figures, badges, plots = {"Sites": number(len(sites))}, [], {}
    if summary:
        figures |= {
            "Sequences with a site": percent(summary.share),
            "Enrichment": _fold(summary.enrichment),
            "Information": f"{summary.information:.1f} bits",
        }
        badges = [SHAPE_NAMES.get(summary.shape, summary.shape), POSITION_NAMES.get(summary.position_prior, "")]
    if len(sites):
        if result.both_strands and not (summary and summary.shape == "palindrome"):
            figures["On the given strand"] = percent(1 - float(sites.reverse.mean()))
        plots["Where the sites lie. Dashed: an even spread."] = position_plot(sites, lengths)
        plots["How many sites each sequence has."] = count_plot(sites, len(lengths))
    others = [
        (match, matrix_logo_svg(match.oriented, motif.alphabet, axes=False, scale=0.4))
        for match in motif.matches[1:SHOWN_MATCHES]
    ]
    views = [_aligned_logos(motif, reverse) for reverse in (False, True)[: 1 + (motif.alphabet.name == "dna")]]
    doubts = {"not significant": summary and not summary.significant, "repeat-like": summary and summary.repeat_like}
    warnings = [doubt for doubt, holds in doubts.items() if holds]
    return Card(motif, warnings, list(filter(None, badges)), views, figures, plots, others, _downloads(motif, result))


def _aligned_logos(motif: Motif, reverse: bool) -> list[Markup]:
    rows = [(motif.probabilities, 0), *((match.oriented, -match.offset) for match in motif.matches[:1])]
    if reverse:
        rows = [(matrix[::-1, ::-1], -start - len(matrix)) for matrix, start in rows]
    first, last = min(start for _, start in rows), max(start + len(matrix) for matrix, start in rows)
    return [
        matrix_logo_svg(matrix, motif.alphabet, offset=start - first, columns=last - first, scale=1.2)
        for matrix, start in rows
    ]


def _downloads(motif: Motif, result: Result) -> list[Markup]:
    matrix = format_meme([motif], result.background, result.both_strands)
    links = [download("Matrix (MEME)", f"{motif.id}.meme", matrix)]
    sites, most = motif.sites, max(CARRIED_SITES // len(result.motifs), 1)
    label = "Sites (BED)"
    if len(sites) > most:
        sites, label = sites[np.sort(np.argpartition(-sites.score, most)[:most])], f"Best {number(most)} sites (BED)"
    if len(sites):
        links.append(download(label, f"{motif.id}.bed", format_bed(motif.id, sites, result.sequences)))
    return links
