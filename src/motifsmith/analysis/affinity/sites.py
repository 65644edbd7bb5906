"""The sites that an energy matrix binds."""

import math

import numpy as np

from motifsmith.analysis.evaluate import sequence_scores
from motifsmith.core.sequences import Sequences
from motifsmith.core.sites import Sites
from motifsmith.core.text import MARGIN, Text
from motifsmith.kernels.tallies import pool_overlaps
from motifsmith.models.energy import Energy

WEAKEST = 0.1  # the least occupancy of a site, as a share of the best site's
EVEN = np.full(4, 0.25)


def bound_sites(mode: Energy, sequences: Sequences, both_strands: bool) -> Sites:
    """The windows that are bound most, strongest first where they overlap."""
    best = float(sequence_scores(mode, sequences, EVEN, both_strands).max())
    if best == -math.inf:
        return Sites.empty()
    # Against even letters, a score and the log odds of being bound differ by a constant.
    log_odds = mode.potential + best + mode.log_mean_affinity
    threshold = best + math.log(WEAKEST) - np.logaddexp(0, log_odds + math.log(1 - WEAKEST))
    hits = mode.find_hits(Text.from_codes(sequences.codes, sequences.alphabet), EVEN, float(threshold), both_strands)
    pooled = np.zeros(len(hits))
    pool_overlaps(hits.position, hits.length, np.ones(len(hits)), np.argsort(-hits.score, kind="stable"), pooled)
    kept = np.flatnonzero(pooled)
    bits = (hits.score[kept].astype(float) / math.log(2)).round(3)
    return Sites(
        *sequences.locate(hits.position[kept] - MARGIN), hits.length[kept].astype(int), hits.reverse[kept], bits
    )
