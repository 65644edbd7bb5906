"""Conservation as genome-browser tracks."""

from collections.abc import Iterator

import numpy as np

from motifsmith.core.arrays import Array, offsets_of
from motifsmith.core.sequences import Catalogue
from motifsmith.core.sites import Sites

LINES_AT_ONCE = 100_000


def format_elements(elements: Sites, catalogue: Catalogue) -> str:
    """BED6. The score is -10 log10 p, up to 1000."""
    names, starts, _ = elements.placed(catalogue)
    scores = np.minimum(np.rint(10 * elements.score), 1000).astype(int)
    rows = enumerate(zip(names, starts, starts + elements.length, scores, strict=True), 1)
    return "".join(f"{name}\t{start}\t{end}\telement{n}\t{score}\t.\n" for n, (name, start, end, score) in rows)


def format_bedgraph(scores: list[Array], catalogue: Catalogue) -> Iterator[str]:
    """A score for each letter of each sequence, to two decimals. Equal neighbours share a line."""
    values, offsets = np.concatenate(scores).round(2), offsets_of(catalogue.lengths)
    changes = np.diff(values, prepend=np.nan) != 0
    changes[offsets[:-1]] = True
    edges = np.flatnonzero(changes)
    sequence, lengths = np.searchsorted(offsets, edges, "right") - 1, np.diff(edges, append=len(values))
    runs = Sites(sequence, edges - offsets[sequence], lengths, np.zeros(len(edges), bool), values[edges])
    for first in range(0, len(runs), LINES_AT_ONCE):
        part = runs[first : first + LINES_AT_ONCE]
        names, starts, _ = part.placed(catalogue)
        rows = zip(names, starts.tolist(), (starts + part.length).tolist(), part.score.tolist(), strict=True)
        yield "".join([f"{name}\t{start}\t{end}\t{value}\n" for name, start, end, value in rows])
