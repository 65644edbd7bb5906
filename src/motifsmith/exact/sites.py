"""Look given words up in sequences: to measure candidates, and to list the sites of answers."""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.sequences import Sequences
from motifsmith.core.sites import Sites
from motifsmith.exact.query import Answers, Query
from motifsmith.exact.windows import window_starts
from motifsmith.kernels.variants import END, PADDING, REVERSE, SEQUENCE, align_sites, measure_words


class SiteFinder:
    def __init__(self, sequences: Sequences, query: Query) -> None:
        self.query, self.size = query, sequences.alphabet.size
        codes = np.pad(sequences.codes, (0, PADDING), constant_values=self.size)
        blocked = np.full(len(codes), 128, np.uint8)
        blocked[window_starts(sequences, query.length)] = 0
        self.text = codes, blocked, np.array(sequences.offsets, np.int64)
        self.most_sites = len(codes) if query.every_site else len(sequences)

    def measure(self, words: Array) -> Answers:
        return Answers(words, *self._search(words, self.most_sites + 1)[0].T)

    def lacks(self, words: Array) -> Array:
        """Whether each word has no site."""
        return self._search(words, 1)[0][:, 0] == 0

    def locate(self, word: Array) -> tuple[Sites, Array]:
        """A word's sites, unscored, and their letters in its columns. A deleted letter is unknown."""
        measures, table = self._search(word[None], self.most_sites + 1)
        table = table[: measures[0, 1]]
        (codes, _, offsets), width = self.text, len(word)
        ends, reverse = table[:, END], table[:, REVERSE].astype(bool)
        lengths, letters = np.full(len(ends), width), codes[ends[:, None] - width + np.arange(width)]
        if self.query.edits:
            for chosen, read in ((~reverse, word), (reverse, 3 - word[::-1])):
                aligned = align_sites(codes, self.size, np.array(read), ends[chosen], self.query.distance)
                lengths[chosen], letters[chosen] = aligned
        flipped = letters[reverse, ::-1]
        letters[reverse] = np.where(flipped == self.size, flipped, 3 - flipped)
        sequence = table[:, SEQUENCE].copy()
        return Sites(sequence, ends - lengths - offsets[sequence], lengths, reverse, np.zeros(len(ends))), letters

    def _search(self, words: Array, room: int) -> tuple[Array, Array]:
        query, table = self.query, np.empty((room, 4), np.int64)
        rule = query.distance, self.size, query.edits, query.both_strands, query.every_site
        return measure_words(self.text, rule, np.array(words, np.uint8, order="C"), table), table
