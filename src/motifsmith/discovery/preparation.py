"""Turn sequences and settings into a problem."""

import math
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.background import Background
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.sequences import Sequences
from motifsmith.discovery.column_prior import column_prior, width_priors
from motifsmith.discovery.corpus import Corpus
from motifsmith.discovery.local_background import (
    LocalBackground,
    find_copies,
    relatedness_weights,
    usual_order,
    without_repeats,
)
from motifsmith.discovery.pieces import PIECE_LETTERS, SHARD_LETTERS, Pieces, cut, deal_pieces
from motifsmith.discovery.problem import SMALL_UNITS, Problem
from motifsmith.discovery.scorer import Scorer
from motifsmith.discovery.settings import Settings
from motifsmith.discovery.site_prior import SitePrior
from motifsmith.stats.markov import fit_background

# A window is left out when its odds are this many nats short of making it as likely as the rest together.
SMALL_SLACK, LARGE_SLACK = 3.5, 3.0
MOST_SHUFFLES, SHUFFLED_SHARDS = 20, 8
FAMILY, FAMILY_WEIGHTS = 4, (0.5, 20.0)  # proteins from which each is first taken to have at most one site
NUCLEIC_TOLL, PROTEIN_TOLL, MOST_FORGONE = 0.05, 0.1, 0.15  # nats per site and column; see `Scorer`
RAREST_LETTER = 1e-3


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that a run learns from.

    Attributes:
        background: fitted to `sequences` when None.
        weights: one for each sequence.
        position_prior: for each of `sequences.codes`, how likely it is to lie in a site, on any scale.
    """

    sequences: Sequences
    both_strands: bool
    control: Sequences | None = None
    background: Background | None = None
    weights: Array | None = None
    position_prior: Array | None = None


def prepare(evidence: Evidence, settings: Settings, executor: Executor) -> tuple[Problem, list[str]]:
    """The problem, and notes on what was left out of it."""
    sequences, both_strands, control = evidence.sequences, evidence.both_strands, evidence.control
    alphabet, lengths = sequences.alphabet, sequences.lengths
    if settings.shape == "palindrome" and not alphabet.nucleic:
        raise UsageError("--shape palindrome needs DNA or RNA")
    for role, given in (("input", sequences), ("control", control)):
        if given is not None and given.lengths.max(initial=0) < settings.min_width:
            raise DataError(f"no {role} sequence is as long as the narrowest motif, {settings.min_width} letters")

    copies = find_copies(sequences, both_strands)
    weights = np.ones(len(sequences)) if evidence.weights is None else evidence.weights
    sites = settings.sites
    if not alphabet.nucleic:
        weights = weights * relatedness_weights(sequences)
        if sites.usual and len(sequences) >= FAMILY:
            # Allowed many sites, a search would pool the conserved blocks of homologs into one blurred motif.
            sites = SitePrior(np.array(FAMILY_WEIGHTS), learned=True)
    rng = np.random.default_rng(settings.seed)
    piece_letters = PIECE_LETTERS if settings.sites.per_piece else None
    groups = deal_pieces(lengths, weights, piece_letters, rng)
    typical = max(int(np.median(groups[0].length)), settings.min_width)
    markov = evidence.background or fit_background(
        without_repeats(sequences, copies), order=usual_order(alphabet, typical), both_strands=both_strands
    )
    frequencies = np.maximum(markov.strand_frequencies(both_strands), RAREST_LETTER)
    frequencies /= frequencies.sum()
    first = cut(sequences, groups[0], copies, None)
    background = LocalBackground(markov, frequencies).fitted(first.codes, first.offsets)
    corpus = Corpus.build(sequences, groups, copies, evidence.position_prior, background, executor)

    if control is None:
        negatives = _shuffles(sequences, groups, copies, background, rng, executor)
    else:
        # Cut to the input's length, so that a control of long sequences does not hold more sites.
        groups = deal_pieces(control.lengths, np.ones(len(control)), typical, rng)
        negatives = Corpus.build(control, groups, find_copies(control, both_strands), None, background, executor)

    slack = SMALL_SLACK if corpus.unit_count <= SMALL_UNITS else LARGE_SLACK
    palindromes = alphabet.name == "dna" and settings.shape == "auto"
    scorer = Scorer(
        frequencies=frequencies,
        both_strands=both_strands,
        threshold=min(math.log(typical * (1 + both_strands)), 6.5) - slack,
        columns=column_prior(frequencies),
        width_priors=width_priors(settings, alphabet.nucleic, both_strands, palindromes),
        sites=sites,
        toll=NUCLEIC_TOLL if alphabet.nucleic else PROTEIN_TOLL,
        forgone=min(2 * background.gain, MOST_FORGONE),
    )
    counts = (
        (int((lengths < settings.min_width).sum()), "sequences too short for a motif"),
        (int(np.count_nonzero(sequences.codes == alphabet.size)) - len(sequences), "unknown letters"),
        (int(np.count_nonzero(copies)), "letters in copies of other sequence, counted once"),
    )
    notes = [f"{count:,} {what}" for count, what in counts if count]
    return Problem(settings, background, scorer, corpus, negatives, control is not None), notes


def _shuffles(
    sequences: Sequences,
    groups: list[Pieces],
    copies: Array,
    background: LocalBackground,
    rng: np.random.Generator,
    executor: Executor,
) -> Corpus:
    """Shuffles that keep short words: several of a small input, or one of part of a large one."""
    letters = sum(int(group.length.sum()) for group in groups)
    if len(groups) == 1:
        times = min(max(SHARD_LETTERS // 2 // letters, 1), MOST_SHUFFLES)
        groups = [groups[0][np.tile(np.arange(len(groups[0].length)), times)]]
    groups = groups[: max(SHUFFLED_SHARDS, len(groups) // 10)]
    seed = int(rng.integers(2**32))
    return Corpus.build(sequences, groups, copies, None, background, executor, shuffle_seed=seed)
