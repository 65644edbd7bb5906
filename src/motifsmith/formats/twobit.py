"""UCSC's 2bit genomes: four letters a byte, with lists of the runs that are N or lower case."""

import os
import struct
from functools import lru_cache
from typing import Any

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.errors import DataError
from motifsmith.formats.files import TWO_BIT_MARKS, PathName
from motifsmith.formats.genome import Genome, Seekable

# The four letters of each byte value, as one word.
_WORDS = np.frombuffer(b"TCAG", np.uint8)[np.arange(256)[:, None] >> np.array([6, 4, 2, 0]) & 3].view(np.uint32)[:, 0]


class TwoBitGenome(Genome):
    def __init__(self, path: PathName) -> None:
        self.name, self._file = os.fspath(path), Seekable(path)
        self._order = TWO_BIT_MARKS[self._bytes(0, 4)]
        version, count = self._unpack("II", 4)
        if version > 1:
            raise DataError(f"{self.name} is 2bit version {version}, which is unknown; convert it with twoBitToFa")
        pointer, at = "Q" if version else "I", 16
        self.chromosomes, self._offsets = [], []
        for _ in range(count):
            entry = f"{self._bytes(at, 1)[0]}s{pointer}"
            name, offset = self._unpack(entry, at + 1)
            self.chromosomes.append("_".join(name.decode(errors="replace").split()))
            self._offsets.append(offset)
            at += 1 + struct.calcsize(self._order + entry)
        self.lengths = np.array([self._unpack("I", offset)[0] for offset in self._offsets], np.int64)
        self._record = lru_cache(1)(self._read_record)

    def _bytes(self, offset: int, count: int) -> bytes:
        data = self._file.read(offset, count)
        if len(data) < count:
            raise DataError(f"{self.name} is truncated; get it again")
        return data

    def _unpack(self, fields: str, offset: int) -> tuple[Any, ...]:
        return struct.unpack(self._order + fields, self._bytes(offset, struct.calcsize(self._order + fields)))

    def _read_record(self, chromosome: int) -> tuple[list[tuple[Array, Array]], int]:
        """The starts and ends of the runs of N and of lower case, and the offset of the letters."""
        at, runs = self._offsets[chromosome] + 4, []
        for _ in range(2):
            (count,) = self._unpack("I", at)
            starts, sizes = np.frombuffer(self._bytes(at + 4, 8 * count), f"{self._order}u4").reshape(2, -1).astype(int)
            runs.append((starts, starts + sizes))
            at += 4 + 8 * count
        return runs, at + 4

    def read(self, chromosome: int, start: int, end: int) -> bytes:
        (unknown, lower), offset = self._record(chromosome)
        packed = np.frombuffer(self._bytes(offset + start // 4, (end + 3) // 4 - start // 4), np.uint8)
        letters = _WORDS.take(packed).view(np.uint8)[start % 4 :][: end - start]
        for run in _runs_within(*unknown, start, end):
            letters[run] = ord("N")
        for run in _runs_within(*lower, start, end):
            letters[run] |= ord("a") - ord("A")
        return letters.tobytes()


def _runs_within(starts: Array, ends: Array, start: int, end: int) -> list[slice]:
    within = slice(ends.searchsorted(start, "right"), starts.searchsorted(end))
    pairs = zip(starts[within].tolist(), ends[within].tolist(), strict=True)
    return [slice(max(first - start, 0), last - start) for first, last in pairs]
