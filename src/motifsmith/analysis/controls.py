"""Choose control regions that match an input in length and GC content.

Random windows of the genome are surveyed for GC content. Then, round by round, each input region takes an unused
window of its length class with the nearest GC content, for as long as the match stays close.
"""

from collections.abc import Callable, Sequence

import numpy as np

from motifsmith.core.arrays import Array, offsets_of
from motifsmith.core.regions import Regions

WANTED_LETTERS, MOST_LETTERS, MOST_ROUNDS = 500_000, 20_000_000, 10
# GC-rich peaks have few equals in a genome, so the survey is many times the control.
SURVEY_FACTOR, LEAST_SURVEY, MOST_SURVEY = 50, 4_000_000, 250_000_000
TILE = 2**15  # letters of neighbouring windows, which are read together
CLASS_RATIO = 1.2
GC_BINS = 100
GC_TOLERANCE = 0.005  # the difference in mean GC content that a further round may have
LEAST_KNOWN = 0.5
_BATCH = 2**20


def length_classes(lengths: Array) -> Array:
    return np.ceil(np.log(np.maximum(lengths, 1)) / np.log(CLASS_RATIO)).astype(np.int64)


def rounds_for(lengths: Array) -> int:
    """Controls for each region: several when regions are few, since a larger control gives more power."""
    return int(np.clip(round(WANTED_LETTERS / max(lengths.sum(), 1)), 1, MOST_ROUNDS))


def survey(lengths: Array, chromosomes: Sequence[str], sizes: Array, rng: np.random.Generator) -> Regions:
    """Sorted windows that do not overlap, from all over the genome, each as long as the longest of a class."""
    classes, bounds = length_classes(lengths), offsets_of(sizes)
    longest = np.zeros(classes.max() + 1, np.int64)
    np.maximum.at(longest, classes, lengths)
    letters = min(np.clip(SURVEY_FACTOR * rounds_for(lengths) * lengths.sum(), LEAST_SURVEY, MOST_SURVEY), bounds[-1])
    widths = rng.choice(longest[classes], min(int(letters / longest[classes].mean()) + 1, MOST_SURVEY // 50))
    packed = offsets_of(widths)
    gaps = np.sort(rng.integers(max(bounds[-1] - packed[-1], 0) + 1, size=packed[-1] // TILE + 1))
    starts = packed[:-1] + gaps[packed[:-1] // TILE]
    chromosome = np.minimum(np.searchsorted(bounds, starts, "right"), len(sizes)) - 1
    starts -= bounds[chromosome]
    windows = Regions(chromosomes, chromosome, starts, starts + widths, rng.random(len(starts)) < 0.5)
    return windows[windows.end <= sizes[chromosome]]


def gc_content(codes: Array, starts: Array, ends: Array) -> Array:
    """Of each stretch of nucleotide codes; NaN where most of it is unknown."""
    edges = np.column_stack([starts, ends]).ravel()
    padded = np.append(codes, np.uint8(4))
    strong, known = (
        np.add.reduceat(flags.view(np.uint8), edges, dtype=np.int32)[::2] * (ends > starts)
        for flags in (padded - np.uint8(1) < 2, padded < 4)
    )
    return np.where(known >= np.maximum(LEAST_KNOWN * (ends - starts), 1), strong / np.maximum(known, 1), np.nan)


def surveyed_gc(regions: Regions, read_codes: Callable[[Regions], Array]) -> Array:
    """`gc_content` of sorted regions. `read_codes` gives the codes of some regions, end to end."""
    cuts = np.flatnonzero(np.diff(offsets_of(regions.lengths)[:-1] // _BATCH)) + 1
    parts = []
    for first, stop in zip([0, *cuts], [*cuts, len(regions)], strict=True):
        batch = regions[first:stop]
        spans = batch.merged()
        within, _ = batch.overlap_ranges(spans)
        starts = offsets_of(spans.lengths)[within] + batch.start - spans.start[within]
        parts.append(gc_content(read_codes(spans), starts, starts + batch.lengths))
    return np.concatenate(parts)


def match(
    lengths: Array, gc: Array, offered_lengths: Array, offered_gc: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Pairs of indices: an input region, and a candidate that stands for it. No candidate is used twice."""
    wanted, offered = _cells(lengths, gc), _cells(offered_lengths, offered_gc)
    # A random order, so that neither the regions served first nor the candidates taken first are special.
    queue = rng.permutation(len(offered))
    queue = queue[np.argsort(offered[queue], kind="stable")]
    bounds = offsets_of(np.bincount(offered, minlength=wanted.max() + GC_BINS + 1))
    heads = bounds[:-1].copy()
    regions: list[Array] = []
    candidates: list[Array] = []
    for _ in range(rounds_for(lengths)):
        waiting = rng.permutation(len(wanted))
        waiting = waiting[np.argsort(wanted[waiting], kind="stable")]
        taken = np.full(len(wanted), -1)
        side = rng.choice([-1, 1])
        for step in range(2 * GC_BINS + 1):
            cells = wanted[waiting] + (step + 1) // 2 * side * (-1) ** step  # 0, 1, -1, 2, -2, ... bins away
            places = heads[cells] + np.arange(len(cells)) - np.searchsorted(cells, cells)
            served = places < bounds[cells + 1]
            taken[waiting[served]] = queue[places[served]]
            np.add.at(heads, cells[served], 1)
            if not len(waiting := waiting[~served]):
                break
        paired = np.flatnonzero(taken >= 0)
        if regions and (len(paired) < 0.9 * len(regions[0]) or not _is_close(gc[paired], offered_gc[taken[paired]])):
            break
        regions.append(paired)
        candidates.append(taken[paired])
    return np.concatenate(regions), np.concatenate(candidates)


def _cells(lengths: Array, gc: Array) -> Array:
    """Bins of GC content, with room around each length class so that no step leads into another."""
    return (3 * length_classes(lengths) + 1) * GC_BINS + np.rint(gc * GC_BINS).astype(np.int64)


def _is_close(gc: Array, matched: Array) -> bool:
    return len(gc) > 0 and abs(gc.mean() - matched.mean()) <= GC_TOLERANCE
