"""Searches among the windows of a set of sequences, each packed in a uint64 with two bits a letter.

Windows come by sequence: those of sequence s lie from `offsets[s]` to `offsets[s + 1]`. A column is counted
from the low bits. Two words differ in the columns where either bit of their XOR is set.
"""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import helper, kernel
from motifsmith.kernels.lanes import popcount

U = np.uint64
LOW_BITS = U(0x5555555555555555)
SCALAR_COST = 4  # of a comparison that is not one of a vector


@helper
def _differ(first: int, second: int) -> int:
    bits = U(first) ^ U(second)
    return (bits | bits >> U(1)) & LOW_BITS  # type: ignore[return-value]


@helper
def _letter(word: int, column: int) -> int:
    return U(word) >> U(2 * column) & U(3)  # type: ignore[return-value]


@helper
def _with_letter(word: int, column: int, letter: int) -> int:
    return U(word) & ~(U(3) << U(2 * column)) | U(letter) << U(2 * column)  # type: ignore[return-value]


@helper
def _gather(word: int, windows: Array, offsets: Array, most: int, close: Array, near: Array, starts: Array) -> None:
    """Copy the windows within `most` mismatches of a word to `near`, with their offsets in `starts`."""
    for index in range(offsets[0], offsets[-1]):
        close[U(index)] = popcount(_differ(word, windows[U(index)])) <= most
    count = starts[0] = 0
    for sequence in range(len(offsets) - 1):
        for index in range(offsets[sequence], offsets[sequence + 1]):
            near[U(count)] = windows[U(index)]
            count += close[U(index)]
        starts[sequence + 1] = count


@helper
def _weigh_changes(word: int, near: Array, starts: Array, weights: Array, tally: Array, gains: Array) -> None:
    """For each one-letter change, the factor on the product over sequences of their windows' summed weights."""
    length, farthest = len(gains) // 4, len(weights) - 3
    gains[:] = 1
    for sequence in range(len(starts) - 1):
        tally[:] = 0
        total = weights[-1]
        for index in range(starts[sequence], starts[sequence + 1]):
            window = near[U(index)]
            differing = _differ(word, window)
            distance = popcount(differing)
            if distance <= farthest:
                weight = weights[U(distance)]
                closer, farther = weights[U(max(distance - 1, 0))] - weight, weights[U(distance + 1)] - weight
                total += weight
                for column in range(length):
                    tally[U(4 * column) + _letter(window, column)] += closer if _letter(differing, column) else farther
        for column in range(length):
            kept = total + tally[U(4 * column) + _letter(word, column)]
            for letter in range(4):
                gains[U(4 * column + letter)] *= (kept + tally[U(4 * column + letter)]) / total
    for column in range(length):
        gains[U(4 * column) + _letter(word, column)] = 0


@helper
def _holders(word: int, near: Array, starts: Array, mismatches: int) -> float:
    """The sequences that hold a word. Fewer mismatches break ties."""
    score = 0.0
    for sequence in range(len(starts) - 1):
        nearest = 64
        for index in range(starts[sequence], starts[sequence + 1]):
            nearest = min(nearest, popcount(_differ(word, near[U(index)])))
        score += (nearest <= mismatches) * (1 + 0.25 * (mismatches - nearest))
    return score


@helper
def _take_best(word: int, gains: Array) -> int:
    best = 0
    for change in range(len(gains)):
        best = change if gains[change] > gains[best] else best
    gains[best] = 0
    return _with_letter(word, best >> 2, best & 3)


@kernel
def branch_letters(
    words: Array, windows: Array, offsets: Array, length: int, weights: Array, branches: int, scores: Array
) -> None:
    """Replace each word by the best one met on `branches` paths of d one-letter changes.

    If a word is a site, all other sites lie within 2d of it, so only those windows are weighed.

    Args:
        weights: (d, distances + 1) for each step, what a window at each distance is worth, and last what
            a sequence is worth without any.
    """
    close, near = np.empty(len(windows), np.uint8), np.empty(len(windows) + 1, np.uint64)
    starts, mismatches = np.empty(len(offsets), np.int64), len(weights)
    tally, first, later = np.empty(4 * length), np.empty(4 * length), np.empty(4 * length)
    for member in range(len(words)):
        origin = words[member]
        _gather(origin, windows, offsets, 2 * mismatches, close, near, starts)
        scores[member] = _holders(origin, near, starts, mismatches)
        for branch in range(branches):
            word = origin
            for step in range(mismatches):
                gains = later if step else first
                if step or not branch:
                    _weigh_changes(word, near, starts, weights[step], tally, gains)
                word = _take_best(word, gains)
                score = _holders(word, near, starts, mismatches)
                if score > scores[member]:
                    words[member], scores[member] = word, score


@helper
def _consistent(first: int, second: int, third: int, mismatches: int) -> bool:
    """Whether some word is within `mismatches` of all three: their best consensus must not cost more than that."""
    one, two, three = _differ(first, second), _differ(first, third), _differ(second, third)
    cost = popcount(one | two) + popcount(one & two & three)
    return (cost <= 3 * mismatches) & (max(popcount(one), popcount(two), popcount(three)) <= 2 * mismatches)


@helper
def _prune(
    first: int, second: int, vertices: Array, parts: Array, count: int, mismatches: int, needed: int
) -> tuple[int, int]:
    """Drop vertices until each has partners in `needed - 1` other sequences. Returns those left, and the work."""
    before, work = count + 1, 0
    while 0 < count < before:
        before, count, spare = count, 0, 1 - needed
        for vertex in range(1, before):
            spare += parts[vertex] != parts[vertex - 1]
        for vertex in range(before):
            word, part, partners, last = vertices[vertex], parts[vertex], 1, -1
            for other in range(before):
                # From `count` to `vertex` lie dropped vertices and old copies.
                if count <= other <= vertex or parts[other] == part or parts[other] == last:
                    continue
                if _consistent(first, word, vertices[other], mismatches) & _consistent(
                    second, word, vertices[other], mismatches
                ):
                    partners, last = partners + 1, parts[other]
            work += SCALAR_COST * before
            if partners >= needed:
                vertices[count], parts[count] = word, part
                count += 1
            elif (vertex + 1 == before or parts[vertex + 1] != part) and (count == 0 or parts[count - 1] != part):
                spare -= 1
                if spare < 0:
                    return 0, work
    return count, work


@kernel
def winnow(
    firsts: Array,
    seconds: Array,
    windows: Array,
    offsets: Array,
    mismatches: int,
    needed: int,
    budget: int,
    anchors: Array,
    votes: Array,
) -> tuple[int, int]:
    """Find the edges between two sequences that pruning cannot rule out of a clique with `needed` further ones.

    Args:
        anchors: (room, 2) filled with the words of each such edge.
        votes: (room, length, 4) zeros, filled with the letters of the vertices that survive around it.

    Returns:
        The edges found and the comparisons made. It stops when `budget` or the room is used up.
    """
    close, near = np.empty(len(windows), np.uint8), np.empty(len(windows) + 1, np.uint64)
    vertices, parts = np.empty(len(windows) + 2, np.uint64), np.empty(len(windows) + 1, np.int64)
    starts, sequences = np.empty(len(offsets), np.int64), len(offsets) - 1
    found = work = 0
    for first in firsts:
        gathered = False
        for second in seconds:
            if popcount(_differ(first, second)) > 2 * mismatches:
                continue
            if not gathered:
                _gather(first, windows, offsets, 2 * mismatches, close, near, starts)
                gathered, work = True, work + offsets[-1] - offsets[0]
            for index in range(starts[-1]):
                close[U(index)] = _consistent(first, second, near[U(index)], mismatches)
            count, spare = 0, sequences - needed
            for sequence in range(sequences):
                before = count
                for index in range(starts[sequence], starts[sequence + 1]):
                    vertices[U(count)], parts[U(count)] = near[U(index)], sequence
                    count += close[U(index)]
                spare -= count == before
                if spare < 0:
                    break
            work += starts[-1]
            if spare < 0:
                continue
            count, spent = _prune(first, second, vertices, parts, count, mismatches, needed)
            work += spent
            if count >= needed:
                anchors[found, 0], anchors[found, 1] = first, second
                vertices[count], vertices[count + 1] = first, second
                for vertex in range(count + 2):
                    for column in range(votes.shape[1]):
                        votes[found, column, _letter(vertices[vertex], column)] += 1
                found += 1
            if found == len(anchors) or work > budget:
                return found, work
        if work > budget:
            break
    return found, work


@kernel
def walk_index(windows: Array, owners: Array, length: int, mismatches: int, quorum: int, found: Array) -> int:
    """Walk the tree of words, carrying the windows that are still within `mismatches` of each prefix.

    A branch ends when fewer than `quorum` sequences are left. When `found`, (room, 2) words and their support,
    fills up, the quorum rises and the words below it go. Returns how many words there are.
    """
    # A window travels with its sequence and its mismatches so far, in one number.
    words, marks = (
        np.empty((length + 1, len(windows) + 1), np.uint64),
        np.empty((length + 1, len(windows) + 1), np.int64),
    )
    sizes, letters = np.empty(length + 1, np.int64), np.empty(length + 1, np.int64)
    for index in range(len(windows)):
        words[0, index], marks[0, index] = windows[index], owners[index] << 8
    sizes[0], letters[0] = len(windows), 0
    depth, count, word = 0, 0, _with_letter(0, 0, 0)
    while depth >= 0:
        if letters[depth] == 4:
            depth -= 1
            continue
        letter, kept, support, last = letters[depth], 0, 0, -1
        letters[depth] += 1
        above, marked, below, remarked = words[depth], marks[depth], words[depth + 1], marks[depth + 1]
        for index in range(sizes[depth]):
            mark = marked[U(index)] + (_letter(above[U(index)], depth) != U(letter))
            below[U(kept)], remarked[U(kept)] = above[U(index)], mark
            kept += mark & 255 <= mismatches
        for index in range(kept):
            support += remarked[U(index)] >> 8 != last
            last = remarked[U(index)] >> 8
        word = _with_letter(word, depth, letter)
        if support >= quorum and depth + 1 < length:
            depth += 1
            sizes[depth], letters[depth] = kept, 0
        elif support >= quorum:
            found[count, 0], found[count, 1] = word, support
            count += 1
            while count == len(found):
                quorum, before, count = quorum + 1, count, 0
                for index in range(before):
                    found[count, 0], found[count, 1] = found[index, 0], found[index, 1]
                    count += found[index, 1] >= quorum
                if not count:  # all were tied, so half of them stay
                    count = before // 2
                    found[0, 0], found[0, 1] = word, support
    return count
