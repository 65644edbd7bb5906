"""Call the sites of the final motifs, and measure each motif on them."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.model import column_information
from motifsmith.core.motif import Motif, Summary
from motifsmith.core.sites import Sites
from motifsmith.discovery.found import Found, pooled
from motifsmith.discovery.position_prior import PROFILE_NAMES
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.scorer import Scorer
from motifsmith.discovery.shard import Shard
from motifsmith.kernels.placement import CLOSED, START

CALLED = 0.28  # calling at about half the F1 that can be reached gives the best expected F1
COPIED_SHARE = 0.2  # of its sites in copies, beyond twice chance, marks a motif as part of a repeat family
REPEAT_PERIODS = (1, 2, 3)


def describe(problem: Problem, found: list[Found], lengths: Array) -> list[Motif]:
    """`lengths` are those of the input sequences."""
    by_shard = problem.corpus.map(partial(_call_sites, problem.scorer, found))
    motifs = []
    for rank, motif in enumerate(found):
        sites = Sites.concatenate([calls[rank][0] for calls in by_shard]).sorted()
        in_family = sum(calls[rank][1] for calls in by_shard) > COPIED_SHARE * len(sites)
        consensus = problem.alphabet.consensus(motif.model.probabilities)
        motifs.append(
            Motif(
                id=f"{rank + 1}-{consensus}",
                model=motif.model,
                site_count=len(sites),
                log10_evalue=-motif.log_evidence / math.log(10),
                sites=sites,
                summary=_summarise(problem, motif, sites, lengths, in_family),
            )
        )
    return motifs


def _call_sites(scorer: Scorer, found: list[Found], shard: Shard) -> list[tuple[Sites, float]]:
    """Each motif's sites, and how many more of them lie in copies than twice what chance would put there.

    Motifs take their sites in order. Copies of a sequence get sites too.
    """
    copied = shard.claims == CLOSED
    usual = 2 * np.count_nonzero(copied) / shard.pieces.length.sum()
    shard, prior = shard.reopened(), scorer.sites
    if prior.fewest or prior.forced:  # a sequence must have its sites, however poor
        scorer = replace(scorer, threshold=-np.inf)
    calls = []
    for motif in found:
        site_counts = motif.site_counts if prior.learned else np.maximum(prior.mean, 1e-100)
        weighed, expected = replace(motif, site_counts=site_counts).expect(scorer, shard)
        hits, posterior = weighed.hits, expected.sites

        probability = pooled(hits, posterior, 0) if prior.fewest else pooled(hits, posterior)
        winners = np.flatnonzero(probability)
        winners = winners[np.lexsort((-probability[winners], weighed.unit[winners]))]
        unit = weighed.unit[winners]
        rank = np.arange(len(winners)) - np.searchsorted(unit, unit)
        called = winners[(rank < prior.fewest) | ((probability[winners] >= CALLED) & (rank < len(site_counts) - 1))]

        unit = weighed.unit[called]
        start = hits.position[called] - shard.units[unit, START] + shard.pieces.start[unit]
        length, bits = hits.length[called].astype(np.int64), hits.score[called].astype(float) / math.log(2)
        sites = Sites(shard.pieces.sequence[unit], start, length, hits.reverse[called], bits.round(3))
        calls.append((sites, np.count_nonzero(copied[hits.position[called]]) - usual * len(called)))
        if motif is not found[-1] and not prior.fewest:
            shard = shard.claimed(hits, posterior)
    return calls


def _summarise(problem: Problem, motif: Found, sites: Sites, lengths: Array, in_family: bool) -> Summary:
    probabilities, size = motif.model.probabilities, problem.alphabet.size
    per_sequence = np.bincount(sites.sequence, minlength=len(lengths))
    room = lengths[sites.sequence] - sites.length
    off_centre = np.abs(2 * sites.start[room > 0] / room[room > 0] - 1)
    return Summary(
        significant=bool(motif.log_evidence >= problem.settings.significant_evidence),
        shape=motif.shape,
        repeat_like=bool(in_family) or is_repeat_like(probabilities, problem.frequencies),
        share=float(np.mean(per_sequence > 0)),
        enrichment=_enrichment(problem, motif, sites, lengths),
        information=float(column_information(probabilities, problem.frequencies).sum()),
        consensus_score=float(column_information(probabilities, 1 / size).mean()),
        log_likelihood_ratio=float(sites.score.sum() * math.log(2)),
        central_tendency=float(1 - 2 * off_centre.mean()) if len(off_centre) else 0.0,
        position_prior=PROFILE_NAMES[motif.profile],
        return_ratio=min(motif.returns, 1.0),
        site_counts=np.trim_zeros(np.bincount(per_sequence) / len(lengths), "b").tolist(),
    )


def _enrichment(problem: Problem, motif: Found, sites: Sites, lengths: Array) -> float:
    """Sites at least as good as the median one, over the number that the background would give.

    The chance of such a score is estimated from the motif's own words, each weighted by its odds.
    """
    if not len(sites):
        return 0.0
    probabilities, threshold = motif.model.probabilities, np.median(sites.score) * math.log(2)
    draws = np.random.default_rng(0).random((2000, len(probabilities), 1))
    words = (draws > np.cumsum(probabilities, axis=1)[:, :-1]).sum(axis=2)
    scores = np.log(probabilities[np.arange(len(probabilities)), words] / problem.frequencies[words]).sum(axis=1)
    threshold = min(threshold, scores.max()) - 1e-3
    chance = np.exp(-scores[scores >= threshold]).sum() / len(scores)
    windows = motif.strands(problem.scorer) * np.maximum(lengths - len(probabilities) + 1, 0).sum()
    return float(np.count_nonzero(sites.score * math.log(2) >= threshold) / (chance * windows))


def is_repeat_like(probabilities: Array, frequencies: Array) -> bool:
    """Whether the motif, shifted by up to three columns, is much like itself."""
    excess = probabilities - frequencies
    for period in (period for period in REPEAT_PERIODS if len(excess) >= 2 * period + 2):
        ahead, behind = excess[period:], excess[:-period]
        if (ahead * behind).sum() > 0.75 * math.sqrt((ahead**2).sum() * (behind**2).sum()):
            return True
    return False
