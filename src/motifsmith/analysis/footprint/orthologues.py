"""Check each site against the letters aligned to it.

The position prior cannot know which columns of a site matter. Once there is a motif, the other species can be
asked whether they keep to it.
"""

import math
from dataclasses import replace

import numpy as np

from motifsmith.analysis.footprint.conservation import Loci
from motifsmith.analysis.footprint.neutral import Neutral, log_likelihoods
from motifsmith.core.arrays import Array
from motifsmith.core.motif import Motif

# The log-likelihood ratio below which a site is not conserved. It leaves room for one misaligned species.
REFUTED = -math.log(100)
NEUTRAL_SHARE = 0.01  # mixed into each column, so that no letter is impossible


def site_support(motif: Motif, loci: Loci, neutral: Neutral) -> Array:
    """For each site, the log-likelihood ratio of selection for the motif over neutral evolution.

    It is conditional on the reference's letters, so it is zero where no species is aligned. It is also zero for
    a site whose length is not the motif's width.
    """
    sites, support = motif.sites, np.zeros(len(motif.sites))
    for reverse in (False, True):
        chosen = np.flatnonzero((sites.reverse == reverse) & (sites.length == motif.width))
        starts = loci.reference.offsets[sites.sequence[chosen]] + sites.start[chosen]
        for offset, column in enumerate(motif.probabilities[::-1, ::-1] if reverse else motif.probabilities):
            columns = loci.columns[starts + offset]
            selected = replace(neutral, favoured=(1 - NEUTRAL_SHARE) * column + NEUTRAL_SHARE * neutral.frequencies)
            for sign, model in ((1, selected), (-1, neutral)):
                own = np.log(np.append(model.equilibrium, 1))[columns[:, 0]]
                support[chosen] += sign * (log_likelihoods([model], columns)[:, 0] - own)
    return support


def with_conserved_sites(motif: Motif, loci: Loci, neutral: Neutral) -> Motif:
    """Without the sites that the other species speak against, and with its counts brought up to date."""
    sites = motif.sites[site_support(motif, loci, neutral) >= REFUTED]
    per_locus = np.bincount(sites.sequence, minlength=len(loci.reference))
    summary = motif.summary and replace(
        motif.summary,
        share=float(np.mean(per_locus > 0)),
        log_likelihood_ratio=float(sites.score.sum() * math.log(2)),
        site_counts=(np.bincount(per_locus) / len(per_locus)).tolist(),
    )
    return replace(motif, sites=sites, site_count=len(sites), summary=summary)
