"""From the regions in a file to windows on a genome."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.errors import DataError
from motifsmith.core.regions import Regions

DEFAULT_SIZE = 100
POINT = 2  # regions up to this long mark a position, not a stretch
MOST_MISFITS = 0.2  # the share of regions that may miss the genome
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = {str(number): "x" * (number // 10) + _UNITS[number % 10] for number in range(1, 30)}


def _plain_name(name: str, roman: bool) -> str:
    """What UCSC's, Ensembl's and others' names for one chromosome have in common.

    >>> [_plain_name(name, True) for name in ("chr04", "IV", "chrM", "Mito", "chrUn_KI270302v1", "KI270302.1")]
    ['iv', 'iv', 'm', 'm', 'ki270302.1', 'ki270302.1']
    """
    plain = re.sub(r"^(chromosome|chrom|chr)?[_ ]?(0+(?=\d))?", "", name.lower())
    plain = re.sub(r"^\w+?_([a-z]{2}\d{6})v(\d+)(_random|_alt|_fix)?$", r"\1.\2", plain)
    if plain in ("mt", "mito", "mtdna", "mitochondrion", "mitochondrion_genome"):
        return "m"
    return _ROMAN.get(plain, plain) if roman else plain


def examples(names: Sequence[str], most: int = 4) -> str:
    return ", ".join(names[:most]) + (", ..." if len(names) > most else "")


def on_chromosomes(
    regions: Regions, name: str, chromosomes: Sequence[str], other: str, notes: list[str], required: bool = True
) -> Regions:
    """The regions of the file `name`, numbered by the chromosomes of `other`; -1 where it has none such.

    If a match is `required`, having no chromosome in common is an error.
    """
    exact: dict[str, list[int]] = {}
    for index, chromosome in enumerate(chromosomes):
        exact.setdefault(chromosome, []).append(index)
    loose: dict[str, list[int]] = {}
    roman = False
    if not all(chromosome in exact for chromosome in regions.chromosomes):
        plain = {_plain_name(chromosome, False) for chromosome in (*chromosomes, *regions.chromosomes)}
        # Only where one side is all numerals: elsewhere X is not 10.
        roman = {"ii", "2"} <= plain or {"i", "1"} <= plain
        for index, chromosome in enumerate(chromosomes):
            loose.setdefault(_plain_name(chromosome, roman), []).append(index)
    numbers, renamed = [], []
    for chromosome in regions.chromosomes:
        matches = exact.get(chromosome) or loose.get(_plain_name(chromosome, roman), [-1])
        if len(matches) > 1:
            choices = " or ".join(chromosomes[index] for index in matches[:4])
            raise DataError(f"{chromosome} in {name} could be {choices} in {other}; give them the same, distinct names")
        numbers.append(matches[0])
        if chromosome not in exact and matches[0] >= 0:
            renamed.append(f"{chromosome} as {chromosomes[matches[0]]}")
    if renamed:
        notes.append(f"{name}: {len(renamed):,} chromosome names matched to those of {other} ({examples(renamed, 1)})")
    if required and max(numbers) < 0:
        raise DataError(
            f"{name} ({examples(regions.chromosomes)}) and {other} ({examples(chromosomes)}) "
            "have no chromosome in common; use the same assembly, and the same names, for both"
        )
    return replace(regions, chromosomes=chromosomes, chromosome=np.array(numbers)[regions.chromosome])


def within_genome(
    regions: Regions, name: str, chromosomes: Sequence[str], lengths: Array, genome: str, notes: list[str]
) -> Regions:
    """The regions that lie on the genome, if only in part. Too many that do not are an error."""
    placed = on_chromosomes(regions, name, chromosomes, genome, notes)
    absent = placed.chromosome < 0
    ends = lengths[placed.chromosome]
    outside = ~absent & ((placed.start >= ends) | (placed.end < 0))
    misfits = int(np.count_nonzero(absent | (placed.end > ends)))
    missing = [regions.chromosomes[index] for index in dict.fromkeys(regions.chromosome[absent].tolist())]
    if (absent | outside).all() or misfits > max(MOST_MISFITS * len(regions), 2):
        detail = f"{examples(missing)} against {examples(chromosomes)}"
        if len(beyond := np.flatnonzero(~absent & (placed.end > ends))) > misfits / 2:
            first = beyond[0]
            detail = f"one ends at {placed.end[first]:,} on {chromosomes[placed.chromosome[first]]}, of {ends[first]:,}"
        raise DataError(
            f"{misfits:,} of {len(regions):,} regions in {name} do not fit {genome} ({detail}); "
            "is it the wrong assembly? Give the genome on which the regions were called"
        )
    if missing:
        notes.append(f"{name}: {absent.sum():,} regions skipped, on contigs not in the genome ({examples(missing)})")
    if outside.any():
        notes.append(f"{name}: {outside.sum():,} regions skipped, past a chromosome's end")
    return placed[~absent & ~outside]


def strongest(regions: Regions, count: int, name: str, notes: list[str]) -> Regions:
    """In their given order. Ties, and files without scores, favour the earlier."""
    if count >= len(regions):
        return regions
    strength = np.zeros(len(regions)) if regions.strength is None else np.fmax(regions.strength, -np.inf)
    kind = "strongest" if strength.max() > strength.min() else "first (no score ranks them)"
    notes.append(f"{name}: of {len(regions):,} regions, the {count:,} {kind} taken")
    if regions.strength is not None and 0 < (unscored := np.isnan(regions.strength).sum()) < len(regions):
        notes.append(f"{name}: {unscored:,} regions with no numeric score ranked last")
    return regions[np.sort(np.argsort(-strength, kind="stable")[:count])]


def windows(regions: Regions, size: int | str) -> Regions:
    """`size` letters about each summit or midpoint; `given` keeps the extents; `auto` keeps those with no summit."""
    if size == "given":
        return regions
    centre = (regions.start + regions.end) // 2 if regions.summit is None else regions.summit
    width = DEFAULT_SIZE if size == "auto" else int(size)
    resized = (regions.lengths <= POINT) | (size != "auto" or regions.summit is not None)
    start = np.where(resized, centre - width // 2, regions.start)
    return replace(regions, start=start, end=np.where(resized, start + width, regions.end))


def clipped(regions: Regions, lengths: Array) -> Regions:
    ends = lengths[regions.chromosome]
    return replace(regions, start=np.clip(regions.start, 0, ends), end=np.clip(regions.end, 0, ends))


def region_ids(regions: Regions) -> list[str]:
    """Their names; `chr:start-end`, counted from 1, for those without one."""
    names = [""] * len(regions) if regions.names is None else regions.names.tolist()
    places = zip(names, regions.chromosome.tolist(), regions.start.tolist(), regions.end.tolist(), strict=True)
    return [name or f"{regions.chromosomes[chromosome]}:{start + 1}-{end}" for name, chromosome, start, end in places]
