"""Sites as BED6."""

import numpy as np

from motifsmith.core.sequences import Catalogue
from motifsmith.core.sites import Sites


def format_bed(motif_id: str, sites: Sites, catalogue: Catalogue) -> str:
    """The score column is ten times the log-odds in bits, within BED's range of 0 to 1000."""
    names, starts, reverse = sites.placed(catalogue)
    scores = np.clip(np.rint(10 * sites.score), 0, 1000).astype(int)
    columns = names, starts.tolist(), (starts + sites.length).tolist(), scores.tolist(), reverse.tolist()
    return "".join(
        [
            f"{name}\t{start}\t{end}\t{motif_id}\t{score}\t{'-' if minus else '+'}\n"
            for name, start, end, score, minus in zip(*columns, strict=True)
        ]
    )
