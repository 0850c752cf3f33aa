"""Random kernels give the same in each shape that their threads are dealt into. They run on the host."""

import ctypes
import subprocess
from pathlib import Path

import pytest

from scalepy.backends.nvidia.behaviour import REGISTER_PREFIX
from scalepy.backends.nvidia.passes import fix_launch_values
from scalepy.backends.nvidia.passes.deal_threads import Dealer
from scalepy.backends.nvidia.shapes import POSITIONS, Shape
from scalepy.backends.nvidia.stages import NvidiaCompilation
from scalepy.backends.registry import find_target
from scalepy.backends.settings import Settings
from scalepy.formats import fatbin
from scalepy.ir import Builder, CallingConvention, Machine, Module, Opcode, Type, kernel_copies
from tests.support import needs_ptxas, nvcc
from tests.variants import teamwork

pytestmark = needs_ptxas

SHAPES = [Shape((5, 7, 2, 16, 8, 1)), Shape((8, 4, 1, 128, 4, 1))]
DEALS = [
    lambda dealer: dealer.regroup(96),
    lambda dealer: dealer.join_blocks("x", 2),
    lambda dealer: dealer.join_blocks("y", 4),
    lambda dealer: dealer.join_neighbours("x", 4),
    lambda dealer: dealer.join_neighbours("y", 2),
    lambda dealer: dealer.join_warps(4),
]
LAUNCHER = """
unsigned position[6];
void launch(void (*kernel)(void *, void *, void *, unsigned, int), const unsigned *sizes, unsigned *memory,
            unsigned count) {
  for (int axis = 0; axis < 6;) {
    kernel(memory, memory + 8192, memory + 4096, count, 3);
    for (axis = 0; axis < 6 && ++position[axis] == sizes[axis]; axis++) position[axis] = 0;
  }
}
"""


def on_host(module, folder):
    """As a library in which positions are read from a variable."""
    position = module.add_variable("position", Type.integer(32))
    for call in module.instructions(Opcode.CALL):
        if (register := call.callee.name.removeprefix(REGISTER_PREFIX)) in POSITIONS:
            builder = Builder(call)
            call.replace(builder.load(call.type, builder.offset(position, 4 * POSITIONS.index(register))))
    for kernel in module.kernels:
        kernel.calling_convention = CallingConvention.C
        for name in ("target-cpu", "target-features"):
            kernel.remove_attribute(name)
    host = Machine.of_host()
    module.set_target(host.triple, host.layout_text)
    module.verify()
    (folder / "kernels.o").write_bytes(host.object(module))
    (folder / "launch.c").write_text(LAUNCHER)
    subprocess.run(["gcc", "-shared", "-fPIC", "launch.c", "kernels.o", "-o", "k.so"], cwd=folder, check=True)
    return ctypes.CDLL(str(folder / "k.so"))


def results(library, symbol, shape, threads):
    words = 8192 + 2 * threads
    memory = (ctypes.c_uint * words)(*(each * 2654435761 >> 7 for each in range(words)))
    library.launch(library[symbol], (ctypes.c_uint * 6)(*shape.sizes), memory, threads - 9)
    return bytes(memory)


@pytest.mark.parametrize(
    "first", [0, *(pytest.param(each, marks=pytest.mark.slow) for each in range(24, 480, 24))]
)
def test_dealt_threads_do_the_same(tmp_path, first):
    teamwork.write([seed for seed in range(first, first + 24) if seed % 4 < 2], tmp_path)
    source = Path(teamwork.__file__).with_suffix(".cu")
    nvcc(
        "-arch=compute_90",
        "-w",
        "-c",
        "-DMOST_THREADS=1",
        f"-I{tmp_path}",
        source,
        "-o",
        tmp_path / "source.o",
    )
    ((image,),) = fatbin.find_all((tmp_path / "source.o").read_bytes())
    module = Module.parse(image.source.split(b"\n", 2)[2])
    behaviour = NvidiaCompilation(module, find_target("compute_90"), Settings()).behaviour
    originals, groups = module.kernels, []
    for number, kernel in enumerate(originals[:-2]):
        shape, group = SHAPES[number % 2], []
        for place, deal in enumerate([lambda _, shape=shape: shape, *DEALS]):
            (variant,) = kernel_copies.make(module, [kernel], f"_{place}")
            fix_launch_values.fix_shape(module, variant, shape)
            group.append((variant.name, deal(Dealer(module, variant, behaviour, shape))))
        groups.append(group)
    for kernel in originals:
        kernel.erase()
    library = on_host(module, tmp_path)
    for (symbol, shape), *others in groups:
        expected = results(library, symbol, shape, shape.all_threads)
        assert [
            name for name, own in others if results(library, name, own, shape.all_threads) != expected
        ] == []
