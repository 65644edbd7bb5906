"""The pruned engine: for words too long, or alphabets too large, to visit them all. See `kernels/stacking.py`."""

from functools import cached_property
from typing import ClassVar

import numpy as np

from motifsmith.core.arrays import Array, offsets_of
from motifsmith.exact.instance import Instance, collect
from motifsmith.exact.query import as_keys
from motifsmith.exact.references import common_neighbours, reference_order
from motifsmith.exact.windows import window_starts
from motifsmith.kernels.stacking import DEEPEST, FOUND, ROOTS, WORK, search_from_roots

PER_WORK, PER_PAIR = 4e-9, 1e-9  # seconds
EFFORT = 64.0
DEPTHS = (7, 4, 3, 2)
QUICK = 0.3  # seconds, below which no other depth is tried
MOST_REFERENCES = 32


class Pruned:
    """A group is a sequence's distinct windows or, where every site counts, the strands of one window."""

    name: ClassVar[str] = "pruned"
    checks_controls = False

    @staticmethod
    def suits(instance: Instance) -> bool:
        return not instance.query.edits

    def __init__(self, instance: Instance) -> None:
        self.instance, query, self.size = instance, instance.query, instance.sequences.alphabet.size
        counts, strands = np.sort(instance.chance.windows), 1 + query.both_strands
        windows = int(counts.sum())
        roots = max(windows - query.needed + 1, 0) if query.every_site else int(counts[: instance.misses + 1].sum())
        self.least_seconds = roots * roots * strands / 2 * PER_PAIR
        self.shared_bytes = windows * strands * (4 * query.length + 120)
        self.thread_bytes = windows * strands * 8 * (DEEPEST + query.length)

    @cached_property
    def _unordered(self) -> tuple[Array, Array, Array]:
        """The windows' letters, the group of each, and whether each is on the given strand."""
        sequences, query = self.instance.sequences, self.instance.query
        starts = window_starts(sequences, query.length)
        padded = np.pad(sequences.codes, (0, query.length))
        letters = np.lib.stride_tricks.sliding_window_view(padded, query.length)[starts]
        groups = np.arange(len(starts)) if query.every_site else sequences.locate(starts)[0]
        if query.both_strands:
            letters, groups = np.concatenate([letters, 3 - letters[:, ::-1]]), np.tile(groups, 2)
        labelled = np.hstack([groups.astype(">i4")[:, None].view(np.uint8), letters])
        distinct = np.unique(as_keys(labelled), return_index=True)[1]
        return letters[distinct], np.unique(groups[distinct], return_inverse=True)[1], distinct < len(starts)

    def _arrange(self, order: Array) -> None:
        """Put the groups in this order. Of a word and its reverse complement, one has a root on the given strand."""
        letters, groups, given = self._unordered
        groups = np.argsort(order)[groups]
        placed = np.argsort(groups, kind="stable")
        letters, groups = letters[placed], groups[placed]
        planes = np.zeros((len(letters), (self.size - 1).bit_length()), np.int64)
        for column in letters.T:
            planes = planes << 1 | column[:, None] >> np.arange(planes.shape[1]) & 1
        self.windows = planes, letters, groups
        roots = np.flatnonzero(given[placed] & (groups <= len(order) - self.instance.query.needed))
        self.roots = np.random.default_rng(0).permutation(roots)  # so that any part is a fair sample
        self.parts = max(len(roots), 1)

    @cached_property
    def seconds(self) -> float:
        """Also chooses the depth of the stack. Deeper is safer around a real motif, which a sample may miss."""
        self.order = np.argsort(np.bincount(self._unordered[1]), kind="stable")
        self._arrange(self.order)
        estimates = {}
        for depth in dict.fromkeys(min(depth, self.instance.query.needed) for depth in DEPTHS):
            tally = self._search(self.roots, depth, EFFORT, np.empty((0, self.instance.query.length), np.uint8))
            estimates[depth] = float(tally[WORK] * len(self.roots) / max(tally[ROOTS], 1) * PER_WORK)
            if estimates[depth] < QUICK:
                break
        self.depth = max(depth for depth, seconds in estimates.items() if seconds <= 1.5 * min(estimates.values()))
        return estimates[self.depth]

    def prepare(self) -> None:
        """Choose the references from the shortest sequences, where that takes a small share of the search."""
        query, affordable = self.instance.query, self.seconds / 10 / PER_PAIR
        planes, _, groups = self.windows
        offsets = offsets_of(np.bincount(groups)[:MOST_REFERENCES])
        offsets = offsets[offsets**2 / 2 <= affordable]
        if len(offsets) > 2 and not query.every_site:
            best = reference_order(planes, offsets, common_neighbours(query.length, query.distance, self.size))
            self.order[: len(best)] = self.order[best]
            self._arrange(self.order)

    def candidates(self, first: int, last: int) -> Array:
        def search(found: Array) -> int:
            return int(self._search(self.roots[first:last], self.depth, 0.0, found)[FOUND])

        return collect(search, (self.instance.query.length,), np.uint8)

    def _search(self, roots: Array, depth: int, effort: float, found: Array) -> Array:
        query = self.instance.query
        return search_from_roots(self.windows, roots, self.size, query.distance, query.needed, depth, effort, found)
