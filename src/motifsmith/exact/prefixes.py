"""The prefix engine: the one for edit distance, and for short words in many sequences. See `kernels/prefixes.py`."""

import math
from functools import cached_property
from typing import ClassVar

import numpy as np

from motifsmith.core.arrays import Array, offsets_of
from motifsmith.exact.instance import Instance, collect
from motifsmith.exact.windows import unpack_words
from motifsmith.kernels.prefixes import BATCH, LANES, grow_words

PER_WORD = 0.3e-9  # seconds for 64 places at one number of differences
MOST_STEMS = 2**16


class Prefixes:
    name: ClassVar[str] = "prefixes"
    checks_controls = False

    @staticmethod
    def suits(instance: Instance) -> bool:
        return not instance.query.every_site

    def __init__(self, instance: Instance) -> None:
        self.instance, query, self.size = instance, instance.query, instance.sequences.alphabet.size
        # Each stem repeats the work of its own letters, so stems stop well short of where prefixes die out.
        crowded = query.distance + math.log(max(instance.sequences.lengths.mean(), 1), self.size)
        self.depth = max(1, int(min(query.length - 3, crowded - 2, math.log(MOST_STEMS, self.size))))
        self.parts = self.size**self.depth
        places = (instance.sequences.lengths + 1) * (1 + query.both_strands)
        self.offsets = LANES + offsets_of(-(-places // 64))
        words = int(self.offsets[-1])
        self.shared_bytes, self.thread_bytes = 2600 * words, 8 * words * (query.length + 1) * (query.distance + 1)
        self.least_seconds = 0.0

    @cached_property
    def seconds(self) -> float:
        instance, words = self.instance, int(self.offsets[-1])
        to_fail = min(words, BATCH + words * (instance.misses + 2) / len(instance.sequences))
        work, alive = 0.0, 1.0
        for length in range(1, instance.query.length + 1):
            tried, alive = alive * self.size, min(alive * self.size, instance.chance.prefixes(length))
            work += alive * words + (tried - alive) * to_fail
            if alive < 1:
                break
        return work * (instance.query.distance + 2) * PER_WORD

    def prepare(self) -> None:
        sequences, size = self.instance.sequences, self.size
        positions = np.flatnonzero(sequences.codes < size)
        codes, (sequence, within) = sequences.codes[positions], sequences.locate(positions)
        text, first = np.full(64 * (self.offsets[-1] + BATCH), size, np.uint8), 64 * self.offsets[sequence] + 1
        text[first + within] = codes
        if self.instance.query.both_strands:
            text[first + 2 * sequences.lengths[sequence] - within] = 3 - codes
        rows = [
            np.packbits(text == code if code < size else text < size, bitorder="little") for code in range(size + 1)
        ]
        self.letters = np.array(rows).view("<u8")

    def candidates(self, first: int, last: int) -> Array:
        query, stems = self.instance.query, unpack_words(np.arange(first, last), self.depth, self.size)
        arguments = self.letters, self.offsets, query.distance, query.edits, self.instance.misses, stems
        return collect(lambda found: grow_words(*arguments, found), (query.length,), np.uint8)
