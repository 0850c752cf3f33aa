"""Counts the instructions that programs execute on emulated GPUs, built by scalepy and as HIP."""

import argparse
import json
import re
import shlex
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import msgpack

from scalepy.formats.elf import Elf
from scalepy.tools.launch import Device

from .rodinia import manifest
from .rodinia.processes import Failure, execute

_TIMEOUT = 600
_CODE_OBJECT = re.compile(rb"\x7fELF\x02\x01\x01\x40")
# A SIMD's vector registers, the unit that they are given out in, and its most waves.
_REGISTER_FILES = {"gfx1100": (1536, 24, 16), "gfx942": (512, 8, 8)}


class Result(NamedTuple):
    instructions: int
    # The most in any kernel.
    scratch_bytes: int
    # For each kernel, the waves that a SIMD has registers for.
    waves: dict[str, int]


def measure(name: str, program: manifest.Program, source: Path, compiler: list[str], target: str) -> Result:
    values = {"compiler": compiler, "probes": [], "source": str(source), "name": name}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for command in program.compile + program.link:
            words = manifest.expand(command, values)
            execute(words, folder, _TIMEOUT, {"PYTHONPATH": str(Path(__file__).parent.parent)})
        for path in (source / entry for entry in program.inputs):
            (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / path.name)
        for command in program.prepare:
            execute(shlex.split(command), folder, _TIMEOUT, program.environment)
        executable, counts = folder / (program.executable or name), folder / "counts"
        environment = Device("emulator", (target,)).environment() | program.environment
        environment["SCALEPY_EMULATOR_COUNTS"] = str(counts)
        execute([str(executable), *shlex.split(program.sizes["small"])], folder, _TIMEOUT, environment)
        launches = map(json.loads, counts.read_text().splitlines())
        total = sum(each["instructions"] for each in launches if "__amd_rocclr" not in each["kernel"])
        return Result(total, *_resources(executable.read_bytes(), target))


def _resources(executable: bytes, target: str) -> tuple[int, dict[str, int]]:
    registers, unit, most = _REGISTER_FILES[target]
    scratch, waves = 0, {}
    for start in _CODE_OBJECT.finditer(executable):
        note = next(Elf(executable[start.start() :]).notes(".note"))[1]
        # A variant comes after its kernel, and is what runs at these sizes.
        for kernel in msgpack.unpackb(note)["amdhsa.kernels"]:
            scratch = max(scratch, kernel[".private_segment_fixed_size"])
            units = -(-max(kernel[".vgpr_count"], 1) // unit)
            waves[kernel[".name"].partition("$")[0]] = min(most, registers // (units * unit))
    assert waves, "the executable holds no code object that can be read"
    return scratch, waves


def compare(path: Path, only: list[str], target: str) -> None:
    print(f"{target}: instructions over HIP's; scratch bytes, ours and HIP's; lowest occupancy over HIP's")
    compilers = (
        [sys.executable, "-m", "scalepy", "nvcc", "-O3", "--no-compress", f"--targets={target}"],
        [sys.executable, "-m", "benchmarks.hip_compiler", target],
    )
    ratios = []
    for name, program in manifest.load(path).programs.items():
        if only and name not in only:
            continue
        source = (path.parent / program.source).resolve()
        try:
            ours, hip = (measure(name, program, source, compiler, target) for compiler in compilers)
        except Failure as failure:
            print(f"{name:16}failed: {failure}", flush=True)
            continue
        ratios.append(ours.instructions / hip.instructions)
        shared = ours.waves.keys() & hip.waves.keys()
        occupancy = min((ours.waves[kernel] / hip.waves[kernel] for kernel in shared), default=float("nan"))
        print(
            f"{name:16}{ratios[-1]:.2f}  {ours.scratch_bytes} {hip.scratch_bytes}  {occupancy:.2f}",
            flush=True,
        )
    if ratios:
        print(f"{'geometric mean':16}{statistics.geometric_mean(ratios):.2f}  of {len(ratios)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.against_hip", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="gfx1100 or gfx942; default: both")
    parser.add_argument("--manifest", type=Path, default=manifest.OWN_MANIFEST, help="default: our workloads")
    parser.add_argument("--only", nargs="+", default=[], metavar="PROGRAM")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - _REGISTER_FILES.keys():
        parser.error(f"the registers of {unknown.pop()} are not known")
    for chosen in arguments.targets or _REGISTER_FILES:
        compare(arguments.manifest, arguments.only, chosen)
