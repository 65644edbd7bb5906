"""Drawings of where a motif's sites lie."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup, escape

from motifsmith.core.arrays import Array
from motifsmith.core.motif import Motif
from motifsmith.core.sequences import Catalogue
from motifsmith.core.sites import Sites
from motifsmith.render import plots, svg

FEWEST_BINS, MOST_BINS = 5, 40
MOST_PER_SEQUENCE = 10  # the last bar gathers the rest
MAP_SEQUENCES, MAP_SITES = 50, 1000  # the most that a map stays readable with
MAP_WIDTH, MAP_ROW, MAP_BOX = 720, 26, 10  # pixels


def position_counts(sites: Sites, lengths: Array) -> tuple[Array, Array, str]:
    """A histogram's counts, edges and axis label, such that evenly placed sites fill bins by their width."""
    places = lengths[sites.sequence] - sites.length + 1
    usual = int(np.median(places))
    # A few sequences clipped by a chromosome's end should not cost the scale in letters.
    in_letters = np.mean(np.abs(places - usual) <= 0.05 * usual) >= 0.95
    steps = usual if in_letters else 100
    size = -(-steps // int(np.clip(2 * np.sqrt(len(sites)), FEWEST_BINS, MOST_BINS)))
    edges = np.arange(-(-steps % size // 2), steps + size, size).clip(0, steps)
    edges = edges[: edges.argmax() + 1]
    counts = np.histogram((sites.start + 0.5) / places * steps, edges)[0]
    if in_letters:
        return counts, edges - steps / 2, "letters from the centre of the sequence"
    return counts, edges, "position along the sequence (%)"


def position_plot(sites: Sites, lengths: Array) -> Markup:
    counts, edges, label = position_counts(sites, lengths)
    even = len(sites) * np.diff(edges) / np.ptp(edges)
    return plots.histogram(counts, edges, expected=even, x_label=label, y_label="sites", width=380, height=140)


def count_plot(sites: Sites, sequence_count: int) -> Markup:
    per_sequence = np.bincount(sites.sequence, minlength=sequence_count)
    counts = np.bincount(np.minimum(per_sequence, MOST_PER_SEQUENCE), minlength=3)
    labels = [f"{count}+" if count == MOST_PER_SEQUENCE else count for count in range(len(counts))]
    return plots.bars(counts, labels, x_label="sites in the sequence", y_label="sequences", width=380, height=140)


def site_map(motifs: Sequence[Motif], catalogue: Catalogue) -> Markup | None:
    """A line for each sequence with its sites, numbered by motif. None where there is too much to show."""
    if len(catalogue.ids) > MAP_SEQUENCES or not 0 < sum(len(motif.sites) for motif in motifs) <= MAP_SITES:
        return None
    labels, longest = [plots.shortened(name) for name in catalogue.ids], int(catalogue.lengths.max())
    left, pixels = svg.LETTER_WIDTH * max(map(len, labels)) + 16, MAP_WIDTH / longest
    parts = []
    for row, (label, length) in enumerate(zip(labels, catalogue.lengths.tolist(), strict=True)):
        level = (row + 0.5) * MAP_ROW
        parts += [svg.text(left - 8, level + 4, label, "end"), svg.stroke(f"M{left} {level}h{length * pixels:.1f}")]
    for rank, motif in enumerate(motifs):
        colour, sites = plots.SERIES_COLOURS[rank % len(plots.SERIES_COLOURS)], motif.sites
        for row, start, end, reverse in zip(sites.sequence, sites.start, sites.end, sites.reverse, strict=True):
            x, y = left + start * pixels, (row + 0.5) * MAP_ROW - (0 if reverse else MAP_BOX)
            width = max((end - start) * pixels, 2)
            parts.append(
                f'<rect x="{x:.1f}" y="{y:g}" width="{width:.1f}" height="{MAP_BOX}" fill="{colour}">'
                f"<title>{escape(motif.id)}: letters {start + 1} to {end}</title></rect>"
            )
            if len(motifs) > 1:
                parts.append(svg.text(x + width + 1, y + MAP_BOX - 1, rank + 1, "start"))
    floor, ticks = len(labels) * MAP_ROW + 4, svg.round_ticks(0, longest, 8, whole=True)
    parts.append(
        svg.stroke(f"M{left} {floor}h{MAP_WIDTH}" + "".join(f"M{left + t * pixels:.1f} {floor}v4" for t in ticks))
    )
    parts += [svg.text(left + tick * pixels, floor + 16, svg.tick_label(tick)) for tick in ticks]
    return svg.document(left + MAP_WIDTH + 20, floor + 20, "Map of the sites on each sequence", parts, "plot")
