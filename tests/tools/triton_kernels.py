"""Writes Triton's PTX for the kernels that python_user.py runs."""

from pathlib import Path

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def add(x, y, result, count):
    places = tl.program_id(0) * 128 + tl.arange(0, 128)
    inside = places < count
    tl.store(result + places, tl.load(x + places, inside) + tl.load(y + places, inside), inside)


@triton.jit
def softmax(x, y, result, count):
    columns = tl.arange(0, 128)
    places, inside = tl.program_id(0) * count + columns, columns < count
    row = tl.load(x + places, inside, -float("inf"))
    powers = tl.exp(row - tl.max(row, 0))
    tl.store(result + places, powers / tl.sum(powers, 0), inside)


for kernel in (add, softmax):
    source = triton.compiler.ASTSource(
        kernel, dict.fromkeys(("x", "y", "result"), "*fp32") | {"count": "i32"}
    )
    Path(f"{kernel.__name__}.ptx").write_text(triton.compile(source, GPUTarget("cuda", 86, 32)).asm["ptx"])
