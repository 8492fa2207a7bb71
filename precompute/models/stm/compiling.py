"""How the engine's functions are compiled, kept on disk and called.

A `kernel` is called from Python. A `helper` is called only from kernels, and is compiled into them.
"""

import hashlib
import platform
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

# Intel processors take a hundred times as long over a subnormal number, one under 1e-38. These
# bits of their MXCSR register count it as zero. Arm processors take no longer, and are left alone.
HAS_MXCSR = platform.machine().lower() in ("x86_64", "amd64")
SUBNORMALS_AS_ZERO = 0x8040  # "flush to zero" for results, "denormals are zero" for operands

# numba rebuilds a kernel when its own file changes, but not when one of its helpers' does.
SOURCES = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
).hexdigest()[:8]

njit: Any = numba.njit
intrinsic: Any = extending.intrinsic  # its type hints count the typing context as an argument

helper: Callable[[Any], Any] = njit(
    error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True
)


def _compile(function: Any, nogil: bool) -> Any:
    function.__qualname__ += f"_{SOURCES}"  # which names its files in numba's cache
    try:
        return njit(function, cache=True, nogil=nogil, error_model="numpy")
    except RuntimeError:  # there is no folder to write to, so it is compiled in every run
        return njit(function, nogil=nogil, error_model="numpy")


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that runs without the GIL, and counts subnormal numbers as zero."""
    compiled = _compile(function, nogil=True)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        callers = set_mxcsr(SUBNORMALS_AS_ZERO, SUBNORMALS_AS_ZERO)
        try:
            return compiled(*arguments)
        finally:
            set_mxcsr(SUBNORMALS_AS_ZERO, callers)

    return call if HAS_MXCSR else compiled


@intrinsic
def _swap_bits(_: Any, mask: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        mask, bits = values
        register = cgutils.alloca_once(builder, cgutils.int32_t)

        def move(instruction: str) -> None:
            kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t])
            name = f"llvm.x86.sse.{instruction}"
            function = cgutils.get_or_insert_function(builder.module, kind, name)
            builder.call(function, [builder.bitcast(register, cgutils.voidptr_t)])

        move("stmxcsr")
        old = builder.load(register)
        builder.store(builder.xor(old, builder.and_(builder.xor(old, bits), mask)), register)
        move("ldmxcsr")
        return old

    return types.int32(types.int32, types.int32), generate


def _set_mxcsr(mask: int, bits: int) -> int:
    """Give the masked bits of this thread's MXCSR these values, and return it as it was."""
    old: int = _swap_bits(mask, bits)
    return old


set_mxcsr: Callable[[int, int], int] = _compile(_set_mxcsr, nogil=False)
