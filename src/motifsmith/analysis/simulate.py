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
from motifsmith.exact.query import LONGEST_WORD, Query
from motifsmith.stats.markov import draw_codes

PLACEMENT_TRIES = 200
REDRAWS = 200  # rounds of clearing the controls, and one more for each letter of a sequence


@dataclass(frozen=True, eq=False)
class Simulation:
    """The sequences, each planted motif with its true sites, and any control sequences."""

    sequences: Sequences
    motifs: list[Motif]
    control: Sequences | None = None


@dataclass(frozen=True)
class Planting:
    """`share` of the sequences get `sites` sites each, with exactly `mismatches` letters changed in each.

    With `edits`, each change is as likely an insertion or a deletion as a substitution.
    """

    share: float = 1.0
    sites: int = 1
    mismatches: int = 0
    both_strands: bool = False
    overlap: bool = False
    edits: bool = False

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
    controls: int = 0,
) -> Simulation:
    if count < 1 or length < 1 or controls < 0:
        raise UsageError("--count and --length must be at least 1, and --controls at least 0")
    offsets = offsets_of(np.full(count, length + 1))
    codes = draw_codes(background, offsets, rng)
    taken = np.zeros(len(codes), bool)
    planted, drawn = [], []
    for motif in motifs:
        room = motif.width + planting.mismatches * planting.edits
        if room > length or planting.mismatches > motif.width - planting.edits:
            most = motif.width - planting.edits
            raise UsageError(f"a motif of {motif.width} letters needs --length at least {room}, and -d at most {most}")
        drawn.append(motif.probabilities.argmax(axis=1)[None])
        carriers = np.sort(rng.choice(count, round(planting.share * count), replace=False))
        parts = []
        for _ in range(planting.sites):
            starts = _free_starts(taken, offsets[carriers], length, room, rng)
            drawn.append(np.column_stack([rng.choice(len(row), len(carriers), p=row) for row in motif.probabilities]))
            words, present = _change(drawn[-1], background.alphabet.size, planting, rng)
            reverse = rng.random(len(carriers)) < 0.5 * planting.both_strands
            words[reverse], present[reverse] = 3 - words[reverse, ::-1], present[reverse, ::-1]
            cells = ((offsets[carriers] + starts)[:, None] + present.cumsum(axis=1) - 1)[present]
            codes[cells], taken[cells] = words[present], True
            parts.append(Sites(carriers, starts, present.sum(axis=1), reverse, np.zeros(len(starts))))
        if planting.overlap:
            taken[:] = False
        sites = Sites.concatenate(parts).sorted()
        planted.append(Motif(motif.id, motif.model, motif.name, len(sites), sites=sites))
    control = _draw_controls(drawn, background, controls, length, planting, rng) if controls else None
    return Simulation(Sequences(background.alphabet, codes, offsets, numbered_ids(count)), planted, control)


def _change(words: Array, size: int, planting: Planting, rng: np.random.Generator) -> tuple[Array, Array]:
    """The words, each changed in exactly `mismatches` columns, and which of their cells hold a letter."""
    count, width = words.shape
    changed = rng.permuted(np.tile(np.arange(width) < planting.mismatches, (count, 1)), axis=1)
    substituted = (words + changed * rng.integers(1, size, words.shape)) % size
    if not planting.edits:
        return substituted, np.ones(words.shape, bool)
    substitute, delete, insert = changed & (rng.integers(3, size=words.shape) == np.arange(3)[:, None, None])
    # Each column is followed by a cell for an inserted letter.
    cells = np.dstack([np.where(substitute, substituted, words), rng.integers(size, size=words.shape)])
    return cells.reshape(count, 2 * width), np.dstack([~delete, insert]).reshape(count, 2 * width)


def _draw_controls(
    drawn: list[Array], background: Background, count: int, length: int, planting: Planting, rng: np.random.Generator
) -> Sequences:
    """Random sequences in which the variants of these words are drawn again until there is none."""
    from motifsmith.exact.sites import SiteFinder  # late, because few simulations need its kernels

    by_width = {words.shape[1]: [other for other in drawn if other.shape[1] == words.shape[1]] for words in drawn}
    if any(not planting.mismatches < width <= LONGEST_WORD for width in by_width):
        raise UsageError(f"--controls needs motifs of at most {LONGEST_WORD} letters, and -d below their width")
    avoided = {width: np.unique(np.concatenate(words), axis=0) for width, words in by_width.items()}
    offsets, ids = offsets_of(np.full(count, length + 1)), [f"control{number + 1}" for number in range(count)]
    control = Sequences(background.alphabet, draw_codes(background, offsets, rng), offsets, ids)
    for _ in range(REDRAWS + length):
        stale = np.zeros(len(control.codes), bool)
        for width, words in avoided.items():
            query = Query(width, planting.mismatches, 1, not planting.edits, planting.edits, planting.both_strands)
            finder = SiteFinder(control, query)
            for word in words[~finder.lacks(words)]:
                sites, _ = finder.locate(word)
                # One letter at a time, so that fewer new variants arise than are removed.
                stale[offsets[sites.sequence] + sites.start + rng.integers(sites.length)] = True
        if not stale.any():
            return control
        control.codes[stale] = draw_codes(background, offsets, rng)[stale]
    raise UsageError("variants are too common to keep out of the controls; lower -d or plant a longer word")


def _free_starts(taken: Array, offsets: Array, length: int, width: int, rng: np.random.Generator) -> Array:
    starts, blocked = np.zeros(len(offsets), np.int64), np.arange(len(offsets))
    for _ in range(PLACEMENT_TRIES):
        starts[blocked] = rng.integers(length - width + 1, size=len(blocked))
        blocked = blocked[taken[(offsets + starts)[blocked, None] + np.arange(width)].any(axis=1)]
        if not len(blocked):
            return starts
    raise UsageError(f"the sites do not fit in sequences of {length} letters; raise --length or lower --sites")
