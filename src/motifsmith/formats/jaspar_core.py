"""JASPAR 2026 CORE, shipped with the package. `data/NOTICE` has its credit and licence."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from motifsmith.core.alphabet import DNA
from motifsmith.core.arrays import offsets_of
from motifsmith.core.errors import UsageError
from motifsmith.core.motif import Motif
from motifsmith.core.sites import Sites
from motifsmith.models.matrix import Matrix

PACKED = Path(__file__).parent / "data" / "jaspar2026_core.npz"


def jaspar_core(selection: str = "") -> list[Motif]:
    """Every motif, or those that a comma-separated list of taxonomic groups, ids and factor names selects.

    >>> jaspar_core("MA0004,reb1")
    [Motif('MA0004.1', CACGTG), Motif('MA0363.3', RTTACCCGN)]
    """
    motifs = _unpack()
    if not selection:
        return list(motifs)
    wanted = {word.strip().lower() for word in selection.split(",")}
    keys = [{motif.taxon, motif.id.lower(), motif.id.lower().partition(".")[0], motif.name.lower()} for motif in motifs]
    if unknown := wanted.difference(*keys):
        taxa = ", ".join(sorted({motif.taxon for motif in motifs}))
        raise UsageError(f"JASPAR 2026 CORE has no {min(unknown)!r}; give an id, a factor or one of {taxa}")
    return [motif for motif, own in zip(motifs, keys, strict=True) if own & wanted]


@cache
def _unpack() -> list[Motif]:
    with np.load(PACKED) as packed:
        counts, edges = packed["counts"].astype(float), offsets_of(packed["widths"])
        labels = json.loads(packed["labels"].tobytes())
    columns = Matrix.from_counts(counts).probabilities
    totals, no_sites = counts.sum(axis=1), Sites.empty()
    columns.flags.writeable = totals.flags.writeable = False  # every caller shares them
    site_counts = np.maximum.reduceat(totals, edges[:-1]).round(2).tolist()
    spans = map(slice, edges[:-1].tolist(), edges[1:].tolist())
    return [
        Motif(
            id,
            Matrix(DNA, columns[span]),
            name,
            count,
            sites=no_sites,
            totals=totals[span],
            factor_class=kind,
            family=family,
            taxon=taxon,
        )
        for (id, name, kind, family, taxon), span, count in zip(labels, spans, site_counts, strict=True)
    ]
