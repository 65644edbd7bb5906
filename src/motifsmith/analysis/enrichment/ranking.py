"""Correct for the number of motifs, rank them, and group those that are redundant."""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from motifsmith.analysis.cluster import group_motifs
from motifsmith.analysis.enrichment.testing import Outcome
from motifsmith.core.motif import Motif
from motifsmith.stats.false_discovery import log10_qvalues


@dataclass(frozen=True, eq=False)
class Row:
    """One motif in one set. Significant motifs that are alike share a `group`, numbered from 1, best first."""

    motif: Motif
    set: str
    outcome: Outcome
    log10_evalue: float
    log10_qvalue: float
    significant: bool
    group: int | None

    @property
    def log10_pvalue(self) -> float:
        return self.outcome.log10_pvalue

    def __repr__(self) -> str:
        return f"Row({self.motif.id!r}, {self.set!r}, log10_evalue={self.log10_evalue:.1f})"


def rank_outcomes(
    motifs: Sequence[Motif],
    outcomes: Mapping[str, Sequence[Outcome]],
    evalue: float,
    both_strands: bool,
    executor: Executor,
) -> list[Row]:
    """Rows, best first, from each set's outcome for each motif. Every pair of motif and set counts as a test."""
    tested = [(index, name, outcome) for name, own in outcomes.items() for index, outcome in enumerate(own)]
    tested.sort(key=lambda test: (test[2].log10_pvalue, -test[2].enrichment))
    pvalues = np.array([outcome.log10_pvalue for *_, outcome in tested])
    evalues = pvalues + math.log10(len(tested))
    qvalues = log10_qvalues(pvalues, len(tested), np.arange(1, len(tested) + 1))
    passed = int(np.count_nonzero((evalues <= math.log10(evalue)) & (pvalues < 0)))
    hits = list(dict.fromkeys(index for index, *_ in tested[:passed]))
    leaders = group_motifs([motifs[index] for index in hits], both_strands, executor=executor)
    groups = dict(zip(hits, (np.unique(leaders, return_inverse=True)[1] + 1).tolist(), strict=True))
    return [
        Row(motifs[index], name, outcome, e, q, rank < passed, groups[index] if rank < passed else None)
        for rank, ((index, name, outcome), e, q) in enumerate(
            zip(tested, evalues.tolist(), qvalues.tolist(), strict=True)
        )
    ]


def by_group(rows: Sequence[Row]) -> list[list[Row]]:
    """The significant rows of each group, best first."""
    groups: dict[int, list[Row]] = {}
    for row in rows:
        if row.group is not None:
            groups.setdefault(row.group, []).append(row)
    return list(groups.values())
