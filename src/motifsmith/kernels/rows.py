"""Write rows of text from columns of whole numbers.

Each field has a kind, and is followed by a fixed piece of text such as a tab. With the pieces
`chr1`, tab and newline, the kinds PIECE and 2 (decimals) turn the values 0 and -1234 into `chr1<tab>-12.34`.
"""

from typing import Any

import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import helper, kernel

U = np.uint64
# A kind that is not negative is a number with that many decimals.
PIECE, LETTERS = -1, -2
STRIDE = 16  # bytes copied at once; the pieces and the output need this much spare room
LONGEST_NUMBER = 21


@intrinsic
def _copy_stride(typing_context: Any, target: Any, at: Any, source: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        to, origin = (
            builder.gep(context.make_array(signature.args[i])(context, builder, arguments[i]).data, [arguments[i + 1]])
            for i in (0, 2)
        )
        cgutils.raw_memcpy(builder, to, origin, context.get_constant(types.intp, STRIDE), 1)

    return types.void(target, types.intp, source, types.intp), generate


@helper
def _write_piece(out: Array, at: int, pieces: Array, edges: Array, piece: int) -> int:
    start = edges[U(piece)]
    length, done = edges[U(piece + 1)] - start, STRIDE
    _copy_stride(out, at, pieces, start)
    while done < length:
        _copy_stride(out, at + done, pieces, start + done)
        done += STRIDE
    return at + length


@helper
def _write_number(out: Array, at: int, value: int, decimals: int) -> int:
    out[U(at)] = ord("-")
    at += value < 0
    rest, digits, power = U(abs(value)), 1, U(10)
    while rest >= power:
        digits += 1
        power *= U(10)
    end = cursor = at + max(digits, decimals + 1) + (decimals > 0)
    point = end - decimals - 1 if decimals else -1
    while cursor > at:
        cursor -= 1
        if cursor == point:
            out[U(cursor)] = ord(".")
        else:
            out[U(cursor)] = U(ord("0")) + rest % U(10)
            rest //= U(10)
    return end


@helper
def _write_letters(out: Array, at: int, site: int, codes: Array, symbols: Array) -> int:
    start, length, reverse = site >> 9, site >> 1 & 255, site & 1
    position, step, flip = start + reverse * (length - 1), 1 - 2 * reverse, 3 * reverse
    for offset in range(length):
        out[U(at + offset)] = symbols[U(codes[U(position + step * offset)] ^ flip)]
    return at + length


@kernel
def write_rows(
    values: Array, kinds: Array, after: Array, pieces: Array, edges: Array, codes: Array, symbols: Array, out: Array
) -> int:
    """Fill the uint8 array `out`, and return the bytes written.

    Args:
        values: (fields, rows) int64. For LETTERS, 512 * position in `codes` + 2 * length + reverse.
        kinds, after: (fields,) int64; `after` is the piece that follows each field.
        pieces, edges: piece i is the bytes from `edges[i]` to `edges[i + 1]`.
        symbols: the byte of each code.
    """
    at = 0
    for row in range(values.shape[1]):
        for field in range(len(kinds)):
            kind, value = kinds[U(field)], values[U(field), U(row)]
            if kind == PIECE:
                at = _write_piece(out, at, pieces, edges, value)
            elif kind == LETTERS:
                at = _write_letters(out, at, value, codes, symbols)
            else:
                at = _write_number(out, at, value, kind)
            at = _write_piece(out, at, pieces, edges, after[U(field)])
    return at
