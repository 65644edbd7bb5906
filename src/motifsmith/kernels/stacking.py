"""The pruned search: choose a few windows that could be sites of one word, then spell the words near them all.

Windows fall into groups, of which a word needs `needed`. A stack holds one window from each of some groups, with a
list of the windows of the other groups that can still join. Three windows have a common neighbour exactly when each
pair differs in at most 2d columns and their consensus differs from them in at most 3d in all (Nicolae and
Rajasekaran's condition), and both tests are a few operations on bit sets of differing columns.

`windows` is a tuple of their bit planes, (count, planes) int64 with the first column highest; their letters,
(count, length) uint8; and their groups, in rising order.

The same code estimates its own work. With an `effort` above 0 it skips most nodes at random, and gives the rest
the weight of those skipped.
"""

from typing import Any

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import helper, kernel
from motifsmith.kernels.lanes import popcount

DEEPEST = 12
PROBE_WORK = 2e7  # after which an estimate stops
# The cells of `tally`. SEEN is followed by the weight seen at each depth of the stack and each column.
WORK, REAL_WORK, ROOTS, FOUND, RANDOM, SEEN = range(6)
TALLY = SEEN + DEEPEST + 65


@helper
def _differing(planes: Array, one: Any, other: Any) -> int:
    columns = 0
    for plane in range(planes.shape[1]):
        columns |= planes[np.uint64(one), plane] ^ planes[np.uint64(other), plane]
    return columns


@helper
def _sample(tally: Array, level: int, weight: float, promise: float, effort: float) -> float:
    """A node's new weight, or 0 to skip it. A level keeps about `effort` nodes each time its total grows e-fold."""
    if effort == 0:
        return weight
    tally[SEEN + level] += weight * promise
    tally[RANDOM] = (tally[RANDOM] * 16807 + 11) % 2147483647
    chance = min(1.0, effort * weight * promise / tally[SEEN + level])
    return weight / chance if tally[RANDOM] < chance * 2147483647 and tally[REAL_WORK] < PROBE_WORK else 0.0


@helper
def _promise(differing: Array, stack: Array, distance: int) -> float:
    """How much work the top of the stack may lead to. Most of it lies under the few windows that are much alike."""
    top, closeness = len(stack) - 1, 0
    for member in range(top):
        closeness += 2 * distance - popcount(differing[member, stack[top]])
    for member in range(top):
        for other in range(member):
            closeness += 2 * distance - popcount(differing[other, stack[member]])
    return 2.0 ** (2 * closeness / max(top * (top + 1) // 2, 1))


@helper
def _charge(tally: Array, weight: float, work: int) -> None:
    tally[WORK] += weight * work
    tally[REAL_WORK] += work


@helper
def _count_losses(group: int, fits: bool, previous: int, held: bool, spare: int) -> tuple[int, bool, int]:
    """A group is lost if it ends with no window that fits. Without branches, which would be hard to predict."""
    same = group == previous
    return group, fits | (held & same), spare - (not (held | same))


@helper
def _narrow(windows: Any, distance: int, stack: Array, differing: Array, old: Array, new: Array, spare: int) -> Any:
    """Copy the windows that can join the stack, whose last one is new, giving up once over `spare` groups are lost.

    Returns how many windows were kept and tried, and how many more groups may be lost.
    """
    planes, _, groups = windows
    top = len(stack) - 1
    newest, kept, group, held = np.uint64(stack[top]), 0, -1, True
    for index in range(len(old)):
        window = np.uint64(old[index])
        columns = _differing(planes, window, newest)
        fits = popcount(columns) <= 2 * distance
        for member in range(top):
            others, between = differing[member, window], differing[member, newest]
            fits &= popcount(columns | others) + popcount(columns & others & between) <= 3 * distance
        differing[top, window], new[np.uint64(kept)] = columns, window
        kept += fits
        group, held, spare = _count_losses(groups[window], fits, group, held, spare)
        if spare < 0:
            return kept, index + 1, spare
    return kept, len(old), spare - (not held)


@helper
def _take_smallest_group(groups: Array, listed: Array, taken: Array) -> int:
    """Move a smallest group to `taken`, and return its size. The list then starts that much later."""
    best, smallest, start = 0, len(listed), 0
    for index in range(len(listed)):
        if index + 1 == len(listed) or groups[listed[index + 1]] != groups[listed[index]]:
            if index + 1 - start < smallest:
                best, smallest = start, index + 1 - start
            if smallest == 1:
                break
            start = index + 1
    for index in range(smallest):
        taken[index] = listed[best + index]
    for index in range(best - 1, -1, -1):
        listed[index + smallest] = listed[index]
    return smallest


@helper
def _consensus_costs(letters: Array, stack: Array, costs: Array) -> None:
    """The fewest mismatches that any word has with the whole stack, from each column on."""
    costs[letters.shape[1]] = 0
    for column in range(letters.shape[1] - 1, -1, -1):
        most = 0
        for one in stack:
            agreeing = 0
            for other in stack:
                agreeing += letters[one, column] == letters[other, column]
            most = max(most, agreeing)
        costs[column] = costs[column + 1] + len(stack) - most


@helper
def _spend(letters: Array, stack: Array, differing: Array, budgets: Array, column: int, letter: int, cost: int) -> int:
    """Charge the stack for a letter. Returns the member with the least budget, or -1 if no word can follow."""
    rest, tightest = ~(-1 << letters.shape[1] - 1 - column), 0
    after = budgets[column + 1]
    for member in range(len(stack)):
        after[member] = budgets[column, member] - (letters[stack[member], column] != letter)
        cost -= after[member]
        if after[member] < 0:
            return -1
        for other in range(member):
            if popcount(differing[other, stack[member]] & rest) > after[member] + after[other]:
                return -1
        if after[member] < after[tightest]:
            tightest = member
    return tightest if cost <= 0 else -1


@helper
def _follow(
    windows: Any, old: Array, new: Array, column: int, letter: int, differing: Array, budget: int, spare: int
) -> Any:
    """As `_narrow`, for a letter. An entry is a window times 128 plus its budget; `differing` is from one member."""
    _, letters, groups = windows
    rest = ~(-1 << letters.shape[1] - 1 - column)
    kept, group, held = 0, -1, True
    for index in range(len(old)):
        window = np.uint64(old[index] >> 7)
        left = (old[index] & 127) - (letters[window, column] != letter)
        new[np.uint64(kept)] = old[index] & ~127 | left
        fits = (left >= 0) & (popcount(differing[window] & rest) <= left + budget)
        kept += fits
        group, held, spare = _count_losses(groups[window], fits, group, held, spare)
        if spare < 0:
            return kept, index + 1, spare
    return kept, len(old), spare - (not held)


@helper
def _seen_before(letters: Array, distance: int, word: Array, tried: Array, cursors: Array) -> bool:
    """Whether the word has a site among the windows that were on the stack before the present ones."""
    for level in range(1, len(cursors)):
        for window in tried[level, : cursors[level] - 1]:
            mismatches = 0
            for column in range(len(word)):
                mismatches += letters[window, column] != word[column]
            if mismatches <= distance:
                return True
    return False


@helper
def _spell(windows: Any, settings: Any, state: Any, scratch: Any, listed: Array, spare: int, weight: float) -> None:
    """Record the words near the whole stack that lose at most `spare` of the listed groups."""
    size, distance, effort = settings
    stack, differing, tried, cursors, tally, found = state
    entries, budgets, counters, weights, word = scratch
    counts, spares, next_letters, costs = counters[0], counters[1], counters[2], counters[3]
    letters, length = windows[1], len(word)
    _consensus_costs(letters, stack, costs)
    _charge(tally, weight, len(listed) + length * len(stack) ** 2 // 2)
    for index in range(len(listed)):
        entries[0, index] = listed[index] << 7 | distance
    for member in range(len(stack)):
        budgets[0, member] = distance
    counts[0], spares[0], weights[0], next_letters[0], column = len(listed), spare, weight, 0, 0
    while column >= 0 and tally[FOUND] <= len(found):
        letter = next_letters[column]
        if letter == size:
            column -= 1
            continue
        next_letters[column], word[column] = letter + 1, letter
        tightest = _spend(letters, stack, differing, budgets, column, letter, costs[column + 1])
        _charge(tally, weights[column], 2 + len(stack))
        weight = 0.0 if tightest < 0 else _sample(tally, DEEPEST + column, weights[column], 1.0, effort)
        if weight == 0:
            continue
        old, new, budget = entries[column, : counts[column]], entries[column + 1], budgets[column + 1, tightest]
        kept, work, spare = _follow(windows, old, new, column, letter, differing[tightest], budget, spares[column])
        _charge(tally, weight, work)
        if spare >= 0 and column + 1 < length:
            column += 1
            counts[column], spares[column], weights[column], next_letters[column] = kept, spare, weight, 0
        elif spare >= 0 and effort == 0 and not _seen_before(letters, distance, word, tried, cursors):
            for index in range(length if tally[FOUND] < len(found) else 0):
                found[int(tally[FOUND]), index] = word[index]
            tally[FOUND] += 1


@kernel
def search_from_roots(
    windows: Any, roots: Array, size: int, distance: int, needed: int, depth: int, effort: float, found: Array
) -> Array:
    """The words that have a root as their site in their first group. Returns the tally.

    Groups are numbered without gaps. Spelling starts once the stack has `depth` windows and no cheap one to add.
    The search stops if `found` overflows.
    """
    _, letters, groups = windows
    count, length = letters.shape
    tally, everything = np.zeros(TALLY), np.arange(count)
    lists, tried = np.empty((DEEPEST + 1, count), np.int64), np.empty((DEEPEST + 1, count), np.int64)
    differing = np.empty((DEEPEST, count), np.int64)
    levels = np.zeros((6, DEEPEST + 1), np.int64)
    # With n windows stacked, the list is lists[n, starts[n]:stops[n]], and tried[n, cursors[n]:ends[n]] is to try.
    stack, starts, stops, cursors, ends, spares = levels[0], levels[1], levels[2], levels[3], levels[4], levels[5]
    weights = np.ones(DEEPEST + 1)
    scratch = (
        np.empty((length + 1, count), np.int64),
        np.empty((length + 1, DEEPEST), np.int64),
        np.empty((4, length + 1), np.int64),
        np.empty(length + 1),
        np.empty(length, np.uint8),
    )
    for root in roots:
        if tally[FOUND] > len(found) or (effort > 0 and tally[REAL_WORK] >= PROBE_WORK):
            break
        tally[ROOTS] += 1
        level, tried[0, 0], cursors[0], ends[0] = 0, root, 0, 1
        spares[0] = groups[-1] + 1 - groups[root] - needed
        while level >= 0:
            if cursors[level] == ends[level]:  # go on without this group, if one can be spared
                spares[level] -= 1
                if level == 0 or spares[level] < 0:
                    level -= 1
                    continue
                listed = lists[level, starts[level] : stops[level]]
                taken = _take_smallest_group(groups, listed, tried[level, ends[level] :])
                starts[level], ends[level] = starts[level] + taken, ends[level] + taken
            stack[level] = tried[level, cursors[level]]
            cursors[level] += 1
            stacked, new = stack[: level + 1], lists[level + 1]
            promise = _promise(differing, stacked, distance) if effort > 0 else 1.0
            weight = _sample(tally, level, weights[level], promise, effort)
            if weight == 0:
                continue
            old = lists[level, starts[level] : stops[level]]
            if level == 0:
                later = root
                while later < count and groups[later] == groups[root]:
                    later += 1
                old = everything[later:]
            kept, work, spare = _narrow(windows, distance, stacked, differing, old, new, spares[level])
            _charge(tally, weight, 10 + work * (2 + level) // 2)
            if spare < 0:
                continue
            if level + 1 < min(needed, DEEPEST) and (level + 1 < depth or spare == 0):
                taken = _take_smallest_group(groups, new[:kept], tried[level + 1])
                if level + 1 < depth or taken <= 2:
                    level += 1
                    starts[level], stops[level], cursors[level], ends[level] = taken, kept, 0, taken
                    spares[level], weights[level] = spare, weight
                    continue
                for index in range(taken):  # put the group back
                    new[index] = tried[level + 1, index]
            state = stacked, differing, tried, cursors[: level + 1], tally, found
            listed = new[: kept if level + 1 < needed else 0]
            _spell(windows, (size, distance, effort), state, scratch, listed, spare, weight)
    return tally


@kernel
def pair_candidates(planes: Array, offsets: Array, neighbours: Array) -> Array:
    """For each two groups, the sum over pairs of their windows of `neighbours[distance]`."""
    count = len(offsets) - 1
    sums = np.zeros((count, count))
    for one in range(count):
        for other in range(one):
            summed = 0.0
            for window in range(offsets[one], offsets[one + 1]):
                for partner in range(offsets[other], offsets[other + 1]):
                    summed += neighbours[popcount(_differing(planes, window, partner))]
            sums[one, other] = sums[other, one] = summed
    return sums
