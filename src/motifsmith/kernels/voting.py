"""Voting for nucleotide words, a block at a time.

A block is the 65,536 words that share a head and differ in their tail of eight letters: a table of 8 kB, however
long the words are. A window that differs from the head in m places votes for the tails within d - m of its own,
its radius. Tables of five-letter balls give the last five letters as a row of 1,024 bits. The first three would
mean up to 64 rows a window, so rows are kept for wildcards too, and spread once per sequence. With radius 2:

    ACG|ttttt  sets row ACG to ball(ttttt, 2); rows *CG, A*G, AC* to ball(ttttt, 1); and one bit of A**, *C*, **G

Once few words of a block are left, they are compared with the windows directly.

Words are numbers in base 4. An entry is a window's tail, with its radius in the bits above.
"""

from typing import Any

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import helper, kernel
from motifsmith.kernels.lanes import at_most, compress, filled, first_aligned, first_bit, load, popcount, store, total

TAIL = 8
BLOCK = 4**TAIL
ROW_LETTERS = 5
LANES = 16
FEW = 48  # words left in a block, below which comparing beats voting

# Sizes in uint32.
_ROW = 4**ROW_LETTERS // 32
_SET = BLOCK // 32
_TABLE = 5**3 * _ROW
_WILD = 4
_ONES = 0xFFFFFFFF


@helper
def _distances(words: Any, word: Any, letters: int) -> Any:
    differing = words ^ word
    return popcount((differing | differing >> 1) & (0x55555555 >> 32 - 2 * letters))


@helper
def _first_lanes(count: int) -> int:
    return (1 << min(count, LANES)) - 1


@helper
def _list_voters(heads: Array, tails: Array, start: int, stop: int, head: int, distance: int, entries: Array) -> int:
    count = 0
    for window in range(start, stop, LANES):
        used = _distances(load(heads, window), head, 16)
        near = at_most(used, distance) & _first_lanes(stop - window)
        store(entries, count, compress(load(tails, window) | (filled(heads, distance) - used) << 16, near))
        count += popcount(near)
    return count


@helper
def _row(entry: int, wildcards: int, which: int) -> int:
    """Where a row starts. With one wildcard `which` is its place, and with two the place of the letter."""
    row = 0
    for place in range(3):
        wild = wildcards == 3 or (wildcards == 1 and place == which) or (wildcards == 2 and place != which)
        row = 5 * row + (_WILD if wild else entry >> 14 - 2 * place & 3)
    return row * _ROW


@helper
def _mark_balls(table: Array, balls: Array, entries: Array, count: int, wildcards: int, spent: Array) -> Any:
    """Move the entries whose radius these wildcards use up to `spent`, and mark the rest. Returns both counts."""
    kept = moved = 0
    for index in range(0, count, LANES):
        some, present = load(entries, index), _first_lanes(count - index)
        used_up = at_most(some, wildcards << 16 | 0xFFFF) & present
        store(spent, moved, compress(some, used_up))
        store(entries, kept, compress(some, present ^ used_up))
        moved += popcount(used_up)
        kept += popcount(present ^ used_up)
    for index in range(kept):
        entry: Any = np.int64(entries[index])
        ball = ((min((entry >> 16) - wildcards, ROW_LETTERS) - 1) << 10 | entry & 1023) * _ROW
        low, high = load(balls, ball), load(balls, ball + LANES)
        for which in range(3 if 0 < wildcards < 3 else 1):
            row = _row(entry, wildcards, which)
            store(table, row, load(table, row) | low)
            store(table, row + LANES, load(table, row + LANES) | high)
    return kept, moved


@helper
def _mark_bits(table: Array, spent: Array, count: int, wildcards: int) -> None:
    for index in range(count):
        entry: Any = np.int64(spent[index])
        for which in range(3 if 0 < wildcards < 3 else 1):
            table[np.uint64(_row(entry, wildcards, which) + (entry >> 5 & 31))] |= np.uint32(1 << (entry & 31))


@helper
def _mark(table: Array, balls: Array, entries: Array, count: int, spent: Array) -> None:
    # Written out, so that each call compiles for its own wildcards. Single bits come last, because a vector
    # load waits long for a narrower store.
    for index in range(0, _TABLE, LANES):
        store(table, index, filled(table, 0))
    count, none = _mark_balls(table, balls, entries, count, 0, spent[0])
    count, one = _mark_balls(table, balls, entries, count, 1, spent[1])
    count, two = _mark_balls(table, balls, entries, count, 2, spent[2])
    count, three = _mark_balls(table, balls, entries, count, 3, spent[3])
    _mark_bits(table, spent[3], three, 3)
    _mark_bits(table, spent[2], two, 2)
    _mark_bits(table, spent[1], one, 1)
    _mark_bits(table, spent[0], none, 0)


@helper
def _marked(table: Array, first: int, second: int, offset: int) -> Any:
    """The marks at an offset in the five rows of two letters, with those of their wildcards."""
    return (
        load(table, (25 * first + 5 * second) * _ROW + offset)
        | load(table, (25 * _WILD + 5 * second) * _ROW + offset)
        | load(table, (25 * first + 5 * _WILD) * _ROW + offset)
        | load(table, (25 * _WILD + 5 * _WILD) * _ROW + offset)
    )


@helper
def _eliminate(table: Array, flip: int, counters: Array, digits: int, alive: Array) -> int:
    """Count a miss for each word whose mark, flipped, is set; one whose counter overflows is out. Returns the rest."""
    left = filled(alive, 0)
    for first in range(4):
        for half in range(0, _ROW, LANES):
            for second in range(4):
                shared = _marked(table, first, second, _WILD * _ROW + half)
                for third in range(4):
                    index = (16 * first + 4 * second + third) * _ROW + half
                    carry = (shared | _marked(table, first, second, third * _ROW + half)) ^ flip
                    for digit in range(digits):
                        before = load(counters, digit * _SET + index)
                        store(counters, digit * _SET + index, before ^ carry)
                        carry &= before
                    survivors = load(alive, index) & (carry ^ _ONES)
                    store(alive, index, survivors)
                    left += popcount(survivors)
    return total(left)


@helper
def _list_alive(alive: Array, counters: Array, digits: int, words: Array, spare: Array) -> None:
    """The tails that are left, and how many more misses each can afford."""
    count = 0
    for start in range(0, _SET, 4 * LANES):
        occupied = 0
        for part in range(4):
            occupied |= (at_most(load(alive, start + part * LANES), 0) ^ 0xFFFF) << part * LANES
        while occupied:
            index = start + first_bit(occupied)
            occupied &= occupied - 1
            bits = np.int64(alive[index])
            while bits:
                bit = first_bit(bits)
                bits &= bits - 1
                words[count], spare[count] = 32 * index + bit, (1 << digits) - 1
                for digit in range(digits):
                    spare[count] -= (np.int64(counters[digit * _SET + index]) >> bit & 1) << digit
                count += 1


@helper
def _compare(entries: Array, count: int, control: bool, words: Array, spare: Array, left: int) -> int:
    """Try the words that are left on one more sequence. Returns how many remain."""
    kept = 0
    if count:  # fill the last vector with copies of a real entry
        store(entries, count, filled(entries, entries[0]))
    for index in range(left):
        word, hits = words[index], 0
        for start in range(0, count, LANES):
            some = load(entries, start)
            hits |= at_most(_distances(some, word, TAIL), some >> 16)
        found = hits != 0
        afford = spare[index] - (not (control or found))
        words[np.uint64(kept)], spare[np.uint64(kept)] = word, afford
        kept += (afford >= 0) & (not (control and found))
    return kept


@kernel
def vote_by_sequence(
    heads: Array,
    tails: Array,
    offsets: Array,
    controls: Array,
    balls: Array,
    tail_count: int,
    distance: int,
    misses: int,
    first_head: int,
    last_head: int,
    found: Array,
) -> int:
    """The words with these heads that lack a site in at most `misses` sequences, and have none in a control.

    Args:
        heads, tails: uint32 for each window, and LANES more. Sequence s has those from `offsets[s]`.
        controls: whether each sequence is one.
        balls: (5, 1024, 32) uint32, the five-letter words within 1 to 5 of each, as bits.
        tail_count: fewer than BLOCK for words shorter than a tail.
        found: gets the words, as far as they fit. Their number is returned.
    """
    room, digits = 0, 0
    for sequence in range(len(controls)):
        room = max(room, offsets[sequence + 1] - offsets[sequence] + LANES)
    while misses >> digits:
        digits += 1
    entries, spent = np.empty(room, np.uint32), np.empty((4, room), np.uint32)
    memory = np.empty(_TABLE + (1 + digits) * _SET + LANES, np.uint32)
    memory = memory[first_aligned(memory) :]
    table, alive, counters = memory[:_TABLE], memory[_TABLE : _TABLE + _SET], memory[_TABLE + _SET :]
    words, spare = np.empty(BLOCK, np.uint32), np.empty(BLOCK, np.int64)
    count = 0
    for head in range(first_head, last_head):
        for index in range(_SET):
            alive[index] = _ONES
        if tail_count < BLOCK:
            for index in range(_SET):
                alive[index] = (1 << min(max(tail_count - 32 * index, 0), 32)) - 1
        for digit in range(digits):  # counters start so high that one miss too many overflows them
            for index in range(_SET):
                counters[digit * _SET + index] = 0 if misses >> digit & 1 else _ONES
        sequence, left = 0, tail_count
        while sequence < len(controls) and left > FEW:
            voters = _list_voters(heads, tails, offsets[sequence], offsets[sequence + 1], head, distance, entries)
            _mark(table, balls, entries, voters, spent)
            if controls[sequence] or digits == 0:
                left = _eliminate(table, 0 if controls[sequence] else _ONES, counters, 0, alive)
            else:
                left = _eliminate(table, _ONES, counters, digits, alive)
            sequence += 1
        _list_alive(alive, counters, digits, words, spare)
        while sequence < len(controls) and left:
            voters = _list_voters(heads, tails, offsets[sequence], offsets[sequence + 1], head, distance, entries)
            left = _compare(entries, voters, controls[sequence], words, spare, left)
            sequence += 1
        for index in range(min(left, len(found) - count)):
            found[count + index] = head * BLOCK + np.int64(words[index])
        count += left
    return count


@kernel
def vote_by_window(
    heads: Array,
    tails: Array,
    changes: Array,
    ball_sizes: Array,
    distance: int,
    votes: int,
    first_head: int,
    last_head: int,
    found: Array,
) -> int:
    """As `vote_by_sequence`, for the words within `distance` of at least `votes` windows.

    `changes` holds every tail, those with fewest letters other than 0 first. XOR with the first `ball_sizes[r]`
    of them gives the tails within r of any other.
    """
    entries, tally = np.empty(len(heads), np.uint32), np.zeros(BLOCK, np.uint32)
    count = 0
    for head in range(first_head, last_head):
        for voter in range(_list_voters(heads, tails, 0, len(heads) - LANES, head, distance, entries)):
            entry = np.int64(entries[voter])
            for index in range(ball_sizes[entry >> 16]):
                tally[(entry ^ changes[index]) & BLOCK - 1] += 1
        for tail in range(len(changes)):
            if tally[tail] >= votes:
                if count < len(found):
                    found[count] = head * BLOCK + tail
                count += 1
            tally[tail] = 0
    return count
