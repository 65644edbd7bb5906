"""Find what a sequence owes to its neighbourhood or to a copy of it, and not to any motif."""

import math

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import helper, kernel

U = np.uint64
NEIGHBOURHOOD = 100  # letters on each side that set the local composition
LONGEST_PERIOD = 7
TANDEM_RUN = 7  # letters that must repeat before the next is expected to
TANDEM_TRUST = 0.8
CONTINUES, BREAKS = 1, 2
MISMATCH_COST = 2
DROP = 14  # an alignment ends when its score falls this far below its best
SHORTEST_COPY = 60  # longer than any motif, so that its sites are not taken for copies


@kernel
def tandem_states(letters: Array, size: int) -> Array:
    """For each letter: 0, or CONTINUES or BREAKS if the letters before it are a short tandem repeat."""
    states = np.empty(len(letters), np.uint8)
    # Byte p of `history` is the letter p + 1 back; byte p of `runs` counts the matches at that distance.
    ones = U(0x0101010101010101 >> (64 - 8 * LONGEST_PERIOD))
    history, runs = ones * U(127), U(0)
    for position in range(len(letters)):
        letter = U(letters[position])
        if letter >= size:
            history, runs, states[position] = ones * U(127), U(0), 0
            continue
        same = ~(((history ^ (ones * letter)) + ones * U(127)) >> U(7)) & ones
        established = ((runs + ones * U(128 - TANDEM_RUN)) >> U(7)) & ones
        states[position] = CONTINUES if established & same else BREAKS * (established != 0)
        runs = (runs + ones - established) & (same * U(255))
        history = ((history << U(8)) | letter) & (ones * U(255))
    return states


@helper
def _tally(letter: int, context: int, change: float, singles: Array, words: Array) -> None:
    size = U(len(singles))
    if letter < size:
        singles[U(letter)] += change
        words[U(context), U(letter)] += change
        words[U(context), size] += change


@kernel
def background_odds(
    letters: Array,
    tandem: Array,
    bounds: Array,
    contexts: Array,
    transitions: Array,
    frequencies: Array,
    letter_strength: float,
    word_strength: float,
) -> Array:
    """For each letter, its frequency over its probability under the local background: (n,) float32.

    The Markov prediction is tilted toward the composition nearby, then mixed with the word counts
    nearby; the letter itself and tandem repeats are left out of both. A repeat is expected to go on.

    Args:
        tandem: from `tandem_states`.
        bounds: where each sequence starts, and where the last ends.
        contexts: for each position, its int32 row of `transitions`.
        letter_strength, word_strength: pseudocounts that hold the local model to the global one.
    """
    size = len(frequencies)
    odds = np.empty(len(letters), np.float32)
    singles = np.empty(size, np.float64)
    words = np.empty((len(transitions), size + 1), np.float64)
    odds[:], singles[:], words[:] = 1, 0, 0
    rarity = np.empty(size, np.float64)
    for letter in range(size):
        rarity[letter] = 1 / (frequencies[letter] * letter_strength)
    for unit in range(len(bounds) - 1):
        start, stop = bounds[unit], bounds[unit + 1]
        for position in range(start - NEIGHBOURHOOD, stop + NEIGHBOURHOOD + 1):
            if position + NEIGHBOURHOOD < stop:
                at = U(position + NEIGHBOURHOOD)
                _tally(letters[at], contexts[at], 1.0 * (tandem[at] != CONTINUES), singles, words)
            if position - NEIGHBOURHOOD > start:
                at = U(position - NEIGHBOURHOOD - 1)
                _tally(letters[at], contexts[at], -1.0 * (tandem[at] != CONTINUES), singles, words)
            at = U(position)
            if position < start or position >= stop or letters[at] >= size:
                continue
            letter, context, counted = U(letters[at]), U(contexts[at]), 1.0 * (tandem[at] != CONTINUES)
            own = transitions[context, letter]
            total = 1 - counted * own * rarity[letter]
            for other in range(size):
                total += transitions[context, U(other)] * singles[U(other)] * rarity[U(other)]
            tilted = own * (1 + (singles[letter] - counted) * rarity[letter])
            probability = ((words[context, letter] - counted) * total + word_strength * tilted) / (
                (words[context, U(size)] - counted + word_strength) * total
            )
            if tandem[at]:
                probability = (1 - TANDEM_TRUST) * probability + TANDEM_TRUST * (1 - counted)
            odds[at] = frequencies[letter] / probability
    return odds


@helper
def _extend(codes: Array, size: int, here: int, there: int, step: int, reverse: bool) -> tuple[int, int]:
    """Walk an ungapped alignment away from a seed. Returns its best length and score."""
    score = best = length = walked = 0
    while score > best - DROP and min(here, there) >= 0 and max(codes[here], codes[there]) < size:
        score += 1 if codes[here] == (3 - codes[there] if reverse else codes[there]) else -MISMATCH_COST
        walked += 1
        if score > best:
            best, length = score, walked
        here += step
        there += -step if reverse else step
    return length, best


@kernel
def mark_copies(codes: Array, size: int, both_strands: bool, seed_length: int, table: Array, copies: Array) -> None:
    """Set `copies` to 1 along each long stretch that nearly repeats an earlier one.

    Half of all words, or a quarter in a large input, are chosen by hash as seeds.
    `table` is uint32 zeros, a power of two long.
    """
    bits = U(2 if size == 4 else 5)
    word_mask, top = (U(1) << (bits * U(seed_length))) - U(1), bits * U(seed_length - 1)
    seeds = np.empty(4097, np.int64)
    slots = np.empty(4097, np.int64)
    forward = backward = U(0)
    known = covered = 0
    least_score = 1.5 * math.log(len(codes) + 1) + 3  # more than the best alignment of unrelated letters
    sampling = U(63 if len(codes) < 2**21 else 62)
    for block in range(0, len(codes), 4096):
        # Seeds are listed first and looked up after, so that the cache misses overlap.
        count = 0
        for position in range(block, min(block + 4096, len(codes))):
            letter = U(codes[U(position)])
            known = known + 1 if letter < size else 0
            forward = ((forward << bits) | (letter if letter < size else U(0))) & word_mask
            backward = (backward >> bits) | ((~letter & U(3)) << top)
            flipped = both_strands & (backward < forward)
            mixed = ((backward if flipped else forward) + U(1)) * U(0x9E3779B97F4A7C15)
            seeds[U(count)], slots[U(count)] = 2 * position + flipped, (mixed >> U(30)) & U(len(table) - 1)
            count += (known >= seed_length) & (mixed >> sampling == 0)
        for index in range(count):
            slot = U(slots[U(index)])
            slots[U(index)], table[slot] = table[slot], seeds[U(index)]
        for index in range(count):
            here, earlier = seeds[index] >> 1, slots[index]
            if earlier == 0 or here < covered:
                continue
            reverse = (earlier ^ seeds[index]) & 1 == 1
            there = (earlier >> 1) - (seed_length - 1 if reverse else 0)
            if codes[here] != (3 - codes[there] if reverse else codes[there]):
                continue
            left, left_score = _extend(codes, size, here, there, -1, reverse)
            if left < seed_length:
                continue
            right, right_score = _extend(codes, size, here, there, 1, reverse)
            start, stop = here - left + 1, here + right
            if stop - start >= SHORTEST_COPY and left_score + right_score >= least_score:
                # A hairpin pairs with itself: one arm stays as the original.
                start = max(start, (here + there + 1) // 2) if reverse else start
                copies[start:stop] = 1
                covered = stop


@kernel
def sequence_hashes(codes: Array, offsets: Array, both_strands: bool) -> Array:
    """A 64-bit hash of each whole sequence, the same for its reverse complement with `both_strands`."""
    hashes = np.empty(len(offsets) - 1, np.int64)
    multiplier = U(0x9E3779B97F4A7C15)
    for index in range(len(hashes)):
        start, last = offsets[index], offsets[index + 1] - 2
        forward = backward = U(1)
        for step in range(last - start + 1):
            forward = ((forward ^ (forward >> U(32))) + U(codes[U(start + step)])) * multiplier
            mirrored = U(codes[U(last - step)])
            backward = ((backward ^ (backward >> U(32))) + (mirrored ^ U(3 if mirrored < 4 else 0))) * multiplier
        hashes[index] = min(forward, backward) if both_strands else forward
    return hashes
