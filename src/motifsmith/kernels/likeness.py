"""How alike two matrices are: the cosine of their centred columns at the best offset and strand."""

import math

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import kernel


@kernel
def assign_niches(
    centred: Array, widths: Array, size: int, both_strands: bool, limit: float, most: int, leaders: Array
) -> None:
    """Greedy clustering of motifs that come best first.

    Args:
        centred: (motifs, columns * size) float32 probabilities less the background, zero past the width.
        leaders: filled with the first earlier leader at least `limit` alike, or the motif's own index.
            Once there are `most` leaders, the remaining entries are left as they are.
    """
    chosen = np.empty(len(widths), np.int64)
    norms = np.empty(len(widths), np.float64)
    flipped = np.empty(centred.shape[1], np.float32)
    count = 0
    for motif in range(len(widths)):
        own, cells = centred[motif], widths[motif] * size
        energy = 1e-12
        for cell in range(cells):
            flipped[cell] = own[cells - 1 - cell]
            energy += own[cell] * own[cell]
        norms[motif], leaders[motif] = math.sqrt(energy), motif
        for rank in range(count):
            leader = chosen[rank]
            other_cells, best = widths[leader] * size, np.float32(0)
            # Offsets that leave more than half of the shorter motif unpaired cannot be alike.
            least = (min(widths[motif], widths[leader]) + 1) // 2 * size
            for shift in range(least - cells, other_cells - least + 1, size):
                theirs = centred[leader, max(shift, 0) :]
                mine, mirrored = own[max(-shift, 0) :], flipped[max(-shift, 0) :]
                forward = backward = np.float32(0)
                for cell in range(min(cells + min(shift, 0), other_cells - max(shift, 0))):
                    forward += mine[cell] * theirs[cell]
                    backward += mirrored[cell] * theirs[cell]
                best = max(best, forward, backward if both_strands else forward)
            if best >= limit * norms[motif] * norms[leader]:
                leaders[motif] = leader
                break
        if leaders[motif] == motif:
            chosen[count] = motif
            count += 1
            if count == most:
                return
