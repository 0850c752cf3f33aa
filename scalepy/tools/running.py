"""What `scalepy run` does before it starts a program: it sets tracing up, and builds a source."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.files import first_bytes

from .launch import Device, environment_for

# How libs/runtime/layers/timeline.cpp begins one.
_TIMELINE = b'[\n{"ph"'


def set_tracing(trace: bool, timeline: Path | None, save_modules: Path | None) -> None:
    """In this process's environment, which the program inherits."""
    if trace:
        os.environ["SCALEPY_TRACE"] = "1"
    if timeline:
        if timeline.is_file() and not _TIMELINE.startswith(first_bytes(timeline)[: len(_TIMELINE)]):
            raise ScalepyError(f"{timeline} is not a timeline, and will not be written over")
        timeline.write_text("")
        os.environ["SCALEPY_TRACE_TIMELINE"] = str(timeline.absolute())
    if save_modules:
        save_modules.mkdir(parents=True, exist_ok=True)
        os.environ["SCALEPY_TRACE_MODULES"] = str(save_modules.absolute())


def is_source(command: Sequence[str]) -> bool:
    return command[0].endswith(".cu")


def built(command: Sequence[str], device: Device, folder: Path, flags: Sequence[str]) -> list[str]:
    """The command, with a program in the place of a source. A compile that fails ends this process."""
    if not is_source(command):
        return list(command)
    from scalepy.driver.main import nvcc

    source, *arguments = command
    program = str(folder / Path(source).stem)
    if status := nvcc([f"--targets={','.join(device.targets)}", *flags, source, "-o", program]):
        raise SystemExit(status)
    return [program, *(arguments[1:] if arguments[:1] == ["--"] else arguments)]


def build_and_run(command: Sequence[str], device: Device) -> int:
    with tempfile.TemporaryDirectory(prefix="scalepy-") as folder:
        words = built(command, device, Path(folder), ["-O2", "-lineinfo"])
        done = subprocess.run(words, env=environment_for(words[0], device), close_fds=False)
    return as_shell_status(done.returncode)


def as_shell_status(status: int) -> int:
    """Python's is negative after a signal."""
    return status if status >= 0 else 128 - status
