"""How time and memory grow with ten times the input: `python -m benchmarks.scaling [TARGET]`."""

import sys
import tempfile
from pathlib import Path

from . import inline_asm
from .compiling import Cost, best_compile, nvcc


def _kernel(number: int) -> str:
    return f"""__global__ void k{number}(float *p) {{ *p = sqrtf(p[{number}]) + __shfl_sync(~0u, *p, 1); }}
void launch{number}(float *p) {{ k{number}<<<1, 32>>>(p); }}
"""


def kernels(count: int, target: str, folder: Path) -> Cost:
    return best_compile(folder, "".join(map(_kernel, range(count))), target, repeats=2)


def statements(count: int, target: str, folder: Path) -> Cost:
    return best_compile(folder, inline_asm.source(0, count), target, repeats=2)


def objects(count: int, target: str, folder: Path) -> Cost:
    """Only their device link is measured."""
    for number in range(count):
        (folder / f"{number}.cu").write_text(_kernel(number))
    nvcc(folder, f"--targets={target}", "-dc", *(f"{number}.cu" for number in range(count)))
    return nvcc(folder, f"--targets={target}", "-dlink", *(f"{number}.o" for number in range(count)))


if __name__ == "__main__":
    chosen = sys.argv[1] if len(sys.argv) > 1 else "gfx1100"
    for measure, usual in ((kernels, 200), (statements, 2000), (objects, 20)):
        with tempfile.TemporaryDirectory() as temporary:
            small, large = (measure(count, chosen, Path(temporary)) for count in (usual, usual * 10))
        time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
        print(f"{usual} to {usual * 10} {measure.__name__}: {time:.1f}x the time, {memory:.1f}x the memory")
