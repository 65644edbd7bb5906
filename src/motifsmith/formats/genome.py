"""Read parts of a genome without loading it, and without writing anything beside it."""

import os
import weakref
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from motifsmith.core.arrays import Array, offsets_of
from motifsmith.core.errors import DataError
from motifsmith.core.regions import STRIDE, Regions
from motifsmith.formats.fasta import START, Chunk, fasta_chunks, is_fasta
from motifsmith.formats.files import BLOCK_BYTES, InputFile, PathName, display_name, first_bytes, is_two_bit, peek_text

_COMPLEMENTS = bytes.maketrans(b"ACGTUacgtu", b"TGCAAtgcaa")


class Genome(ABC):
    """`name` is for messages; `lengths` are those of the `chromosomes`."""

    name: str
    chromosomes: list[str]
    lengths: Array

    @abstractmethod
    def read(self, chromosome: int, start: int, end: int) -> bytes:
        """The letters of a part of a chromosome, in their case. Reads in ascending order are the fastest."""

    def fetch(self, regions: Regions) -> list[bytes]:
        """The letters of each region, on its own strand."""
        order = np.argsort(regions.linear[0], kind="stable")
        columns = (column[order].tolist() for column in (regions.chromosome, regions.start, regions.end))
        texts = [b""] * len(regions)
        for index, minus, *place in zip(order.tolist(), regions.reverse[order].tolist(), *columns, strict=True):
            letters = self.read(*place)
            texts[index] = letters.translate(_COMPLEMENTS)[::-1] if minus else letters
        return texts

    def chunks(self) -> Iterator[Chunk]:
        """All of the genome, a block at a time."""
        for index, length in enumerate(self.lengths.tolist()):
            yield Chunk(START, [self.chromosomes[index].encode()])
            for start in range(0, length, BLOCK_BYTES):
                yield Chunk(self.read(index, start, min(start + BLOCK_BYTES, length)), [])


def open_genome(path: PathName) -> Genome:
    """A 2bit file, or FASTA: through its index if it has a sound one, and else by reading it through."""
    if is_two_bit(path):
        from motifsmith.formats.twobit import TwoBitGenome

        return TwoBitGenome(path)
    if os.fspath(path) == "-" or (Path(path).exists() and not Path(path).is_file()):
        raise DataError(f"{display_name(path)} is not a file; a genome must be one FASTA or 2bit file")
    with suppress(
        OSError, ValueError, LookupError, OverflowError, zlib.error
    ):  # no index, or one that does not fit the file
        return IndexedGenome(path, Bgzip(path) if first_bytes(path, 2) == b"\x1f\x8b" else Seekable(path))
    return StreamedGenome(path)


class Seekable:
    """Bytes at any offset of a file. Not a memory map, whose touched pages would count as the process's memory."""

    def __init__(self, path: PathName) -> None:
        self._file = Path(path).open("rb", buffering=0)  # noqa: SIM115 (closed with this object)
        self._size = os.fstat(self._file.fileno()).st_size
        weakref.finalize(self, self._file.close)

    def read(self, offset: int, count: int) -> bytes:
        """Only what the file holds: a damaged index may ask for anything."""
        if not 0 <= offset < self._size:
            return b""
        self._file.seek(offset)
        return self._file.read(min(max(count, 0), self._size - offset))


class Bgzip:
    """Bytes at any offset of a bgzip file's content, through its `.gzi` index."""

    def __init__(self, path: PathName) -> None:
        # After a count, the index pairs the stored and the decompressed offset of each block but the first.
        pairs = np.fromfile(f"{os.fspath(path)}.gzi", "<i8")[1:].reshape(-1, 2)
        stored, self._offsets = np.vstack([[0, 0], pairs]).T.copy()
        file = Seekable(path)
        self._block = lru_cache(2)(lambda index: zlib.decompressobj(31).decompress(file.read(stored[index], 2**16)))

    def read(self, offset: int, count: int) -> bytes:
        first, last = np.searchsorted(self._offsets, [offset, offset + count], "right") - 1
        skipped = offset - self._offsets[first]
        return b"".join([self._block(index) for index in range(first, last + 1)])[skipped : skipped + count]


class IndexedGenome(Genome):
    """FASTA with a `.fai` index. One that does not fit the file raises ValueError."""

    def __init__(self, path: PathName, content: Seekable | Bgzip) -> None:
        self.name, self._content = os.fspath(path), content
        rows = [line.split("\t") for line in Path(f"{self.name}.fai").read_text("utf-8").splitlines()]
        if not all(0 <= int(cell) < STRIDE for row in rows for cell in row[1:5]):
            raise ValueError("the index is damaged")
        self.chromosomes = [row[0] for row in rows]
        self.lengths = np.array([int(row[1]) for row in rows])
        self._layouts = [(int(row[2]), max(int(row[3]), 1), int(row[4])) for row in rows]
        last = len(rows) - 1
        for index in {*range(0, last, last // 32 + 1), last}:
            offset = self._layouts[index][0]
            header = content.read(max(offset - 4096, 0), min(offset, 4096))
            named = header[:-1].rpartition(b"\n")[2].decode(errors="replace").split()[:1] == [f">{rows[index][0]}"]
            after = content.read(self._offset(index, int(self.lengths[index]) - 1), 16)
            ended = after[:1].isalpha() and after[1:].lstrip()[:1] == (b"" if index == last else b">")
            if self.lengths[index] and not (named and header.endswith(b"\n") and ended):
                raise ValueError("the index is stale")

    def _offset(self, chromosome: int, position: int) -> int:
        first, line_letters, line_bytes = self._layouts[chromosome]
        return first + position // line_letters * line_bytes + position % line_letters

    def read(self, chromosome: int, start: int, end: int) -> bytes:
        first = self._offset(chromosome, start)
        try:
            text = self._content.read(first, self._offset(chromosome, end) - first)
        except zlib.error as error:
            raise DataError(f"{self.name} is damaged ({error}); get it again") from None
        letters = text.replace(b"\n", b"").replace(b"\r", b"")
        if len(letters) != end - start or b">" in letters or START in letters:
            raise DataError(f"{self.name}.fai does not fit {self.name}; make it again with samtools faidx")
        return letters


class StreamedGenome(Genome):
    """FASTA in any compression. It is read through once for its lengths, and again whenever a read goes back."""

    def __init__(self, path: PathName) -> None:
        self.name = os.fspath(path)
        self.chromosomes, starts, passed = [], [], 0
        for letters, names in self.chunks():
            if names:
                self.chromosomes += [name.decode(errors="replace") for name in names]
                starts.append(passed + np.flatnonzero(np.frombuffer(letters, np.uint8) == START[0]))
            passed += len(letters)
        self.lengths = np.diff(np.concatenate([*starts, [passed]])) - 1
        self._firsts = (offsets_of(self.lengths + 1) + 1).tolist()
        self._rewind()

    def chunks(self) -> Iterator[Chunk]:
        start, blocks = peek_text(InputFile(self.name, checksum=False).text_blocks(), self.name)
        if not is_fasta(start):
            found = start[:20].decode(errors="replace")
            raise DataError(f"{self.name} is not a genome: it starts with {found!r}; give a FASTA or 2bit file")
        return fasta_chunks(blocks, self.name)

    def _rewind(self) -> None:
        self._stream: Iterator[Chunk] | None = None
        self._held, self._held_from = bytearray(), 0

    def read(self, chromosome: int, start: int, end: int) -> bytes:
        start, end = start + self._firsts[chromosome], end + self._firsts[chromosome]
        if start < self._held_from:
            self._rewind()
        while self._held_from + len(self._held) < end:
            passed = min(start - self._held_from, len(self._held))
            del self._held[:passed]
            self._held_from += passed
            self._stream = self._stream or self.chunks()
            if (chunk := next(self._stream, None)) is None:
                raise DataError(f"{self.name} changed while it was being read; run again")
            self._held += chunk.letters
        return bytes(self._held[start - self._held_from : end - self._held_from])
