"""Accept sites as files or results, and place them on the sequences that were searched."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np

from motifsmith.analysis.simulate import Simulation
from motifsmith.analysis.windows import on_chromosomes
from motifsmith.core.arrays import Array
from motifsmith.core.errors import DataError
from motifsmith.core.regions import STRIDE, Regions
from motifsmith.core.result import Result
from motifsmith.core.sequences import Catalogue
from motifsmith.core.sites import Sites
from motifsmith.formats.files import InputFile, PathName, display_name
from motifsmith.formats.region_layout import is_annotation
from motifsmith.formats.regions import parse_regions, region_layout
from motifsmith.formats.results import parse_results

# A file of regions, a results.json or its folder, a result, a simulation, or rows of (sequence, start, end).
SitesLike: TypeAlias = PathName | Result | Simulation | Iterable[tuple[str, int, int]]


@dataclass(frozen=True, eq=False)
class SiteSet:
    """`regions.names` are the motifs' ids. Only a result or a simulation knows what was `searched`."""

    name: str
    regions: Regions
    searched: Regions | None = None


def read_sites(given: SitesLike, role: str, notes: list[str]) -> SiteSet:
    name = f"the {role} in memory"
    if isinstance(given, Result | Simulation):
        return _of_result(given, name)
    if not isinstance(given, str | os.PathLike):
        names, starts, ends = list(zip(*given, strict=True))[:3] or ((), (), ())
        return SiteSet(name, _regions(list(map(str, names)), np.array(starts, int), np.array(ends, int)))
    if Path(given).is_dir():
        given = Path(given, "results.json" if Path(given, "results.json").exists() else "sites.bed")
    name, blocks = display_name(given), list(InputFile(given, checksum=False).text_blocks())
    start = blocks[0][1] if blocks else b""
    if start.startswith(b"{"):
        return _of_result(parse_results(b"".join(text for _, text in blocks), name), name)
    if layout := region_layout(start[: 2**16]):
        return SiteSet(name, parse_regions(iter(blocks), layout, name, notes))
    lines = [line for line in start.decode(errors="replace").splitlines() if line.strip() and not is_annotation(line)]
    if lines:
        raise DataError(f"{name} holds no sites: it starts with {lines[0][:40]!r}; give BED, GFF or results.json")
    return read_sites([], role, notes)  # a search that found nothing


def searched_regions(catalogues: Sequence[Catalogue]) -> Regions:
    """The stretches that these sequences cover, joined where they overlap on a genome."""
    names = [name for part in catalogues for name in (part.origins.chromosomes if part.origins else part.ids)]
    starts = np.concatenate([part.origins.starts if part.origins else 0 * part.lengths for part in catalogues])
    return _regions(names, starts, starts + np.concatenate([part.lengths for part in catalogues])).merged()


def unbounded_regions(predicted: SiteSet, known: SiteSet) -> Regions:
    """For want of the sequences: an endless one for each name in either set."""
    names, calls = list(known.regions.chromosomes), predicted.regions
    if len(calls):
        unmatched = on_chromosomes(calls, predicted.name, names, known.name, []).chromosome < 0
        names += [calls.chromosomes[index] for index in np.unique(calls.chromosome[unmatched])]
    return _regions(names, np.zeros(len(names), int), np.full(len(names), STRIDE - 1))


def place_sites(given: SiteSet, searched: Regions, notes: list[str]) -> tuple[Sites, Array]:
    """The sites that lie wholly inside a searched stretch, by its index, and the motif id of each."""
    if not len(given.regions):
        return Sites.empty(), np.zeros(0, object)
    regions = on_chromosomes(given.regions, given.name, searched.chromosomes, "the sequences", notes)
    (starts, ends), (first, last) = regions.linear, searched.linear
    holder = np.searchsorted(first, starts, "right") - 1
    inside = (holder >= 0) & (ends <= last[holder]) & (starts < ends)
    if not inside.any():
        raise DataError(f"no site of {given.name} lies inside the sequences; give both in the same coordinates")
    if skipped := np.count_nonzero(~inside):
        notes.append(f"{given.name}: {skipped:,} of {len(regions):,} sites skipped, empty or not inside the sequences")
    sites = Sites(holder, starts - first[holder], regions.lengths, regions.reverse, np.zeros(len(regions)))
    return sites[inside], (np.full(len(regions), "", object) if regions.names is None else regions.names)[inside]


def _of_result(result: Result | Simulation, name: str) -> SiteSet:
    catalogue = result.sequences if isinstance(result, Result) else result.sequences.catalogue
    sites = Sites.concatenate([motif.sites for motif in result.motifs])
    ids = np.repeat(
        np.array([motif.id for motif in result.motifs], object), [len(motif.sites) for motif in result.motifs]
    )
    names, starts, _ = sites.placed(catalogue)
    return SiteSet(name, _regions(names, starts, starts + sites.length, ids), searched_regions([catalogue]))


def _regions(names: Sequence[str], starts: Array, ends: Array, ids: Array | None = None) -> Regions:
    numbers: dict[str, int] = {}
    numbered = np.array([numbers.setdefault(name, len(numbers)) for name in names], int)
    return Regions(list(numbers), numbered, starts, ends, np.zeros(len(starts), bool), names=ids)
