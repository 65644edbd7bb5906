"""Vectors of bytes for Numba: a few LLVM operations over `<WIDTH x i8>`."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model

from motifsmith.kernels.cpu import LANES

WIDTH, _SHUFFLE = LANES
_BYTE, _INDEX = ir.IntType(8), ir.IntType(32)
_VECTOR = ir.VectorType(_BYTE, WIDTH)


class _ByteVector(types.Type):
    def __init__(self) -> None:
        super().__init__(f"ByteVector{WIDTH}")


@register_model(_ByteVector)
class _ByteVectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_vector = _ByteVector()


def _call(builder: Any, name: str, *vectors: Any) -> Any:
    signature = ir.FunctionType(_VECTOR, [_VECTOR] * len(vectors))
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), vectors)


def _load(context: Any, builder: Any, signature: Any, arguments: Any, count: int) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    pointer = builder.bitcast(builder.gep(data, [arguments[1]]), ir.VectorType(_BYTE, count).as_pointer())
    return builder.load(pointer, align=1)


def _tile(builder: Any, piece: Any) -> Any:
    lanes = ir.Constant(ir.VectorType(_INDEX, WIDTH), [lane % piece.type.count for lane in range(WIDTH)])
    return builder.shuffle_vector(piece, piece, lanes)


@intrinsic
def load(typing_context: Any, array: Any, index: Any) -> Any:
    """WIDTH bytes of a contiguous uint8 array, from a flat index."""
    return _vector(array, types.intp), lambda *call: _load(*call, WIDTH)  # type: ignore[call-arg]


@intrinsic
def load_table(typing_context: Any, array: Any, index: Any) -> Any:
    """Sixteen bytes from a flat index, repeated to fill a vector."""
    return _vector(array, types.intp), lambda *call: _tile(call[1], _load(*call, 16))  # type: ignore[call-arg]


@intrinsic
def broadcast(typing_context: Any, byte: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        single = ir.Constant(ir.VectorType(_BYTE, 1), None)
        return _tile(builder, builder.insert_element(single, arguments[0], _INDEX(0)))

    return _vector(types.uint8), generate


@intrinsic
def look_up(typing_context: Any, table: Any, indices: Any) -> Any:
    """`table[index]` in every lane, for indices below 16."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if _SHUFFLE is not None:
            return _call(builder, _SHUFFLE, *arguments)
        found = ir.Constant(_VECTOR, None)
        for lane in map(_INDEX, range(WIDTH)):
            entry = builder.extract_element(arguments[0], builder.extract_element(arguments[1], lane))
            found = builder.insert_element(found, entry, lane)
        return found

    return _vector(_vector, _vector), generate


@intrinsic
def add_saturating(typing_context: Any, left: Any, right: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, f"llvm.uadd.sat.v{WIDTH}i8", *arguments)

    return _vector(_vector, _vector), generate


@intrinsic
def lanes_below(typing_context: Any, left: Any, right: Any) -> Any:
    """A uint64 whose bit i says whether lane i of `left` is below that of `right`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.bitcast(builder.icmp_unsigned("<", *arguments), ir.IntType(WIDTH))
        return builder.zext(bits, ir.IntType(64))

    return types.uint64(_vector, _vector), generate


@intrinsic
def lowest_bit(typing_context: Any, bits: Any) -> Any:
    """The index of the lowest set bit of a uint64 that is not zero."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.uint64(types.uint64), generate
