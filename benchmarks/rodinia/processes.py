"""Run a command against the clock, and describe the machine that it ran on."""

import contextlib
import os
import platform
import resource
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")


class Failure(Exception):
    """One program failed to build, to run or to pass its check. The others go on."""


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float
    cpu_seconds: float


def execute(
    command: Sequence[str], folder: Path, timeout: float, environment: Mapping[str, str] | None = None
) -> Finished:
    """Run the command to its end; raise Failure unless it exits with 0 in time."""
    # Files, unlike pipes, never make the program wait for us.
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        cpu_before, start = _children_cpu_seconds(), time.perf_counter()
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env={**os.environ, **(environment or {})},
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        except OSError as error:
            raise Failure(f"cannot start {command[0]}: {error.strerror}") from None
        _wait(process, timeout)
        seconds = time.perf_counter() - start
        stdout.seek(0)
        stderr.seek(0)
        output, errors = (stream.read().decode(errors="replace") for stream in (stdout, stderr))
    if process.returncode == 0:
        return Finished(output, seconds, _children_cpu_seconds() - cpu_before)
    if seconds >= timeout:
        raise Failure(f"no answer in {timeout:g} s")
    status = process.returncode
    ending = f"exit status {status}" if status > 0 else f"signal {-status} ({signal.strsignal(-status)})"
    raise Failure(": ".join([ending, *_telling_lines(f"{output}\n{errors}")]))


def _wait(process: subprocess.Popen[bytes], timeout: float) -> None:
    def stop() -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)

    # Popen.wait(timeout) polls, which would round times up by as much as 50 ms.
    alarm = threading.Timer(timeout, stop)
    alarm.start()
    try:
        process.wait()
    finally:
        alarm.cancel()
        if process.returncode is None:
            stop()


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _telling_lines(text: str) -> list[str]:
    """The first line that speaks of an error, else the last line, if there is any."""
    lines = [line.strip()[:300] for line in text.splitlines() if line.strip()]
    errors = [line for line in lines if "error" in line.lower() or "undefined" in line]
    return errors[:1] or lines[-1:]


def rotated(items: Sequence[Item], turn: int) -> list[Item]:
    """The order for one repeat. It turns, so that no compiler always runs first or after the same one."""
    first = turn % len(items) if items else 0
    return [*items[first:], *items[:first]]


def describe_machine() -> str:
    processor = platform.machine()
    with contextlib.suppress(OSError, StopIteration):
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        processor = next(line for line in lines if line.startswith("model name")).partition(":")[2].strip()
    return f"{processor}, {len(os.sched_getaffinity(0))} cores"
