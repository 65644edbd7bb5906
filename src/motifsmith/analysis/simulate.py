"""Plant motifs in random sequences, and remember where."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from motifsmith.core.arrays import Array, offsets_of
from motifsmith.core.background import Background
from motifsmith.core.errors import UsageError
from motifsmith.core.motif import Motif
from motifsmith.core.sequences import Sequences, numbered_ids
from motifsmith.core.sites import Sites
from motifsmith.stats.markov import draw_codes

PLACEMENT_TRIES = 200


@dataclass(frozen=True, eq=False)
class Simulation:
    """The sequences, and each planted motif with its true sites."""

    sequences: Sequences
    motifs: list[Motif]


@dataclass(frozen=True)
class Planting:
    """`share` of the sequences get `sites` sites each, with exactly `mismatches` letters changed in each."""

    share: float = 1.0
    sites: int = 1
    mismatches: int = 0
    both_strands: bool = False
    overlap: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.share <= 1 or self.sites < 1 or self.mismatches < 0:
            raise UsageError("--share must be from 0 to 1, --sites at least 1, and -d at least 0")


def simulate_sequences(
    motifs: Sequence[Motif],
    background: Background,
    count: int,
    length: int,
    planting: Planting,
    rng: np.random.Generator,
) -> Simulation:
    if count < 1 or length < 1:
        raise UsageError("--count and --length must be at least 1")
    offsets = offsets_of(np.full(count, length + 1))
    codes = draw_codes(background, offsets, rng)
    taken = np.zeros(len(codes), bool)
    planted = []
    for motif in motifs:
        if not planting.mismatches <= motif.width <= length:
            raise UsageError(f"a motif of {motif.width} letters needs --length at least that, and -d at most that")
        carriers = np.sort(rng.choice(count, round(planting.share * count), replace=False))
        parts = []
        for _ in range(planting.sites):
            starts = _free_starts(taken, offsets[carriers], length, motif.width, rng)
            words = draw_words(motif.probabilities, len(carriers), planting.mismatches, rng)
            reverse = rng.random(len(carriers)) < 0.5 * planting.both_strands
            words[reverse] = 3 - words[reverse, ::-1]
            cells = (offsets[carriers] + starts)[:, None] + np.arange(motif.width)
            codes[cells], taken[cells] = words, True
            parts.append(Sites(carriers, starts, np.full(len(starts), motif.width), reverse, np.zeros(len(starts))))
        if planting.overlap:
            taken[:] = False
        sites = Sites.concatenate(parts).sorted()
        planted.append(Motif(motif.id, motif.model, motif.name, len(sites), sites=sites))
    return Simulation(Sequences(background.alphabet, codes, offsets, numbered_ids(count)), planted)


def draw_words(probabilities: Array, count: int, mismatches: int, rng: np.random.Generator) -> Array:
    """(count, width) codes drawn from a matrix, each then changed in exactly `mismatches` places."""
    width, size = probabilities.shape
    words = np.column_stack([rng.choice(size, count, p=column) for column in probabilities])
    changed = rng.permuted(np.tile(np.arange(width) < mismatches, (count, 1)), axis=1)
    return (words + changed * rng.integers(1, size, words.shape)) % size


def _free_starts(taken: Array, offsets: Array, length: int, width: int, rng: np.random.Generator) -> Array:
    starts, blocked = np.zeros(len(offsets), np.int64), np.arange(len(offsets))
    for _ in range(PLACEMENT_TRIES):
        starts[blocked] = rng.integers(length - width + 1, size=len(blocked))
        blocked = blocked[taken[(offsets + starts)[blocked, None] + np.arange(width)].any(axis=1)]
        if not len(blocked):
            return starts
    raise UsageError(f"the sites do not fit in sequences of {length} letters; raise --length or lower --sites")
