"""Compares the CPU time that our workloads take on this emulator and on another build of it."""

import argparse
import json
import shlex
import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from scalepy.toolchain.folders import native_file
from scalepy.tools.launch import Device

from .rodinia import manifest
from .rodinia.processes import execute

_TIMEOUT = 600


class Run(NamedTuple):
    seconds: float
    output: str
    instructions: int


def build(name: str, target: str, folder: Path) -> Path:
    program = folder / name
    source = manifest.OWN_MANIFEST.parent / "workloads" / f"{name}.cu"
    flags = ["-O3", "-lineinfo", f"--targets={target}", "-o", str(program)]
    execute([sys.executable, "-m", "scalepy", "nvcc", *flags, str(source)], folder, _TIMEOUT, {})
    return program


def measure(command: list[str], environment: dict[str, str], folder: Path) -> Run:
    counts = folder / "counts"
    counts.write_text("")
    settings = {"SCALEPY_EMULATOR_THREADS": "1", "SCALEPY_EMULATOR_COUNTS": str(counts)}
    done = execute(command, folder, _TIMEOUT, environment | settings)
    launches = map(json.loads, counts.read_text().splitlines())
    return Run(done.cpu_seconds, done.output, sum(launch["instructions"] for launch in launches))


def compare(other: Path, target: str, size: str, rounds: int, folder: Path) -> None:
    ours = Device("emulator", (target,)).environment()
    library = str(native_file("libscalepy_emulator.so"))
    theirs = ours | {"LD_PRELOAD": ours["LD_PRELOAD"].replace(library, str(other))}
    print(f"{target}, {size}: CPU seconds of the whole process, best of {rounds}")
    print(f"{'':16}{'other':>8}{'this':>8}{'ratio':>8}")
    ratios = []
    for name, program in manifest.load(manifest.OWN_MANIFEST).programs.items():
        command = [str(build(name, target, folder)), *shlex.split(program.sizes[size])]
        pairs = [[measure(command, each, folder) for each in (theirs, ours)] for _ in range(rounds)]
        before, after = map(min, zip(*pairs, strict=True))
        if (before.output, before.instructions) != (after.output, after.instructions):
            sys.exit(f"{name}: the two differ in their output, or in the instructions that they ran")
        ratios.append(before.seconds / after.seconds)
        print(f"{name:16}{before.seconds:8.2f}{after.seconds:8.2f}{ratios[-1]:8.2f}", flush=True)
    print(f"{'geometric mean':32}{statistics.geometric_mean(ratios):8.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.emulator", description=__doc__)
    parser.add_argument("other", type=Path, metavar="LIBRARY", help="the other libscalepy_emulator.so")
    parser.add_argument("--target", default="gfx1100")
    parser.add_argument("--size", choices=("small", "medium"), default="medium")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare(arguments.other.resolve(), arguments.target, arguments.size, arguments.rounds, Path(scratch))
