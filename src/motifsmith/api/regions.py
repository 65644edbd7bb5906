"""Cut sequences from a genome: regions, promoters, and controls that match them."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from motifsmith.analysis.windows import clipped, region_ids, strongest, windows, within_genome
from motifsmith.core.alphabet import DNA, Alphabet
from motifsmith.core.errors import UsageError
from motifsmith.core.regions import Regions
from motifsmith.core.result import Source
from motifsmith.core.sequences import Origins, Sequences
from motifsmith.formats.fasta import Chunk
from motifsmith.formats.files import PathName
from motifsmith.formats.genome import open_genome
from motifsmith.formats.sequences import Collector, check_size, named_chunk

if TYPE_CHECKING:
    from motifsmith.api.inputs import Reader


class GenomeReader:
    """One genome, for one `Reader`.

    Attributes:
        occupied: the input's regions and their windows, of which a control stays clear.
    """

    def __init__(self, path: PathName, role: str, reader: "Reader") -> None:
        self.genome, self._reader, self._notes = open_genome(path), reader, reader.notes
        self.occupied: list[Regions] = []
        # A genome is never read whole, so its checksum is that of its names and lengths.
        sizes = "".join(map("{}\t{}\n".format, self.genome.chromosomes, self.genome.lengths.tolist()))
        reader.sources.append(Source(role, self.genome.name, hashlib.sha256(sizes.encode()).hexdigest()))

    def placed(self, regions: Regions, name: str) -> Regions:
        genome = self.genome
        return within_genome(regions, name, genome.chromosomes, genome.lengths, genome.name, self._notes)

    def sequences(
        self, regions: Regions, name: str, role: str, alphabet: Alphabet | None, size: int | str, top: int | None
    ) -> Sequences:
        """The windows of a file's regions."""
        regions = self.placed(regions, name)
        if role not in ("control", "background"):
            self.occupied += [clipped(part, self.genome.lengths) for part in (regions, windows(regions, size))]
        if top is not None:
            regions = strongest(regions, top, name, self._notes)
        regions = replace(regions, names=np.array(region_ids(regions), object))
        return self.cut(windows(regions, size), name, alphabet)

    def cut(self, wanted: Regions, name: str, alphabet: Alphabet | None, quietly: bool = False) -> Sequences:
        if alphabet and not alphabet.nucleic:
            raise UsageError("regions of a genome are DNA or RNA; leave out --alphabet protein")
        regions, notes = clipped(wanted, self.genome.lengths), [] if quietly else self._notes
        if count := np.count_nonzero(regions.lengths < wanted.lengths):
            notes.append(f"{name}: {count:,} windows clipped at a chromosome's end")
        check_size(name, regions.lengths.sum(), len(regions))
        chromosomes = [regions.chromosomes[index] for index in regions.chromosome.tolist()]
        collector = Collector(name, alphabet or DNA, self._reader.mask_lowercase, notes)
        return collector.collect(self._chunks(regions), Origins(chromosomes, regions.start, regions.reverse))

    def _chunks(self, regions: Regions) -> Iterator[Chunk]:
        ids, texts = region_ids(regions), self.genome.fetch(regions)
        for first in range(0, len(texts), 4096):
            yield named_chunk(ids[first : first + 4096], texts[first : first + 4096])
