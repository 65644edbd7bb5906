"""From gene names to the regions upstream of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.regions import STRIDE, Regions


@dataclass(frozen=True, eq=False)
class Annotation:
    """Genes and transcripts.

    Attributes:
        gene: for each feature, the index of its gene, which for a gene is its own.
        names, aliases: the features that each stands for.
    """

    features: Regions
    gene: Array
    names: dict[str, list[int]]
    aliases: dict[str, list[int]]

    @property
    def genes(self) -> Array:
        return np.flatnonzero(self.gene == np.arange(len(self.gene)))

    def look_up(self, wanted: Sequence[str]) -> list[list[int]]:
        """The features of each name: as it is, or whatever its case and version, or else as an alias."""
        found = [self.names.get(name, []) for name in wanted]
        for table in (self.names, self.aliases):
            if not all(found):
                loose: dict[str, list[int]] = {}
                for name, features in table.items():
                    loose.setdefault(_loose_name(name), []).extend(features)
                found = [hits or loose.get(_loose_name(name), []) for hits, name in zip(found, wanted, strict=True)]
        # A transcript often bears its gene's name, and then the gene is meant.
        return [sorted({index for index in hits if self.gene[index] == index} or set(hits)) for hits in found]


def _loose_name(name: str) -> str:
    """Only accessions have versions: in a name such as F25B5.4, the number is part of it.

    >>> _loose_name("ENSG00000141510.18"), _loose_name("F25B5.4")
    ('ensg00000141510', 'f25b5.4')
    """
    return re.sub(r"^(ens[a-z]*\d+|[nx][mr]_\d+)\.\d+$", r"\1", name.lower())


def promoters(annotation: Annotation, upstream: int, downstream: int, stop_at_neighbour: bool) -> Regions:
    """For each feature, on its strand. It is empty where a neighbour leaves no room."""
    features = annotation.features
    minus, room = features.reverse, np.full(len(features), upstream)
    if stop_at_neighbour:
        starts, ends = features.linear
        before = _room(starts, ends, annotation), _room(-ends, -starts, annotation)
        room = np.minimum(room, np.where(minus, before[1], before[0]))
    start = np.where(minus, features.end - downstream, features.start - room)
    return replace(features, start=start, end=start + room + downstream)


def _room(starts: Array, ends: Array, annotation: Annotation) -> Array:
    """The letters between each feature and the genes that start before its own."""
    genes = annotation.genes[np.argsort(starts[annotation.genes])]
    reach = np.maximum.accumulate(np.append(starts.min() - STRIDE, ends[genes]))
    return np.maximum(starts - reach[np.searchsorted(starts[genes], starts[annotation.gene])], 0)
