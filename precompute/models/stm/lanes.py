"""A numba number type that holds one value for each of 8 or 16 documents.

Kernels written with it read like code for a single document, and every operation becomes one
SIMD instruction (or two, on narrower processors). Numba's own vectoriser does not manage that
for loops as short as a survey answer, nor for exp and log.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import lower_builtin, models, register_model, type_callable

from precompute.models.stm.compiling import helper, intrinsic

_features = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
LANES = 16 if "+avx512f" in _features else 8  # so that a tile of sums fits in the registers
FLOATS = ir.VectorType(ir.FloatType(), LANES)
INTEGERS = ir.VectorType(ir.IntType(32), LANES)
ROW_BYTES = 4 * LANES

Lanes = Any  # one float32 for each document
Rows = Any  # a pointer to consecutive Lanes
Numbers = Any  # a pointer to consecutive plain numbers


class LanesType(types.Type):
    pass


@register_model(LanesType)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, FLOATS)


lanes = LanesType("lanes")
rows = types.CPointer(lanes)


def _broadcast(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == lanes:
        return value
    single = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(FLOATS(None), single, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, INTEGERS(None))


def _lower(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Code for an operation whose arguments are lanes, or plain numbers that fill all lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(signature.args, values, strict=True)
        return emit(builder, *(_broadcast(context, builder, *pair) for pair in pairs))

    return generate


def _operation(emit: Callable[..., Any], result: Any = lanes) -> Any:
    """Make a function of one or two arguments that kernels can call."""
    generate = _lower(emit)
    if emit.__code__.co_argcount == 2:
        return intrinsic(lambda _, a: (result(a), generate))
    return intrinsic(lambda _, a, b: (result(a, b), generate))


def _llvm(builder: Any, name: str, *values: Any, result: Any = FLOATS) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    name = f"llvm.{name}.v{LANES}f32"
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def _define_operator(symbol: Any, instruction: str) -> None:
    # "contract" lets a product and a sum fuse; it never reorders a sum.
    generate = _lower(lambda b, x, y: getattr(b, instruction)(x, y, flags=["contract"]))
    type_callable(symbol)(lambda _: lambda x, y: lanes if lanes in (x, y) else None)
    for pair in (lanes, lanes), (lanes, types.Number), (types.Number, lanes):
        lower_builtin(symbol, *pair)(generate)


for _name, _instruction in ("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("truediv", "fdiv"):
    _define_operator(getattr(operator, _name), _instruction)
    _define_operator(getattr(operator, f"i{_name}"), _instruction)


fill = _operation(lambda b, x: x)
sqrt = _operation(lambda b, x: _llvm(b, "sqrt", x))
magnitude = _operation(lambda b, x: _llvm(b, "fabs", x))
larger = _operation(lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))
smaller = _operation(lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))
exceeds = _operation(lambda b, x, y: b.uitofp(b.fcmp_ordered(">", x, y), FLOATS))  # 1 or 0
largest = _operation(
    lambda b, x: _llvm(b, "vector.reduce.fmax", x, result=FLOATS.element), types.float32
)
total = _operation(
    lambda b, x: _llvm(b, "vector.reduce.fadd", FLOATS.element(0), x, result=FLOATS.element),
    types.float32,
)
_nearest = _operation(lambda b, x: _llvm(b, "rint", x))
_power_of_two = _operation(
    lambda b, x: b.bitcast(b.shl(b.add(b.fptosi(x, INTEGERS), INTEGERS(127)), INTEGERS(23)), FLOATS)
)
_exponent = _operation(
    lambda b, x: b.sitofp(
        b.sub(b.lshr(b.bitcast(x, INTEGERS), INTEGERS(23)), INTEGERS(127)), FLOATS
    )
)


@helper
def exp(x: Lanes) -> Lanes:
    """Exact to float32 between -60 and 60, and constant outside."""
    x = smaller(larger(x, -60.0), 60.0)
    n = _nearest(x * 1.4426950409)
    r = x - n * 0.693359375 + n * 2.12194440e-4  # log 2, in two parts
    series = 1 / 24 + r * (1 / 120 + r * (1 / 720 + r * (1 / 5040)))
    return (1.0 + r * (1.0 + r * (0.5 + r * (1 / 6 + r * series)))) * _power_of_two(n)


@helper
def log(x: Lanes) -> Lanes:
    """Exact to float32 for positive normal numbers."""
    n = _exponent(x * 1.4142135624)
    near_one = x * _power_of_two(0.0 - n)
    s = (near_one - 1.0) / (near_one + 1.0)
    q = s * s
    return n * 0.6931471806 + s * (2.0 + q * (2 / 3 + q * (2 / 5 + q * (2 / 7 + q * (2 / 9)))))


@intrinsic
def as_rows(_: Any, array: Any) -> Any:
    """Point at an array from `blocks.aligned`. The pointer does not keep the array alive."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        return builder.bitcast(data, FLOATS.as_pointer())

    return rows(array), generate


@intrinsic
def as_numbers(_: Any, array: Any) -> Any:
    """Point at a contiguous array, which spares numba's test of each index for being negative."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.make_array(array)(context, builder, values[0]).data

    return types.CPointer(array.dtype)(array), generate


@intrinsic
def skip(_: Any, pointer: Any, count: Any) -> Any:
    """The pointer that many places further on."""
    signature = pointer(pointer, types.intp)
    return signature, lambda c, builder, s, values: builder.gep(values[0], values[1:])


@intrinsic
def as_floats(_: Any, pointer: Any) -> Any:
    """The same memory as single numbers: lane d of row r is at r * LANES + d."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], FLOATS.element.as_pointer())

    return types.CPointer(types.float32)(rows), generate


@intrinsic
def transpose(_: Any, source: Any, target: Any) -> Any:
    """Write the transpose of LANES rows to as many rows, which may be the same ones."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        places = [[builder.gep(p, [cgutils.intp_t(i)]) for i in range(LANES)] for p in values]
        tile, half = [builder.load(place) for place in places[0]], LANES // 2
        masks = [
            INTEGERS([start + i // 2 + LANES * (i % 2) for i in range(LANES)])
            for start in (0, half)
        ]
        for _ in range(LANES.bit_length() - 1):  # so many perfect shuffles make a transpose
            tile = [
                builder.shuffle_vector(tile[i], tile[i + half], mask)
                for i in range(half)
                for mask in masks
            ]
        for row, place in zip(tile, places[1], strict=True):
            builder.store(row, place)
        return context.get_dummy_value()

    return types.void(rows, rows), generate
