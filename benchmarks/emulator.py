"""Compares the CPU time that our workloads take on this emulator, on another build of it, and checked."""

import argparse
import json
import shlex
import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from scalepy.toolchain.folders import native_file
from scalepy.tools.checking import session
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


def environments(other: Path | None, target: str, folder: Path) -> dict[str, dict[str, str]]:
    ours = Device("emulator", (target,)).environment()
    library = str(native_file("libscalepy_emulator.so"))
    theirs = (
        {"other": ours | {"LD_PRELOAD": ours["LD_PRELOAD"].replace(library, str(other))}} if other else {}
    )
    checked = ours | session.settings(session.Request(), folder / "journal")
    return {"plain": ours, **theirs, "checked": checked}


def compare(other: Path | None, target: str, size: str, rounds: int, folder: Path) -> None:
    columns = environments(other, target, folder)
    print(f"{target}, {size}: CPU seconds of the whole process, best of {rounds}, and times the first")
    print(f"{'':16}" + "".join(f"{name:>14}" for name in columns))
    ratios = []
    for name, program in manifest.load(manifest.OWN_MANIFEST).programs.items():
        command = [str(build(name, target, folder)), *shlex.split(program.sizes[size])]
        turns = [[measure(command, each, folder) for each in columns.values()] for _ in range(rounds)]
        plain, *others = best = list(map(min, zip(*turns, strict=True)))
        if any(run.output != plain.output for run in others) or (
            other and others[0].instructions != plain.instructions
        ):
            sys.exit(f"{name}: the runs differ in their output, or in the instructions that they ran")
        ratios.append([run.seconds / plain.seconds for run in best])
        print(
            f"{name:16}" + "".join(f"{run.seconds:8.2f}{run.seconds / plain.seconds:5.1f}x" for run in best),
            flush=True,
        )
    means = map(statistics.geometric_mean, zip(*ratios, strict=True))
    print(f"{'geometric mean':16}" + "".join(f"{mean:13.1f}x" for mean in means))
    print("the checker's findings:", *{*(folder / "journal").read_text().splitlines()} or ["none"], sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.emulator", description=__doc__)
    parser.add_argument("--against", type=Path, metavar="LIBRARY", help="another libscalepy_emulator.so")
    parser.add_argument("--target", default="gfx1100")
    parser.add_argument("--size", choices=("small", "medium"), default="medium")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        against = arguments.against and arguments.against.resolve()
        compare(against, arguments.target, arguments.size, arguments.rounds, Path(scratch))
