"""Cut the promoters of listed genes from a genome."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from motifsmith.analysis.promoters import Annotation, promoters
from motifsmith.analysis.windows import clipped, examples, on_chromosomes
from motifsmith.api.inputs import Reader
from motifsmith.core.alphabet import Alphabet
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.regions import Regions
from motifsmith.core.sequences import Sequences
from motifsmith.formats.annotation import parse_annotation, parse_gene_table
from motifsmith.formats.files import PathName, display_name

MOST_LISTED = 100  # names in a note


@dataclass(frozen=True)
class PromoterShape:
    upstream: int
    downstream: int
    stop_at_neighbour: bool

    def __post_init__(self) -> None:
        if not (0 <= self.upstream < 10**9 and 0 <= self.downstream < 10**9 and self.upstream + self.downstream):
            raise UsageError("--upstream and --downstream must be numbers of letters, and not both 0")


def read_promoters(
    reader: Reader, genes: PathName | Iterable[str], path: PathName, shape: PromoterShape, alphabet: Alphabet | None
) -> tuple[Sequences, Regions]:
    """The promoters of these genes, and where those of all genes lie. `path` is the annotation's."""
    cutter, notes = reader.genome_reader, reader.notes
    genome, name = cutter.genome, "the gene list"
    if isinstance(genes, str | os.PathLike):
        with reader.text(genes, "genes") as (_, blocks, file):
            name, rows = file.name, parse_gene_table(blocks)
    else:
        rows = [[str(gene).strip()] for gene in genes]
    with reader.text(path, "annotation") as (_, blocks, file):
        annotation = parse_annotation(blocks, file.name)
    labels = _chosen(rows, annotation, name, display_name(path), notes)
    regions = promoters(annotation, shape.upstream, shape.downstream, shape.stop_at_neighbour)
    chosen = replace(regions[np.array(list(labels))], names=np.array(list(labels.values()), object))
    chosen = cutter.placed(chosen, display_name(path))
    cutter.occupied.append(clipped(chosen, genome.lengths))
    roomy = cutter.occupied[-1].lengths > 0
    if not roomy.any():
        raise DataError(f"no gene of {name} has room for a promoter; leave out --stop-at-neighbour")
    if not roomy.all() and chosen.names is not None:
        notes.append(
            f"{(~roomy).sum():,} genes with no room upstream skipped: {examples(chosen.names[~roomy].tolist())}"
        )
    every = on_chromosomes(regions[annotation.genes], display_name(path), genome.chromosomes, genome.name, [])
    every = clipped(every[every.chromosome >= 0], genome.lengths)
    return cutter.cut(chosen[roomy][: reader.top_for("sequences")], name, alphabet), every[every.lengths > 0]


def _chosen(rows: list[list[str]], annotation: Annotation, name: str, source: str, notes: list[str]) -> dict[int, str]:
    """The features that a list names, each with that name. Of a table, the column that names most is used."""
    # From the right, since R leaves a title out on the left.
    titled = len(rows) > 1 and len(rows[0]) == len(rows[1]) - 1
    columns = list(zip_longest(*rows[titled:], fillvalue=""))
    cells = list(dict.fromkeys(cell for column in columns for cell in column if cell))
    features = dict(zip(cells, annotation.look_up(cells), strict=True))

    def merit(column: tuple[str, ...]) -> int:
        counted = all(cell == str(row) for row, cell in enumerate(column[1:4], 1))  # row numbers are not gene ids
        return sum(bool(features.get(cell)) for cell in column) * (len(columns) == 1 or len(column) < 2 or not counted)

    wanted = [cell for cell in dict.fromkeys(max(columns, key=merit, default=())) if cell]
    labels: dict[int, str] = {}
    for gene in wanted:
        for index in features[gene]:
            labels.setdefault(index, "_".join(gene.split()))
    if not labels:
        raise DataError(
            f"no name of {name} ({examples(wanted)}) is in {source} ({examples(list(annotation.names))}); "
            "use the same kind of name for both"
        )
    if missing := [gene for gene in wanted if not features[gene]]:
        notes.append(f"{name}: {len(missing):,} names not in {source}: {examples(missing, MOST_LISTED)}")
    return labels
