"""Builds and runs units with either compiler. A program that fails takes no other with it."""

import hashlib
import json
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from . import units

FAILED = "failed: "
_SECONDS_TO_RUN = 120


@dataclass
class Report:
    # By the number of the program.
    ours: dict[int, str]
    nvccs: dict[int, str]

    @property
    def invalid(self):
        """The generator's faults."""
        return [number for number in self.ours if self.nvccs[number].startswith(FAILED)]

    @property
    def differing(self):
        return sorted(
            {number for number in self.ours if self.ours[number] != self.nvccs[number]} - {*self.invalid}
        )

    @property
    def is_clean(self):
        return not self.invalid and not self.differing

    def __str__(self):
        lines = [
            f"program {number} ({units.subject_of(number)}; {' '.join(units.flags_of(number))})\n"
            f"  nvcc:    {self.nvccs[number]}\n  scalepy: {self.ours[number]}"
            for number in self.invalid + self.differing
        ]
        subjects = dict(Counter(map(units.subject_of, self.differing)))
        total = f"{len(self.ours)} programs, {len(self.invalid)} that fail under nvcc"
        return "\n".join([*lines, f"{total}, {len(self.differing)} that differ {subjects or ''}"])


def build(folder, numbers, targets, jobs):
    compiler = [sys.executable, "-m", "scalepy", "nvcc", f"--targets={targets}"]
    builds = _build_all(folder / "scalepy", compiler, numbers, jobs)
    (folder / "builds.json").write_text(json.dumps(builds))


def compare(folder, launcher, jobs):
    ours = _run_all(folder / "scalepy", json.loads((folder / "builds.json").read_text()), launcher, jobs)
    # By a digest of the program, so that a changed generator is never held to old results.
    file = folder / "nvcc.json"
    kept = json.loads(file.read_text()) if file.exists() else {}
    keys = {number: _digest(number) for number in sorted(ours)}
    if missing := [number for number, key in keys.items() if key not in kept]:
        builds = _build_all(folder / "nvcc", ["nvcc", "-arch=native"], missing, jobs)
        kept |= {keys[number]: text for number, text in _run_all(folder / "nvcc", builds, [], jobs).items()}
        file.write_text(json.dumps(kept))
    return Report(ours, {number: kept[key] for number, key in keys.items()})


def _digest(number):
    return hashlib.sha256(repr((units.sources([number]), units.flags_of(number))).encode()).hexdigest()[:16]


def _build_all(folder, compiler, numbers, jobs):
    with ThreadPoolExecutor(jobs) as pool:
        parts = pool.map(lambda unit: _build(folder, compiler, unit), units.grouped(numbers))
        return [each for part in parts for each in part]


def _build(folder, compiler, numbers):
    """A list of (numbers, complaint). A unit that fails is halved until each fault stands alone."""
    place = _place(folder, numbers)
    place.mkdir(parents=True, exist_ok=True)
    sources = units.sources(numbers)
    for name, text in sources.items():
        (place / name).write_text(text)
    command = [*compiler, "-w", *units.flags_of(numbers[0]), *sources, "-o", "program"]
    done = subprocess.run(command, cwd=place, capture_output=True, text=True, errors="replace")
    if done.returncode == 0 or len(numbers) == 1:
        return [(numbers, f"no build\n{done.stderr[:600]}" if done.returncode else "")]
    # Those that the complaint names are tried alone first, which saves most of the halving.
    named = [number for number in numbers if f"p{number}::" in done.stderr]
    rest = [number for number in numbers if number not in named]
    half = len(numbers) // 2
    parts = [*([number] for number in named), rest] if named else [numbers[:half], numbers[half:]]
    return [each for part in parts if part for each in _build(folder, compiler, part)]


def _place(folder, numbers):
    return folder / f"{numbers[0]}-{numbers[-1]}"


def _run_all(folder, builds, launcher, jobs):
    def run(build):
        numbers, complaint = build
        if complaint:
            return {numbers[0]: FAILED + complaint}
        return _run([*launcher, (_place(folder, numbers) / "program").absolute()], numbers)

    with ThreadPoolExecutor(jobs) as pool:
        return {number: text for results in pool.map(run, builds) for number, text in results.items()}


def _run(command, numbers):
    """Each program prints one line. After one that ends the process, the rest get another."""
    results = {}
    while remaining := numbers[len(results) :]:
        limited = ["timeout", str(_SECONDS_TO_RUN), *command, *map(str, remaining)]
        done = subprocess.run(limited, capture_output=True, text=True, errors="replace")
        *lines, unfinished = done.stdout.split("\n")
        if len(lines) < len(remaining):
            lines.append(f"{FAILED}status {done.returncode} after '{unfinished}' {done.stderr[-200:]}")
        results |= zip(remaining, lines, strict=False)
    return results
