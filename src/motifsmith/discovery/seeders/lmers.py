"""What the seeders of (l, d) words share: the lengths to try, packed windows, and the way from words to seeds."""

import math
from dataclasses import dataclass
from typing import Annotated, Self, TypeAlias

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.errors import UsageError
from motifsmith.core.sequences import Sequences, numbered_ids
from motifsmith.discovery.matches import as_words, binomial_surprise, from_matches, quorum_surprise
from motifsmith.discovery.objectives import consensus, score
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.stage_settings import About
from motifsmith.discovery.starts import excerpt
from motifsmith.exact.windows import pack_strands, window_starts
from motifsmith.kernels.lmers import branch_letters

LONGEST = 31
USUAL_LENGTHS = (8, 10, 12, 15)
SEEDS = 24
REACH = 3  # mismatches beyond d at which a window still has a say in a change of letter
ABSENCE = 0.3  # what a sequence without a site is worth then, beside the matches that chance gives it
CHANCE_WORDS = 10  # a quorum is low enough for this many words to reach it by chance

Length: TypeAlias = Annotated[int | None, About("the l of (l, d); by default several, or a fixed --width", 4, LONGEST)]
Mismatches: TypeAlias = Annotated[int | None, About("the d of (l, d); by default 2 for every 5 letters past 5", 0, 12)]
Quorum: TypeAlias = Annotated[
    float | None, About("the share of sequences that hold a word; by default, too many for chance", 0, 1)
]
Letters: TypeAlias = Annotated[int, About("the most letters that are searched", 100)]


def shapes(
    problem: Problem, length: int | None, mismatches: int | None, usual: tuple[int, ...] = USUAL_LENGTHS
) -> list[tuple[int, int]]:
    """The (l, d) to try."""
    least, most = problem.settings.min_width, problem.settings.max_width
    if length and not least <= length <= most:
        raise UsageError(f"--option length={length} is not a width that --width allows")
    lengths = [length] if length else sorted({min(max(each, least), most, LONGEST) for each in usual})
    pairs = [(each, max(round(0.4 * (each - 5)), 0) if mismatches is None else mismatches) for each in lengths]
    if not (possible := [(each, errors) for each, errors in pairs if 2 * errors < each]):
        raise UsageError(f"--option mismatches={mismatches} needs words of more than twice as many letters")
    return possible


def open_sequences(problem: Problem, letters: int) -> Sequences:
    """About this many letters of the input, less those that are claimed or repetitive."""
    shard, bounds = excerpt(problem, letters)
    codes = shard.open_letters[bounds[0] : bounds[-1]]
    return Sequences(problem.alphabet, codes, bounds - bounds[0], numbered_ids(len(bounds) - 1))


@dataclass(frozen=True, eq=False)
class Lmers:
    """The windows of `kernels.lmers`. With two `strands`, each is followed by its reverse complement."""

    length: int
    strands: int
    windows: Array
    offsets: Array

    @classmethod
    def of(cls, problem: Problem, length: int, letters: int) -> Self:
        sequences, both_strands = open_sequences(problem, letters), problem.scorer.both_strands
        starts = window_starts(sequences, length)
        windows = pack_strands(sequences.codes & 3, starts, length, 2, both_strands)
        offsets = np.unique(np.searchsorted(starts, sequences.offsets)) * windows.shape[1]
        return cls(length, windows.shape[1], windows.ravel(), offsets)

    @property
    def sequences(self) -> int:
        return len(self.offsets) - 1

    @property
    def owners(self) -> Array:
        return np.repeat(np.arange(self.sequences), np.diff(self.offsets))

    @property
    def _shifts(self) -> Array:
        return 2 * np.arange(self.length, dtype=np.uint64)[::-1]

    def unpack(self, words: Array) -> Array:
        """(words, length) codes."""
        return (words[:, None] >> self._shifts & np.uint64(3)).astype(np.uint8)

    def pack(self, codes: Array) -> Array:
        return (codes.astype(np.uint64) << self._shifts).sum(axis=1)

    def improved(self, words: Array, mismatches: int, branches: int) -> tuple[Array, Array]:
        """The words after `branch_letters`, and about how many hold each."""
        words, scores = words.copy(), np.empty(len(words))
        branch_letters(words, self.windows, self.offsets, self.length, self._step_weights(mismatches), branches, scores)
        return words, scores

    def _step_weights(self, mismatches: int) -> Array:
        """The `weights` of `branch_letters`: a window's chance to be a site after the changes still to come."""
        length, distances = self.length, np.arange(self.length + mismatches + REACH + 2)
        spoiled, mended = np.maximum(1 - distances / length, 0), np.minimum(distances / length, 1) / 3
        chances, rows = (distances <= mismatches) + 0.0, []
        for _ in range(mismatches):
            rows.append(np.append(chances[: mismatches + REACH + 2], ABSENCE * self._by_chance(mismatches)))
            above, below = np.append(chances[1:], 0), np.append(0, chances[:-1])
            chances = spoiled * above + mended * below + (1 - spoiled - mended) * chances
        return np.array(rows[::-1]).reshape(mismatches, mismatches + REACH + 3)

    def _by_chance(self, mismatches: int) -> float:
        """The matches of a word in a random sequence."""
        rate = sum(math.comb(self.length, k) * 3**k for k in range(mismatches + 1)) / 4**self.length
        return rate * len(self.windows) / max(self.sequences, 1)

    def best(self, words: Array, scores: Array, count: int) -> Array:
        """(count, length) codes of the distinct words that score most."""
        ranked = words[np.argsort(-scores, kind="stable")]
        return self.unpack(ranked[np.sort(np.unique(ranked, return_index=True)[1])[:count]])

    def quorums(self, mismatches: int, quorum: float | None) -> list[int]:
        """How many sequences must hold a word: the user's share, or steps from all down to what chance gives."""
        if quorum is not None:
            return [max(math.ceil(quorum * self.sequences - 1e-9), 2)]
        chance = -np.expm1(-self._by_chance(mismatches))
        surprise = binomial_surprise(np.arange(self.sequences), self.sequences, chance)
        least = np.count_nonzero(surprise < math.log(4**self.length / CHANCE_WORDS))
        return sorted({max(round(step), 2) for step in np.linspace(least, self.sequences, 5).tolist()}, reverse=True)


def seeds_from(problem: Problem, words: list[Array], *, settle: bool = False) -> Population:
    """Matrices of the matches of the best unlike words. With `settle`, their ends first move while that helps."""
    best = problem.distinct(_scored(problem, words), SEEDS)
    while settle and len(best):
        leaders = best[: SEEDS // 4]
        moves = [move for member in range(len(leaders)) for move in _moves(leaders.matrix(member).argmax(axis=1))]
        best = problem.distinct(Population.concatenate([best, _scored(problem, moves)]), SEEDS)
        settle = best.fitness[: len(leaders)].sum() > leaders.fitness.sum() + 1e-6
    if not len(best):
        return best
    mismatches = quorum_surprise(problem, best).argmax(axis=1)
    return from_matches(problem, as_words(best), mismatches).replace(fitness=best.fitness)


def _scored(problem: Problem, words: list[Array]) -> Population:
    return score(problem, problem.population([np.eye(4)[word] for word in words]), consensus)


def _moves(word: Array) -> list[Array]:
    """A letter more or less at either end, or both."""
    longer = [np.r_[letter, word] for letter in range(4)], [np.r_[word, letter] for letter in range(4)]
    return [word[1:], word[:-1], *longer[0], *longer[1], *(w[:-1] for w in longer[0]), *(w[1:] for w in longer[1])]
