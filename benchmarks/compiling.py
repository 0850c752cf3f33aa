"""Measures one run of the compiler."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    # Of the largest process.
    megabytes: float


def nvcc(folder: Path, *arguments: str) -> Cost:
    command, start = [sys.executable, "-m", "scalepy", "nvcc", *arguments], time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, cwd=folder).pid, 0)
    if status:
        sys.exit("the compile failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def best_compile(folder: Path, text: str, target: str, repeats: int = 3) -> Cost:
    (folder / "a.cu").write_text(text)
    return min(nvcc(folder, f"--targets={target}", "-c", "a.cu") for _ in range(repeats))
