"""Counts the instructions in the main loop of a matrix product on emulated GPUs, against HIP's builtins."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from scalepy.tools.launch import Device

_SOURCE = Path(__file__).with_suffix(".cu")
_TARGETS = ("gfx90a", "gfx942", "gfx1100", "gfx1201")


def main_loops(program: Path, target: str) -> list[int]:
    """For each kernel, what its second launch executes beyond its first. The program checks the results."""
    counts = program.with_suffix(".counts")
    environment = Device("emulator", (target,)).environment() | {"SCALEPY_EMULATOR_COUNTS": str(counts)}
    subprocess.run([program], env=environment, check=True)
    launches = map(json.loads, counts.read_text().splitlines())
    totals = [each["instructions"] for each in launches if "gemm" in each["kernel"]]
    return [deep - shallow for shallow, deep in zip(totals[::2], totals[1::2], strict=True)]


def compare(target: str, folder: Path) -> None:
    ours, hip = folder / "ours", folder / "hip"
    for command in (
        ["scalepy", "nvcc", "-O3", "-arch=sm_80", f"--targets={target}", _SOURCE, "-o", ours],
        ["benchmarks.hip_compiler", target, "-c", _SOURCE, "-o", f"{hip}.o"],
        ["benchmarks.hip_compiler", target, f"{hip}.o", "-o", hip],
    ):
        subprocess.run([sys.executable, "-m", *map(str, command)], check=True)
    pairs = zip(main_loops(ours, target), 2 * main_loops(hip, target), strict=True)
    print(f"{target:8}", *(f"{own / theirs:10.2f}" for own, theirs in pairs), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.matrix_units", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"default: {' '.join(_TARGETS)}")
    chosen = parser.parse_args().targets or _TARGETS
    if unknown := set(chosen).difference(_TARGETS):
        parser.error(f"the benchmark has no builtins for {unknown.pop()}")
    print(" " * 8, *(f"{name:>10}" for name in ("mma f16", "mma int8", "wmma f16", "wmma int8")))
    for name in chosen:
        with tempfile.TemporaryDirectory() as temporary:
            compare(name, Path(temporary))
