"""Vectors of 64 bytes for numba kernels: one lane for each bit of a word.

Numba vectorises byte loops only when they are written just so, and silently runs ten times slower
otherwise. These few operations say it outright, in LLVM's portable vector instructions.
Offsets count elements of a contiguous array, and are not checked.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 64
_BYTES = ir.VectorType(ir.IntType(8), LANES)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _BYTES)


_lanes = _Lanes()
_bytes = types.Array(types.uint8, 1, "C")
_totals = types.Array(types.uint32, 1, "C")


def _operation(signature: Any, emit: Callable[..., Any]) -> Any:
    """Make `emit(builder, *arguments)` callable in kernels. Arrays arrive as data pointers."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        arguments = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip(signature.args, values, strict=True)
        ]
        return emit(builder, *arguments)

    # Numba reads the number of arguments off the typing function.
    typers = {
        1: lambda _, a: (signature, generate),
        2: lambda _, a, b: (signature, generate),
        3: lambda _, a, b, c: (signature, generate),
        4: lambda _, a, b, c, d: (signature, generate),
    }
    return intrinsic(typers[len(signature.args)])


def _at(builder: Any, data: Any, offset: Any, vector: Any) -> Any:
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())


def _load(builder: Any, data: Any, offset: Any, vector: Any = _BYTES) -> Any:
    return builder.load(_at(builder, data, offset, vector), align=1, typ=vector)


def _store(builder: Any, data: Any, offset: Any, value: Any) -> None:
    builder.store(value, _at(builder, data, offset, value.type), align=1)


def _full(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_BYTES(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _elementwise(name: str) -> Any:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        kind = ir.FunctionType(_BYTES, [_BYTES, _BYTES])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}i8")
        return builder.call(function, [a, b])

    return _operation(_lanes(_lanes, _lanes), emit)


def _zero_where(builder: Any, word: Any, value: Any) -> Any:
    bits = builder.bitcast(word, ir.VectorType(ir.IntType(1), LANES))
    return builder.select(bits, _BYTES(None), value)


def summer(count: int) -> Any:
    """Make `add(totals, to, values, start)`, which adds `count` bytes to as many 32-bit totals."""
    narrow, wide = (ir.VectorType(ir.IntType(bits), count) for bits in (8, 32))

    def emit(builder: Any, totals: Any, to: Any, values: Any, start: Any) -> None:
        widened = builder.zext(_load(builder, values, start, narrow), wide)
        _store(builder, totals, to, builder.add(_load(builder, totals, to, wide), widened))

    return _operation(types.void(_totals, types.int64, _bytes, types.int64), emit)


load = _operation(_lanes(_bytes, types.int64), _load)
store = _operation(types.void(_bytes, types.int64, _lanes), _store)
full = _operation(_lanes(types.uint8), _full)
minimum = _elementwise("umin")
saturating_add = _elementwise("uadd.sat")
zero_where = _operation(_lanes(types.uint64, _lanes), _zero_where)
