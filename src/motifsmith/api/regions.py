"""Cut sequences from a genome: regions, promoters, and controls that match them."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from motifsmith.analysis import controls
from motifsmith.analysis.windows import clipped, region_ids, strongest, windows, within_genome
from motifsmith.core.alphabet import DNA, Alphabet
from motifsmith.core.arrays import Array
from motifsmith.core.errors import UsageError
from motifsmith.core.regions import Regions
from motifsmith.core.result import Source
from motifsmith.core.sequences import Origins, Sequences
from motifsmith.formats.fasta import Chunk
from motifsmith.formats.files import PathName
from motifsmith.formats.genome import open_genome
from motifsmith.formats.sequences import Collector, check_size, code_table, named_chunk

if TYPE_CHECKING:
    from motifsmith.api.inputs import Reader

_CONTROL_STREAM = 2**31  # apart from the random streams of discovery
_ENOUGH_CONTROLS = 1000
_NOTABLE_SHIFT = 0.02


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

    def control(self, sequences: Sequences, seed: int, preferred: Regions | None = None) -> Sequences | None:
        """Regions like the input in length and GC content, and clear of it; None if the genome has too few.

        They are taken from `preferred` where it has enough, and else from all over the genome.
        """
        if not sequences.alphabet.nucleic:
            raise UsageError("a control from a genome needs DNA or RNA; leave out --control genome")
        genome, rng = self.genome, np.random.default_rng([seed, _CONTROL_STREAM])
        # A random part of a very large input stands for all of it.
        order = rng.permutation(len(sequences))
        chosen = np.sort(order[: np.searchsorted(np.cumsum(sequences.lengths[order]), controls.MOST_LETTERS) + 1])
        starts, lengths = sequences.offsets[chosen], sequences.lengths[chosen]
        gc = controls.gc_content(sequences.codes, starts, starts + lengths)
        lengths, gc = lengths[~np.isnan(gc)], gc[~np.isnan(gc)]
        for pool in ([preferred, None] if preferred else [None]) if len(gc) else []:
            offered = pool or controls.survey(lengths, genome.chromosomes, genome.lengths, rng)
            if matched := self._matched(lengths, gc, offered, rng):
                regions, shift = matched
                source = "other promoters" if pool else "regions of the genome"
                fit = "GC content" if abs(shift) <= _NOTABLE_SHIFT else f"GC content only to {shift:+.1%}"
                self._notes.append(f"the control is {len(regions):,} {source}, matched in length and in {fit}")
                return self.cut(regions, "the control", sequences.alphabet, quietly=True)
        self._notes.append("the genome has too little room for a control, so the input is shuffled instead")
        return None

    def _matched(
        self, lengths: Array, gc: Array, offered: Regions, rng: np.random.Generator
    ) -> tuple[Regions, float] | None:
        """The control, and how much higher its GC content is than the input's."""
        if self.occupied:
            offered = offered[~offered.overlaps(Regions.concatenate(self.occupied))]
        if not len(offered):
            return None
        offered = offered[np.argsort(offered.linear[0], kind="stable")]
        offered_gc = controls.surveyed_gc(offered, self._codes)
        offered, offered_gc = offered[~np.isnan(offered_gc)], offered_gc[~np.isnan(offered_gc)]
        served, taken = controls.match(lengths, gc, offered.lengths, offered_gc, rng)
        if len(np.unique(served)) < min(len(lengths) / 2, _ENOUGH_CONTROLS):
            return None
        # Cut to the input's length, keeping the end that a promoter has at its gene.
        regions = offered[taken]
        excess = np.maximum(regions.lengths - lengths[served], 0)
        start, end = regions.start + excess * ~regions.reverse, regions.end - excess * regions.reverse
        return replace(regions, start=start, end=end), float(offered_gc[taken].mean() - gc.mean())

    def _codes(self, regions: Regions) -> Array:
        table = code_table(DNA, self._reader.mask_lowercase)
        return np.frombuffer(b"".join(self.genome.fetch(regions)).translate(table), np.uint8)
