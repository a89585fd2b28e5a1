"""Vectors of LANES floats for numba.

The kernel's inner loops are a few elements long, too short for the compiler to vectorise with profit, so
they say outright what is one vector. LLVM splits it into whatever registers the processor has.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 8
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
_LANES = _Lanes()


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), _VECTOR.as_pointer())


def _load(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=8)

    return _LANES(array, types.intp), emit


def _store(_: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=8)

    return types.void(array, types.intp, _LANES), emit


def _splat(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(ir.Constant(_VECTOR, None), args[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None))

    return _LANES(types.float64), emit


def _choose(_: Any, condition: Any, a: Any, b: Any) -> Any:
    return _LANES(types.boolean, _LANES, _LANES), lambda context, builder, signature, args: builder.select(*args)


def _first(_: Any, value: Any) -> Any:
    return types.float64(_LANES), lambda context, builder, signature, args: _lane(builder, args[0], 0)


def _across(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return reduce(builder.fadd, [_lane(builder, args[0], lane) for lane in range(LANES)])

    return types.float64(_LANES), emit


def _lane(builder: Any, vector: Any, lane: int) -> Any:
    return builder.extract_element(vector, ir.IntType(32)(lane))


def _lanewise(operation: Callable[[Any, Any, Any], Any], result: Any = _LANES) -> Any:
    def typed(_: Any, a: Any, b: Any) -> Any:
        return result(_LANES, _LANES), lambda context, builder, signature, args: operation(builder, *args)

    return intrinsic(typed)


def _larger(builder: Any, a: Any, b: Any) -> Any:
    """Written as a comparison, this becomes a masked store, which is several times slower on AMD processors."""
    signature = ir.FunctionType(_VECTOR, [_VECTOR, _VECTOR])
    maximum = cgutils.get_or_insert_function(builder.module, signature, f"llvm.maxnum.v{LANES}f64")
    return builder.call(maximum, [a, b], fastmath=("nnan", "nsz"))


def _differs(builder: Any, a: Any, b: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_unordered("!=", a, b), ir.IntType(LANES))
    return builder.icmp_unsigned("!=", bits, ir.IntType(LANES)(0))


def _remainder(builder: Any, a: Any, b: Any) -> Any:
    """Congruent to `a` modulo `b` and no larger than `b` in size, for whole numbers below 2**52."""
    rounder = ir.Constant(_VECTOR, [1.5 * 2**52] * LANES)
    quotient = builder.fsub(builder.fadd(builder.fdiv(a, b), rounder), rounder)
    return builder.fsub(a, builder.fmul(quotient, b))


load, store, splat = intrinsic(_load), intrinsic(_store), intrinsic(_splat)
choose, first_lane, sum_of_lanes = intrinsic(_choose), intrinsic(_first), intrinsic(_across)
add = _lanewise(lambda builder, a, b: builder.fadd(a, b))
multiply = _lanewise(lambda builder, a, b: builder.fmul(a, b))
larger = _lanewise(_larger)
remainder = _lanewise(_remainder)
differs = _lanewise(_differs, types.boolean)
