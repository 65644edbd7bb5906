"""The page of `enrich`."""

from collections.abc import Mapping, Sequence

import numpy as np

from motifsmith.analysis.enrichment.ranking import Row, by_group
from motifsmith.analysis.enrichment.testing import Profile
from motifsmith.formats.enrichment import significance_by_set
from motifsmith.render.pages import render_page

MOST_LISTED = 100  # groups, and members of each
# For each test: what a significant motif is, what is counted, and what the dashed line shows.
WORDING = {
    "abundance": ("enriched", "Sequences with a site", "the control, scaled to the input"),
    "central": ("enriched about the anchor", "Best sites in the window", "sites at random places"),
    "local": ("enriched at one place", "Best sites in the window", "sites at random places"),
    "spacing": ("at a preferred distance from the primary motif", "Best sites at that gap", "sites at random places"),
    "score": ("associated with high scores", "Top sequences with a site", "sites in random sequences"),
}


def enrichment_page(
    test: str, rows: Sequence[Row], sets: Sequence[str], profiles: Mapping[int, list[Profile]], notes: Sequence[str]
) -> str:
    """`profiles` are those of the best row of each of the first groups, by group."""
    groups = by_group(rows)
    table, leaders = significance_by_set(rows, sets), [group[0].motif for group in groups[:MOST_LISTED]]
    finding, counted, dashed = WORDING[test]
    return render_page(
        "enrichment.html",
        **{"finding": finding, "count_label": counted, "dashed": dashed, "notes": notes, "sets": sets},
        **{"groups": groups, "most": MOST_LISTED, "profiles": profiles, "best": rows[0], "tested": len(table)},
        significant=len({row.motif.id for row in rows if row.significant}),
        by_set=np.array([table[motif.id] for motif in leaders]),
        labels=[f"{motif.name} {motif.id}".strip() for motif in leaders],
    )
