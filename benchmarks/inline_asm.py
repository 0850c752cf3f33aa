"""What 10,000 asm statements add to a compile: `python -m benchmarks.inline_asm [TARGET]`."""

import statistics
import sys
import tempfile
from pathlib import Path

from .compiling import best_compile

PER_KERNEL = 100
# Each statement, and the C++ that means the same. Every constant differs, so no two statements are alike.
PAIRS = (
    ('asm("mad.lo.u32 %0, %0, %1, {n};" : "+r"(x) : "r"(y));', "x = x * y + {n};"),
    ('asm("xor.b32 %0, %0, {n};" : "+r"(y));', "y ^= {n};"),
    ('asm("max.u32 %0, %1, {n};" : "=r"(x) : "r"(x));', "x = x > {n} ? x : {n};"),
    ('asm("{{ .reg .b32 t; or.b32 t, %1, {n}; add.u32 %0, %0, t; }}" : "+r"(y) : "r"(x));', "y += x | {n};"),
)


def source(side: int, statements: int = 10_000) -> str:
    kernels = []
    for start in range(0, statements, PER_KERNEL):
        body = "\n".join(
            PAIRS[n % len(PAIRS)][side].format(n=n + 1) for n in range(start, start + PER_KERNEL)
        )
        kernels.append(
            f"__global__ void k{start}(unsigned *p) {{\nunsigned x = p[0], y = p[1];\n"
            f"{body}\np[0] = x + y;\n}}\n"
        )
    return "".join(kernels)


if __name__ == "__main__":
    chosen = sys.argv[1] if len(sys.argv) > 1 else "gfx1100"
    with tempfile.TemporaryDirectory() as folder:
        # The sides take turns, so that a slow spell of the machine falls on both.
        times = [best_compile(Path(folder), source(turn % 2), chosen, 1).seconds for turn in range(10)]
    with_asm, plain = statistics.median(times[::2]), statistics.median(times[1::2])
    print(
        f"{chosen}: {with_asm:.2f} s with asm, {plain:.2f} s with the same in C++: {with_asm - plain:+.2f} s"
    )
