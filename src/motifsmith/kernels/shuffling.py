"""Shuffle sequences while keeping their word counts, and draw sequences from a Markov model.

A sequence is a walk in the graph whose vertices are its words of one letter less. Any other walk over
the same edges has the same counts. Such walks are drawn uniformly (Kandel et al. 1996) by choosing each
vertex's last exit as a random tree toward the end (Wilson 1996), and shuffling its other exits.
"""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import helper, kernel
from motifsmith.kernels.maths import uniform

FIRST, DEGREE, LAST_EXIT, IN_TREE = range(4)


@helper
def _shuffle_walk(walk: Array, vertices: Array, exits: Array, state: Array) -> None:
    """Rewrite `walk`. `vertices` is (any, 4) scratch space; `exits` has room for every step."""
    steps = len(walk) - 1
    for vertex in walk:
        vertices[vertex, FIRST], vertices[vertex, DEGREE], vertices[vertex, IN_TREE] = -1, 0, 0
    for step in range(steps):
        vertices[walk[step], DEGREE] += 1
    used = 0
    for step in range(steps):
        row = vertices[walk[step]]
        if row[FIRST] < 0:
            used += row[DEGREE]
            row[FIRST] = used
        row[FIRST] -= 1
        exits[row[FIRST]] = walk[step + 1]

    vertices[walk[steps], IN_TREE] = 1
    for step in range(steps):
        row = vertices[walk[step]]
        while not row[IN_TREE]:
            row[LAST_EXIT] = row[FIRST] + int(uniform(state) * row[DEGREE])
            row = vertices[exits[row[LAST_EXIT]]]
        row = vertices[walk[step]]
        while not row[IN_TREE]:
            row[IN_TREE] = 1
            final = row[FIRST] + row[DEGREE] - 1
            exits[final], exits[row[LAST_EXIT]] = exits[row[LAST_EXIT]], exits[final]
            row[DEGREE] -= 1
            row = vertices[exits[final]]

    for step in range(steps):
        row = vertices[walk[step]]
        chosen = row[FIRST] + int(uniform(state) * row[DEGREE])
        walk[step + 1], exits[chosen] = exits[chosen], exits[row[FIRST]]
        row[FIRST] += 1
        row[DEGREE] = max(row[DEGREE] - 1, 0)


@kernel
def shuffle_runs(codes: Array, size: int, contexts: Array, order: int, vertex_count: int, state: Array) -> None:
    """Shuffle each run of known letters in place, keeping its words of `order + 1` letters.

    `contexts` are the `word_numbers` of `order` letters, and are overwritten.
    """
    vertices = np.empty((vertex_count, 4), np.int64)
    exits = np.empty(len(codes), np.int32)
    start = 0
    for stop in range(len(codes) + 1):
        if stop < len(codes) and codes[stop] < size:
            continue
        if order == 0:
            for position in range(start, stop):
                other = position + int(uniform(state) * (stop - position))
                codes[position], codes[other] = codes[other], codes[position]
        elif stop - start > order:
            walk = contexts[start : stop - order + 1]
            _shuffle_walk(walk, vertices, exits, state)
            for step in range(len(walk)):
                codes[start + order - 1 + step] = walk[step] % size
        start = stop + 1


@kernel
def draw_markov(codes: Array, transitions: Array, state: Array) -> None:
    """Replace each known letter by a draw from (contexts, size) `transitions`."""
    contexts, size = transitions.shape
    context = 0
    for position in range(-64, len(codes)):  # the first draws let the chain forget its start
        if position >= 0 and codes[position] >= size:
            continue
        remaining, letter = uniform(state), 0
        for candidate in range(size - 1):
            remaining -= transitions[context, candidate]
            letter += remaining >= 0
        context = (context * size + letter) % contexts
        if position >= 0:
            codes[position] = letter
