"""Build the two timers of probes/, switch them on, and read what they wrote."""

import os
import re
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from .processes import Failure, execute
from .records import HarnessError

SOURCES = Path(__file__).with_name("probes")
CALLS_VARIABLE = "BENCHMARK_CALLS_FILE"
NAME_DEVICE_VARIABLE = "BENCHMARK_NAME_DEVICE"
KERNELS_VARIABLE = "BENCHMARK_KERNELS_FILE"
INJECTION_VARIABLE = "CUDA_INJECTION64_PATH"
NANOSECOND = 1e-9


@dataclass
class Reading:
    seconds: float = 0.0
    profile: dict[str, dict[str, float]] = field(default_factory=dict)
    context_seconds: float = 0.0
    device: str | None = None

    def tally(self, name: str, count: int, nanoseconds: int) -> None:
        entry = self.profile.setdefault(name, {"count": 0, "seconds": 0.0})
        entry["count"] += count
        entry["seconds"] += nanoseconds * NANOSECOND


def _compile(arguments: Iterable[str | Path], folder: Path) -> None:
    try:
        execute(["g++", "-std=c++20", "-O2", "-fPIC", "-fno-exceptions", *map(str, arguments)], folder, 300)
    except Failure as failure:
        raise HarnessError(f"cannot build a timer: {failure}") from None


def build_call_timer(folder: Path) -> list[str]:
    """Compile the call timer into the folder, and return the nvcc arguments that link it in."""
    _compile(["-ffunction-sections", "-c", SOURCES / "call_timer.cpp"], folder)
    names = re.findall(r"^TIMED\((\w+)\)", (SOURCES / "timed_calls.inc").read_text(), re.MULTILINE)
    wraps = [f"--wrap={name}" for name in [*names, "cudaDeviceReset"]]
    return [str(folder / "call_timer.o"), "-Xlinker", ",".join(["--gc-sections", *wraps])]


def build_kernel_timer(toolkit: Path | None, output: Path) -> bool:
    """Build the kernel timer with a copy of CUPTI beside it. False if this machine has no CUPTI."""
    roots = [toolkit] if toolkit else [Path(os.environ.get("CUDA_HOME", "")), Path("/usr/local/cuda")]
    for root in map(Path.absolute, roots):
        for base in (root, root / "extras/CUPTI"):
            library = next(base.glob("lib*/libcupti.so.[0-9][0-9]"), None)
            if library and (base / "include/cupti.h").exists():
                output.parent.mkdir()
                copy = shutil.copy(library, output.parent)
                includes = ["-isystem", str(base / "include"), "-isystem", str(root / "include")]
                linking = ["-shared", "-s", copy, "-Wl,-rpath,$ORIGIN", "-o", output]
                _compile([*includes, SOURCES / "kernel_timer.cpp", *linking], output.parent)
                return True
    if toolkit:
        raise HarnessError(f"there is no CUPTI in {toolkit}")
    return False


def read_calls(text: str) -> Reading:
    reading = Reading()
    for line in text.splitlines():
        match line.split():
            case ["call", nanoseconds, count, name]:
                reading.seconds += int(nanoseconds) * NANOSECOND
                reading.tally(name, int(count), int(nanoseconds))
            case ["context", nanoseconds]:
                reading.context_seconds += int(nanoseconds) * NANOSECOND
            case ["device", *words]:
                reading.device = " ".join(words)
    return reading


def read_kernels(text: str) -> Reading:
    """Kernel time is the time during which any kernel ran, so overlap is not counted twice."""
    reading = Reading()
    spans = []
    for line in text.splitlines():
        match line.split():
            case ["kernel", start, end, name] if 0 < int(start) <= int(end):
                spans.append((int(start), int(end)))
                reading.tally(name, 1, int(end) - int(start))
            case _:
                raise Failure(f"the kernel timer reported: {line}")
    if not spans:
        raise Failure("the kernel timer saw no kernel")
    counted_until = 0
    for begins, ends in sorted(spans):
        reading.seconds += max(0, ends - max(begins, counted_until)) * NANOSECOND
        counted_until = max(counted_until, ends)
    return reading
