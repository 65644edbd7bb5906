"""The voting engine: visits every nucleotide word, 65,536 at a time. See `kernels/voting.py`."""

import itertools
import math
from functools import cache
from typing import ClassVar

import numpy as np

from motifsmith.core.arrays import Array, offsets_of
from motifsmith.core.sequences import Sequences
from motifsmith.exact.chance import log_binomial
from motifsmith.exact.instance import Instance, collect
from motifsmith.exact.windows import pack_strands, unpack_words, window_starts
from motifsmith.kernels.lanes import first_aligned
from motifsmith.kernels.voting import BLOCK, FEW, LANES, ROW_LETTERS, TAIL, vote_by_sequence, vote_by_window

LONGEST = TAIL + 16  # a head fills a uint32
# Seconds for each step, measured on one core with AVX-512.
PER_WINDOW, PER_VOTER, PER_SEQUENCE, PER_DIGIT, PER_VOTE = 0.1e-9, 2.0e-9, 230e-9, 80e-9, 0.4e-9


class Voting:
    name: ClassVar[str] = "voting"

    @staticmethod
    def suits(instance: Instance) -> bool:
        return instance.sequences.alphabet.nucleic and not instance.query.edits and instance.query.length <= LONGEST

    def __init__(self, instance: Instance) -> None:
        self.instance, query = instance, instance.query
        self.tail = min(query.length, TAIL)
        self.parts = 4 ** (query.length - self.tail)
        # A control rules out the words that it matches, and a sequence at best those that it does not.
        chance = instance.chance
        hit = 1 - (1 - chance.rate) ** chance.windows.mean()
        self.controls_first = hit > 0.5 or instance.misses > 0
        self.seconds = self.least_seconds = self.parts * self._block_seconds(hit)
        self.checks_controls = not query.every_site
        counts = np.concatenate([chance.windows, chance.control_windows]) * (1 + query.both_strands)
        self.shared_bytes = 50 * int(counts.sum())
        self.thread_bytes = 20 * int(counts.sum() if query.every_site else counts.max())

    def _block_seconds(self, hit: float) -> float:
        query, chance, misses = self.instance.query, self.instance.chance, self.instance.misses
        strands = 1 + query.both_strands
        head = query.length - self.tail
        voting = np.exp(log_binomial(head, np.array([0.75]), min(head, query.distance))).sum()
        per_window = strands * (PER_WINDOW + voting * PER_VOTER)
        if query.every_site:
            return float(chance.windows.sum() * (per_window + chance.rate * 4**self.tail * PER_VOTE) + BLOCK * PER_VOTE)
        # A block is done soon after all but FEW of its words have run out of misses, or have met a control.
        rarity = math.log(BLOCK / FEW)
        passes = min(len(chance.windows), 2 + (misses + math.sqrt(2 * rarity * misses * hit)) / max(1 - hit, 1e-9))
        passes = min(len(chance.windows), passes + rarity / max(-math.log(max(hit, 1e-9)), 1e-9))
        seconds = passes * (PER_SEQUENCE + misses.bit_length() * PER_DIGIT + chance.windows.mean() * per_window)
        if self.controls_first and len(chance.control_windows):
            windows = min(chance.control_windows.sum(), math.log(BLOCK) / chance.rate)
            controls = windows / max(chance.control_windows.mean(), 1)
            seconds *= min(1, BLOCK * math.exp(-windows * chance.rate))
            seconds += controls * PER_SEQUENCE + windows * per_window
        return float(seconds)

    def prepare(self) -> None:
        """Sequences with the fewest windows come first, because they leave the fewest candidates."""
        instance = self.instance
        sets = [(instance.sequences, False)] + [(instance.control, True)] * (not instance.query.every_site)
        lists = [
            (windows, is_control)
            for sequences, is_control in (sets[::-1] if self.controls_first else sets)
            for windows in sorted(self._window_lists(sequences), key=len, reverse=is_control)
        ]
        numbers = np.concatenate([*(windows for windows, _ in lists), np.zeros(LANES, np.uint64)])
        heads, tails = np.divmod(numbers, np.uint64(BLOCK))
        offsets = offsets_of(np.array([len(windows) for windows, _ in lists]))
        self.ballots = heads.astype(np.uint32), tails.astype(np.uint32), offsets, np.array([flag for _, flag in lists])

    def _window_lists(self, sequences: Sequences) -> list[Array]:
        query = self.instance.query
        starts = window_starts(sequences, query.length)
        numbers = pack_strands(sequences.codes & 3, starts, query.length, 2, query.both_strands)
        bounds = np.searchsorted(starts, sequences.offsets).tolist()
        return [numbers[start:stop].ravel() for start, stop in itertools.pairwise(bounds)]

    def candidates(self, first: int, last: int) -> Array:
        query, (heads, tails, offsets, controls) = self.instance.query, self.ballots

        def search(found: Array) -> int:
            if query.every_site:
                ball = _changes(self.tail, query.distance)
                return vote_by_window(heads, tails, *ball, query.distance, query.needed, first, last, found)
            limits = 4**self.tail, query.distance, self.instance.misses
            return vote_by_sequence(heads, tails, offsets, controls, _balls(), *limits, first, last, found)

        return unpack_words(collect(search, (), np.int64), query.length, 4)


def _letters_set(numbers: Array) -> Array:
    return np.bitwise_count((numbers | numbers >> 1) & 0x5555)


@cache
def _balls() -> Array:
    words = np.arange(4**ROW_LETTERS, dtype=np.uint16)
    within = _letters_set(words[:, None] ^ words) <= np.arange(1, ROW_LETTERS + 1, dtype=np.uint8)[:, None, None]
    bits = np.packbits(within, bitorder="little").view("<u4")
    balls = np.empty(len(bits) + LANES, np.uint32)
    balls = balls[first_aligned.py_func(balls) :][: len(bits)]  # type: ignore[attr-defined]
    balls[:] = bits
    return balls


@cache
def _changes(length: int, distance: int) -> tuple[Array, Array]:
    weights = _letters_set(np.arange(4**length))
    sizes = np.cumsum(np.bincount(weights, minlength=distance + 1))
    return np.argsort(weights, kind="stable").astype(np.uint16), sizes
