"""512-bit vectors of unsigned integers for Numba, with the operators `& | ^ + - << >>`.

The right operand may be a plain integer, which stands for itself in every lane. Only generic LLVM operations
are used, so a CPU with narrower vectors, or none, runs the same code in more steps.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

from motifsmith.kernels.jit import helper

BITS = 512


class _Lanes(types.Type):
    def __init__(self, element: Any) -> None:
        self.element, self.count = element, BITS // element.bitwidth
        super().__init__(f"Lanes({element})")

    @property
    def llvm(self) -> Any:
        return ir.VectorType(ir.IntType(self.element.bitwidth), self.count)

    @property
    def suffix(self) -> str:
        return f"v{self.count}i{self.element.bitwidth}"


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, lanes.llvm)


def _as_lanes(context: Any, builder: Any, value: Any, given: Any, lanes: _Lanes) -> Any:
    if given == lanes:
        return value
    index = ir.IntType(32)
    first = builder.insert_element(lanes.llvm(None), context.cast(builder, value, given, lanes.element), index(0))
    return builder.shuffle_vector(first, first, ir.VectorType(index, lanes.count)(None))


def _operands(context: Any, builder: Any, signature: Any, arguments: Any) -> tuple[Any, Any]:
    return arguments[0], _as_lanes(context, builder, arguments[1], signature.args[1], signature.args[0])


def _define_operator(name: str, instruction: str) -> None:
    class Typing(AbstractTemplate):
        def generic(self, arguments: Any, keywords: Any) -> Any:
            return arguments[0](*arguments) if isinstance(arguments[0], _Lanes) else None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*_operands(context, builder, signature, arguments))

    for function in (getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")):
        infer_global(function)(Typing)
        lower_builtin(function, _Lanes, types.Any)(generate)


_INSTRUCTIONS = {
    "and": "and_",
    "or": "or_",
    "xor": "xor",
    "add": "add",
    "sub": "sub",
    "lshift": "shl",
    "rshift": "lshr",
}
for _operator in _INSTRUCTIONS.items():
    _define_operator(*_operator)


def _call(builder: Any, name: str, returned: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(returned, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), _Lanes(signature.args[0].dtype).llvm.as_pointer())


@intrinsic
def load(typing_context: Any, array: Any, index: Any) -> Any:
    """A vector from a flat index of a contiguous array. The array must reach to the vector's end."""
    return _Lanes(array.dtype)(array, types.intp), lambda *call: call[1].load(_pointer(*call), align=1)


@intrinsic
def store(typing_context: Any, array: Any, index: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _pointer(context, builder, signature, arguments), align=1)

    return types.void(array, types.intp, _Lanes(array.dtype)), generate


@intrinsic
def filled(typing_context: Any, array: Any, value: Any) -> Any:
    """A vector of the array's element type with this value in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _as_lanes(context, builder, arguments[1], signature.args[1], signature.return_type)

    return _Lanes(array.dtype)(array, value), generate


@intrinsic
def popcount(typing_context: Any, bits: Any) -> Any:
    """The number of set bits in each lane, or in an integer, as an int64."""
    if isinstance(bits, _Lanes):
        return bits(bits), lambda _, builder, __, given: _call(builder, f"llvm.ctpop.{bits.suffix}", bits.llvm, *given)
    return types.int64(types.uint64), lambda _, builder, __, given: builder.ctpop(*given)


@intrinsic
def first_bit(typing_context: Any, bits: Any) -> Any:
    """The index of the lowest set bit, as an int64."""
    return types.int64(types.uint64), lambda _, builder, __, given: builder.cttz(*given, ir.IntType(1)(0))


@intrinsic
def total(typing_context: Any, vector: Any) -> Any:
    """The sum of the lanes, which must fit in one, as an int64."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        summed = _call(builder, f"llvm.vector.reduce.add.{vector.suffix}", vector.llvm.element, *arguments)
        return context.cast(builder, summed, vector.element, types.int64)

    return types.int64(vector), generate


@intrinsic
def minimum(typing_context: Any, vector: Any, other: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        operands = _operands(context, builder, signature, arguments)
        return _call(builder, f"llvm.umin.{vector.suffix}", vector.llvm, *operands)

    return vector(vector, other), generate


@intrinsic
def at_most(typing_context: Any, vector: Any, limit: Any) -> Any:
    """An int64 whose bit i says whether lane i is at most the limit."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        flags = builder.icmp_unsigned("<=", *_operands(context, builder, signature, arguments))
        return builder.zext(builder.bitcast(flags, ir.IntType(vector.count)), ir.IntType(64))

    return types.int64(vector, limit), generate


@intrinsic
def compress(typing_context: Any, vector: Any, chosen: Any) -> Any:
    """The lanes whose bits are set in `chosen`, moved to the front."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.trunc(arguments[1], ir.IntType(vector.count))
        flags = builder.bitcast(bits, ir.VectorType(ir.IntType(1), vector.count))
        name = f"llvm.experimental.vector.compress.{vector.suffix}"
        return _call(builder, name, vector.llvm, arguments[0], flags, vector.llvm(ir.Undefined))

    return vector(vector, types.int64), generate


@helper
def first_aligned(array: Any) -> int:
    """The index of an array's first 64-byte boundary. A vector that straddles one costs double."""
    return -np.int64(array.ctypes.data) % 64 // array.itemsize
